"""The conditions that a rule can print for one of the row's values."""

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from whywhere.patterns.bins import interval_label
from whywhere.tables.labels import value_label
from whywhere.why.columns import Cell, Column, Floats, Ints

# Ends are chosen among this many round numbers, or among all the values if there are few.
_GRID, _ALL_VALUES = 64, 128
_grids: WeakKeyDictionary[Column, Floats] = WeakKeyDictionary()


@dataclass(frozen=True)
class Condition:
    """A label, and the codes of the background's values that satisfy it.

    `low` and `high` are the ends of an interval, infinite where it is open.
    """

    label: str
    codes: range
    low: float = -math.inf
    high: float = math.inf

    @classmethod
    def of_item(cls, cell: Cell) -> "Condition":
        """The value's bin, or the value itself."""
        if cell.number is None or not cell.column.cuts:
            return cls(cell.item, cell.item_codes)
        ends = [-math.inf, *cell.column.cuts, math.inf]
        above = int(np.searchsorted(cell.column.cuts, cell.number)) + 1
        return cls(cell.item, cell.item_codes, ends[above - 1], ends[above])

    @classmethod
    def between(cls, cell: Cell, low: float, high: float) -> "Condition":
        column = cell.column
        codes = range(*column.numbers.searchsorted([low, high], side="right"))
        if low == -math.inf:
            codes = range(codes.stop)
        label = interval_label(*(end if math.isfinite(end) else None for end in (low, high)))
        if column.holds_dates:
            label = _dates_label(low, high)
        if codes == range(cell.code, cell.code + 1) and math.isfinite(high - low):
            label = value_label(cell.value)
        return cls(label, codes, low, high)

    def draw(self, cell: Cell, uniform: Floats) -> Ints:
        """Turn numbers in [0, 1) into codes that satisfy it, as frequent as in the background."""
        if cell.number is None or not self.codes or self.codes.stop > len(cell.column.values):
            return np.full(len(uniform), cell.code)
        below = cell.column.rows_below
        first, stop = below[self.codes.start], below[self.codes.stop]
        return np.asarray(below.searchsorted(first + uniform * (stop - first), side="right") - 1)


@dataclass(frozen=True, eq=False)
class Side:
    """The possible ends on one side of a value, nearest first, and the outermost code of each."""

    ends: Floats
    probes: Ints


def sides(cell: Cell, number: float) -> tuple[Side, Side]:
    """Return the lower and the upper side of a value in an ordered column."""
    numbers, grid = cell.column.numbers, _grid(cell.column)
    # Nothing is known of the gap around an unseen value, so its nearest ends stay close to it.
    reach = 0.1 if cell.unseen else 1
    lows, highs = [], []
    if np.isfinite(below := numbers[numbers < number].max(initial=-np.inf)):
        low = roundest(below + (1 - reach) * (number - below), number)
        lows = [low, *grid[grid < low][::-1]]
    if np.isfinite(above := numbers[numbers > number].min(initial=np.inf)):
        high = roundest(number, above - (1 - reach) * (above - number))
        highs = [high, *grid[grid > high]]
    lower, upper = np.array([*lows, -np.inf]), np.array([*highs, np.inf])
    first = np.minimum(numbers.searchsorted(lower, side="right"), len(numbers) - 1)
    last = np.maximum(numbers.searchsorted(upper, side="right") - 1, 0)
    return (
        Side(lower, np.where(numbers[first] < number, first, cell.code)),
        Side(upper, np.where(numbers[last] > number, last, cell.code)),
    )


def _grid(column: Column) -> Floats:
    """Return round numbers that split a column evenly, by its rows and by its distinct values."""
    if column not in _grids:
        anchors = column.numbers
        if len(anchors) > _ALL_VALUES:
            shares = column.rows_below[1:] / column.rows_below[-1] + np.linspace(0, 1, len(anchors))
            anchors = np.unique(anchors[shares.searchsorted(np.linspace(0, 2, _GRID))])
        anchors = anchors[np.isfinite(anchors)]
        _grids[column] = np.array(list(map(roundest, anchors[:-1], anchors[1:])))
    return _grids[column]


def roundest(low: float, high: float) -> float:
    """Return the number with the fewest digits in [low, high).

    >>> roundest(0.3281, 0.3437), roundest(48_700, 52_100), roundest(24, 25)
    (0.33, 50000.0, 24.0)
    """
    if low <= 0 < high:
        return 0.0
    top = math.ceil(math.log10(max(abs(low), abs(high), 1e-290)))
    for power in range(top, top - 15, -1):
        for multiple in (10, 5):
            steps = math.ceil(round(low / (multiple * 10.0 ** (power - 1)), 9))
            if low <= (number := float(f"{steps * multiple}e{power - 1}")) < high:
                return number
    return float(low)


def _dates_label(low: float, high: float) -> str:
    start, end = (
        value_label(pd.Timestamp(round(days * 86_400), unit="s")) if math.isfinite(days) else None
        for days in (low, high)
    )
    return f"≤{end}" if start is None else f">{start}" if end is None else f"({start}, {end}]"
