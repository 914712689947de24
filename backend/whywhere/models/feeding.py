"""Turn a table's columns back into the values that a model was fitted on.

A CSV file forgets dtypes, and readers differ: the model may know `1`, `True` or `" Male"` where
the table has `"1"`, `"True"` or `"Male"`. The work is done once per distinct value.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype

from whywhere.errors import ModelError
from whywhere.models.signature import Input, InputKind, Scalar
from whywhere.tables.export import plain
from whywhere.tables.kinds import factorize
from whywhere.tables.labels import label_key, value_label

# Our reader keeps these as written, but a model fitted after pandas.read_csv met them as missing.
_READ_AS_MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "none", "null"})
MISSING_CODE, UNSEEN_CODE = -1, -2
_FEW_CATEGORIES = 1_000


def _reads_as_missing(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() in _READ_AS_MISSING


def as_number(value: Any) -> float | None:
    """Return the number that a cell stands for, NaN if it is missing, or None if it is text."""
    if _reads_as_missing(value):
        return np.nan
    try:
        return float(label_key(value) if isinstance(value, str) else value)
    except (TypeError, ValueError):
        return None


class Vocabulary:
    """The categories that a model knows for one input."""

    def __init__(self, categories: Iterable[Any]) -> None:
        known = [(code, value) for code, value in enumerate(categories) if not pd.isna(value)]
        self._by_label = {value_label(value): code for code, value in known}
        self._by_key = {label_key(value): code for code, value in reversed(known)}
        self._by_text = {value: code for code, value in known if isinstance(value, str)}
        numbers = ((as_number(value), code) for code, value in known if not isinstance(value, str))
        self._by_number = {number: code for number, code in numbers if number is not None}

    def code_of(self, value: Any) -> int:
        """Return the category's position, preferring the closest spelling."""
        if value in self._by_text:
            return self._by_text[value]
        code = self._by_label.get(value_label(value), self._by_key.get(label_key(value)))
        if code is not None:
            return code
        if _reads_as_missing(value):
            return MISSING_CODE
        number = as_number(value)
        return UNSEEN_CODE if number is None else self._by_number.get(number, UNSEEN_CODE)


def counts_as_numbers(column: pd.Series) -> bool:
    """Tell numbers and booleans, however they are spelt, from categories."""
    if is_numeric_dtype(column.dtype):
        return True
    values = factorize(column)[1]
    return 0 < len(values) <= 2 and all(as_number(value) in (0, 1) for value in values)


@dataclass
class Feed:
    """Converts columns for one input of a model. `missing` is what it expects in an empty cell."""

    kind: InputKind
    categories: NDArray[Any] | None = None
    missing: Any = np.nan
    stumps: list[tuple[str, int]] | None = None
    _latest: tuple[pd.Index, NDArray[Any]] | None = field(default=None, init=False, repr=False)

    def describe(self, name: str) -> Input:
        known = None if self.categories is None else [*map(_as_scalar, self.categories)]
        return Input(name, self.kind, known, self.stumps)

    def convert(self, column: pd.Series) -> Any:
        """Return the column as an array for the model."""
        if self.kind == "number" or (self.kind == "mixed" and counts_as_numbers(column)):
            return _numbers(column)
        if self.kind == "any" or self.categories is None or self.categories.dtype.kind in "Mm":
            return column.array
        if self.kind != "encoded":
            return pd.Categorical.from_codes(self.positions(column).clip(-1), dtype=self._dtype)
        if isinstance(column.dtype, pd.CategoricalDtype):
            known = self.positions(column)
            if known.min(initial=0) >= 0:
                spelt = self.categories.take(known)
                return spelt if spelt.dtype.kind in "biuf" else spelt.astype(object, copy=False)
        codes, values = factorize(column)
        return self._spelt_as_fitted(self.categories, values, self._find(values), column)[codes]

    def positions(self, column: pd.Series) -> NDArray[Any]:
        """Return each cell's position among the categories, or MISSING_CODE or UNSEEN_CODE."""
        array = column.array
        if not isinstance(array, pd.Categorical) or len(array.categories) > _FEW_CATEGORIES:
            codes, values = factorize(column)
            return self._find(values).take(codes)
        # An explanation sends the same categories in every call.
        values, latest = array.categories, self._latest
        if latest is None or not (latest[0] is values or latest[0].identical(values)):
            self._latest = latest = (values, self._find(values))
        return latest[1].take(array.codes)

    def _find(self, values: pd.Index) -> NDArray[Any]:
        return np.array([*map(self._vocabulary.code_of, values.tolist()), MISSING_CODE])

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary([] if self.categories is None else self.categories)

    @cached_property
    def _dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(pd.Index(np.asarray(self.categories)))

    def _spelt_as_fitted(
        self, categories: NDArray[Any], values: pd.Index, known: NDArray[Any], column: pd.Series
    ) -> NDArray[Any]:
        """Return each distinct value as the encoder spells it, then its missing value."""
        numeric = categories.dtype.kind in "biuf"
        as_text = any(isinstance(category, str) for category in categories[:1])
        spelt = np.full(len(known), self.missing, dtype=object)
        spelt[known >= 0] = categories[known[known >= 0]]
        # What to do about an unseen value is the encoder's choice, so it must receive it.
        for position in np.flatnonzero(known == UNSEEN_CODE):
            value = values[int(position)]
            if numeric:
                spelt[position] = _number(value, column)
            else:
                spelt[position] = value_label(value) if as_text else value
        if not numeric:
            return spelt
        if (known[:-1] >= 0).all() and len(values) and not column.hasnans:
            return spelt[:-1].astype(categories.dtype)
        return spelt.astype(np.float64)


def _as_scalar(category: Any) -> Scalar:
    if pd.isna(category):
        return None
    # Dates and float32 values are matched by how they read.
    exact = isinstance(category, str | int | float | np.integer | np.bool_)
    scalar: Scalar = plain(category) if exact else value_label(category)
    return scalar


def _number(value: Any, column: pd.Series) -> float:
    number = as_number(value)
    if number is None:
        raise ModelError(
            f"The model needs numbers in {column.name!r}, but found {value_label(value)!r}.",
            column=str(column.name),
        )
    return number


def _numbers(column: pd.Series) -> NDArray[Any]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
        return column.to_numpy()
    if is_numeric_dtype(column.dtype):
        return column.to_numpy(np.float64, na_value=np.nan)
    codes, values = factorize(column)
    numbers: NDArray[Any] = np.array([*(_number(value, column) for value in values), np.nan])[codes]
    return numbers


def frame_of(arrays: dict[Any, Any]) -> pd.DataFrame:
    """Wrap arrays without copying them, and without pandas turning objects into `str`."""
    columns = {
        name: pd.Series(array, dtype=object, copy=False) if array.dtype == object else array
        for name, array in arrays.items()
    }
    return pd.DataFrame(columns, copy=False)
