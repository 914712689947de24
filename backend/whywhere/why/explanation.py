"""The results that an Explainer returns for one row."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from whywhere.patterns.pattern import Pattern, item_text
from whywhere.plots.bars import bar_plot
from whywhere.tables.export import plain
from whywhere.tables.labels import value_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ATTRIBUTES_IN_TEXT = 10


@dataclass(frozen=True, eq=False)
class Prediction:
    """A row's class and probabilities, or a regressor's number and no probabilities."""

    predicted: Any
    probabilities: pd.Series


@dataclass(frozen=True)
class RuleUnion:
    """The conditions of all the rules, and the difference of omitting them all."""

    pattern: Pattern
    difference: float
    standard_error: float


@dataclass(frozen=True)
class Rule:
    """Conditions that the row meets, and that bring about its predicted class.

    Attributes
    ----------
    difference, standard_error : float
        The prediction difference of omitting the rule's attributes together.
    support : float
        The share of the K neighbours that meet the conditions and get the class.
    confidence : float or None
        The share that get the class among the neighbours that meet the conditions, if any do.
    precision : float
        The share of background rows that get the class once they are made to meet the conditions.
    """

    pattern: Pattern
    difference: float
    standard_error: float
    support: float
    confidence: float | None
    precision: float


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """Why a model made one prediction. docs/why.md defines every field."""

    task: str
    output: str
    predicted: Any
    for_class: Any
    probability: float
    probabilities: pd.Series
    baseline: float
    values: pd.Series
    items: Pattern
    differences: pd.Series
    standard_errors: pd.Series
    rules: list[Rule]
    union: RuleUnion | None
    k: int
    approximation: float | None
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Return the explanation as strict JSON values, with classes as text."""
        regression = self.task == "regression"
        columns = zip(self.items, self.values, self.differences, self.standard_errors, strict=True)
        fields = {
            "task": self.task,
            "output": self.output,
            "predicted": self.predicted if regression else value_label(self.predicted),
            "for_class": None if regression else value_label(self.for_class),
            "probability": self.probability,
            "probabilities": self.probabilities.to_dict(),
            "baseline": self.baseline,
            "differences": [
                {
                    "attribute": attribute,
                    "value": value,
                    "item": self.items[attribute],
                    "difference": difference,
                    "standard_error": error,
                }
                for attribute, value, difference, error in columns
            ],
            "rules": [asdict(rule) for rule in self.rules],
            "union": self.union and asdict(self.union),
            "k": self.k,
            "approximation": self.approximation,
            "notes": self.notes,
        }
        return dict(plain(fields))

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Explanation":
        """Rebuild an explanation from `to_dict`. Its classes are then text."""
        rows, union = data["differences"], data["union"]
        names = pd.Index([row["attribute"] for row in rows], name="attribute")
        copied = ("task", "output", "predicted", "for_class", "probability", "baseline", "k")
        return cls(
            **{name: data[name] for name in copied},
            probabilities=pd.Series(data["probabilities"], dtype=float),
            values=pd.Series([row["value"] for row in rows], names, dtype=object),
            items=Pattern((row["attribute"], row["item"]) for row in rows),
            differences=pd.Series([row["difference"] for row in rows], names),
            standard_errors=pd.Series([row["standard_error"] for row in rows], names),
            rules=[Rule(**rule | {"pattern": Pattern(rule["pattern"])}) for rule in data["rules"]],
            union=union and RuleUnion(**union | {"pattern": Pattern(union["pattern"])}),
            approximation=data["approximation"],
            notes=list(data["notes"]),
        )

    def plot(self, *, max_attributes: int = 20, ax: "Axes | None" = None) -> "Axes":
        """Draw the differences of the strongest attributes, of each rule and of their union."""
        single = [
            (self._cell_text(name), self.differences[name], self.standard_errors[name])
            for name in self._strongest(max_attributes)
        ]
        joint = [
            (f"Rule {number}: {rule.pattern}", rule.difference, rule.standard_error)
            for number, rule in enumerate(self.rules, start=1)
        ]
        if self.union:
            joint.append(("All rules", self.union.difference, self.union.standard_error))
        names, lengths, errors = zip(*single, *joint, strict=True)
        return bar_plot(
            pd.Series(lengths, names),
            title="\n".join([self._headline(), *([] if self.rules else ["No rule stands out"])]),
            label=f"Prediction difference ({self.output})",
            highlight=[name for name, *_ in joint],
            errors=errors if any(errors) else None,
            ax=ax,
        )

    def __repr__(self) -> str:
        lines = [self._headline()]
        lines += [
            f"  {rule.difference:+.3f}  rule: {rule.pattern} (precision {rule.precision:.0%})"
            for rule in self.rules
        ]
        if self.union:
            lines.append(f"  {self.union.difference:+.3f}  all rules")
        lines += [
            f"  {self.differences[name]:+.3f}  {self._cell_text(name)}"
            for name in self._strongest(_ATTRIBUTES_IN_TEXT)
        ]
        if (hidden := len(self.differences) - _ATTRIBUTES_IN_TEXT) > 0:
            lines.append(f"  and {hidden:,} more in .differences")
        return "\n".join([*lines, *self.notes])

    def _headline(self) -> str:
        if self.task == "regression":
            return f"Predicted {self.probability:,.8g} (background: {self.baseline:,.8g})"
        numbers = f"{self.probability:.3g} (background: {self.baseline:.3g})"
        predicted, explained = value_label(self.predicted), value_label(self.for_class)
        return f"Predicted {predicted}; for class {explained}, {self.output} {numbers}"

    def _strongest(self, count: int) -> list[str]:
        strongest = self.differences.abs().nlargest(count).index
        return list(self.differences[strongest].sort_values(ascending=False, kind="stable").index)

    def _cell_text(self, attribute: str) -> str:
        return item_text(attribute, value_label(self.values[attribute]))
