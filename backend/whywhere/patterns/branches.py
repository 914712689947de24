"""Counting given nodes of a prefix tree, with the search's own frames and projections."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from whywhere.patterns.bitsets import Words
from whywhere.patterns.counting import count_cells, count_patterns, sum_values
from whywhere.patterns.kernels import compiled, kernel
from whywhere.patterns.layout import Layout
from whywhere.patterns.search import (
    END,
    NEXT,
    Problem,
    Scratch,
    descend,
    enter,
    narrow,
    new_scratch,
    source_of,
)
from whywhere.patterns.tree import PatternTree, Tallies


@dataclass(frozen=True, eq=False)
class Branches:
    """The part of a tree that leads to the nodes `wanted`.

    Those and their ancestors are `live`. The other nodes are siblings of live ones, and name the
    items that a projection must keep.
    """

    parent: NDArray[np.int32]
    item: NDArray[np.int32]
    length: NDArray[np.uint8]
    live: NDArray[np.bool_]
    wanted: NDArray[np.bool_]


def branches_to(tree: PatternTree, nodes: slice) -> Branches:
    """Cut away what is not needed to count some nodes."""
    wanted = np.zeros(len(tree), np.bool_)
    wanted[nodes] = True
    live = wanted.copy()
    for _ in range(tree.length.max()):
        live[tree.parent[live]] = True
    kept = live[tree.parent]
    renumbered = np.cumsum(kept, dtype=np.int32) - 1
    return Branches(
        renumbered[tree.parent[kept]], tree.item[kept], tree.length[kept], live[kept], wanted[kept]
    )


def count_branches(branches: Branches, bits: Words, layout: Layout) -> Tallies:
    """Count the wanted nodes, whether or not they are frequent here."""
    size, top = len(branches.item), np.count_nonzero(branches.length <= 1)
    singles = count_patterns(branches.item[:top, None], bits, layout)
    # The search's attributes, support and limit play no part in counting.
    unused, longest = np.zeros(len(bits), np.int64), int(branches.length.max())
    problem = Problem(
        bits.ravel(), layout.bounds, layout.values, unused, 0, longest, 0, unused, True
    )
    scratch = new_scratch(problem, len(bits))._replace(
        item=branches.item,
        counts=np.zeros((size, len(singles.counts)), np.int32),
        moments=np.zeros((size, len(singles.moments))),
    )
    scratch.counts[:top], scratch.moments[:top] = singles.counts.T, singles.moments.T
    # Node n has the children from starts[n] up to starts[n + 1], since levels come in order.
    starts = 1 + branches.parent[1:].searchsorted(np.arange(size + 1))
    compiled(_walk)(starts, branches.live, problem, scratch)
    return Tallies(scratch.counts[branches.wanted].T, scratch.moments[branches.wanted].T)


@kernel
def _walk(starts: NDArray[Any], live: NDArray[Any], problem: Problem, scratch: Scratch) -> None:
    frames, counts, depth = scratch.frames, scratch.counts, 1
    enter(starts[0], starts[1], problem, scratch)
    while depth > 0:
        node = frames[NEXT, depth]
        if node >= frames[END, depth]:
            depth -= 1
            continue
        frames[NEXT, depth] += 1
        first, end, rows = starts[node], starts[node + 1], 0
        for cell in range(counts.shape[1]):
            rows += counts[node, cell]
        if first == end or rows == 0:
            continue
        bits, origin, values, first_value = source_of(depth, problem, scratch)
        narrow(node, depth, problem, scratch)
        bounds, mask = scratch.bounds[depth], scratch.masks[depth + 1]
        words = bounds[-1]
        for child in range(first, end):
            if live[child]:
                start = origin + scratch.item[uint64(child)] * words
                if count_cells(mask, bits, start, bounds, counts, child) and len(values):
                    sum_values(
                        mask, bits, start, words, values, first_value, scratch.moments, child
                    )
        if starts[end] > starts[first]:
            descend(node, depth, first, end, problem, scratch)
            depth += 1
