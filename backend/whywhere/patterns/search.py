"""The depth-first search for the frequent patterns that start with given items (Zaki's Eclat).

A node is extended by the items of its later siblings. Each depth has a frame: the items' bitsets
as last projected, and a mask of the rows that the pattern so far covers.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from whywhere.patterns.bitsets import Words
from whywhere.patterns.counting import count_cells, sum_values
from whywhere.patterns.kernels import kernel
from whywhere.patterns.projection import SHIFTS, plan_shifts, project_bits, project_values

TOO_MANY, OUT_OF_ROOM = -1, -2
# A frequent pattern this long has more subsets than a tree can index.
DEEPEST = 32
# Projecting costs about as much as this many counts of each item, and must halve the bitsets.
WORTH_PROJECTING = 6
SHORTEST_PROJECTED = 24

# The lines of `Scratch.frames`. The two starts are -1 while nothing has been projected.
NEXT, END, BITS_START, VALUES_START = range(4)


class Problem(NamedTuple):
    """What all threads share. ``found[i]`` counts what the search from item ``i`` has found."""

    bits: Words
    bounds: NDArray[np.int64]
    values: NDArray[np.float64]
    attribute: NDArray[np.int64]
    min_count: int
    max_length: int
    limit: int
    found: NDArray[np.int64]
    may_project: bool


class Scratch(NamedTuple):
    """One thread's memory. The search writes its nodes after those of the single items."""

    parent: NDArray[np.int32]
    item: NDArray[np.int32]
    length: NDArray[np.uint8]
    counts: NDArray[np.int32]
    moments: NDArray[np.float64]
    frames: NDArray[np.int64]
    bounds: NDArray[np.int64]
    masks: Words
    moves: Words
    bits: Words
    values: NDArray[np.float64]


def new_scratch(problem: Problem, nodes: int) -> Scratch:
    """Reserve room for so many nodes. Only the pages that get written take up memory."""
    items, words, outcomes = len(problem.attribute), problem.bounds[-1], len(problem.values)
    item = np.empty(nodes, np.int32)
    item[:items] = np.arange(items)
    return Scratch(
        parent=np.empty(nodes, np.int32),
        item=item,
        length=np.empty(nodes, np.uint8),
        counts=np.empty((nodes, len(problem.bounds) - 1), np.int32),
        moments=np.empty((nodes, 2 * outcomes)),
        frames=np.empty((4, DEEPEST + 1), np.int64),
        bounds=np.empty((DEEPEST + 1, len(problem.bounds)), np.int64),
        masks=np.empty((DEEPEST + 1, words), np.uint64),
        moves=np.empty((SHIFTS + 1, words), np.uint64),
        # Each projection halves the rows, so that all of them together fit in one full copy.
        bits=np.empty(items * words + 1, np.uint64),
        values=np.empty((outcomes, 64 * words)),
    )


@kernel
def search(root: int, stop: int, problem: Problem, scratch: Scratch) -> int:
    """Search under the items ``root:stop``. Return where the patterns end, or why it stopped."""
    frames, items = scratch.frames, len(problem.attribute)
    depth, size, next_report = 1, items, items
    enter(root, items, problem, scratch)
    while depth > 0:
        node = frames[NEXT, depth]
        # The last sibling has nothing to be extended with.
        if node >= frames[END, depth] - 1 or (depth == 1 and node >= stop):
            depth -= 1
            continue
        frames[NEXT, depth] += 1
        if size + items > len(scratch.item):
            return OUT_OF_ROOM
        first, size = size, _extend(node, depth, size, problem, scratch)
        # All subsets of a frequent pattern are frequent: one long pattern can prove the excess.
        if size > first and (2 << depth) - 1 > problem.limit:
            return TOO_MANY
        if size >= next_report:
            next_report = size + 4096
            if _report(root, size - items, problem) > problem.limit:
                return TOO_MANY
        if size - first > 1 and depth + 1 < problem.max_length:
            descend(node, depth, first, size, problem, scratch)
            depth += 1
    return TOO_MANY if _report(root, size - items, problem) > problem.limit else size


