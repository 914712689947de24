"""Turn what a user typed into a value for a column."""

import math
from typing import Any

import pandas as pd
import pyarrow as pa

from whywhere.errors import InputError
from whywhere.tables.columns import Conventions, TextColumn
from whywhere.tables.kinds import factorize, holds_numbers
from whywhere.tables.labels import MISSING, find_label, is_missing, label_key, value_label
from whywhere.tables.numbers import MISSING_MARKS, Written, all_match


def parse_cell(value: Any, like: pd.Series) -> object:
    """Return ``value`` as the column ``like`` would hold it. A blank is a missing value.

    Text takes the spelling of the column's matching category, if there is one.

    >>> parse_cell("1,200.5", pd.Series([1.0], name="income"))
    1200.5
    """
    if not pd.api.types.is_scalar(value):
        raise _refusal(value, like, "a single value")
    is_date = pd.api.types.is_datetime64_any_dtype(like.dtype)
    text = value_label(value).strip()
    is_mark = text in MISSING_MARKS and (is_date or holds_numbers(like))
    if is_missing(value) or text in ("", MISSING) or is_mark:
        return pd.NaT if is_date else math.nan
    if holds_numbers(like):
        return _number(value, text, like)
    if is_date:
        return _date(text, like)
    if pd.api.types.is_bool_dtype(like.dtype):
        if label_key(value) not in ("0", "1"):
            raise _refusal(value, like, "true or false")
        return label_key(value) == "1"
    values = factorize(like)[1].tolist()
    position = find_label(value, values)
    # 01234 and 1234 are different postcodes.
    is_other_code = isinstance(value, str) and text.isdigit() and text not in map(str, values)
    return text if position is None or is_other_code else values[position]


def _number(value: Any, text: str, like: pd.Series) -> int | float:
    if isinstance(value, str):
        cells = pa.array([text], pa.large_string())
        if all_match(Written.split(cells).figures, r"^-?[1-9]\d{0,2},\d{3}$"):
            raise _refusal(value, like, "a number without a comma, which has two meanings here")
        value = _parse(text, "number", like, "a number").item()
    if not pd.api.types.is_number(value) or not abs(value) < 1e308:
        raise _refusal(value, like, "a finite number")
    # A fraction stays one even among integers: a what-if may ask about 2.5 rooms.
    is_integer = pd.api.types.is_integer_dtype(like.dtype) and abs(value) < 2**63
    return int(value) if is_integer and value == int(value) else float(value)


def _date(text: str, like: pd.Series) -> pd.Timestamp:
    date = pd.Timestamp(_parse(text, "date", like, "a date such as 2024-01-31"))
    return date.tz_convert(like.dt.tz) if date.tz else date.tz_localize(like.dt.tz)


def _parse(text: str, kind: str, like: pd.Series, wanted: str) -> Any:
    cells = pa.array([text], pa.large_string())
    # Without a forced kind, "5k" is refused and does not lose its letter.
    decimal = Written.split(cells).decimal() or "."
    column = TextColumn(str(like.name), None, Conventions(decimal), lambda _: "the form")
    try:
        parsed = column.convert(cells)
    except InputError as error:
        raise _refusal(text, like, wanted) from error
    if not (holds_numbers(parsed) if kind == "number" else parsed.dtype.kind == "M"):
        raise _refusal(text, like, wanted)
    return parsed.iloc[0]


def _refusal(value: Any, like: pd.Series, wanted: str) -> InputError:
    return InputError(
        f"{like.name} cannot be {str(value)[:60]!r}. Enter {wanted}.",
        code="invalid_value",
        column=str(like.name),
    )
