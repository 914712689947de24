"""Gaps and ratios between independent rates, with intervals built from those of the rates.

This is the method of variance estimates recovery (MOVER): Newcombe (1998) for a difference, and
Donner and Zou (2012) for a ratio. All arrays broadcast.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whywhere.where.inference import LEVEL, Floats, wilson_interval

#: A rate that rests on fewer rows is too small to judge.
SMALL_BELOW = 30
# Thousands of groups make millions of pairs, so only this many groups are compared at a time.
BLOCK = 128


class Estimate(NamedTuple):
    value: Floats
    low: Floats
    high: Floats

    def take(self, index: Any) -> "Estimate":
        return Estimate(*(part[index] for part in self))

    def named(self, name: str) -> dict[str, Any]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


@np.errstate(invalid="ignore", divide="ignore")
def rate(hits: NDArray[Any], trials: NDArray[Any]) -> Estimate:
    """Return NaN where there is no trial."""
    return Estimate(hits / trials, *wilson_interval(hits, trials))


def _exact_rate(hits: NDArray[Any], trials: NDArray[Any], level: float) -> Estimate:
    """Clopper and Pearson's interval. Far out in the tails of a small group, Wilson's fails."""
    from scipy.special import betaincinv

    misses = trials - hits
    low = np.where(hits > 0, betaincinv(hits, misses + 1, level / 2), 0)
    high = np.where(misses > 0, betaincinv(hits + 1, misses, 1 - level / 2), 1)
    return Estimate(hits / trials, low, high)


def gap(first: Estimate, second: Estimate) -> Estimate:
    """Return `first` less `second`."""
    value = first.value - second.value
    below = np.hypot(first.value - first.low, second.high - second.value)
    above = np.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above)


@np.errstate(invalid="ignore", divide="ignore")
def ratio(first: Estimate, second: Estimate) -> Estimate:
    """Return `first` over `second`. If that is 0, the interval has no upper end."""
    low, high = _lowest_ratio(first, second), 1 / _lowest_ratio(second, first)
    return Estimate(first.value / second.value, low, high)


def _lowest_ratio(first: Estimate, second: Estimate) -> Floats:
    # The root of the quadratic, in the form that stays finite when its leading term is 0.
    product = first.value * second.value
    constant = first.low * (2 * first.value - first.low)
    leading = second.high * (2 * second.value - second.high)
    root = constant / (product + np.sqrt(np.maximum(product**2 - constant * leading, 0)))
    return np.where(first.value == 0, product, root)


def spread(hits: NDArray[Any], trials: NDArray[Any]) -> tuple[Estimate, Estimate]:
    """Return the highest rate less the lowest, and the lowest over the highest.

    Picking the extremes makes equal rates look unequal. So the end of each interval that claims a
    disparity holds for all pairs at once (Bonferroni); the other end needs no such allowance.
    """
    pairs = len(hits) * (len(hits) - 1) / 2
    alone = rate(hits, trials)
    jointly = alone if pairs == 1 else _exact_rate(hits, trials, LEVEL / pairs)
    least_gap = _extreme(np.fmax, gap, jointly).low
    highest_ratio = _extreme(np.fmin, ratio, jointly).high
    return (
        _extreme(np.fmax, gap, alone)._replace(low=np.maximum(least_gap, 0)),
        _extreme(np.fmin, ratio, alone)._replace(high=np.minimum(highest_ratio, 1)),
    )


def _extreme(
    pick: np.ufunc, compare: Callable[[Estimate, Estimate], Estimate], rates: Estimate
) -> Estimate:
    """Compare every two groups, and pick the most extreme value, lower end and upper end."""
    groups, found = np.arange(len(rates.value)), []
    for block in np.array_split(groups[:, None], 1 + len(groups) // BLOCK):
        compared = compare(rates.take(block), rates).take(block != groups)
        found.append(pick.reduce(np.array(compared), axis=1))
    return Estimate(*pick.reduce(found))
