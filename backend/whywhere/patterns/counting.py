"""Counting a pattern's rows. Every algorithm counts here, so all of them agree to the last bit.

Arrays are flat and come with an offset, and indices are unsigned: both let LLVM vectorise.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from whywhere.patterns.bitsets import Words, count_common, lowest_bit, unpack
from whywhere.patterns.kernels import kernel, quickest
from whywhere.patterns.layout import Layout
from whywhere.patterns.tree import Tallies


@kernel
def count_cells(
    mask: Words, bits: Words, start: int, bounds: NDArray[Any], counts: NDArray[Any], node: int
) -> int:
    """Count the rows of both `mask` and ``bits[start:]`` by cell, and return their total."""
    total = 0
    for cell in range(len(bounds) - 1):
        rows = count_common(mask, bits, start, bounds[cell], bounds[cell + 1])
        counts[uint64(node), cell] = rows
        total += rows
    return total


@kernel
def sum_values(
    mask: Words,
    bits: Words,
    start: int,
    words: int,
    values: NDArray[Any],
    first_value: int,
    moments: NDArray[Any],
    node: int,
) -> None:
    """Sum each outcome and its square over those same rows, always in the order of the rows."""
    for outcome in range(len(values)):
        total = squares = 0.0
        for word in range(words):
            rows = mask[uint64(word)] & bits[uint64(start + word)]
            while rows:
                value = values[outcome, uint64(first_value + 64 * word + lowest_bit(rows))]
                total += value
                squares += value * value
                rows &= rows - uint64(1)
        moments[node, 2 * outcome] = total
        moments[node, 2 * outcome + 1] = squares


@kernel
def _count_paths(
    paths: NDArray[Any],
    bits: Words,
    used: Words,
    bounds: NDArray[Any],
    values: NDArray[Any],
    mask: Words,
    counts: NDArray[Any],
    moments: NDArray[Any],
) -> None:
    words = len(used)
    for node in range(len(paths)):
        for word in range(words):
            mask[word] = used[word]
        for place in range(paths.shape[1]):
            if paths[node, place] >= 0:
                start = paths[node, place] * words
                for word in range(words):
                    mask[word] &= bits[uint64(start + word)]
        count_cells(mask, used, 0, bounds, counts, node)
        sum_values(mask, used, 0, words, values, 0, moments, node)


def count_patterns(paths: NDArray[Any], bits: Words, layout: Layout) -> Tallies:
    """Count given patterns: each line of `paths` indexes `bits`, and -1 stands for no item."""
    counts = np.empty((len(paths), len(layout.bounds) - 1), np.int32)
    moments = np.empty((len(paths), 2 * len(layout.values)))
    steps = (paths.size + len(paths)) * len(layout.used) * (1 + 64 * len(layout.values))
    quickest(_count_paths, steps=steps)(
        paths.astype(np.int32, order="C"),
        bits.ravel(),
        layout.used,
        layout.bounds,
        layout.values,
        np.empty_like(layout.used),
        counts,
        moments,
    )
    return Tallies(counts.T.astype(layout.count_type, order="C"), moments.T.copy())


def count_outside(paths: NDArray[Any], taken: NDArray[Any], bits: Words, layout: Layout) -> Tallies:
    """Count patterns in the rows that none of the `taken` ones has."""
    used = layout.used
    for path in taken:
        used = used & ~np.bitwise_and.reduce(bits[path[path >= 0]])
    return count_patterns(paths, bits, replace(layout, used=used))


def count_subsets(bits: Words, layout: Layout) -> Tallies:
    """Count every subset of some items. Subset ``s`` has item ``i`` if bit ``i`` of it is set."""
    size, cells = 1 << len(bits), len(layout.bounds) - 1
    # Each row is first counted for the one subset that has exactly the items it matches.
    matched = np.zeros(len(layout.order), np.int32)
    for place, line in enumerate(bits):
        matched |= unpack(line).astype(np.int32) << place
    matched[~unpack(layout.used)] = size
    counts = np.empty((cells, size), layout.count_type)
    for cell, rows in enumerate(np.split(matched, 64 * layout.bounds[1:-1])):
        counts[cell] = np.bincount(rows, minlength=size)[:size]
    moments = np.empty((2 * len(layout.values), size))
    for line in range(len(moments)):
        moments[line] = np.bincount(matched, layout.values[line // 2] ** (1 + line % 2), size)[
            :size
        ]
    for totals in (counts, moments):
        for place in range(len(bits)):
            halves = totals.reshape(len(totals), size >> (place + 1), 2, 1 << place)
            halves[:, :, 0] += halves[:, :, 1]
    return Tallies(counts, moments)
