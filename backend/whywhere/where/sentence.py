"""Subgroups in plain words."""

import math
from collections.abc import Mapping
from typing import Any

from whywhere.where.outcomes import Outcome
from whywhere.where.statistic import Statistic

# What a rate counts, or for a complement what it misses: in the singular.
_COUNTED = {
    "error": "error",
    "fpr": "false positive",
    "fdr": "false positive",
    "fnr": "false negative",
    "for": "false negative",
    "predicted_rate": "positive prediction",
    "actual_rate": "positive row",
}
_SUMMED = {"mae": "absolute error", "mse": "squared error"}


def describe_in_words(row: Mapping[str, Any], statistic: Statistic, outcome: Outcome) -> str:
    """Word one row of the pattern table."""
    pattern, what = row["pattern"], subject_of(statistic, outcome)
    rows = _several(row["count"], "row")
    among = f"Among {rows} with {pattern}" if pattern else f"Among all {rows}"
    if not row["count"]:
        return f"No row has {pattern}."
    if math.isnan(row["rate"]):
        return f"{among}, the {what} is undefined, since it applies to none of them."
    if outcome.compares:
        old, new = _told_apart(row["old"], row["new"], statistic, outcome)
        return f"{among}, the {what} went from {old} to {new}."
    rate, overall = _told_apart(row["rate"], statistic.overall, statistic, outcome)
    against = f", against {overall} overall" if pattern else ""
    return f"{among}, the {what} is {rate}{against}."


def describe_finding(row: Mapping[str, Any], statistic: Statistic, outcome: Outcome) -> str:
    """Add what the subgroup accounts for, where that can be counted."""
    metric, extra = statistic.metric, row["extra"]
    sentence = describe_in_words(row, statistic, outcome)
    if metric.name in _SUMMED:
        total = f"{_number(abs(extra), False, 0)} {'more' if extra > 0 else 'less'}"
        return f"{sentence[:-1]}: {total} {_SUMMED[metric.name]} in all."
    if not metric.is_rate:
        return sentence
    noun = f"{'extra' if extra > 0 else 'fewer'} {_COUNTED[metric.complement_of or metric.name]}"
    return f"{sentence[:-1]}: {_several(round(abs(extra)), noun)}."


def describe_verdict(
    found: bool, patterns: int, side: int, statistic: Statistic, outcome: Outcome
) -> str:
    """Say whether anything stands out, on this `side` of the overall rate (0 is either)."""
    what, tested = subject_of(statistic, outcome), _several(patterns, "subgroup")
    if math.isnan(statistic.overall):
        return f"Nothing stands out: the {what} applies to none of the rows."
    if not patterns:
        return "Nothing stands out: no subgroup reaches the minimum support."
    if outcome.compares:
        claim = f"the {what} {('changed', 'rose', 'fell')[side]} more than elsewhere"
    else:
        claim = f"the {what} is {('different from', 'higher than', 'lower than')[side]} overall"
    if not found:
        return f"Nothing stands out. In none of the {tested} is it clear that {claim}."
    return f"In some of the {tested}, {claim}, beyond what chance explains."


def subject_of(statistic: Statistic, outcome: Outcome) -> str:
    metric = statistic.metric
    if metric.name == "mean":
        return str(outcome.subject) if outcome.is_share else f"mean {outcome.subject}"
    if len(outcome.classes) > 2 and metric.name not in ("error", "accuracy"):
        return f"{metric.title} for {outcome.positive}"
    return metric.title


def _several(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _told_apart(one: float, other: float, statistic: Statistic, outcome: Outcome) -> list[str]:
    """Write two values with as many digits as it takes to see a real difference."""
    is_share = statistic.metric.is_rate or outcome.is_share
    for extra in range(12):
        texts = [_number(value, is_share, extra) for value in (one, other)]
        if texts[0] != texts[1] or abs(one - other) <= statistic.tolerance:
            break
    return texts


def _number(value: float, is_rate: bool, extra: int) -> str:
    if is_rate:
        return f"{value:.{1 + extra}%}"
    return f"{value:,.{extra}f}" if 1000 <= abs(value) < 1e15 else f"{value:,.{4 + extra}g}"
