"""Patterns as a prefix tree in flat arrays, with what was counted for each."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whywhere.patterns.kernels import kernel, quickest

Nodes = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Tallies:
    """One column for each pattern.

    `counts` has a line for each cell of the layout. `moments` has two for each real outcome: the
    sum, and the sum of squares.
    """

    counts: NDArray[Any]
    moments: NDArray[np.float64]

    def __getitem__(self, nodes: Nodes | slice) -> "Tallies":
        if isinstance(nodes, slice):
            return Tallies(self.counts[:, nodes], self.moments[:, nodes])
        return Tallies(self.counts.take(nodes, axis=1), self.moments.take(nodes, axis=1))

    def rows(self) -> NDArray[Any]:
        """Return how many rows each pattern covers."""
        return np.asarray(self.counts.sum(axis=0, dtype=self.counts.dtype))


@dataclass(frozen=True, eq=False)
class PatternTree:
    """Node ``n`` is the pattern of ``parent[n]`` plus ``item[n]``, which is its highest item.

    Node 0 is the empty pattern: its item is -1, and it is its own parent. Node ``1 + i`` is item
    ``i`` alone. A node comes before its children, which are adjacent and ordered by item. Every
    subset of a pattern is in the tree too.
    """

    parent: NDArray[np.int32]
    item: NDArray[np.int32]
    length: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def first_child(self) -> NDArray[np.int32]:
        """Each node's first child, or the tree's size if it has none."""
        first = np.empty(len(self), np.int32)
        quickest(_link_children, steps=2 * len(self))(self.parent, first)
        return first

    def paths(self, nodes: Nodes) -> NDArray[np.int32]:
        """Return each node's items in ascending order, padded in front with -1."""
        paths = np.empty((len(nodes), self.length[nodes].max(initial=0)), np.int32)
        write = quickest(_write_paths, steps=2 * paths.size)
        write(self.parent, self.item, nodes.astype(np.int64), paths)
        return paths

    def find(self, paths: NDArray[Any]) -> NDArray[np.int64]:
        """Undo `paths`, with -1 for a pattern that is not here. An item -1 may stand anywhere."""
        nodes = np.empty(len(paths), np.int64)
        find = quickest(_find, steps=paths.size * (1 + int(self.item.max())))
        find(self.parent, self.item, self.first_child, paths.astype(np.int32, order="C"), nodes)
        return nodes

    def containing(self, items: list[int]) -> NDArray[np.bool_]:
        """Mark the patterns that have all of these items."""
        return np.asarray(self._hits(items) == len(items))

    def within(self, items: list[int]) -> NDArray[np.bool_]:
        """Mark the patterns that have no items but these."""
        return np.asarray(self._hits(items) == self.length)

    def _hits(self, items: list[int]) -> NDArray[np.uint8]:
        wanted = np.zeros(np.max(items, initial=0) + 2, np.uint8)
        wanted[items] = 1
        hits = np.zeros(len(self), np.uint8)
        quickest(_count_hits, steps=3 * len(self))(self.parent, self.item, wanted, hits)
        return hits


@kernel
def _link_children(parent: NDArray[Any], first: NDArray[Any]) -> None:
    for node in range(len(parent)):
        first[node] = len(parent)
    for node in range(len(parent) - 1, 0, -1):
        first[parent[node]] = node


@kernel
def _write_paths(
    parent: NDArray[Any], item: NDArray[Any], nodes: NDArray[Any], paths: NDArray[Any]
) -> None:
    for line in range(len(nodes)):
        node = nodes[line]
        for place in range(paths.shape[1] - 1, -1, -1):
            paths[line, place] = item[node]
            node = parent[node]


@kernel
def _find(
    parent: NDArray[Any],
    item: NDArray[Any],
    first_child: NDArray[Any],
    paths: NDArray[Any],
    nodes: NDArray[Any],
) -> None:
    for line in range(len(paths)):
        node = 0
        for place in range(paths.shape[1]):
            wanted = paths[line, place]
            if wanted >= 0 and node >= 0:
                child = first_child[node]
                while child < len(parent) and parent[child] == node and item[child] != wanted:
                    child += 1
                node = child if child < len(parent) and parent[child] == node else -1
        nodes[line] = node


@kernel
def _count_hits(
    parent: NDArray[Any], item: NDArray[Any], wanted: NDArray[Any], hits: NDArray[Any]
) -> None:
    for node in range(1, len(parent)):
        hits[node] = hits[parent[node]] + wanted[min(item[node], len(wanted) - 1)]
