"""Where the methods agree about one row, and where they do not."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from whywhere.plots.bars import bar_plot
from whywhere.tables.export import plain
from whywhere.why.explanation import Explanation
from whywhere.why.lime.result import Lime
from whywhere.why.lore.result import Lore

if TYPE_CHECKING:
    from matplotlib.axes import Axes

METHODS = {"lace": "LACE", "lime": "LIME", "lore": "LORE", "counterfactuals": "counterfactuals"}
# A number names its attribute if it is among the largest, and not small beside the very largest.
LEADING, NOTABLE_SHARE = 3, 0.2


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The results of several methods for one row. A method that was not asked for is None."""

    lace: Explanation | None = None
    lime: Lime | None = None
    lore: Lore | None = None
    counterfactuals: pd.DataFrame | None = None

    @cached_property
    def named(self) -> dict[str, list[str]]:
        """The attributes that each method points to. One that found nothing is left out."""
        named = {}
        if self.lace is not None:
            in_rules = [name for rule in self.lace.rules for name in rule.pattern]
            named["lace"] = [*_notable(self.lace.differences).index[:LEADING], *in_rules]
        if self.lime is not None:
            named["lime"] = list(_notable(self.lime.weights).index[:LEADING])
        if self.lore is not None:
            named["lore"] = list(self.lore.rule.pattern)
        if self.counterfactuals is not None:
            named["counterfactuals"] = list(self._new_values)
        return {method: list(dict.fromkeys(names)) for method, names in named.items() if names}

    @cached_property
    def table(self) -> pd.DataFrame:
        """What each method says about each attribute that any of them points to.

        `agreement` is "all", "some" or "one", or "opposed" if LACE and LIME differ in sign.
        """
        rows: list[dict[str, Any]] = []
        for name in dict.fromkeys(name for names in self.named.values() for name in names):
            methods = [method for method, names in self.named.items() if name in names]
            agreement = "all" if len(methods) == len(self.named) else "some"
            rows.append(
                {
                    "attribute": name,
                    "lace": self.lace and self.lace.differences[name],
                    "lime": self.lime and self.lime.weights.get(name),
                    "lore": self.lore and self.lore.rule.pattern.get(name),
                    "counterfactuals": self._new_values.get(name),
                    "methods": methods,
                    "agreement": "opposed"
                    if name in self._opposed
                    else ("one" if len(methods) == 1 else agreement),
                }
            )
        rows.sort(key=lambda row: -len(row["methods"]))
        columns = ["attribute", *METHODS, "methods", "agreement"]
        return pd.DataFrame(rows, columns=columns, dtype=object).set_index("attribute")

    @property
    def findings(self) -> list[str]:
        """The comparison in sentences."""
        if len(self.named) < 2:
            return ["Fewer than two methods point to any attribute, so nothing can be compared."]
        shared = [name for name, by in self.table["methods"].items() if len(by) == len(self.named)]
        methods = _joined(METHODS[method] for method in self.named)
        lines = [
            f"{methods} {'both' if len(self.named) == 2 else 'all'} point to {_joined(shared)}."
            if shared
            else f"{methods} have no attribute in common."
        ]
        if self._opposed:
            lines.append(f"LACE and LIME disagree on the direction of {_joined(self._opposed)}.")
        for method in self.named:
            if alone := [name for name, by in self.table["methods"].items() if by == [method]]:
                verb = "point" if method == "counterfactuals" else "points"
                lines.append(f"Only {METHODS[method]} {verb} to {_joined(alone)}.")
        for title, surrogate in (("LIME", self.lime), ("LORE", self.lore)):
            if surrogate is not None and not surrogate.fits:
                lines.append(f"{title} fits the model poorly here, so give it less weight.")
        return lines

    def to_dict(self) -> dict[str, Any]:
        """Return each method's result and the comparison as strict JSON values."""
        return {
            "lace": self.lace and self.lace.to_dict(),
            "lime": self.lime and self.lime.to_dict(),
            "lore": self.lore and self.lore.to_dict(),
            "counterfactuals": None if self.counterfactuals is None else self.counterfactuals.attrs,
            "attributes": plain(self.table.reset_index().to_dict("records")),
            "findings": self.findings,
        }

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw how many methods point to each attribute. Opposed ones are hatched."""
        by = self.table["methods"]
        names = {a: f"{a} ({', '.join(METHODS[m] for m in methods)})" for a, methods in by.items()}
        return bar_plot(
            by.map(len).rename(names),
            title="Where the methods agree",
            label="Methods that point to the attribute",
            highlight=[names[name] for name in self._opposed],
            ax=ax,
        )

    def __repr__(self) -> str:
        return "\n".join(self.findings)

    @cached_property
    def _new_values(self) -> dict[str, Any]:
        """For each attribute that a counterfactual changes, its value in the best of them."""
        found = (
            [] if self.counterfactuals is None else self.counterfactuals.attrs["counterfactuals"]
        )
        values: dict[str, Any] = {}
        for change in (change for one in found for change in one["changes"]):
            values.setdefault(change["attribute"], change["after"])
        return values

    @cached_property
    def _opposed(self) -> list[str]:
        if self.lace is None or self.lime is None:
            return []
        product = _notable(self.lace.differences) * _notable(self.lime.weights)
        named = {*self.named.get("lace", []), *self.named.get("lime", [])}
        return [name for name in product.index[product < 0] if name in named]


def _notable(values: pd.Series) -> pd.Series:
    ordered = values.sort_values(key=abs, ascending=False, kind="stable")
    sizes = ordered.abs()
    return ordered.iloc[: int(((sizes > 0) & (sizes >= NOTABLE_SHARE * sizes.max())).sum())]


def _joined(words: Iterable[Any]) -> str:
    *most, last = map(str, words)
    return f"{', '.join(most)} and {last}" if most else last
