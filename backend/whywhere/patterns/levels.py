"""Frequent patterns of rows that lie in many places, found level by level.

This is Agrawal and Shafer's count distribution ("Parallel Mining of Association Rules", 1996).
Every partition counts the same candidates, which extend patterns that are frequent in the whole.
What is frequent in one partition plays no part, so sorted or skewed files cost nothing extra.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whywhere.patterns.branches import Branches, branches_to
from whywhere.patterns.mining import TooManyPatternsError
from whywhere.patterns.search import DEEPEST
from whywhere.patterns.tree import PatternTree, Tallies

# About so many patterns are counted in one round, which bounds every message.
BATCH = 500_000

#: Counts the wanted patterns in all partitions together.
Count = Callable[[Branches], Tallies]


def mine_levels(
    count: Count,
    attribute: NDArray[Any],
    *,
    min_count: int,
    max_length: int | None,
    limit: int,
) -> tuple[PatternTree, Tallies]:
    """Return the patterns that `mine` finds among these items, shortest first."""
    singles = np.arange(-1, len(attribute), dtype=np.int32)
    tree = PatternTree(np.zeros_like(singles), singles, (singles >= 0).astype(np.uint8))
    tallies = [tally_tree(count, tree)]
    frequent = tallies[0].rows() >= min_count
    tree = PatternTree(tree.parent[frequent], tree.item[frequent], tree.length[frequent])
    tallies, start, size = [tallies[0][np.flatnonzero(frequent)]], 1, len(tree)
    if size - 1 > limit:
        raise TooManyPatternsError
    for _ in range(1, min(max_length or DEEPEST, DEEPEST)):
        found = []
        for candidates in _candidates(tree, start, attribute):
            counted = count(branches_to(_grown(tree, candidates), slice(len(tree), None)))
            kept = np.flatnonzero(counted.rows() >= min_count)
            found.append(candidates[:, kept])
            tallies.append(counted[kept])
            if (size := size + len(kept)) - 1 > limit:
                raise TooManyPatternsError
        if size == len(tree):
            break
        start, tree = len(tree), _grown(tree, np.hstack(found))
    return tree, _joined(tallies)


def tally_tree(count: Count, tree: PatternTree) -> Tallies:
    """Count every pattern of a tree."""
    batches = (slice(start, start + BATCH) for start in range(0, len(tree), BATCH))
    return _joined([count(branches_to(tree, batch)) for batch in batches])


def _candidates(tree: PatternTree, start: int, attribute: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Extend each node from `start` on by its later siblings. Yield lines of parents and items."""
    nodes, parents = np.arange(start, len(tree)), tree.parent[start:]
    later = start + parents.searchsorted(parents, "right") - nodes - 1
    edges = np.flatnonzero(np.diff(np.cumsum(later) // BATCH)) + 1
    for own, counts in zip(np.split(nodes, edges), np.split(later, edges), strict=True):
        parent = np.repeat(own, counts)
        step = 1 + np.arange(len(parent)) - np.repeat(np.cumsum(counts) - counts, counts)
        item = tree.item[parent + step]
        differ = attribute[item] != attribute[tree.item[parent]]
        parent, item = parent[differ], item[differ]
        paths = np.column_stack([tree.paths(parent), item])
        # Apriori: a look-up is far cheaper than a count, and every subset must be frequent.
        for place in range(paths.shape[1] - 2):
            possible = tree.find(np.delete(paths, place, axis=1)) >= 0
            parent, paths = parent[possible], paths[possible]
        if len(parent):
            yield np.array([parent, paths[:, -1]], np.int32)


def _grown(tree: PatternTree, nodes: NDArray[np.int32]) -> PatternTree:
    parent, item = nodes
    return PatternTree(
        np.append(tree.parent, parent),
        np.append(tree.item, item),
        np.append(tree.length, tree.length[parent] + 1),
    )


def _joined(parts: list[Tallies]) -> Tallies:
    counts, moments = [part.counts for part in parts], [part.moments for part in parts]
    return Tallies(np.hstack(counts), np.hstack(moments))
