"""Finding a row's rules, and the number of neighbours K that suits it (Algorithm 1)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from whywhere.why.background import Attributes
from whywhere.why.checking import MOST_RULES, Checker
from whywhere.why.differences import Difference, differences
from whywhere.why.hybrids import Hybrids
from whywhere.why.neighbourhood import Neighbourhood, within
from whywhere.why.outcome import Outcome

ACCEPTED_APPROXIMATION = 0.02
MOST_CANDIDATES = 16
STARTS_PER_K = 2
LONG_RULE = 6


@dataclass(frozen=True)
class Found:
    """Rules as sets of attributes, the K that gave them, and their approximation ε."""

    rules: list[Attributes]
    k: int
    approximation: float = np.inf


def union(rules: Iterable[Attributes]) -> Attributes:
    return frozenset().union(*rules)


def candidates(hybrids: Hybrids, outcome: Outcome, singles: Sequence[Difference]) -> Attributes:
    """Return the attributes that rules may use: in a wide table, the most promising ones."""
    pool = hybrids.background.pool_codes
    varying = [a for a, code in enumerate(hybrids.codes) if (pool[a] != code).any()]
    if len(varying) <= MOST_CANDIDATES:
        return frozenset(varying)
    gaps = outcome.gaps(hybrids.background.outputs)
    closeness = gaps.mean() - gaps

    def promise(attribute: int) -> float:
        # Omitting an attribute shows nothing if another reason holds the prediction too, so it
        # also counts that the rows with the same item get a similar output.
        shared = within(pool[attribute], hybrids.cells[attribute].item_codes)
        association = closeness[shared].sum() / (shared.sum() + np.sqrt(len(shared)))
        return float(singles[attribute].movement[outcome.index] + max(0, association))

    return frozenset(sorted(varying, key=promise, reverse=True)[:MOST_CANDIDATES])


def plain_rules(
    hybrids: Hybrids, outcome: Outcome, around: Neighbourhood, usable: Attributes, ks: range
) -> Found:
    """Algorithm 1 as published: L3's local rules as they are."""
    background = hybrids.background
    whole = outcome.value - background.mean_output[outcome.index]
    best = Found([], ks[-1])
    for k in ks:
        # A rule that is the whole row explains nothing.
        rules = [rule for rule in around.local_rules(k, usable) if len(rule) < len(hybrids.cells)]
        if not rules or set(rules) == set(best.rules):
            continue
        joint = differences(hybrids, [union(rules)])[0].mean[outcome.index]
        found = Found(rules, k, abs(whole - joint))
        if found.approximation > best.approximation:
            break
        best = found
        if best.approximation < ACCEPTED_APPROXIMATION * outcome.scale:
            break
    return best


def checked_rules(
    hybrids: Hybrids, outcome: Outcome, around: Neighbourhood, usable: Attributes, ks: range
) -> Found:
    """Algorithm 1, with L3's rules as the starts of a search that asks the model."""
    checker = Checker(hybrids, outcome, usable)
    best = Found([], ks[0])
    settled: set[Attributes] = set()
    for k in ks:
        fresh = (s for s in around.own_rules(k, usable) if not any(r <= s for r in settled))
        settled |= checker.improve(islice(fresh, STARTS_PER_K))
        settled = settled or checker.improve([usable])
        rules = checker.best(settled)
        if rules and len(rules[0]) >= LONG_RULE:
            # A model that has memorised rows can trap the search near the whole row.
            settled |= checker.improve([frozenset()])
            rules = checker.best(settled)
        # If the prediction also holds without the rules' attributes, it has another reason.
        while 0 < len(rules) < MOST_RULES and checker.rivals(usable - union(rules), rules):
            settled |= checker.improve([usable - union(rules)])
            previous, rules = rules, checker.best(settled)
            if not union(rules) > union(previous):
                break
        found = Found(rules, k, _estimated_approximation(hybrids, outcome, union(rules)))
        if found.approximation >= best.approximation:
            break
        best = found
        if best.approximation < ACCEPTED_APPROXIMATION * outcome.scale:
            break
    return best


def _estimated_approximation(hybrids: Hybrids, outcome: Outcome, omitted: Attributes) -> float:
    """Eq. 4.5 on the search sample: how far the other attributes move the mean output."""
    sample = hybrids.background.search_sample
    rest = frozenset(range(len(hybrids.cells))) - omitted
    outputs = hybrids.outputs([hybrids.keeping(rest, sample)])[0]
    return float(abs((outputs - hybrids.background.outputs[sample])[:, outcome.index].mean()))
