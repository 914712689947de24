"""Turning a column into items: categories as they are, numbers by cuts, dates by period."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError, LimitError
from whywhere.tables.kinds import Values, factorize, holds_numbers, require_column
from whywhere.tables.labels import MISSING, is_missing, value_label

FEW_VALUES = 10
MAX_CUTS = 100
MAX_PERIODS = 12
# A cut may move past this share of the rows for the sake of a rounder number.
ROUNDING_SHARE = 0.005
_NUMBER_OBJECTS = ("integer", "floating", "mixed-integer-float", "decimal")


@dataclass(frozen=True, eq=False)
class CodedColumn:
    """A column as small integers: row ``r`` has the value ``labels[codes[r]]``.

    With `cuts`, the labels are the intervals from low to high. `MISSING` is a label like any
    other, present only if some row has it. `period` is the pandas period that dates fall into.
    `unions` names further items, each of which covers several labels.
    """

    name: str
    codes: NDArray[np.signedinteger[Any]]
    labels: list[str]
    cuts: list[float] | None = None
    period: str | None = None
    unions: dict[str, list[str]] = field(default_factory=dict)

    def code_of(self, value: Any) -> int:
        """Return the code of a raw value, or -1 if it has no label here."""
        if is_missing(value):
            label = MISSING
        elif self.cuts is not None:
            number = value if isinstance(value, np.floating) else float(value)
            return sum(bool(number > cut) for cut in self.cuts)
        elif self.period is not None:
            label = str(pd.Timestamp(value).tz_localize(None).to_period(self.period))
        else:
            label = value_label(value)
        return self.labels.index(label) if label in self.labels else -1


def unboxed(column: pd.Series) -> pd.Series:
    """Let numbers that are stored as Python objects be cut like any others."""
    if column.dtype == object and pd.api.types.infer_dtype(column) in _NUMBER_OBJECTS:
        return pd.to_numeric(column)
    return column


def default_cuts(column: pd.Series) -> list[float] | None:
    """Return right-closed cuts at the quartiles, or None if the column stays a category.

    A value that more than a quarter of the rows share gets a bin of its own. No bin is empty.

    >>> default_cuts(pd.Series(range(1, 101)))
    [25.0, 50.0, 75.0]
    >>> default_cuts(pd.Series([0] * 920 + list(range(1, 81))))
    [0.0]
    """
    if not holds_numbers(column):
        return None
    numbers = floats_of(column)
    ordered = np.sort(numbers[np.isfinite(numbers)])
    if np.count_nonzero(ordered[1:] != ordered[:-1]) < FEW_VALUES:
        return None
    return quartile_cuts(ordered)


def quartile_ranks(count: int) -> list[int]:
    return [math.ceil(count * quarter / 4) - 1 for quarter in (1, 2, 3)]


def quartile_cuts(ordered: Any) -> list[float]:
    """Cut sorted numbers: an array, or what has its length, indexing, dtype and searchsorted."""
    cuts = set()
    for rank in quartile_ranks(len(ordered)):
        value = ordered[rank]
        start, stop = ordered.searchsorted(value), ordered.searchsorted(value, "right")
        if stop - start > len(ordered) / 4:
            cuts |= {round_cut(ordered, end, slack=0) for end in (start, stop) if end}
        else:
            cuts.add(round_cut(ordered, stop, slack=int(ROUNDING_SHARE * len(ordered))))
    candidates = sorted(cuts)
    rows_below = ordered.searchsorted(np.array(candidates, ordered.dtype), "right")
    distinct = dict(zip(rows_below.tolist(), candidates, strict=True))
    return sorted(cut for below, cut in distinct.items() if 0 < below < len(ordered))


def round_cut(ordered: NDArray[Any], below: int, *, slack: int) -> float:
    """Find a short number with `below` of the values at or under it, give or take `slack`."""
    value = ordered[below - 1]
    for digits in range(3, 17):
        cut = float(f"{value:.{digits}g}")
        if abs(ordered.searchsorted(ordered.dtype.type(cut), "right") - below) <= slack:
            return cut
    return float(value)


def floats_of(column: pd.Series) -> NDArray[Any]:
    # A float32 that prints as 0.1 is above the float64 0.1, so it is compared in its own type.
    single = column.dtype.kind == "f" and getattr(column.dtype, "itemsize", 8) == 4
    return column.to_numpy(np.float32 if single else np.float64, na_value=np.nan)


def interval_label(low: float | None, high: float | None) -> str:
    """Name a right-closed interval, with every digit of its ends. None is an open end.

    >>> interval_label(None, 24), interval_label(24, 44.5), interval_label(44.5, None)
    ('≤24', '(24, 44.5]', '>44.5')
    """
    if low is None:
        return "any" if high is None else f"≤{_number_text(high)}"
    if high is None:
        return f">{_number_text(low)}"
    return f"({_number_text(low)}, {_number_text(high)}]"


def _number_text(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def code_column(column: pd.Series, cuts: Sequence[float] | None = None) -> CodedColumn:
    """Code a column by `cuts`: by default its `default_cuts`; if empty, value by value.

    >>> coded = code_column(pd.Series([18, 30, None], name="age"), [24])
    >>> coded.labels, coded.codes.tolist(), coded.code_of(24)
    (['≤24', '>24', '(missing)'], [0, 1, 2], 0)
    """
    name = str(column.name)
    cuts = default_cuts(column) if cuts is None else cuts
    if cuts:
        return code_numbers(name, floats_of(column), [float(cut) for cut in cuts])
    return code_values(name, *factorize(column))


def code_numbers(name: str, numbers: NDArray[Any], cuts: list[float]) -> CodedColumn:
    labels = [interval_label(*ends) for ends in zip([None, *cuts], [*cuts, None], strict=True)]
    codes = np.zeros(len(numbers), _code_type(len(labels)))
    for cut in cuts:
        codes += numbers > cut
    missing = np.isnan(numbers)
    if missing.any():
        codes[missing] = len(labels)
        labels.append(MISSING)
    return CodedColumn(name, codes, labels, cuts)


def code_values(
    name: str, codes: NDArray[Any], values: Values, period: str | None = None
) -> CodedColumn:
    """Code a column that `factorize` has already been through."""
    if isinstance(values, list):
        texts = list(values)
    elif values.inferred_type in ("datetime64", "date"):
        dates = pd.DatetimeIndex(values).tz_localize(None)
        fitting = (p for p in "DMQ" if dates.to_period(p).nunique() <= MAX_PERIODS)
        period = period or next(fitting, "Y")
        texts = dates.to_period(period).astype(str).tolist()
    else:
        texts = [value_label(value) for value in values.to_numpy()]
    missing = codes.min(initial=0) < 0
    if missing:
        texts.append(MISSING)
    # Values that read the same, such as 1 and "1", are one item.
    places = {label: place for place, label in enumerate(dict.fromkeys(texts))}
    code_type = _code_type(len(places))
    if missing or len(places) < len(texts):
        codes = np.array([places[text] for text in texts], code_type)[codes]
    return CodedColumn(name, codes.astype(code_type, copy=False), list(places), period=period)


def _code_type(labels: int) -> np.dtype[Any]:
    return np.min_scalar_type(-labels - 1)


def check_bins(bins: object, table: pd.DataFrame) -> dict[str, list[float]]:
    """Validate a `bins` argument, and return each named column's cuts in ascending order."""
    if bins is None or (isinstance(bins, str) and bins == "quantile"):
        return {}
    if not isinstance(bins, Mapping):
        raise InputError(
            f"bins={bins!r} is not understood. "
            "Give 'quantile', or cuts by column, such as {'age': [24, 44]}."
        )
    return {
        str(name): _checked_cuts(require_column(table, name, argument="bins"), cuts)
        for name, cuts in bins.items()
    }


def _checked_cuts(column: pd.Series, cuts: object) -> list[float]:
    name = str(column.name)
    given: list[Any] = (
        list(cuts) if isinstance(cuts, Iterable) and not isinstance(cuts, str) else [None]
    )
    if not all(isinstance(cut, Real) and math.isfinite(cut) for cut in given):
        raise InputError(
            f"The cuts of {name!r} must be a list of finite numbers, such as [24, 44], "
            f"not {cuts!r}.",
            column=name,
        )
    if given and not holds_numbers(unboxed(column)):
        raise InputError(f"{name!r} does not hold numbers, so it cannot be cut.", column=name)
    if len(given) > MAX_CUTS:
        raise LimitError(f"{name!r} has {len(given)} cuts; the limit is {MAX_CUTS}.", column=name)
    return sorted({float(cut) for cut in given})
