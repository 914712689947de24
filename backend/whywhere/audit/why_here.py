"""Why here? What drives a subgroup's mistakes, beside what drives the same mistakes elsewhere."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from whywhere.audit.mistakes import ROWS, Mistakes, sample_mistakes
from whywhere.errors import InputError
from whywhere.patterns.pattern import Pattern
from whywhere.tables.export import plain, records
from whywhere.tables.labels import find_label
from whywhere.where.subgroups import AnyPattern, Subgroups
from whywhere.why.explainer import Explainer
from whywhere.why.explanation import Explanation

# An attribute stands out if its excess is this many standard errors, ...
STANDARD_ERRORS = 3
# ... is at least this share of the strongest push in the subgroup, ...
SHARE_OF_STRONGEST = 0.2
# ... and rests on so many mistakes on each side.
FEWEST_ROWS = 5
MOST_NAMED = 4


@dataclass(frozen=True, eq=False, repr=False)
class WhyHere:
    """The reasons for one kind of mistake, inside a subgroup and outside it.

    Attributes
    ----------
    attributes : DataFrame
        attribute; inside and outside, the mean prediction difference toward the mistake; excess,
        which is inside less outside; its standard_error; and stands_out.
    rules : DataFrame
        pattern; inside and outside, the share of the explained mistakes that have the rule; and
        difference, its mean prediction difference among them.
    """

    mistakes: Mistakes
    attributes: pd.DataFrame
    rules: pd.DataFrame

    @property
    def standing_out(self) -> list[str]:
        """The attributes that push toward the mistakes more here than elsewhere."""
        return list(self.attributes["attribute"][self.attributes["stands_out"]])

    @property
    def sentence(self) -> str:
        mistakes, named = self.mistakes, self.standing_out
        kind = mistakes.kind
        if not mistakes.inside:
            return f"This subgroup has no {kind} to explain."
        if named:
            verb = "pushes" if len(named) == 1 else "push"
            return f"Here, {_joined(named)} {verb} the model toward {kind} more than elsewhere."
        strongest = self.attributes.iloc[int(self.attributes["inside"].argmax())]
        opening = f"No attribute pushes the model toward {kind} clearly more here than elsewhere."
        if not _comparable(mistakes):
            opening = f"There are too few {kind} to compare this subgroup with the other rows."
        if strongest["inside"] <= 0:
            return opening
        return f"{opening} The strongest push here comes from {strongest['attribute']}."

    @property
    def notes(self) -> list[str]:
        read = set(self.attributes["attribute"])
        unread = [name for name in self.mistakes.pattern if name not in read]
        if not (read and unread):
            return []
        return [
            f"The model does not read {_joined(unread)}. It can still treat this subgroup "
            "differently, through the attributes that it does read."
        ]

    def to_dict(self) -> dict[str, Any]:
        """Return the result as strict JSON values."""
        mistakes = self.mistakes
        return {
            "pattern": plain(mistakes.pattern),
            "kind": mistakes.kind,
            "sentence": self.sentence,
            "notes": self.notes,
            "inside": {"mistakes": mistakes.inside_total, "explained": len(mistakes.inside)},
            "outside": {"mistakes": mistakes.outside_total, "explained": len(mistakes.outside)},
            "attributes": records(self.attributes),
            "rules": records(self.rules),
        }

    def __repr__(self) -> str:
        return " ".join([self.sentence, *self.notes])


def why_here(
    found: Subgroups,
    pattern: AnyPattern,
    explainer: Explainer,
    metric: str | None = None,
    *,
    rows: int = ROWS,
) -> WhyHere:
    """Explain a subgroup's mistakes with LACE, and compare them with those of the other rows.

    Parameters
    ----------
    found : Subgroups
        From `explore`, on a model's predictions.
    pattern : dict
        The subgroup.
    explainer : Explainer
        Of the same model, with the same threshold.
    metric : str, optional
        Only the mistakes that count for it are explained: false positives for ``fpr``.
    rows : int
        The most mistakes to explain on each side.
    """
    if not isinstance(explainer, Explainer):
        raise InputError("explainer must be an Explainer, such as Explainer(model, background).")
    table = found.mined.table

    def explain(position: int) -> Explanation:
        return explainer.lace(table.iloc[[position]].to_dict("records")[0])

    return contrast(sample_mistakes(found, pattern, metric, rows), explain)


def contrast(mistakes: Mistakes, explain: Callable[[int], Explanation]) -> WhyHere:
    """Average the explanations of each side. `explain` takes a position in the table."""
    explained = {row: _checked(mistakes, row, explain(row)) for row in mistakes.positions}
    # For a class, a difference already points toward the prediction, which is the mistake.
    toward = {row: -1 if row in mistakes.too_low else 1 for row in explained}
    pushes = pd.DataFrame({row: toward[row] * one.differences for row, one in explained.items()}).T
    rules: dict[Pattern, dict[int, float]] = defaultdict(dict)
    for row, explanation in explained.items():
        for rule in explanation.rules:
            rules[rule.pattern][row] = toward[row] * rule.difference
    return WhyHere(mistakes, _attributes(mistakes, pushes), _rules(mistakes, rules))


def _checked(mistakes: Mistakes, row: int, explanation: Explanation) -> Explanation:
    expected = mistakes.predicted.get(row)
    same = explanation.task == "regression"
    if expected is not None:
        same = not same and find_label(explanation.predicted, [expected]) is not None
    if not same:
        raise InputError(
            "The model that is explained does not give the predictions in which the subgroups "
            "were found. Use the same model and threshold for both."
        )
    return explanation


def _attributes(mistakes: Mistakes, pushes: pd.DataFrame) -> pd.DataFrame:
    inside, outside = pushes.loc[mistakes.inside], pushes.loc[mistakes.outside]
    frame = pd.DataFrame({"inside": inside.mean(), "outside": outside.mean()}, dtype=float)
    frame["excess"] = frame["inside"] - frame["outside"]
    frame["standard_error"] = np.hypot(inside.sem().astype(float), outside.sem().astype(float))
    material = SHARE_OF_STRONGEST * frame["inside"].max()
    frame["stands_out"] = (
        _comparable(mistakes)
        & (frame["excess"] > STANDARD_ERRORS * frame["standard_error"])
        & (frame[["inside", "excess"]].min(axis="columns") > max(material, 0))
    )
    frame = frame.sort_values(["stands_out", "inside"], ascending=False, kind="stable")
    return frame.rename_axis("attribute").reset_index()


def _rules(mistakes: Mistakes, rules: dict[Pattern, dict[int, float]]) -> pd.DataFrame:
    def share(rows: dict[int, float], side: list[int]) -> float:
        return len(rows.keys() & side) / len(side) if side else np.nan

    lines = [
        (
            rule,
            share(rows, mistakes.inside),
            share(rows, mistakes.outside),
            np.mean([*rows.values()]),
        )
        for rule, rows in rules.items()
    ]
    frame = pd.DataFrame(lines, columns=["pattern", "inside", "outside", "difference"])
    return frame.sort_values(["inside", "outside"], ascending=False, ignore_index=True)


def _comparable(mistakes: Mistakes) -> bool:
    return min(len(mistakes.inside), len(mistakes.outside)) >= FEWEST_ROWS


def _joined(names: list[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
