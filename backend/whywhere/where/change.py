"""A metric's change from a baseline's predictions to new ones, measured row by row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from whywhere.patterns.tree import Tallies
from whywhere.where.distinct import distinct_pairs
from whywhere.where.inference import Floats, Z
from whywhere.where.outcomes import OLD, Outcome
from whywhere.where.permutation import Distributions
from whywhere.where.statistic import Statistic, total_of


class Change(Statistic):
    """The rate is the new one less the old one. t and the tests ask whether that differs from 0."""

    def __init__(self, name: str, outcome: Outcome, everything: Tallies) -> None:
        self._outcome = outcome
        super().__init__(name, outcome, everything)

    def _moved(self, tallies: Tallies, old: tuple[str, ...], new: tuple[str, ...]) -> Floats:
        """Count the rows that were in one of the `old` cells and are in one of the `new`."""
        pairs = enumerate(cell.split(">") for cell in self._outcome.cells)
        cells = [at for at, (was, now) in pairs if was in old and now in new]
        return total_of(tallies, cells).astype(float)

    def _discordant(self, tallies: Tallies) -> tuple[Floats, Floats]:
        hits, misses = self.metric.hits, self.metric.misses
        return self._moved(tallies, misses, hits), self._moved(tallies, hits, misses)

    def sums(self, tallies: Tallies) -> tuple[Floats, Floats, Floats]:
        if not self.metric.is_rate:
            return super().sums(tallies)
        gained, lost = self._discordant(tallies)
        return self.denominator(tallies).astype(float), gained - lost, gained + lost

    @np.errstate(invalid="ignore")
    def level(self, tallies: Tallies) -> Floats:
        if not self.metric.is_rate:
            return super().level(tallies)
        rows, total, _ = self.sums(tallies)
        return total / rows

    def effect(self, tallies: Tallies) -> Floats:
        return self._centre + self.level(tallies)

    def _estimate(self, tallies: Tallies) -> tuple[Floats, Floats]:
        if not self.metric.is_rate:
            return super()._estimate(tallies)
        # Agresti and Min (2005): half a row is added to each of the four kinds of pair.
        rows, total, changed = self.sums(tallies)
        mean = np.where(rows > 0, total / (rows + 2), np.nan)
        return mean, ((changed + 1) / (rows + 2) - mean**2) / (rows + 2)

    def t(self, tallies: Tallies, other: Tallies | None = None) -> Floats:
        """Return the sum of the changes over the root of their squares: for rates, McNemar's z."""
        if other is not None:
            return super().t(tallies, other)
        rows, total, squares = self.sums(tallies)
        squares = squares + self._centre * (2 * total + rows * self._centre)
        root = np.sqrt(np.maximum(squares, np.finfo(float).tiny))
        return np.asarray(np.abs(rows * self.effect(tallies)) / root)

    def interval(self, tallies: Tallies) -> tuple[Floats, Floats]:
        if not self.metric.is_rate:
            return super().interval(tallies)
        mean, variance = self._estimate(tallies)
        reach = Z * np.sqrt(variance)
        return np.maximum(mean - reach, -1), np.minimum(mean + reach, 1)

    def tests(self, tallies: Tallies, outcomes: Distributions) -> tuple[Floats, NDArray[Any]]:
        """Ask how often swapping old and new at random, row by row, gives so large a change."""
        from scipy.special import bdtr, ndtr

        if not self.metric.is_rate:
            return 2 * ndtr(-self.t(tallies)), np.arange(tallies.counts.shape[1])
        gained, lost = self._discordant(tallies)
        # One more than the changed rows, so that 0 can stand for a pattern without a rate.
        trials = np.where(self.denominator(tallies) > 0, gained + lost + 1, 0)
        fewer, trials, test = distinct_pairs(np.minimum(gained, lost), trials)
        p = np.minimum(2 * bdtr(fewer, np.maximum(trials - 1, 0), 0.5), 1)
        return np.where(trials > 0, p, np.nan), test

    @np.errstate(invalid="ignore")
    def details(self, tallies: Tallies) -> dict[str, Floats]:
        metric, rows = self.metric, self.denominator(tallies)
        if metric.is_rate:
            old = self._moved(tallies, metric.hits, metric.hits + metric.misses) / rows
            return {"old": old, "new": total_of(tallies, self._hits) / rows}
        centres, name = self._outcome.centres, OLD + metric.name
        old = centres[name] + tallies.moments[2 * list(centres).index(name)] / rows
        return {"old": old, "new": old + self.effect(tallies)}


def statistic_of(name: str, outcome: Outcome, everything: Tallies) -> Statistic:
    return (Change if outcome.compares else Statistic)(name, outcome, everything)
