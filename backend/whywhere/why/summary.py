"""Explanation metadata: many explanations averaged for each class (thesis, section 5.2.3)."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from whywhere.errors import InputError
from whywhere.patterns.pattern import Pattern
from whywhere.plots.bars import bar_plot
from whywhere.tables.export import plain
from whywhere.tables.labels import find_label, value_label
from whywhere.why.explanation import Explanation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

View = Literal["attributes", "items", "rules"]
_VIEWS: tuple[View, ...] = ("attributes", "items", "rules")


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """Mean prediction differences by class, highest first within each class.

    Each view has the columns ``class``, ``attribute``, ``pattern``, ``difference``, ``count`` and
    ``members``: the positions of the rows behind the line. `counts` holds the rows of each class.
    A regressor has the one class None.
    """

    counts: dict[Any, int]
    attributes: pd.DataFrame
    items: pd.DataFrame
    rules: pd.DataFrame

    def to_dict(self) -> dict[str, Any]:
        """Return the views, class by class, as strict JSON values."""
        classes = [
            {
                "label": None if label is None else value_label(label),
                "count": count,
                **{view: self._lines(view, label).to_dict("records") for view in _VIEWS},
            }
            for label, count in self.counts.items()
        ]
        return {"classes": plain(classes)}

    def plot(
        self,
        for_class: Any = None,
        *,
        view: View = "attributes",
        limit: int = 15,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw the longest bars of one view, by default for the commonest class."""
        labels = list(self.counts)
        index = 0 if for_class is None else find_label(for_class, labels)
        if index is None or not labels:
            raise InputError(f"No row of this summary was explained for the class {for_class!r}.")
        if view not in _VIEWS:
            raise InputError(f"view={view!r} is not one of {', '.join(_VIEWS)}.")
        label = labels[index]
        lines = self._lines(view, label)
        lines = lines.loc[lines["difference"].abs().nlargest(limit).index.sort_values()]
        names = lines["attribute" if view == "attributes" else "pattern"].map(str)
        whose = "" if label is None else f" of class {value_label(label)}"
        return bar_plot(
            lines["difference"].set_axis(pd.Index(names)),
            title=f"{view.capitalize()} of {self.counts[label]:,} rows{whose}",
            label="Mean prediction difference",
            ax=ax,
        )

    def __repr__(self) -> str:
        lines = [f"Summary of {sum(self.counts.values()):,} explanations"]
        for label, count in self.counts.items():
            leading = self._lines("attributes", label)["attribute"].head(3)
            name = "all" if label is None else value_label(label)
            lines.append(f"  {name} ({count:,}): {', '.join(leading)}")
        return "\n".join(lines)

    def _lines(self, view: View, label: Any) -> pd.DataFrame:
        frame: pd.DataFrame = getattr(self, view)
        return frame.loc[[one == label for one in frame["class"]], frame.columns[1:]]


def summarize(explanations: Sequence[Explanation]) -> Summary:
    """Average explanations over each class that they were made for.

    As in Eq. 5.1 and 5.2, the sum of an attribute or an item is divided by all the rows of the
    class. A rule's is divided by the rows that have the rule.
    """
    members: dict[Hashable, list[int]] = defaultdict(list)
    for position, explanation in enumerate(explanations):
        members[explanation.for_class].append(position)
    classes = dict(sorted(members.items(), key=lambda pair: (-len(pair[1]), str(pair[0]))))
    return Summary(
        {label: len(positions) for label, positions in classes.items()},
        *(_view(view, explanations, classes) for view in _VIEWS),
    )


def _view(
    view: View, explanations: Sequence[Explanation], classes: dict[Hashable, list[int]]
) -> pd.DataFrame:
    lines = []
    for label, positions in classes.items():
        groups: dict[tuple[str | None, Pattern | None], dict[int, float]] = defaultdict(dict)
        for position in positions:
            for attribute, pattern, difference in _terms(view, explanations[position]):
                groups[attribute, pattern][position] = difference
        means = {
            key: sum(terms.values()) / len(terms if view == "rules" else positions)
            for key, terms in groups.items()
        }
        for key in sorted(means, key=lambda key: -means[key]):
            lines.append((label, *key, means[key], len(groups[key]), list(groups[key])))
    columns = ["class", "attribute", "pattern", "difference", "count", "members"]
    frame = pd.DataFrame(lines, columns=columns, dtype=object)
    return frame.astype({"difference": float, "count": int})


def _terms(
    view: View, explanation: Explanation
) -> Iterator[tuple[str | None, Pattern | None, float]]:
    if view == "rules":
        yield from ((None, rule.pattern, rule.difference) for rule in explanation.rules)
        return
    for item, difference in zip(explanation.items.items(), explanation.differences, strict=True):
        yield item[0], Pattern([item]) if view == "items" else None, difference
