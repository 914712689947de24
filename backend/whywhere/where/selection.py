"""A window of a long ranking, found without sorting the whole of it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from whywhere.patterns.threads import in_threads
from whywhere.patterns.tree import Nodes

#: Gives the sort key of some nodes: lowest first, and never NaN.
Key = Callable[[Nodes | slice], NDArray[Any]]
Result = TypeVar("Result")

# A block's temporary arrays stay in the processor's cache.
BLOCK = 1 << 16
SAMPLE = 1 << 15


def in_blocks(function: Callable[[slice], Result], size: int) -> list[Result]:
    """Apply a function to consecutive slices of ``range(size)``."""
    tasks = [partial(function, slice(start, start + BLOCK)) for start in range(0, size, BLOCK)]
    return in_threads(tasks, worthwhile=len(tasks) > 3)


def window(keep: NDArray[np.bool_], keys: Sequence[Key], start: int, stop: int) -> Nodes:
    """Return places `start` to `stop` of the kept nodes, as ordered by the keys in turn.

    The last key must tell all nodes apart. While many are left, a sample shows between which two
    values the window lies, and one pass sets the others aside.
    """
    total = int(np.count_nonzero(keep))
    stop = min(stop, total)
    if start >= stop:
        return np.empty(0, np.int64)
    if total > max(BLOCK, len(keep) // 16, 4 * (stop - start)) and len(keys) > 1:
        low, high = _bracket(keep, keys[0], start / total, stop / total)
        groups = np.empty((3, len(keep)), np.bool_)

        def scan(block: slice) -> int:
            return _split(keys[0](block), keep[block], low, high, groups[:, block])

        below = sum(in_blocks(scan, len(keep)))
        sizes = [int(np.count_nonzero(group)) for group in groups]
        # Rarely the sample misleads, and then all nodes are looked at below.
        if below <= start and stop <= below + sum(sizes) and sizes[1] < total:
            return _join(window, list(groups), sizes, keys, start - below, stop - below)
    return _select(np.flatnonzero(keep), keys, start, stop)


def _bracket(keep: NDArray[np.bool_], key: Key, start: float, stop: float) -> tuple[float, float]:
    """Estimate a value below one quantile and a value above another, by four standard errors."""
    drawn = np.sort(np.random.default_rng(0).integers(len(keep), size=min(SAMPLE, len(keep) // 32)))
    sample = np.sort(key(drawn[keep[drawn]]))
    size = len(sample)
    slack = 4 + 4 * np.sqrt(size * max(start * (1 - start), stop * (1 - stop)))
    first, last = int(start * size - slack), int(stop * size + slack)
    return sample[first] if first > 0 else -np.inf, sample[last] if last < size else np.inf


def _select(nodes: Nodes, keys: Sequence[Key], start: int, stop: int) -> Nodes:
    """Do the same for a list of nodes, with the exact values at the window's ends."""
    few = 2 * (stop - start) + 256
    if len(nodes) > few:
        values = keys[0](nodes)
        head = np.partition(values, stop - 1)[:stop]
        groups = np.empty((3, len(nodes)), np.bool_)
        below = _split(values, np.True_, np.partition(head, start)[start], head[-1], groups)
        start, stop = start - below, stop - below
        if np.count_nonzero(groups) > few:
            parts = [nodes[group] for group in groups]
            return _join(_select, parts, [len(part) for part in parts], keys, start, stop)
        nodes = nodes[groups.any(axis=0)]
    return nodes[np.lexsort([key(nodes) for key in reversed(keys)])[start:stop]]


def _split(values: NDArray[Any], kept: Any, low: Any, high: Any, groups: NDArray[np.bool_]) -> int:
    """Mark the kept values at `low`, between the two, and at `high`. Count those below."""
    above = (values > low) & kept
    np.logical_and(values == low, kept, out=groups[0])
    np.logical_and(values < high, above, out=groups[1])
    np.logical_and(values == high, above, out=groups[2])
    return int(np.count_nonzero((values < low) & kept))


def _join(
    pick: Callable[[Any, Sequence[Key], int, int], Nodes],
    groups: list[NDArray[Any]],
    sizes: list[int],
    keys: Sequence[Key],
    start: int,
    stop: int,
) -> Nodes:
    """Take the window from the groups of `_split`. In the outer two, the first key is a tie."""
    parts = []
    for group, size, deciding in zip(groups, sizes, (keys[1:], keys, keys[1:]), strict=True):
        if max(start, 0) < min(stop, size):
            parts.append(pick(group, deciding or keys, max(start, 0), min(stop, size)))
        start, stop = start - size, stop - size
    return np.concatenate(parts)
