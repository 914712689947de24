"""Making rules true as printed: conditions fitted to the model, and their precision."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from whywhere.why.background import Attributes
from whywhere.why.columns import Cell, Floats, Ints
from whywhere.why.hybrids import Hybrids
from whywhere.why.intervals import Condition, Side, sides
from whywhere.why.outcome import Outcome

PRECISION_ROWS = 500
# The precision that may be lost at the very end of one interval, and over a whole rule.
END_TOLERANCE, RULE_TOLERANCE = 0.07, 0.05
# If intervals fail in combination, they are narrowed to these shares of their reach.
_NARROWER = (0.7, 0.4, 0.15)

Conditions = dict[int, Condition]


@dataclass(frozen=True)
class Printed:
    conditions: Conditions
    precision: float


@dataclass(eq=False)
class _Reach:
    """How far out one side of a condition keeps the precision: to end `good`, but not to `bad`."""

    rule: Attributes
    attribute: int
    side: Side
    good: int
    bad: int

    def end(self, share: float) -> float:
        if share and self.good == len(self.side.ends) - 1:
            return float(self.side.ends[-1])  # An open end is worth keeping while others give way.
        return float(self.side.ends[int(self.good * share)])


def as_binned(hybrids: Hybrids, outcome: Outcome, rules: Sequence[Attributes]) -> list[Printed]:
    """Print each attribute as the row's bin."""
    binned = [{a: Condition.of_item(hybrids.cells[a]) for a in sorted(rule)} for rule in rules]
    return _with_precision(hybrids, outcome, binned)


def as_fitted(
    hybrids: Hybrids, outcome: Outcome, rules: Sequence[Attributes], later: Sequence[Ints]
) -> list[Printed]:
    """Print numbers and dates as the widest intervals that keep each rule's precision.

    `later` are hybrids that the caller needs afterwards, and that share a model call here.
    """
    hybrids.queue(later)
    reaches = [
        _Reach(rule, attribute, side, 0, len(side.ends))
        for rule in rules
        for attribute in sorted(rule)
        for side in _fitted_sides(hybrids.cells[attribute])
    ]
    _extend(hybrids, outcome, reaches, coarse=True)
    _extend(hybrids, outcome, reaches, coarse=False)

    def narrowed(rule: Attributes, share: float) -> Conditions:
        return {
            attribute: _condition(
                hybrids.cells[attribute],
                [r.end(share) for r in reaches if (r.rule, r.attribute) == (rule, attribute)],
            )
            for attribute in sorted(rule)
        }

    widest = _with_precision(hybrids, outcome, [narrowed(rule, 1) for rule in rules])
    printed = dict(zip(rules, widest, strict=True))
    sample = hybrids.background.search_sample
    doubtful = [
        rule
        for rule in rules
        if any(reach.rule == rule for reach in reaches)
        and printed[rule].precision < _precision(hybrids, outcome, rule, sample) - RULE_TOLERANCE
    ]
    shares = (*_NARROWER, 0)
    trials = [narrowed(rule, share) for rule in doubtful for share in shares]
    measured = iter(_with_precision(hybrids, outcome, trials))
    for rule in doubtful:
        options = [printed[rule], *(next(measured) for _ in shares)]
        enough = options[-1].precision - RULE_TOLERANCE
        printed[rule] = next(option for option in options if option.precision >= enough)
    return list(printed.values())


def _fitted_sides(cell: Cell) -> tuple[Side, ...]:
    if cell.number is None or not math.isfinite(cell.number) or cell.column.given_cuts:
        return ()
    return sides(cell, cell.number)


def _condition(cell: Cell, ends: list[float]) -> Condition:
    # A value that moves the output, but never the class, has no boundary: its bin names it.
    if not any(map(math.isfinite, ends)):
        return Condition.of_item(cell)
    return Condition.between(cell, *ends)


def _extend(hybrids: Hybrids, outcome: Outcome, reaches: list[_Reach], *, coarse: bool) -> None:
    """Try the ends between `good` and `bad`: all of them or, if coarse, about their square root."""
    rows = hybrids.background.search_sample[::2]
    trials = []
    for reach in reaches:
        untried = reach.bad - reach.good - 1
        stride = math.isqrt(untried) + 1 if coarse else 1
        levels = np.arange(reach.bad - 1, reach.good, -stride)[::-1]
        block = np.tile(hybrids.keeping(reach.rule, rows), (len(levels), 1, 1))
        block[:, :, reach.attribute] = reach.side.probes[levels, None]
        trials.append((levels, block))
    answers = hybrids.outputs(block for _, block in trials)
    for reach, (levels, _), outputs in zip(reaches, trials, answers, strict=True):
        enough = _precision(hybrids, outcome, reach.rule, rows) - END_TOLERANCE
        for level, precision in zip(levels, outcome.holds(outputs).mean(axis=1), strict=True):
            if precision < enough:
                reach.bad = level
                break
            reach.good = level


def _precision(hybrids: Hybrids, outcome: Outcome, rule: Attributes, rows: Ints) -> float:
    """The precision at the row's own values, on rows that the search has already asked about."""
    return float(outcome.holds(hybrids.outputs([hybrids.keeping(rule, rows)])[0]).mean())


def _with_precision(hybrids: Hybrids, outcome: Outcome, rules: list[Conditions]) -> list[Printed]:
    """Give background rows values drawn from the conditions, and count those with the class."""
    background = hybrids.background
    blocks = []
    for conditions in rules:
        places = np.arange(min(PRECISION_ROWS, len(background.pool)))
        if any(len(condition.codes) > 1 for condition in conditions.values()):
            places = np.resize(places, PRECISION_ROWS // len(places) * len(places))
        block = hybrids.keeping(frozenset(), places)
        for attribute, condition in conditions.items():
            shares = _shuffled_shares(background.seed, attribute, len(places))
            block[:, attribute] = condition.draw(hybrids.cells[attribute], shares)
        blocks.append(block)
    return [
        Printed(conditions, float(outcome.holds(outputs).mean()))
        for conditions, outputs in zip(rules, hybrids.outputs(blocks), strict=True)
    ]


@lru_cache(maxsize=256)
def _shuffled_shares(seed: int, attribute: int, count: int) -> Floats:
    return (np.random.default_rng([seed, attribute]).permutation(count) + 0.5) / count
