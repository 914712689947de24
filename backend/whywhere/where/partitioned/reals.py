"""What a real-valued outcome needs from all rows: its centre, its scale and its distribution."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whywhere.cluster.runner import Runner
from whywhere.errors import InputError
from whywhere.patterns.bitsets import unpack
from whywhere.where.inference import Floats
from whywhere.where.outcomes import SAMPLE_ROWS, Outcome, median_of, scale_of
from whywhere.where.partitioned.observing import Seen
from whywhere.where.partitioned.order import Ordered
from whywhere.where.permutation import Population, group_starts, two_points

# The smallest step between values is sought in each partition, and among so many from each.
STEP_VALUES = 1_000


def centred(outcome: Outcome, runner: Runner, seen: list[Any]) -> Outcome:
    """Add the centres and scales that `observe_numbers` gives the same rows in one table."""
    if not any(runner.map(partial(_count, partial(_values, 0, 0.0)), seen)):
        raise InputError(f"No row has a number for the {outcome.subject}.")
    centres, scales, whole = {}, {}, []
    for line, name in enumerate(outcome.centres):
        centres[name] = median_of(_sample(runner, seen, partial(_values, line, 0.0)))
        scales[name] = scale_of(_sample(runner, seen, partial(_distances, line, centres[name])))
        if all(runner.map(partial(_is_whole, line), seen)):
            whole.append(name)
    return replace(outcome, centres=centres, scales=scales, whole=whole)


def _values(line: int, centre: float, seen: Seen) -> Floats:
    return np.asarray(seen.layout.values[line][unpack(seen.layout.used)] - centre)


def _distances(line: int, centre: float, seen: Seen) -> Floats:
    offsets = _values(line, centre, seen)
    distances: Floats = np.abs(offsets[offsets != 0])
    return distances


def _is_whole(line: int, seen: Seen) -> bool:
    values = _values(line, 0.0, seen)
    return bool((values == np.rint(values)).all())


def _count(numbers: Callable[[Seen], Floats], seen: Seen) -> int:
    return len(numbers(seen))


def _sample(runner: Runner, seen: list[Any], numbers: Callable[[Seen], Floats]) -> Floats:
    """Take evenly spaced numbers, as if the partitions were one array."""
    starts = np.cumsum([0, *runner.map(partial(_count, numbers), seen)]).tolist()
    step = 1 + starts.pop() // SAMPLE_ROWS
    return np.concatenate(runner.map(partial(_spaced, numbers, step), seen, starts))


def _spaced(numbers: Callable[[Seen], Floats], step: int, seen: Seen, start: int) -> Floats:
    return numbers(seen)[-start % step :: step].copy()


def population(runner: Runner, seen: list[Any], line: int, centre: float) -> Population | None:
    """Return what `population_of` makes of one outcome's centred values."""
    ordered = Ordered(runner, partial(_values, line, centre), seen)
    rows = len(ordered)
    if rows < 2:
        return None
    starts = group_starts(rows)
    edges = ordered.take([*starts, rows - 1])
    median, spread = ordered[rows // 2], edges[-1] - edges[0]
    if not spread:
        return None
    # A group has values between its two edges, copies of the lower one, and copies of the upper.
    sums = runner.total(partial(_sums_between, edges, spread), ordered.pieces)
    sizes = np.diff(starts, append=rows)
    lower = np.minimum(ordered.searchsorted(edges[:-1], "right") - starts, sizes)
    sums += (sizes - lower - sums[0]) * (np.diff(edges) / spread) ** np.arange(4)[:, None]
    _, first, second, third = sums / sizes
    means = (edges[:-1] - median) / spread + first
    variances = np.maximum(second - first**2, 0)
    skews = np.where(variances > 0, third - 3 * first * second + 2 * first**3, 0)
    step = runner.total(_steps, ordered.pieces, combine=_smaller_steps)[0]
    mean = median + spread * (means @ sizes) / rows
    return Population(rows, mean, spread, step, *two_points(sizes, means, variances, skews))


def _sums_between(edges: Floats, spread: float, piece: Floats) -> Floats:
    """Sum the powers 0 to 3 of the values between each two edges, measured from the lower."""
    sums = np.zeros((4, len(edges) - 1))
    starts, stops = piece.searchsorted(edges[:-1], "right"), piece.searchsorted(edges[1:])
    for group, (start, stop) in enumerate(zip(starts, stops, strict=True)):
        offsets = (piece[start:stop] - edges[group]) / spread
        squares = offsets * offsets
        sums[:, group] = len(offsets), offsets.sum(), squares.sum(), (squares * offsets).sum()
    return sums


def _steps(values: Floats) -> tuple[float, NDArray[Any]]:
    distinct = np.unique(values)
    return np.diff(distinct).min(initial=math.inf), distinct[:: 1 + len(distinct) // STEP_VALUES]


def _smaller_steps(
    first: tuple[float, Floats], second: tuple[float, Floats]
) -> tuple[float, Floats]:
    step, values = _steps(np.append(first[1], second[1]))
    return min(first[0], second[0], step), values
