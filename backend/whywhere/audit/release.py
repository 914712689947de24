"""A release check: does any subgroup, however small, diverge significantly past a limit?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from whywhere.audit.gaps import SMALL_BELOW
from whywhere.errors import InputError, LimitError
from whywhere.tables.export import plain, records
from whywhere.where.checks import fewest_rows
from whywhere.where.explore import explore
from whywhere.where.inference import LEVEL
from whywhere.where.metrics import METRICS
from whywhere.where.subgroups import Subgroups

MAX_GROUPS = 500_000
#: The most items in a subgroup when no attributes are named, so that every column is used.
DEFAULT_LENGTH = 3
#: A support that a single row of any table reaches.
ONE_ROW = 1e-12
VERDICTS = ("failed", "unconfirmed", "too_small", "undefined", "within")


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """The outcome of a check. It is true if it passed.

    `groups` has the columns of `Subgroups.table` and a `verdict`, with the worst group first.
    """

    metric: str
    limit: float
    strict: bool
    compares: bool
    overall: float
    attributes: list[str]
    set_aside: dict[str, str]
    rows_used: int
    rows_left_out: int
    groups: pd.DataFrame

    @property
    def counts(self) -> dict[str, int]:
        """The number of groups with each verdict."""
        found = self.groups["verdict"].value_counts()
        return {verdict: int(found.get(verdict, 0)) for verdict in VERDICTS}

    @property
    def passed(self) -> bool:
        if self.strict:
            return self.counts["within"] == len(self.groups) and not self.rows_left_out
        return not self.counts["failed"]

    @property
    def summary(self) -> list[str]:
        """The outcome in sentences, with everything that could not be judged."""
        counts, metric = self.counts, METRICS[self.metric]
        amount = f"{self.limit:g}" + (f" ({100 * self.limit:g} points)" if metric.is_rate else "")
        way = {"worse": "above", "better": "below", None: "from"}[metric.higher_is]
        reference = "the baseline's" if self.compares else f"the overall {self.overall:.4g}"
        lines = [
            f"{'Passed' if self.passed else 'Failed'}. Subgroups whose {metric.title} is "
            f"more than {amount} {way} {reference}, with a significant gap: "
            f"{counts['failed']:,} of {len(self.groups):,}."
        ]
        doubts = {
            "Past the limit, but it could be chance": counts["unconfirmed"],
            f"Too small to judge (fewer than {SMALL_BELOW} rows count)": counts["too_small"],
            f"Not judged, since the {metric.title} applies to none of the rows": counts[
                "undefined"
            ],
            "Rows left out for lack of an outcome": self.rows_left_out,
        }
        lines += [f"{doubt}: {count:,}." for doubt, count in doubts.items() if count]
        longest = int(self.groups["length"].max())
        if longest < len(self.attributes):
            lines.append(f"Not examined: intersections of more than {longest} of the attributes.")
        return lines + [
            f"Not examined: {name!r}, as {why}." for name, why in self.set_aside.items()
        ]

    def to_dict(self, *, limit: int | None = None) -> dict[str, Any]:
        """Return the outcome as strict JSON values, with all groups or the first `limit`."""
        names = ("passed", "summary", "counts", "metric", "limit", "strict", "compares", "overall")
        facts = (*names, "attributes", "set_aside", "rows_used", "rows_left_out")
        groups = records(self.groups.iloc[:limit])
        return {name: plain(getattr(self, name)) for name in facts} | {"groups": groups}

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "\n".join(self.summary)


def check(
    table: pd.DataFrame,
    metric: str | None = None,
    *,
    limit: float,
    strict: bool = False,
    attributes: Sequence[str] | None = None,
    max_length: int | None = None,
    **outcome: Any,
) -> Check:
    """Test whether any subgroup fares significantly worse than a limit allows.

    There is no minimum support. A check that could judge no subgroup raises `InputError`.

    Parameters
    ----------
    limit : float
        The largest divergence that is allowed: 0.1 is 10 percentage points of a rate.
    strict : bool
        Also fail if a subgroup or a row could not be cleared.
    attributes : list of str, optional
        Every intersection of these is examined. Default: up to three of any usable columns.
    max_length : int, optional
        The most items in a subgroup.
    **outcome
        What to compare, as for `explore`: `target`, `prediction`, `model`, `bins` and so on.
    """
    if refused := outcome.keys() & {"min_support", "max_patterns"}:
        raise InputError(
            f"A check examines subgroups of every size, so it takes no {min(refused)}."
        )
    if max_length is None and attributes is None:
        max_length = DEFAULT_LENGTH
    search: dict[str, Any] = {
        "min_support": ONE_ROW,
        "max_length": max_length,
        "max_patterns": MAX_GROUPS,
    }
    try:
        found = explore(table, metric=metric, attributes=attributes, **search, **outcome)
    except LimitError as error:
        # Its advice, a higher support, does not apply here.
        raise (_too_many() if error.code == "too_many_patterns" else error) from None
    return judge(found, metric, limit, strict=strict)


def judge(found: Subgroups, metric: str | None, limit: float, *, strict: bool) -> Check:
    """Check a search that had no minimum support."""
    metric = metric or found.default_metric
    overall, about = found.overall(metric), METRICS[metric]
    _check_limit(limit, is_share=about.is_rate or found.mined.observed.outcome.is_share)
    if fewest_rows(found.min_support, found.rows_used) > 1:
        raise InputError(
            "A check must see subgroups of every size, but this search had a minimum support of "
            f"{found.min_support:g}. Search with a support of {ONE_ROW:g}."
        )
    if len(found) > MAX_GROUPS:
        raise _too_many()
    if math.isnan(overall):
        raise InputError(f"Nothing was checked: the {about.title} applies to none of the rows.")
    groups = found.table(metric)
    # Against a baseline, the rate is the change: a model that is worse everywhere must fail.
    size, divergence = groups["denominator"], groups["rate" if found.compares else "divergence"]
    harm = {"worse": divergence, "better": -divergence, None: divergence.abs()}[about.higher_is]
    past = harm > limit + found.mined.statistic(metric).tolerance
    failed = past & (groups["q"] < LEVEL)
    has_others = found.compares | (size < found.describe({}, metric)["denominator"])
    if not (failed | ((size >= SMALL_BELOW) & has_others)).any():
        raise InputError(
            f"Nothing was checked: no subgroup has {SMALL_BELOW} rows that count for the "
            f"{about.title}, and other rows to compare them with."
        )
    place = np.select([failed, size == 0, size < SMALL_BELOW, past], [0, 3, 2, 1], 4)
    groups["verdict"] = np.array(VERDICTS)[place]
    groups = groups.iloc[np.lexsort((-harm.to_numpy(), np.where(failed, groups["q"], 0), place))]
    facts = (found.compares, overall, found.attributes, found.set_aside)
    rows = (found.rows_used, found.rows_left_out)
    return Check(metric, float(limit), strict, *facts, *rows, groups.reset_index(drop=True))


def _check_limit(limit: object, *, is_share: bool) -> None:
    # No rate can pass a limit of 10, so a user who meant 10 points would always be told "passed".
    if not isinstance(limit, Real) or not 0 <= float(limit) < (1 if is_share else math.inf):
        wanted = "from 0 to under 1, such as 0.1 for 10 points" if is_share else "from 0 up"
        raise InputError(f"The limit must be a number {wanted}, not {limit!r}.")


def _too_many() -> LimitError:
    return LimitError(
        f"There are more than {MAX_GROUPS:,} subgroups to check. Name the attributes that matter, "
        "or allow fewer items in a subgroup.",
        code="too_many_patterns",
    )
