"""Checking rules against the model: which attributes really hold the prediction in place?

L3's closed rules pick up whatever happens to be constant among the neighbours, so they are only
where the search starts. See docs/why.md.
"""

from collections.abc import Iterable
from itertools import accumulate, chain
from operator import xor

import numpy as np

from whywhere.why.background import Attributes
from whywhere.why.hybrids import Hybrids
from whywhere.why.outcome import Outcome

# What an attribute must take off a rule's cost to earn its place.
PRICE = 0.1
MISS_WEIGHT = 0.5
# How far a rule's loss, and its cost, may lie above those of the best rule.
LOSS_MARGIN, COST_MARGIN = 0.05, 0.3
MOST_RULES = 4
_NO_LOSS = 1e-9


class Checker:
    """Improves rules, given as sets of attributes that keep the row's values.

    loss(R) is the mean of |f(x) − f(x_R, b)| over the search sample's rows b, and miss(R) the
    share of those hybrids that get another class.
    """

    def __init__(self, hybrids: Hybrids, outcome: Outcome, candidates: Attributes) -> None:
        self._hybrids = hybrids
        self._outcome = outcome
        self._candidates = candidates
        self._flips = [frozenset({attribute}) for attribute in sorted(candidates)]
        self._loss: dict[Attributes, float] = {}
        self._costs: dict[Attributes, float] = {}
        self._whole_loss = float(outcome.gaps(hybrids.background.outputs).mean())

    def improve(self, starts: Iterable[Attributes]) -> set[Attributes]:
        """Move each start to a set that no single attribute, added or dropped, makes cheaper.

        All the starts advance together, and each tries all of its good moves at once, so that
        the model is called a few times only.
        """
        moving, settled = set(starts), set()
        while moving:
            self.measure(chain.from_iterable(map(self._around, moving)))
            paths = {rule: self._good_moves(rule) for rule in moving}
            settled |= {rule for rule, path in paths.items() if not path}
            options = [path + self._around(path[-1]) for path in paths.values() if path]
            # The search next asks about the attributes that a rule leaves out: save that call.
            ends = [self._candidates - path[-1] for path in paths.values() if path]
            self.measure(chain(ends, *options))
            moving = {min(sets, key=self._rank) for sets in options} - settled
        return {self._completed(rule) for rule in settled if rule}

    def best(self, rules: set[Attributes]) -> list[Attributes]:
        """Return the rules, best first, without supersets and those that hold much less well."""
        cheapest = min(map(self._cost, rules), default=0)
        cheap = [rule for rule in rules if self._cost(rule) <= cheapest + COST_MARGIN]
        close = [rule for rule in cheap if self.rivals(rule, cheap)]
        minimal = [rule for rule in close if not any(other < rule for other in close)]
        return sorted(minimal, key=self._rank)[:MOST_RULES]

    def rivals(self, rule: Attributes, others: Iterable[Attributes]) -> bool:
        """Tell whether a set holds the prediction about as well as the best of the others."""
        self.measure([rule])
        margin = LOSS_MARGIN * self._outcome.scale
        return self._loss[rule] <= min(self._loss[other] for other in others) + margin

    def measure(self, sets: Iterable[Attributes]) -> None:
        new = sorted(set(sets) - self._loss.keys(), key=sorted)
        if not new:
            return
        sample = self._hybrids.background.search_sample
        outputs = self._hybrids.outputs([self._hybrids.keeping_each(new, sample)])[0]
        losses = self._outcome.gaps(outputs).mean(axis=1)
        misses = 1 - self._outcome.holds(outputs).mean(axis=1)
        costs = losses / self._whole_loss + MISS_WEIGHT * misses
        # Rounding keeps floating-point noise from deciding between equal rules.
        costs = np.round(costs + PRICE * np.array([*map(len, new)]), 9)
        self._loss.update(zip(new, losses.tolist(), strict=True))
        self._costs.update(zip(new, costs.tolist(), strict=True))

    def _completed(self, rule: Attributes) -> Attributes:
        """Add the attribute, if there is one, with which the model ignores all the others."""
        # A probability that stays at 1 may only have hit its ceiling, which proves nothing.
        telling = not self._outcome.regression and self._outcome.value < 1 - _NO_LOSS
        if telling and len(rule) + 1 < len(self._flips):
            for option in (rule, *(rule | flip for flip in self._flips)):
                if self._loss[option] <= _NO_LOSS * self._whole_loss:
                    return option
        return rule

    def _around(self, rule: Attributes) -> list[Attributes]:
        return [rule, *(rule ^ flip for flip in self._flips)]

    def _good_moves(self, rule: Attributes) -> list[Attributes]:
        """Return the sets passed by making the moves that pay, one after another, best first."""
        good = [flip for flip in self._flips if self._cost(rule ^ flip) < self._cost(rule)]
        good.sort(key=lambda flip: self._cost(rule ^ flip))
        return list(accumulate(good, xor, initial=rule))[1:]

    def _cost(self, rule: Attributes) -> float:
        return self._costs[rule]

    def _rank(self, rule: Attributes) -> tuple[float, list[int]]:
        return self._cost(rule), sorted(rule)
