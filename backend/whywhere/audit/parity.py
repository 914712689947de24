"""The criteria of fairness, and the result of measuring them."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from whywhere.audit import gaps
from whywhere.tables.export import plain, records
from whywhere.where.metrics import METRICS


@dataclass(frozen=True)
class Criterion:
    """A criterion holds if `metric` is the same in every group."""

    title: str
    metric: str
    question: str


CRITERIA = {
    "demographic_parity": Criterion(
        "Demographic parity", "predicted_rate", "Is each group predicted “{}” equally often?"
    ),
    "equal_opportunity": Criterion(
        "Equal opportunity", "tpr", "Are those who really are “{}” found equally often?"
    ),
    "predictive_parity": Criterion(
        "Predictive parity", "ppv", "Is a prediction of “{}” right equally often?"
    ),
}
_SPREAD = ["attributes", "criterion", "groups", "highest", "lowest"]
_SPREAD += [f"{name}{end}" for name in ("gap", "ratio") for end in ("", "_low", "_high")]


@dataclass(frozen=True, eq=False, repr=False)
class Fairness:
    """Every group of the sensitive attributes, measured by each criterion.

    `groups` has a line for each group and criterion, and `overall` each criterion's rate over all
    rows. docs/audit.md defines the columns.
    """

    sensitive: list[str]
    positive: str
    rows_used: int
    rows_left_out: int
    overall: dict[str, float]
    groups: pd.DataFrame

    def spread(self, *, small: bool = True) -> pd.DataFrame:
        """Return how far apart the extreme groups are, by set of attributes and criterion.

        `gap` is the highest rate less the lowest, and `ratio` the lowest over the highest. With
        `small=False`, groups that are too small to judge are passed over.
        """
        lines = [
            {"attributes": names, "criterion": criterion} | found
            for (names, criterion), groups in self._parts()
            if (found := _spread(groups, small=small))
        ]
        return pd.DataFrame(lines, columns=_SPREAD)

    def to_dict(self) -> dict[str, Any]:
        """Return the result as strict JSON values, by set of attributes and then by criterion."""
        levels: dict[tuple[str, ...], list[dict[str, Any]]] = {}
        for (names, name), groups in self._parts():
            criterion = CRITERIA[name]
            ordered = groups.assign(small=groups["verdict"] == "too_small").sort_values(
                ["small", "rate", "count"], ascending=[True, False, False]
            )
            levels.setdefault(names, []).append(
                {
                    "name": name,
                    "title": criterion.title,
                    "description": criterion.question.format(self.positive),
                    "measure": METRICS[criterion.metric].title,
                    "overall": plain(self.overall[name]),
                    "spread": plain(_spread(groups, small=False)),
                    "spread_of_all": plain(_spread(groups, small=True)),
                    "groups": records(ordered.drop(columns=["attributes", "criterion", "small"])),
                }
            )
        facts = ("sensitive", "positive", "rows_used", "rows_left_out")
        return {name: getattr(self, name) for name in facts} | {
            "small_below": gaps.SMALL_BELOW,
            "levels": [
                {"attributes": list(names), "criteria": one} for names, one in levels.items()
            ],
        }

    def __repr__(self) -> str:
        lines = [f"Fairness across {', '.join(self.sensitive)}, in {self.rows_used:,} rows"]
        for name, criterion in CRITERIA.items():
            verdicts = self.groups["verdict"][self.groups["criterion"] == name]
            lines.append(
                f"  {criterion.title}: of {len(verdicts):,} groups, "
                f"{verdicts.isin(['higher', 'lower']).sum():,} differ from the other rows and "
                f"{(verdicts == 'too_small').sum():,} are too small to judge"
            )
        return "\n".join(lines)

    def _parts(self) -> Any:
        return self.groups.groupby(["attributes", "criterion"], sort=False)


def _spread(groups: pd.DataFrame, *, small: bool) -> dict[str, Any] | None:
    groups = groups[groups["denominator"] >= (1 if small else gaps.SMALL_BELOW)]
    if len(groups) < 2:
        return None
    gap, ratio = gaps.spread(groups["hits"].to_numpy(), groups["denominator"].to_numpy())
    ranked = groups.sort_values("rate", kind="stable")["pattern"]
    ends = {"groups": len(groups), "highest": ranked.iloc[-1], "lowest": ranked.iloc[0]}
    return ends | gap.named("gap") | ratio.named("ratio")
