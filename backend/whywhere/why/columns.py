"""One attribute of the background, held as codes into its distinct values."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.patterns.bins import CodedColumn, code_column, default_cuts
from whywhere.tables.cells import parse_cell
from whywhere.tables.kinds import factorize, holds_numbers
from whywhere.tables.labels import is_missing, value_label

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

MISSING_CODE = -1
# Text with more distinct values than this is cheaper to copy than to send as categories.
_MOST_CATEGORIES = 1_000


class Column:
    """A background column: row ``r`` holds ``values[codes[r]]``.

    A column is `ordered` if it holds dates, or numbers that are cut into bins. Its values are
    then ascending, so that an interval is a range of codes.
    """

    def __init__(self, series: pd.Series, given_cuts: list[float] | None) -> None:
        if series.dtype == object and holds_numbers(numbers := series.infer_objects()):
            series = numbers
        self.name = str(series.name)
        self.series = series
        self.given_cuts = given_cuts
        self.cuts = default_cuts(series) if given_cuts is None else given_cuts
        self.holds_dates = series.dtype.kind == "M"
        self.ordered = bool(self.cuts) or self.holds_dates
        codes, self.values = factorize(series)
        if self.ordered:
            order = self.values.argsort()
            self.values = self.values[order]
            codes = np.append(order.argsort(), MISSING_CODE)[codes]
        self.codes: Ints = codes.astype(np.min_scalar_type(-len(self.values) - 2))

    @cached_property
    def numbers(self) -> Floats:
        """The values of an ordered column on a number line."""
        return _on_number_line(self.values)

    @cached_property
    def span(self) -> float:
        finite = self.numbers[np.isfinite(self.numbers)]
        return float(np.ptp(finite)) if len(finite) > 1 else 1.0

    @cached_property
    def rows_below(self) -> Ints:
        """For each code, and one past the last, how many rows have a lower one."""
        counts = np.bincount(self.codes[self.codes >= 0], minlength=len(self.values))
        return np.append(0, counts.cumsum())

    @cached_property
    def bins(self) -> CodedColumn:
        """The bin of each value of an ordered column."""
        return code_column(pd.Series(self.values), self.cuts)

    @cached_property
    def categories(self) -> pd.CategoricalDtype | None:
        """The dtype in which text travels to the model fastest."""
        text = isinstance(self.series.dtype, pd.StringDtype | pd.CategoricalDtype)
        few = 0 < len(self.values) <= _MOST_CATEGORIES
        return pd.CategoricalDtype(self.values) if text and few else None

    @cached_property
    def _code_by_label(self) -> dict[str, int]:
        return {value_label(value): code for code, value in enumerate(self.values.to_numpy())}

    def cell(self, value: Any) -> "Cell":
        """Place a row's value, which the background need not contain, in this column."""
        if isinstance(value, list | tuple | dict | set | np.ndarray | pd.Series):
            raise InputError(
                f"{self.name!r} needs one value, not a {type(value).__name__}.", column=self.name
            )
        code = self._find(value)
        if code is None and not (_is_number(value) and holds_numbers(self.values)):
            value = parse_cell(value, self.series)
            code = self._find(value)
        if code == MISSING_CODE:
            return Cell(self, code, None, self.values)
        if code is not None:
            return Cell(self, code, self.values[code], self.values)
        # An index widens its dtype as needed, so 2.5 stays 2.5 among integers.
        values = self.values.insert(len(self.values), value)
        if _is_number(value) and values.dtype == object:
            values = pd.Index(pd.to_numeric(values.to_numpy()))
        return Cell(self, len(self.values), values[-1], values)

    def _find(self, value: Any) -> int | None:
        if is_missing(value):
            return MISSING_CODE
        if not self.ordered:
            return self._code_by_label.get(value_label(value))
        if not (isinstance(value, pd.Timestamp) if self.holds_dates else _is_number(value)):
            return None
        # Not get_loc, whose hash table is built on first use, and not safely among threads.
        return next(map(int, np.flatnonzero(self.values == value)), None)


@dataclass(frozen=True, eq=False)
class Cell:
    """A row's value in a column. One that the background lacks is appended to `values`."""

    column: Column
    code: int
    value: Any
    values: pd.Index

    @property
    def unseen(self) -> bool:
        return self.code == len(self.column.values)

    @cached_property
    def number(self) -> float | None:
        """The value's place on the number line, if it has one."""
        if not self.column.ordered or self.code == MISSING_CODE:
            return None
        if self.unseen:
            return float(_on_number_line(self.values[-1:])[0])
        return float(self.column.numbers[self.code])

    @cached_property
    def _bin(self) -> int:
        return -1 if self.number is None else self.column.bins.code_of(self.value)

    @property
    def item(self) -> str:
        """The label of the value's bin, or of the value itself."""
        return value_label(self.value) if self._bin < 0 else self.column.bins.labels[self._bin]

    @cached_property
    def item_codes(self) -> range:
        """The codes of the values that share the item."""
        if self._bin < 0:
            return range(self.code, self.code + 1)
        return range(*self.column.bins.codes.searchsorted([self._bin, self._bin + 1]))

    def take(self, codes: Ints) -> Any:
        """Return the values of these codes, as an array for the model."""
        if self.column.categories is not None and not self.unseen:
            return pd.Categorical.from_codes(codes, dtype=self.column.categories, validate=False)
        plain = isinstance(self.values.dtype, np.dtype)
        values = self.values.to_numpy() if plain else self.values.array
        if plain and codes.min(initial=0) >= 0:
            return values.take(codes)
        return pd.api.extensions.take(values, codes, allow_fill=True)


def _is_number(value: Any) -> bool:
    if isinstance(value, int):
        return not isinstance(value, bool) and abs(value) < 2**63
    return isinstance(value, Real)


def _on_number_line(values: pd.Index) -> Floats:
    """Return numbers as they print, and dates as days since 1970."""
    if isinstance(values, pd.DatetimeIndex):
        return np.asarray((values.tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1))
    numbers = values.to_numpy()
    # A float32 that prints as 0.1 lies above the float64 0.1.
    return (numbers.astype(str) if numbers.dtype == np.float32 else numbers).astype(np.float64)
