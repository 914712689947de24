"""The permutation test of a subgroup's mean against the remaining rows, without permuting.

The test asks how rarely as many rows, drawn at random, have so extreme a sum. Skovgaard's
saddlepoint approximation ("Saddlepoint expansions for conditional distributions", 1987) answers
that far into the tails of skewed values. It is worked out for a grid of sizes, and subgroups are
interpolated.

A tail probability ``p`` is held as its *depth*, ``sqrt(-2 ln p)``, in which sums are nearly linear.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whywhere.patterns.kernels import compiled, kernel
from whywhere.patterns.layout import Layout
from whywhere.where.inference import Floats

# The depth of one half, where a two-sided p-value is 1.
CENTRE = math.sqrt(2 * math.log(2))
DEEPEST = 36.0
DEPTHS = np.concatenate([np.arange(CENTRE, 8, 0.1), np.arange(8, DEEPEST + 1)])
# The ratios between neighbouring sizes, tilts and groups of values.
SIZE_STEP, TILT_STEP, GROUP_STEP = 1.2, 1.3, 1.7
MAX_TILTS = 160


@dataclass(frozen=True, eq=False)
class Population:
    """All that the test needs of the values. `step` is the smallest gap between two of them.

    The `points` and their `weights` stand for the values, less their median, over their `spread`.
    """

    rows: int
    mean: float
    spread: float
    step: float
    points: Floats
    weights: Floats


#: The real outcomes: row by row, or summarised one by one, with None where all values are equal.
Distributions = Layout | list[Population | None]


def population_of(values: Floats) -> Population | None:
    """Replace the values by a few weighted points, unless all are equal."""
    ordered, rows = np.sort(values), len(values)
    spread, gaps = ordered[-1] - ordered[0], np.diff(ordered)
    if not spread:
        return None
    scaled, starts = (ordered - ordered[rows // 2]) / spread, group_starts(rows)
    sizes = np.diff(starts, append=rows)
    means = np.add.reduceat(scaled, starts) / sizes
    offsets = scaled - np.repeat(means, sizes)
    squares = offsets * offsets
    variances, skews = (
        np.add.reduceat(one, starts) / sizes for one in (squares, squares * offsets)
    )
    condensed = two_points(sizes, means, variances, skews)
    return Population(rows, ordered.mean(), spread, gaps[gaps > 0].min(), *condensed)


def permutation_p(sums: Floats, sizes: NDArray[Any], values: Population | None) -> Floats:
    """Return two-sided p-values, twice the nearer tail, of `sums` of `sizes` of the `values`."""
    if values is None or not len(sums):
        return np.where(sizes > 0, 1.0, np.nan)
    rows, points, weights = values.rows, values.points, values.weights
    excess = (sums - sizes * values.mean) / values.spread
    # Sums of whole numbers move in steps, and a tail starts half a step before its first sum.
    half_step = values.step / values.spread / 2
    excess = np.sign(excess) * np.maximum(np.abs(excess) * (1 - 1e-12) - half_step, 0)
    # A subgroup of most rows is as extreme as the rest, on the other side.
    excess[sizes > rows / 2] *= -1
    smaller = np.minimum(sizes, rows - sizes).astype(float)
    grid = np.unique(np.rint(SIZE_STEP ** np.arange(math.log(rows, SIZE_STEP))))
    grid = np.append(grid[grid < rows / 2], rows / 2)
    below = np.clip(grid.searchsorted(smaller, "right") - 1, 0, max(len(grid) - 2, 0))
    above = np.minimum(below + 1, len(grid) - 1)
    quantiles, deepest = np.zeros((2, len(grid), len(DEPTHS))), np.zeros((2, len(grid)))
    for place in np.flatnonzero(np.bincount(np.append(below, above))):
        for side, signed in enumerate((points, -points)):
            quantiles[side, place], deepest[side, place] = _tail(signed, weights, grid[place])
    share = (smaller - grid[below]) / np.maximum(grid[above] - grid[below], 0.5)
    depth = np.empty(len(sums))
    compiled(_look_up)(excess, below, above, share, quantiles, deepest, DEPTHS, depth)
    p = np.where((smaller > 0) & (depth > CENTRE), 2 * np.exp(-(depth**2) / 2), 1.0)
    return np.where(sizes > 0, p, np.nan)


def group_starts(rows: int) -> NDArray[np.int64]:
    """Split the ranks into groups that grow from single values at both ends towards the middle."""
    ends = (GROUP_STEP ** np.arange(math.log(rows / 2, GROUP_STEP))).astype(int)
    return np.unique([0, *ends, rows // 2, *(rows - ends)])


def two_points(
    sizes: NDArray[Any], mean: Floats, variance: Floats, third: Floats
) -> tuple[Floats, Floats]:
    """Return, for each group, two weighted points with its mean and its central moments."""
    deviation = np.sqrt(variance)
    lean = third / np.maximum(2 * deviation**3, 1e-300)
    reach = np.sqrt(1 + lean**2)
    upper = (1 - lean / reach) / 2
    points = [mean + deviation * (lean - reach), mean + deviation * (lean + reach)]
    return np.concatenate(points), np.concatenate([sizes * (1 - upper), sizes * upper])


def _tail(points: Floats, weights: Floats, size: float) -> tuple[Floats, float]:
    """Return the excess of the sum at each of the `DEPTHS`, and the last depth that it reaches."""
    excess, depth = np.zeros(MAX_TILTS), np.full(MAX_TILTS, CENTRE)
    count = compiled(_trace)(points, weights, size, excess, depth)
    # No sum is rarer than a larger one. Near an outlier the approximation can say otherwise.
    depth = np.minimum.accumulate(depth[:count][::-1])[::-1]
    return np.interp(DEPTHS, depth + 1e-12 * np.arange(count), excess[:count]), depth[-1]


@kernel
def _trace(points: Floats, weights: Floats, size: float, excess: Floats, depth: Floats) -> int:
    """Follow the upper tail: draw each value with the log-odds ``shift + tilt × value``."""
    rows = mean = variance = 0.0
    for at in range(len(points)):
        rows += weights[at]
        mean += weights[at] * points[at]
        variance += weights[at] * points[at] ** 2
    mean, share = mean / rows, size / rows
    odds = math.log(share / (1 - share))
    tilt = 1 / max(10 * math.sqrt(variance * share * (1 - share)), 1.0)
    shift = odds
    for step in range(1, len(depth)):
        shift = _solve_shift(points, weights, size, tilt, shift, odds)
        entropy, total, mass, first, second = -rows * math.log1p(-share), 0.0, 1e-300, 0.0, 0.0
        for at in range(len(points)):
            logit = shift + tilt * points[at]
            small = math.exp(-abs(logit))
            drawn = (1 if logit > 0 else small) / (1 + small)
            unsure = weights[at] * small / (1 + small) ** 2
            entropy -= weights[at] * (
                math.log1p(small) + abs(logit) * small / (1 + small) + drawn * odds
            )
            total += weights[at] * drawn * (points[at] - mean)
            mass += unsure
            first += unsure * points[at]
            second += unsure * points[at] ** 2
        root = math.sqrt(max(2 * entropy, 0.0))
        curvature = max(mass * second - first**2, 1e-300) / (size * (1 - share))
        excess[step] = total
        if root > 0.05:
            deviate = root + math.log(tilt * math.sqrt(curvature) / root) / root
            tail = max(math.erfc(deviate / math.sqrt(2)) / 2, 1e-300)
            # Chernoff's bound, exp(-entropy), takes over where few sums are possible.
            depth[step] = max(root, math.sqrt(-2 * math.log(tail)), CENTRE)
        if root > DEEPEST or (total <= excess[step - 1] and tilt * tilt * curvature < 1e-9):
            return step + 1
        shift -= (TILT_STEP - 1) * tilt * first / mass
        tilt *= TILT_STEP
    return len(depth)


@kernel
def _solve_shift(
    points: Floats, weights: Floats, size: float, tilt: float, shift: float, odds: float
) -> float:
    """Find the shift that draws `size` rows on average, by Newton's method within a bracket."""
    low, high = odds - tilt, odds + tilt
    for _ in range(200):
        if not low < shift < high:
            shift = (low + high) / 2
        surplus, slope = -size, 1e-300
        for at in range(len(points)):
            drawn = 1 / (1 + math.exp(min(-shift - tilt * points[at], 700.0)))
            surplus += weights[at] * drawn
            slope += weights[at] * drawn * (1 - drawn)
        if abs(surplus) < 1e-10 * size:
            break
        low, high = (low, shift) if surplus > 0 else (shift, high)
        shift -= surplus / slope
    return shift


@kernel
def _look_up(
    excess: Floats,
    below: NDArray[np.int64],
    above: NDArray[np.int64],
    share: Floats,
    quantiles: Floats,
    deepest: Floats,
    depths: Floats,
    found: Floats,
) -> None:
    """Blend the quantiles of two sizes. Blending their p-values would fail beside an outlier."""
    for at in range(len(excess)):
        side, own, part = int(excess[at] < 0), abs(excess[at]), share[at]
        small, large = below[at], above[at]
        first, last, start, end = 0, len(depths), 0.0, np.inf
        while last - first > 1:
            middle = (first + last) >> 1
            bound = (1 - part) * quantiles[side, small, middle]
            bound += part * quantiles[side, large, middle]
            if bound < own:
                first, start = middle, bound
            else:
                last, end = middle, bound
        depth = depths[first]
        if last < len(depths) and end > start:
            depth += (depths[last] - depth) * (own - start) / (end - start)
        found[at] = min(depth, (1 - part) * deepest[side, small] + part * deepest[side, large])
