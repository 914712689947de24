"""Check that a table's column suits a model's input, and settle what the model leaves open."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from whywhere.models.feeding import UNSEEN_CODE, Feed, Vocabulary, as_number, counts_as_numbers
from whywhere.models.predictions import listed, sorted_labels
from whywhere.models.signature import Input
from whywhere.tables.kinds import factorize

_CHECKED_ROWS = 20_000
# An encoder with more categories than this may hold names or codes, which rightly differ.
_FEW_CATEGORIES = 50
_BOOLEANS = {
    spell(str(value)): value for value in (True, False) for spell in (str, str.lower, str.upper)
}


@dataclass
class ColumnFit:
    """`restore` gives any batch of the column the dtype that the model cannot name itself."""

    restore: Callable[[pd.Series], Any] | None = None
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def spread(rows: int, most: int) -> slice:
    """Select at most so many rows, evenly spaced."""
    return slice(None, None, -(-rows // most))


def fit_column(wanted: Input, column: pd.Series, *, fitted: bool) -> ColumnFit:
    """Compare a column with an input. `fitted` is false for a function written for this table."""
    fit = ColumnFit()
    sample = column.iloc[spread(len(column), _CHECKED_ROWS)]
    categories = wanted.categories
    if wanted.kind == "number":
        _check_numbers(sample, fit)
    elif wanted.kind == "any":
        fit.restore = (
            _as_booleans if fitted and _spells_booleans(column) else _as_type(column.dtype)
        )
    elif wanted.kind == "categorical" and categories is None:
        categories = _categories_from_table(wanted, column, fit)
        if categories is not None:
            fit.restore = Feed("categorical", pd.Index(categories).to_numpy()).convert
    if categories is not None and not (wanted.kind == "mixed" and counts_as_numbers(sample)):
        _check_categories(categories, sample, fit, direct=wanted.kind != "any")
    return fit


def _check_numbers(column: pd.Series, fit: ColumnFit) -> None:
    if is_numeric_dtype(column.dtype):
        return
    if text := [value for value in factorize(column)[1] if as_number(value) is None]:
        fit.problems.append(
            f"The model needs numbers in {column.name!r}, but it holds {listed(text)}. "
            "If the column was encoded before fitting, make the encoder part of the model's "
            "pipeline, or use the encoded table."
        )


def _check_categories(
    categories: list[Any], column: pd.Series, fit: ColumnFit, *, direct: bool
) -> None:
    codes, values = factorize(column)
    vocabulary = Vocabulary(categories)
    known = [value for value in categories if value is not None]
    if direct:
        matches = np.array([*map(vocabulary.code_of, values)], dtype=np.int64)
    else:
        # Nothing is respelt on the way into the user's own code.
        matches = np.where(values.isin(known), 0, UNSEEN_CODE)
    unseen = np.flatnonzero(matches == UNSEEN_CODE)
    if not len(unseen):
        return
    hopeless = direct and not (matches >= 0).any() and len(known) <= _FEW_CATEGORIES
    opening = "The model" if direct else "Unless one of its own steps recodes them, the model"
    (fit.problems if hopeless else fit.notes).append(
        f"{opening} has never seen {listed(values[unseen].tolist())} in {column.name!r} "
        f"({100 * np.isin(codes, unseen).mean():.3g}% of rows). It knows {listed(known)}."
    )


def _spells_booleans(column: pd.Series) -> bool:
    """pandas reads such a column as booleans, so those are what a model was fitted on."""
    if not isinstance(column.dtype, pd.StringDtype):
        return False
    return all(part.dropna().isin(list(_BOOLEANS)).all() for part in (column.head(20), column))


def _as_booleans(column: pd.Series) -> pd.Series:
    return column.astype(object).map(_BOOLEANS)


def _as_type(dtype: Any) -> Callable[[pd.Series], pd.Series]:
    def restore(column: pd.Series) -> pd.Series:
        if isinstance(dtype, pd.CategoricalDtype):
            # Unordered categories compare equal in any order, so astype would leave them.
            return column.astype("category").cat.set_categories(dtype.categories, dtype.ordered)
        return column.astype(dtype) if isinstance(column.dtype, pd.CategoricalDtype) else column

    return restore


def _categories_from_table(wanted: Input, column: pd.Series, fit: ColumnFit) -> list[Any] | None:
    """Supply the categories that an XGBoost model has lost, as pandas would have ordered them."""
    typed = isinstance(column.dtype, pd.CategoricalDtype)
    values = list(column.cat.categories) if typed else sorted_labels(list(factorize(column)[1]))
    if wanted.stumps is None:
        if not typed:
            fit.notes.append(
                f"The model does not store the categories of {column.name!r}, so the table's are "
                "used in sorted order. That is right only if it was fitted on the same ones. "
                "XGBoost stores them from version 3.1."
            )
        return values
    completed = _complete(wanted.stumps, [str(value) for value in values])
    if completed is None:
        fit.problems.append(
            f"XGBoost cut short the categories of {column.name!r}, as it does with letters outside "
            "ASCII, and the table's values do not settle them. Use a table with the same "
            "categories as in training."
        )
    elif not typed and sum(not start for start, _ in wanted.stumps) > 1:
        fit.notes.append(
            f"XGBoost lost the last categories of {column.name!r}, as it does with letters outside "
            f"ASCII. They are taken in sorted order: {listed(completed)}."
        )
    return completed


def _complete(stumps: list[tuple[str, int]], values: list[str]) -> list[str] | None:
    """Give each cut category the first free value of its start and length, if none is left over."""
    whole = {start for start, length in stumps if len(start) == length}
    free = [value for value in values if value not in whole]
    completed = []
    for start, length in stumps:
        fits = (value for value in free if len(value) == length and value.startswith(start))
        value = start if len(start) == length else next(fits, None)
        if value is None:
            return None
        if value not in whole:
            free.remove(value)
        completed.append(value)
    cut = {(start, length) for start, length in stumps if len(start) < length}
    rivals = (one for one in free for start, n in cut if len(one) == n and one.startswith(start))
    return None if any(rivals) else completed
