"""A subgroup in plain words."""

import math
from collections.abc import Mapping
from typing import Any

from whywhere.where.outcomes import Outcome
from whywhere.where.statistic import Statistic


def describe_in_words(row: Mapping[str, Any], statistic: Statistic, outcome: Outcome) -> str:
    """Word one row of the pattern table."""
    metric, pattern = statistic.metric, row["pattern"]
    what = metric.title
    if metric.name == "mean":
        what = str(outcome.subject) if outcome.is_share else f"mean {outcome.subject}"
    if len(outcome.classes) > 2 and metric.name not in ("error", "accuracy"):
        what += f" for {outcome.positive}"
    rows = f"{row['count']:,} row{'' if row['count'] == 1 else 's'}"
    among = f"Among {rows} with {pattern}" if pattern else f"Among all {rows}"
    if not row["count"]:
        return f"No row has {pattern}."
    if math.isnan(row["rate"]):
        return f"{among}, the {what} is undefined, since it applies to none of them."
    rate, overall = row["rate"], statistic.overall
    # More digits are shown until a real difference can be seen.
    for extra in range(12):
        texts = [
            _number(value, metric.is_rate or outcome.is_share, extra) for value in (rate, overall)
        ]
        if texts[0] != texts[1] or abs(row["divergence"]) <= statistic.tolerance:
            break
    against = f", against {texts[1]} overall" if pattern else ""
    return f"{among}, the {what} is {texts[0]}{against}."


def _number(value: float, is_rate: bool, extra: int) -> str:
    if is_rate:
        return f"{value:.{1 + extra}%}"
    return f"{value:,.{extra}f}" if 1000 <= abs(value) < 1e15 else f"{value:,.{4 + extra}g}"