@kernel
def enter(first: int, end: int, problem: Problem, scratch: Scratch) -> None:
    """Set up the frame of the single items, on all rows."""
    frames = scratch.frames
    frames[NEXT, 1], frames[END, 1] = first, end
    frames[BITS_START, 1] = frames[VALUES_START, 1] = -1
    for edge in range(len(problem.bounds)):
        scratch.bounds[1, edge] = problem.bounds[edge]
    for word in range(problem.bounds[-1]):
        scratch.masks[1, word] = ~uint64(0)


@kernel
def _report(root: int, found: int, problem: Problem) -> int:
    problem.found[root] = found
    total = len(problem.found)
    for item in range(len(problem.found)):
        total += problem.found[item]
    return total


@kernel
def source_of(
    depth: int, problem: Problem, scratch: Scratch
) -> tuple[Words, int, NDArray[Any], int]:
    """Return this depth's bitsets and values, each with the place where they start."""
    bits_start = scratch.frames[BITS_START, depth]
    if bits_start < 0:
        return problem.bits, 0, problem.values, 0
    return scratch.bits, bits_start, scratch.values, scratch.frames[VALUES_START, depth]


@kernel
def narrow(node: int, depth: int, problem: Problem, scratch: Scratch) -> None:
    """Write the node's rows to the next depth's mask."""
    bits, origin, _, _ = source_of(depth, problem, scratch)
    outer, mask, words = scratch.masks[depth], scratch.masks[depth + 1], scratch.bounds[depth, -1]
    start = origin + scratch.item[node] * words
    for word in range(words):
        mask[word] = outer[word] & bits[uint64(start + word)]


@kernel
def _extend(node: int, depth: int, size: int, problem: Problem, scratch: Scratch) -> int:
    """Append the node's frequent children, and leave its rows in the next depth's mask."""
    bits, origin, values, first_value = source_of(depth, problem, scratch)
    narrow(node, depth, problem, scratch)
    bounds, mask = scratch.bounds[depth], scratch.masks[depth + 1]
    words, own = bounds[-1], scratch.item[node]
    for sibling in range(node + 1, scratch.frames[END, depth]):
        item = scratch.item[uint64(sibling)]
        if problem.attribute[item] == problem.attribute[own]:
            continue
        start = origin + item * words
        if count_cells(mask, bits, start, bounds, scratch.counts, size) >= problem.min_count:
            if len(values):
                sum_values(mask, bits, start, words, values, first_value, scratch.moments, size)
            scratch.parent[size], scratch.item[size], scratch.length[size] = node, item, depth + 1
            size += 1
    return size


@kernel
def descend(
    node: int, depth: int, first: int, end: int, problem: Problem, scratch: Scratch
) -> None:
    """Set up the frame of the node's children, on its own rows alone if that pays."""
    frames, mask = scratch.frames, scratch.masks[depth + 1]
    bounds, new_bounds = scratch.bounds[depth], scratch.bounds[depth + 1]
    words = bounds[-1]
    frames[NEXT, depth + 1], frames[END, depth + 1] = first, end
    new_bounds[0] = 0
    for cell in range(len(bounds) - 1):
        new_bounds[cell + 1] = new_bounds[cell] + (scratch.counts[node, cell] + 63) // 64
    new_words = new_bounds[-1]
    pays = end - first >= WORTH_PROJECTING and words >= max(2 * new_words, SHORTEST_PROJECTED)
    if not (pays and problem.may_project):
        frames[BITS_START, depth + 1] = frames[BITS_START, depth]
        frames[VALUES_START, depth + 1] = frames[VALUES_START, depth]
        for edge in range(len(bounds)):
            new_bounds[edge] = bounds[edge]
        return
    bits, origin, values, first_value = source_of(depth, problem, scratch)
    taken = words if frames[BITS_START, depth] >= 0 else 0
    new_origin, new_first = origin + len(problem.attribute) * taken, first_value + 64 * taken
    frames[BITS_START, depth + 1], frames[VALUES_START, depth + 1] = new_origin, new_first
    plan_shifts(mask, words, scratch.moves)
    for child in range(first, end):
        item = scratch.item[child]
        start, new_start = origin + item * words, new_origin + item * new_words
        project_bits(mask, scratch.moves, bounds, bits, start, new_bounds, scratch.bits, new_start)
    project_values(mask, bounds, values, first_value, new_bounds, scratch.values, new_first)
    for word in range(new_words):
        mask[word] = ~uint64(0)
