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
    """Return places `start` to `stop` of the kept nodes, as ordered by the keys in turn."""
    total = int(np.count_nonzero(keep))
    stop = min(stop, total)
    if start >= stop:
        return np.empty(0, np.int64)
    if total > BLOCK:
        before, nodes = _bracket(keep, keys[0], start / total, stop / total)
        if before <= start and stop <= before + len(nodes):
            return _select(nodes, keys, start - before, stop - before)
    return _select(np.flatnonzero(keep), keys, start, stop)


def _bracket(keep: NDArray[np.bool_], key: Key, start: float, stop: float) -> tuple[int, Nodes]:
    """Guess from a sample which nodes surround two quantiles. Return how many precede them too."""
    drawn = np.sort(np.random.default_rng(0).integers(len(keep), size=min(SAMPLE, len(keep) // 16)))
    sample = np.sort(key(drawn[keep[drawn]]))
    size = len(sample)
    slack = 4 + 4 * np.sqrt(size * max(start * (1 - start), stop * (1 - stop)))
    first, last = int(start * size - slack), int(stop * size + slack)
    low, high = sample[first] if first > 0 else -np.inf, sample[last] if last < size else np.inf

    def scan(block: slice) -> tuple[int, Nodes]:
        values, kept = key(block), keep[block]
        inside = np.flatnonzero(kept & (values >= low) & (values <= high))
        return int(np.count_nonzero(kept & (values < low))), inside + block.start

    before, inside = zip(*in_blocks(scan, len(keep)), strict=True)
    return sum(before), np.concatenate(inside)


def _select(nodes: Nodes, keys: Sequence[Key], start: int, stop: int) -> Nodes:
    if len(nodes) <= 2 * (stop - start) + 64:
        return nodes[np.lexsort([key(nodes) for key in reversed(keys)])[start:stop]]
    values = keys[0](nodes)
    head = np.partition(values, stop - 1)[:stop]
    high = head[-1]
    low = np.partition(head, start)[start]
    # Only the two groups of ties at the window's ends can be large. Later keys settle them.
    groups = [(values == low, keys[1:])]
    if low != high:
        groups += [((values > low) & (values < high), keys), (values == high, keys[1:])]
    passed, parts = int(np.count_nonzero(values < low)), []
    for members, rest in groups:
        group = nodes[members]
        parts.append(
            _select(group, rest or keys, max(start - passed, 0), min(stop - passed, len(group)))
        )
        passed += len(group)
    return np.concatenate(parts)
