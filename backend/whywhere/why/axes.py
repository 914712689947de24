"""The values that LORE and the counterfactual search may give to an attribute of one row."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from whywhere.tables.kinds import column_kind, holds_numbers
from whywhere.tables.labels import value_label
from whywhere.why.columns import Cell, Flags, Floats, Ints
from whywhere.why.distance import gower
from whywhere.why.hybrids import Hybrids


@dataclass(frozen=True, eq=False)
class Axis:
    """Values from the background, so each is valid for its column. None of them is missing.

    `codes` ascend by value if the attribute is a number or a date, and then have `numbers`.
    Otherwise the commonest comes first. `gaps` are their distances from the row's value.
    """

    attribute: int
    cell: Cell
    codes: Ints
    counts: Ints
    gaps: Floats
    numbers: Floats | None

    @property
    def name(self) -> str:
        return self.cell.column.name

    def number_of(self, cell: Cell) -> float | None:
        """Return a value's place on the scale of `numbers`, if it has one."""
        if self.numbers is None or cell.value is None:
            return None
        return float(value_label(cell.value)) if cell.number is None else cell.number

    def value(self, code: int) -> Any:
        return self.cell.value if code == self.cell.code else self.cell.values[code]

    def only(self, kept: Flags | Ints) -> "Axis":
        return replace(
            self,
            codes=self.codes[kept],
            counts=self.counts[kept],
            gaps=self.gaps[kept],
            numbers=None if self.numbers is None else self.numbers[kept],
        )

    def thinned(self, numbers: int, categories: int) -> "Axis":
        """Keep the commonest categories, or numbers spread over the rows and over the values."""
        if self.numbers is None:
            return self.only(np.arange(len(self.codes)) < categories)
        if len(self.codes) <= numbers:
            return self
        places = self.counts.cumsum() / self.counts.sum() + np.linspace(0, 1, len(self.codes))
        kept = places.searchsorted(np.linspace(places[0], places[-1], numbers))
        return self.only(np.unique(kept))


def axes_of(hybrids: Hybrids) -> tuple[list[Axis], list[str]]:
    """Return an axis for each attribute, and a note if free text or identifiers must stay."""
    axes = [_axis(attribute, cell) for attribute, cell in enumerate(hybrids.cells)]
    held = [axis for axis in axes if _is_personal(axis)]
    if not held:
        return axes, []
    axes = [axis.only(axis.codes == axis.cell.code) if axis in held else axis for axis in axes]
    names = ", ".join(axis.name for axis in held)
    return axes, [f"Free text and identifiers are left as they are: {names}."]


def _is_personal(axis: Axis) -> bool:
    column = axis.cell.column
    if axis.numbers is not None:
        return False
    return column_kind(column.series, column.values) in ("text", "identifier")


def _axis(attribute: int, cell: Cell) -> Axis:
    column = cell.column
    codes = np.arange(len(column.values), dtype=np.int32)
    counts = np.diff(column.rows_below)
    gaps = gower([cell], codes[None])
    if not (column.ordered or holds_numbers(column.values)):
        axis = Axis(attribute, cell, codes, counts, gaps, None)
        return axis.only(np.argsort(-counts, kind="stable"))
    numbers = column.numbers
    if not column.ordered and cell.value is not None and np.isfinite(cell.value):
        # A number with few values is a category to Gower, but 2 is still nearer to 1 than 5 is.
        gaps = np.minimum(np.abs(numbers - float(cell.value)) / column.span, 1)
    order = numbers.argsort(kind="stable")
    return Axis(attribute, cell, codes, counts, gaps, numbers).only(
        order[np.isfinite(numbers[order])]
    )
