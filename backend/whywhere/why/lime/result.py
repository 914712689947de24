"""What LIME found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from whywhere.plots.bars import bar_plot
from whywhere.tables.export import plain
from whywhere.tables.labels import value_label
from whywhere.why.lime.core import Fit

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POOR_FIDELITY = 0.5


@dataclass(frozen=True)
class Target:
    """The model's answer for the original. `for_class` is None for a regressor."""

    output: str
    predicted: Any
    for_class: Any
    probability: float


@dataclass(frozen=True, eq=False, repr=False)
class Lime:
    """A linear model of the predictions around one input.

    Attributes
    ----------
    weights : Series
        What each feature adds by being as it is, strongest first.
    fidelity : float
        The share of the nearby variation that the linear model reproduces: its weighted R².
    labels : list of str
        How each weight is named in print.
    """

    output: str
    predicted: Any
    for_class: Any
    probability: float
    weights: pd.Series
    labels: list[str]
    intercept: float
    fidelity: float
    notes: list[str]

    @property
    def fits(self) -> bool:
        """Whether the linear model reproduces enough of the model to be read."""
        return self.fidelity >= POOR_FIDELITY

    def to_dict(self) -> dict[str, Any]:
        """Return the explanation as strict JSON values, with classes as text."""
        regression = self.for_class is None
        weights = zip(self.weights.items(), self.labels, strict=True)
        fields = {
            "output": self.output,
            "predicted": self.predicted if regression else value_label(self.predicted),
            "for_class": None if regression else value_label(self.for_class),
            "probability": self.probability,
            "weights": [
                {"feature": str(feature), "label": label, "weight": weight}
                for (feature, weight), label in weights
            ],
            "intercept": self.intercept,
            "fidelity": self.fidelity,
            "fits": self.fits,
            "notes": self.notes,
        }
        return dict(plain(fields))

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw a bar for each weight."""
        bars = self.weights.set_axis(self.labels)
        return bar_plot(bars, title=self._title(), label=f"LIME weight ({self.output})", ax=ax)

    def __repr__(self) -> str:
        bars = zip(self.weights, self.labels, strict=True)
        return "\n".join([self._title(), *(f"  {w:+.3f}  {name}" for w, name in bars), *self.notes])

    def _title(self) -> str:
        subject = f"the prediction {self.probability:.6g}"
        if self.for_class is not None:
            subject = f"class {value_label(self.for_class)} ({self.probability:.3g})"
        warning = "" if self.fits else ", a poor fit"
        return f"LIME for {subject}; fidelity {self.fidelity:.2f}{warning}"


def fields_of(
    found: Fit, target: Target, features: Sequence[Any], noun: str, labels: list[str]
) -> dict[str, Any]:
    """Return the fields of a `Lime`, given the names of all the features."""
    index = pd.Index([features[feature] for feature in found.features], name=noun)
    notes = []
    if found.flat:
        notes.append(f"The model gave every sample the same {target.output}: nothing matters here.")
    elif found.fidelity < POOR_FIDELITY:
        notes.append(
            f"The linear model does not fit here: it reproduces only {found.fidelity:.0%} of how "
            f"the {target.output} varies nearby. Do not rely on these weights alone."
        )
    return vars(target) | {
        "weights": pd.Series(found.weights, index, name="weight"),
        "labels": [labels[feature] for feature in found.features],
        "intercept": found.intercept,
        "fidelity": found.fidelity,
        "notes": notes,
    }
