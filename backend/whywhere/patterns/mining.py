"""All frequent patterns: searches under a few first items each, spread over threads and joined."""

import math
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whywhere.patterns.bitsets import Words
from whywhere.patterns.counting import count_patterns
from whywhere.patterns.kernels import compiled, worth_compiling
from whywhere.patterns.layout import Layout
from whywhere.patterns.search import (
    DEEPEST,
    OUT_OF_ROOM,
    TOO_MANY,
    Problem,
    Scratch,
    new_scratch,
    search,
)
from whywhere.patterns.threads import in_threads, thread_count
from whywhere.patterns.tree import PatternTree, Tallies

FIRST_ROOM = 1 << 17
# With fewer items, starting a thread takes longer than the search.
WORTH_THREADS = 24
# Enough to even out the threads' loads. Each one more costs a wait for the GIL.
TASKS_PER_THREAD = 6


class TooManyPatternsError(Exception):
    """There are more frequent patterns than the limit allows."""


def mine(
    bits: Words,
    attribute: NDArray[Any],
    layout: Layout,
    *,
    min_count: int,
    max_length: int | None,
    limit: int,
) -> tuple[PatternTree, Tallies]:
    """Find and count every pattern of at least `min_count` rows, with one item an attribute.

    `bits` has a line for each frequent item; the search is fastest with the rarest first. The
    result does not depend on the number of threads.
    """
    items = len(bits)
    if items > limit:
        raise TooManyPatternsError
    singles = count_patterns(np.arange(-1, items).reshape(-1, 1), bits, layout)
    # No search tries more patterns than there are ways to pick at most one item an attribute.
    tries = min(math.prod((1 + np.bincount(attribute)).tolist()), 2**40)
    large = worth_compiling(tries * (40 + bits.shape[1]) * (1 + 64 * len(layout.values)))
    problem = Problem(
        bits.ravel(),
        layout.bounds,
        layout.values,
        attribute.astype(np.int64),
        int(min_count),
        int(min(max_length or DEEPEST, DEEPEST)),
        int(limit),
        np.zeros(items, np.int64),
        may_project=large,
    )
    grow = partial(
        _grow, compiled(search) if large else search, problem, singles, threading.local()
    )
    roots = range(items if problem.max_length > 1 else 0)
    step = max(1, items // (TASKS_PER_THREAD * thread_count()))
    branches = in_threads(
        [partial(grow, roots[at : at + step]) for at in roots[::step]],
        worthwhile=large and items >= WORTH_THREADS,
    )
    # Threads that end together may each have missed the other's last patterns.
    if items + problem.found.sum() > limit:
        raise TooManyPatternsError
    return _join(singles, branches)


def _grow(
    run: Callable[[int, int, Problem, Scratch], int],
    problem: Problem,
    singles: Tallies,
    own: threading.local,
    roots: range,
) -> list[NDArray[Any]]:
    """Return the parents, items, lengths, counts and moments of the patterns under `roots`."""
    items = len(problem.attribute)
    room = FIRST_ROOM + 2 * items
    while True:
        if not hasattr(own, "scratch") or len(own.scratch.item) < room:
            own.scratch = new_scratch(problem, room)
        scratch = own.scratch
        scratch.counts[:items] = singles.counts[:, 1:].T
        end = run(roots.start, roots.stop, problem, scratch)
        if end == TOO_MANY:
            raise TooManyPatternsError
        if end != OUT_OF_ROOM:
            break
        room = min(32 * len(scratch.item), problem.limit + 4096 + 3 * items)
    new = slice(items, end)
    return [
        scratch.parent[new].copy(),
        scratch.item[new].copy(),
        scratch.length[new].copy(),
        scratch.counts[new].T.astype(singles.counts.dtype, order="C"),
        scratch.moments[new].T.copy(),
    ]


def _join(singles: Tallies, branches: list[list[NDArray[Any]]]) -> tuple[PatternTree, Tallies]:
    items = singles.counts.shape[1] - 1
    start = 1 + items
    for parents, *_ in branches:
        of_singles = np.flatnonzero(parents < items)
        parents += start - items
        parents[of_singles] -= start - items - 1
        start += len(parents)
    top: list[NDArray[Any]] = [
        np.zeros(1 + items, np.int32),
        np.arange(-1, items, dtype=np.int32),
        np.minimum(np.arange(1 + items), 1).astype(np.uint8),
        singles.counts,
        singles.moments,
    ]
    # Popping frees each piece as soon as it is joined.
    parent, item, length, counts, moments = (
        np.concatenate([head, *(branch.pop(0) for branch in branches)], axis=-1) for head in top
    )
    return PatternTree(parent, item, length), Tallies(counts, moments)
