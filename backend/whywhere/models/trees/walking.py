"""Walk 64 rows through a forest at once, as the bits of one word.

An explanation's rows resemble each other, so they share most of their paths, and a node is then
visited once for all of them. Only this module of `models` imports numba.
"""

from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic
from numpy.typing import NDArray

from whywhere.models.signature import Floats

_LANES = 64
# A child below 0 is the leaf ~child. `test` is 2 × the column, plus 1 if missing values go left.
_NODE = np.dtype([("test", "u4"), ("threshold", "f4"), ("left", "i4"), ("right", "i4")])


class PackedForest:
    """The splits of all trees in one compact array, and their leaves in another."""

    def __init__(self, trees: Sequence[Any]) -> None:
        nodes, values, roots = [], [], []
        splits = leaves = 0
        for tree in trees:
            inner = tree.children_left >= 0
            # Most leaves of a grown tree are alike, and one of each kind stays in the cache.
            kinds, distinct = _distinct_rows(tree.value[~inner, 0])
            places = splits + inner.cumsum() - 1
            places[~inner] = ~(leaves + kinds)
            packed = np.empty(inner.sum(), _NODE)
            packed["test"] = 2 * tree.feature[inner] + (tree.missing_go_to_left[inner] > 0)
            packed["threshold"] = _rounded_down(tree.threshold[inner])
            packed["left"] = places[tree.children_left[inner]]
            packed["right"] = places[tree.children_right[inner]]
            nodes.append(packed)
            values.append(distinct)
            roots.append(places[0])
            splits, leaves = splits + len(packed), leaves + len(distinct)
        owners = np.arange(len(trees), dtype=np.uint32).repeat([*map(len, values)])
        self._arrays = (
            np.concatenate(nodes),
            np.array(roots, np.int32),
            owners,
            np.concatenate(values),
        )

    def sums(self, columns: NDArray[np.float32]) -> Floats:
        """Add up each row's leaves, in the order of the trees. `columns` has the rows last."""
        sums = np.empty((columns.shape[1], self._arrays[-1].shape[1]))
        _add_leaves(np.require(columns, requirements=["C", "W"]), *self._arrays, sums)
        return sums


def _distinct_rows(values: Floats) -> tuple[NDArray[np.intp], Floats]:
    whole_rows = np.ascontiguousarray(values).view(f"V{values[0].nbytes}")[:, 0]
    _, first, kinds = np.unique(whole_rows, return_index=True, return_inverse=True)
    return kinds, values[first]


def _rounded_down(thresholds: Floats) -> NDArray[np.float32]:
    """No float32 lies between a threshold and this, so every comparison stays the same."""
    nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)


def _typed_at_most(_context: Any, block: Any, column: Any, limit: Any) -> Any:
    """Return a word whose bit r says that ``block[column, r] <= limit``, by vector instructions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = ir.VectorType(ir.FloatType(), _LANES)
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        start = builder.gep(builder.bitcast(data, lanes.as_pointer()), [arguments[1]])
        first = builder.insert_element(lanes(None), arguments[2], ir.IntType(32)(0))
        limits = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), _LANES)(None))
        flags = builder.fcmp_ordered("<=", builder.load(start, align=4), limits)
        return builder.bitcast(flags, ir.IntType(_LANES))

    return numba.int64(block, numba.int64, numba.float32), generate


_at_most: Any = intrinsic(_typed_at_most)


def _walk(columns: Any, nodes: Any, roots: Any, owners: Any, values: Any, sums: Any) -> None:
    # Unsigned indices spare numba's test for negative ones, and counting by flags spares branches.
    index = np.uint64
    width, most = len(columns), len(roots) * _LANES + 1
    block, missing = np.empty((width, _LANES), np.float32), np.empty(2 * width, np.int64)
    # Each entry is a node or leaf, and the rows that have reached it.
    level, below = np.empty((most, 2), np.int64), np.empty((2 * most, 2), np.int64)
    reached, leaves = np.empty((most, 2), np.int64), np.empty((len(roots), _LANES), np.uint32)
    for start in range(0, len(sums), _LANES):
        count = min(_LANES, len(sums) - start)
        for column in range(width):
            for row in range(count):
                block[column, row] = columns[column, index(start + row)]
            missing[2 * column], missing[2 * column + 1] = 0, ~_at_most(block, column, np.inf)
        waiting = done = 0
        for root in roots:
            level[waiting, 0] = reached[done, 0] = root
            level[waiting, 1] = reached[done, 1] = ~(-2 << (count - 1))
            waiting += root >= 0
            done += root < 0
        # All trees descend together, so that the processor fetches many nodes at a time.
        while waiting:
            for entry in range(waiting):
                node, rows = nodes[index(level[entry, 0])], level[entry, 1]
                left = _at_most(block, node.test >> 1, node.threshold) | missing[node.test]
                below[2 * entry, 0], below[2 * entry, 1] = node.left, rows & left
                below[2 * entry + 1, 0], below[2 * entry + 1, 1] = node.right, rows & ~left
            entries, waiting = 2 * waiting, 0
            for entry in range(entries):
                child, rows = below[entry, 0], below[entry, 1]
                level[index(waiting), 0] = reached[index(done), 0] = child
                level[index(waiting), 1] = reached[index(done), 1] = rows
                waiting += (rows != 0) & (child >= 0)
                done += (rows != 0) & (child < 0)
        for entry in range(done):
            leaf, rows = np.uint32(~reached[entry, 0]), reached[entry, 1]
            tree = owners[leaf]
            for row in range(_LANES):
                if rows >> row & 1:
                    leaves[tree, row] = leaf
        for output in range(values.shape[1]):
            for row in range(count):
                total = 0.0
                for tree in range(len(roots)):
                    total += values[leaves[tree, row], output]
                sums[index(start + row), output] = total


try:
    _add_leaves = numba.njit(nogil=True, cache=True)(_walk)
except RuntimeError:  # There is no folder for the cache, as in a confined host.
    _add_leaves = numba.njit(nogil=True)(_walk)
