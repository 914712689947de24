"""From tallies to rates, divergences and t (Eq. 6.1, 6.4 and 6.12)."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.models.predictions import listed
from whywhere.patterns.tree import Tallies
from whywhere.where.metrics import METRICS
from whywhere.where.outcomes import Outcome

Floats = NDArray[np.float64]

# About 1e-12 of a metric's scale: what is closer than this differs only by rounding.
RESOLUTION = 2.0**-40


class Statistic:
    """One metric of one search. `everything` is the tally of all rows.

    A pattern's *level* is its rate less a constant. Differences are taken between levels, which
    keep their precision when the rates have a large offset.
    """

    def __init__(self, name: str, outcome: Outcome, everything: Tallies) -> None:
        _check_metric(name, outcome)
        self.metric = METRICS[name]
        self._everything = everything
        self._hits = [at for at, cell in enumerate(outcome.cells) if cell in self.metric.hits]
        self._misses = [at for at, cell in enumerate(outcome.cells) if cell in self.metric.misses]
        self._sums = 0 if self.metric.is_rate else 2 * outcome.metrics.index(name)
        self._centre = outcome.centres.get(name, 0.0)
        self._step = RESOLUTION * outcome.scales.get(name, 1.0)
        self._exact = name in outcome.whole
        self.tolerance = self._step if self.metric.is_rate else 8 * self._step
        self.overall_level = float(self.level(everything)[0])
        self.overall = self._centre + self.overall_level

    def denominator(self, tallies: Tallies) -> NDArray[Any]:
        """Return the number of rows on which the outcome is defined."""
        return _total(tallies, self._hits + self._misses) if self.metric.is_rate else tallies.rows()

    @np.errstate(invalid="ignore")
    def level(self, tallies: Tallies) -> Floats:
        """Return NaN where there is no denominator. Equal rates give equal levels."""
        if self.metric.is_rate:
            hits = _total(tallies, self._hits)
            return np.asarray(np.divide(hits, self.denominator(tallies), dtype=float))
        mean = np.asarray(tallies.moments[self._sums] / tallies.rows())
        return mean if self._exact else self._snap(mean, self._step)

    def gain(self, before: Floats, after: Floats) -> Floats:
        """Return how much nearer to the overall rate `after` is: the corrective factor."""
        factor = np.abs(before - self.overall_level) - np.abs(after - self.overall_level)
        return self._snap(np.where(factor <= self.tolerance, 0.0, factor), self._step)

    @staticmethod
    def _snap(numbers: Floats, step: float) -> Floats:
        return np.rint(numbers / step) * step + 0.0

    @np.errstate(invalid="ignore", divide="ignore")
    def t(self, tallies: Tallies, other: Tallies | None = None) -> Floats:
        """Return Welch's t against `other` (default: all rows); NaN where a rate is."""
        mean, variance = self._estimate(tallies)
        other_mean, other_variance = self._estimate(other or self._everything)
        variance += other_variance
        # Without any variance, equal means have t = 0, not 0 / 0.
        variance += np.finfo(float).tiny
        return np.asarray(np.abs(mean - other_mean) / np.sqrt(variance))

    def _estimate(self, tallies: Tallies) -> tuple[Floats, Floats]:
        """Return the estimate of each level, and that estimate's variance."""
        rows = self.denominator(tallies)
        if self.metric.is_rate:
            trials = rows + 2.0
            mean = (_total(tallies, self._hits) + 1.0) / trials
            mean[rows == 0] = np.nan
            return mean, mean * (1 - mean) / (trials + 1)
        sums, squares = tallies.moments[self._sums : self._sums + 2]
        spread = np.maximum(squares - sums * (sums / rows), 0)
        return self.level(tallies), np.where(rows > 1, spread / (rows - 1.0) / rows, np.nan)

    def columns(self, tallies: Tallies) -> dict[str, Floats]:
        """Return the rate, the divergence and t."""
        level = self.level(tallies)
        return {
            "rate": self._centre + level,
            "divergence": level - self.overall_level,
            "t": self.t(tallies),
        }


def _total(tallies: Tallies, cells: list[int]) -> NDArray[Any]:
    return np.asarray(reduce(np.add, (tallies.counts[cell] for cell in cells)))


def _check_metric(name: str, outcome: Outcome) -> None:
    if name in outcome.metrics:
        return
    if outcome.classes and str(name) in METRICS and METRICS[name].is_rate:
        raise InputError(
            f"The {METRICS[name].title} needs a positive class. "
            f"Say which of {listed(outcome.classes)} is positive.",
            code="positive_required",
        )
    raise InputError(
        f"There is no metric {name!r} for this outcome. Choose from {', '.join(outcome.metrics)}.",
        code="unknown_metric",
    )
