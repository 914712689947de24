"""Turn what a user typed into a value for a column."""

import math
from decimal import Decimal
from typing import Any

import pandas as pd
import pyarrow as pa

from whywhere.errors import InputError
from whywhere.tables.dates import WrittenDates
from whywhere.tables.kinds import factorize, holds_numbers
from whywhere.tables.labels import MISSING, find_label, is_missing, label_key, value_label
from whywhere.tables.numbers import AMBIGUOUS, MISSING_MARKS, Written, all_match


def parse_cell(value: Any, like: pd.Series) -> object:
    """Return ``value`` as the column ``like`` would hold it. A blank is a missing value.

    Text takes the spelling of the column's matching category, if there is one.

    >>> parse_cell("1,200.5", pd.Series([1.0], name="income"))
    1200.5
    """
    if not pd.api.types.is_scalar(value):
        raise _refusal(value, like, "a single value")
    like = like.infer_objects()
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
    number: Any = value
    if isinstance(value, str):
        written = Written.split(pa.array([text], pa.large_string()))
        if all_match(written.figures, ",") and all_match(written.figures, AMBIGUOUS):
            raise _refusal(value, like, "it without the comma, which could mean two things")
        digits = written.digits(written.decimal() or ".")[0].as_py()
        number = digits and Decimal(digits).scaleb(-2 if all_match(written.units, "%") else 0)
    if not bool(pd.api.types.is_number(number)) or not -1e308 < number < 1e308:
        raise _refusal(value, like, "a finite number")
    # A fraction stays one even among integers: a what-if may ask about 2.5 rooms.
    is_integer = pd.api.types.is_integer_dtype(like.dtype) and abs(number) < 2**63
    return int(number) if is_integer and number == int(number) else float(number)


def _date(text: str, like: pd.Series) -> pd.Timestamp:
    written = WrittenDates.split(pa.array([text], pa.large_string()))
    readings = {written.read(order).iloc[0] for order in ("dmy", "mdy")} - {pd.NaT}
    if len(readings) != 1:
        raise _refusal(text, like, "a date such as 2024-01-31")
    date: pd.Timestamp = readings.pop()
    return date.tz_convert(like.dt.tz) if date.tz else date.tz_localize(like.dt.tz)


def _refusal(value: Any, like: pd.Series, wanted: str) -> InputError:
    return InputError(
        f"{like.name} cannot be {str(value)[:60]!r}. Enter {wanted}.",
        code="invalid_value",
        column=str(like.name),
    )
