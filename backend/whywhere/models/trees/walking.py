"""Walk 64 rows through a forest at once, as the bits of one word.

An explanation's rows resemble each other, so they share most of their paths, and a node is then
visited once for all of them. Only this module of `models` imports numba.
"""

from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
import pandas as pd
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from whywhere.models.signature import Floats

_LANES = 64
# A child below 0 is the leaf ~child. `test` is 2 × the column, plus 1 if missing values go left.
_NODE = np.dtype([("test", "u4"), ("threshold", "f4"), ("left", "i4"), ("right", "i4")])
# About one split in so many is visited for 64 rows.
_SPLITS_PER_VISIT = 30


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
            *_with_shared_tests(np.concatenate(nodes)),
            np.array(roots, np.int32),
            owners,
            np.concatenate(values),
        )

    def sums(self, columns: NDArray[np.float32]) -> Floats:
        """Add up each row's leaves, in the order of the trees. `columns` has the rows last."""
        sums = np.empty((columns.shape[1], self._arrays[-1].shape[1]))
        _add_leaves(np.require(columns, requirements=["C", "W"]), *self._arrays, sums)
        return sums


def _with_shared_tests(nodes: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the nodes and, if that saves work, one of them for each different test.

    On categories and whole numbers a few tests serve all splits. Each is then made once for a
    block of rows, and a node's `test` becomes its place among them.
    """
    places, distinct = pd.factorize(nodes.view(np.int64)[::2])
    if len(distinct) * _SPLITS_PER_VISIT > len(nodes):
        return nodes, nodes[:0]
    shared = np.empty(len(distinct), _NODE)
    shared[places] = nodes
    nodes["test"] = places
    return nodes, shared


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


def _typed_lowest_bit(_context: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return numba.int64(numba.int64), generate


def _typed_prefetch(_context: Any, array: Any, _place: Any) -> Any:
    """Start loading an element into the cache. A place outside the array does no harm."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        # For reading, into the nearest cache, as data.
        values = [address, *map(ir.IntType(32), (0, 3, 1))]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), values
        )
        return context.get_dummy_value()

    return numba.void(array, numba.int64), generate


_prefetch: Any = intrinsic(_typed_prefetch)
_at_most: Any = intrinsic(_typed_at_most)
_lowest_bit: Any = intrinsic(_typed_lowest_bit)


@register_jitable(forceinline=True, _nrt=False)
def _going_left(block: Any, missing: Any, node: Any) -> Any:
    return _at_most(block, node.test >> 1, node.threshold) | missing[node.test]


@register_jitable(forceinline=True, _nrt=False)
def _hand_out(reached: Any, done: int, owners: Any, leaves: Any) -> None:
    """Write each row's leaves. A pass takes one row of each, as inner loops would mispredict."""
    while done:
        entries, done = done, 0
        for entry in range(entries):
            child, rows = reached[entry, 0], reached[entry, 1]
            leaves[owners[np.uint64(~child)], np.uint64(_lowest_bit(rows))] = ~child
            rows &= rows - 1
            reached[np.uint64(done), 0], reached[np.uint64(done), 1] = child, rows
            done += rows != 0


def _walk(
    columns: Any, nodes: Any, shared: Any, roots: Any, owners: Any, values: Any, sums: Any
) -> None:
    # Unsigned indices spare numba's test for negative ones, and counting by flags spares branches.
    index = np.uint64
    width, most = len(columns), len(roots) * _LANES + 1
    block, missing = np.empty((width, _LANES), np.float32), np.empty(2 * width, np.int64)
    # Each entry is a node or leaf, and the rows that have reached it.
    level, below = np.empty((most, 2), np.int64), np.empty((2 * most, 2), np.int64)
    reached, leaves = np.empty((most, 2), np.int64), np.empty((len(roots), _LANES), np.uint32)
    answers = np.empty(len(shared), np.int64)
    for start in range(0, len(sums), _LANES):
        count = min(_LANES, len(sums) - start)
        for column in range(width):
            for row in range(count):
                block[column, row] = columns[column, index(start + row)]
            missing[2 * column], missing[2 * column + 1] = 0, ~_at_most(block, column, np.inf)
        for test in range(len(shared)):
            answers[test] = _going_left(block, missing, shared[test])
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
                left = answers[node.test] if len(shared) else _going_left(block, missing, node)
                below[2 * entry, 0], below[2 * entry, 1] = node.left, rows & left
                below[2 * entry + 1, 0], below[2 * entry + 1, 1] = node.right, rows & ~left
            entries = 0
            for entry in range(2 * waiting):
                child, rows = below[entry, 0], below[entry, 1]
                below[index(entries), 0], below[index(entries), 1] = child, rows
                entries += rows != 0
            waiting = 0
            for entry in range(entries):
                child, rows = below[entry, 0], below[entry, 1]
                level[index(waiting), 0] = reached[index(done), 0] = child
                level[index(waiting), 1] = reached[index(done), 1] = rows
                _prefetch(nodes, max(child, 0))
                waiting += child >= 0
                done += child < 0
        _hand_out(reached, done, owners, leaves)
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
