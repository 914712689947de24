"""Values as text, and which of them a person takes to be the same class."""

import datetime
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

MISSING = "(missing)"

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,3})?")
_TRUTH_KEYS = {"false": "0", "true": "1"}
_NEGATIVE_AND_POSITIVE = (("0", "1"), ("no", "yes"))


def is_missing(value: Any) -> bool:
    """Tell whether one value is None, NaN, NA or NaT."""
    return pd.api.types.is_scalar(value) and bool(pd.isna(value))


def value_label(value: Any) -> str:
    """Return the text under which a value is shown.

    >>> [value_label(value) for value in (1.0, 2.5, "NA", None)]
    ['1', '2.5', 'NA', '(missing)']
    """
    if isinstance(value, str):
        return str(value)
    if is_missing(value):
        return MISSING
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 1e16:
        return str(int(value))
    if isinstance(value, datetime.datetime | np.datetime64):
        return str(pd.Timestamp(value)).removesuffix(" 00:00:00")
    return str(value)


def label_key(value: Any) -> str:
    """Return a key that is equal for the spellings of one class.

    >>> {label_key(value) for value in (1, 1.0, "1.0", True, " TRUE")}
    {'1'}
    """
    text = value_label(value).strip().replace("\N{NO-BREAK SPACE}", " ").casefold()
    if _NUMBER.fullmatch(text):
        # Decimal keeps long codes apart that a float would merge.
        digits = f"{Decimal(text):f}" if Decimal(text) else "0"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    return _TRUTH_KEYS.get(text, text)


def find_label(value: Any, among: Sequence[Any]) -> int | None:
    """Return the position of ``value``; the same spelling wins over a similar one."""
    for spell in (value_label, label_key):
        wanted = spell(value)
        for position, candidate in enumerate(among):
            if spell(candidate) == wanted:
                return position
    return None


def infer_positive(classes: Sequence[Any]) -> int | None:
    """Return the position of the positive class among 0/1, false/true or no/yes, else None."""
    keys = [label_key(value) for value in classes]
    for negative, positive in _NEGATIVE_AND_POSITIVE:
        if set(keys) == {negative, positive}:
            return keys.index(positive)
    return None
