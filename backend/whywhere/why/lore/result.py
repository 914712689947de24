"""What LORE found."""

import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from whywhere.patterns.pattern import Pattern
from whywhere.plots.bars import bar_plot
from whywhere.tables.export import plain
from whywhere.tables.labels import value_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GOOD_FIDELITY = 0.9


@dataclass(frozen=True)
class LoreRule:
    """A path through the tree. `precision` is the share of its rows to which the model agrees."""

    pattern: Pattern
    predicted: Any
    precision: float

    def to_dict(self) -> dict[str, Any]:
        return dict(plain(vars(self) | {"predicted": value_label(self.predicted)}))

    def __str__(self) -> str:
        return f"{self.pattern} → {value_label(self.predicted)}"


@dataclass(frozen=True)
class CounterfactualRule(LoreRule):
    """A path to another class. The row meets all of its conditions but the `changes`.

    With the values in `example`, which meet them, the model gives the row that class.
    `precision` is the share of the values tried within the conditions that do so too.
    """

    changes: Pattern
    example: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.changes} → {value_label(self.predicted)}"


@dataclass(frozen=True, eq=False, repr=False)
class Lore:
    """A row's rule, and the nearest rules for another class.

    `fidelity` is the share of `held_out` neighbours, which the tree was not fitted to, on which
    it agrees with the model. If there are too few to hold any out, it is the share of them all.
    """

    rule: LoreRule
    counterfactual_rules: list[CounterfactualRule]
    fidelity: float
    held_out: int
    notes: list[str]

    @property
    def predicted(self) -> Any:
        return self.rule.predicted

    @property
    def fits(self) -> bool:
        """Whether the tree follows the model closely enough to be read."""
        return self.fidelity >= GOOD_FIDELITY

    def to_dict(self) -> dict[str, Any]:
        """Return the explanation as strict JSON values, with classes as text."""
        return {
            "rule": self.rule.to_dict(),
            "counterfactual_rules": [rule.to_dict() for rule in self.counterfactual_rules],
            "fidelity": self.fidelity,
            "fits": self.fits,
            "held_out": self.held_out,
            "notes": self.notes,
        }

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the precision of each rule. Counterfactual rules are hatched."""
        rules = [self.rule, *self.counterfactual_rules]
        names = [textwrap.fill(str(rule), 60) for rule in rules]
        bars = pd.Series([rule.precision for rule in rules], names)
        title = f"LORE; fidelity {self.fidelity:.0%}"
        return bar_plot(bars, title=title, label="Precision", highlight=names[1:], ax=ax)

    def __repr__(self) -> str:
        lines = [f"LORE; fidelity {self.fidelity:.0%}", f"  rule: {self.rule}"]
        lines += [f"  but if: {rule}" for rule in self.counterfactual_rules]
        return "\n".join(lines + self.notes)
