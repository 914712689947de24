"""From tallies to rates, divergences and t (Eq. 6.1, 6.4 and 6.12), intervals and p-values."""

from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.models.predictions import listed
from whywhere.patterns.bitsets import unpack
from whywhere.patterns.layout import Layout
from whywhere.patterns.tree import Tallies
from whywhere.where.distinct import distinct_pairs
from whywhere.where.fisher import fisher_p
from whywhere.where.inference import Floats, student_interval, wilson_interval
from whywhere.where.metrics import METRICS
from whywhere.where.outcomes import Outcome
from whywhere.where.permutation import Distributions, permutation_p, population_of

# About 1e-12 of a metric's scale: what is closer than this differs only by rounding.
RESOLUTION = 2.0**-40


class Statistic:
    """One metric of one search. `everything` is the tally of all rows.

    A pattern's *level* is its rate less a constant. Differences are taken between levels, which
    keep their precision when the rates have a large offset.
    """

    def __init__(self, name: str, outcome: Outcome, everything: Tallies) -> None:
        check_metric(name, outcome)
        self.metric = METRICS[name]
        self._everything = everything
        cells = [cell.rpartition(">")[2] for cell in outcome.cells]
        self._hits = [at for at, cell in enumerate(cells) if cell in self.metric.hits]
        self._misses = [at for at, cell in enumerate(cells) if cell in self.metric.misses]
        self._is_share = self.metric.is_rate or outcome.is_share
        self._sums = 0 if self.metric.is_rate else 2 * outcome.metrics.index(name)
        self._centre = outcome.centres.get(name, 0.0)
        self._step = RESOLUTION * outcome.scales.get(name, 1.0)
        self._exact = name in outcome.whole
        self.tolerance = self._step if self.metric.is_rate else 8 * self._step
        self.overall_level = float(self.level(everything)[0])
        self.overall = self._centre + self.overall_level

    def denominator(self, tallies: Tallies) -> NDArray[Any]:
        """Return the number of rows on which the outcome is defined."""
        return (
            total_of(tallies, self._hits + self._misses) if self.metric.is_rate else tallies.rows()
        )

    @np.errstate(invalid="ignore")
    def level(self, tallies: Tallies) -> Floats:
        """Return NaN where there is no denominator. Equal rates give equal levels."""
        if self.metric.is_rate:
            hits = total_of(tallies, self._hits)
            return np.asarray(np.divide(hits, self.denominator(tallies), dtype=float))
        mean = np.asarray(tallies.moments[self._sums] / tallies.rows())
        return mean if self._exact else self._snap(mean, self._step)

    def effect(self, tallies: Tallies) -> Floats:
        """Return what the tests compare with 0: here, the divergence."""
        return self.level(tallies) - self.overall_level

    def sums(self, tallies: Tallies) -> tuple[Floats, Floats, Floats]:
        """Return the denominator, the sum of the rows' levels, and that of their squares."""
        rows = self.denominator(tallies).astype(float)
        if self.metric.is_rate:
            hits = total_of(tallies, self._hits).astype(float)
            return rows, hits, hits
        return rows, tallies.moments[self._sums], tallies.moments[self._sums + 1]

    @np.errstate(invalid="ignore", divide="ignore")
    def contrast(self, part: Tallies, whole: Tallies) -> Floats:
        """Return by how many standard errors `part` lies above the other rows of `whole`."""
        size, (rows, total, squares) = self.denominator(part), self.sums(whole)
        variance = (squares - total * (total / rows)) / (rows - 1) * (1 / size - 1 / rows)
        gap = self.level(part) - self.level(whole)
        return np.where((variance > 0) & (abs(gap) > self.tolerance), gap / np.sqrt(variance), 0)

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
            mean = (total_of(tallies, self._hits) + 1.0) / trials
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

    @np.errstate(invalid="ignore", divide="ignore")
    def interval(self, tallies: Tallies) -> tuple[Floats, Floats]:
        """Return the 95% bounds of the rate."""
        rows, rate = self.denominator(tallies).astype(float), self._centre + self.level(tallies)
        if self._is_share:
            low, high = wilson_interval(np.clip(rate, 0, 1) * rows, rows)
            return np.minimum(low, rate), np.maximum(high, rate)
        return student_interval(rate, self._estimate(tallies)[1], rows)

    def tests(self, tallies: Tallies, outcomes: Distributions) -> tuple[Floats, NDArray[Any]]:
        """Test each pattern against the other rows. Return p-values, and which one each has."""
        rows = self.denominator(tallies)
        if self.metric.is_rate:
            hits, rows, test = distinct_pairs(total_of(tallies, self._hits), rows)
            all_rows, all_hits, _ = self.sums(self._everything)
            return fisher_p(hits, rows, int(all_hits[0]), int(all_rows[0])), test
        if isinstance(outcomes, Layout):
            values = population_of(outcomes.values[self._sums // 2][unpack(outcomes.used)])
        else:
            values = outcomes[self._sums // 2]
        p = permutation_p(tallies.moments[self._sums], rows.astype(np.int64), values)
        return p, np.arange(len(p))

    def details(self, tallies: Tallies) -> dict[str, Floats]:
        """Return any further columns of the pattern table."""
        return {}


def total_of(tallies: Tallies, cells: list[int]) -> NDArray[Any]:
    return np.asarray(reduce(np.add, (tallies.counts[cell] for cell in cells)))


def check_metric(name: str, outcome: Outcome) -> None:
    if name in outcome.metrics:
        return
    if outcome.compares and outcome.positive and str(name) in METRICS and METRICS[name].is_rate:
        raise InputError(
            f"The {METRICS[name].title} cannot be compared row by row. "
            f"Choose from {', '.join(outcome.metrics)}.",
            code="unknown_metric",
        )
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
