"""A set of an attribute's values, in words."""

import math

import numpy as np

from whywhere.tables.labels import MISSING, value_label
from whywhere.why.axes import Axis
from whywhere.why.columns import MISSING_CODE, Flags, Ints
from whywhere.why.intervals import roundest


def condition_label(axis: Axis, values: Ints, allowed: Flags) -> str:
    """Describe `values[allowed]`: numbers and dates as one interval, categories by name."""
    if axis.numbers is None:
        inside, outside = (
            [value_label(axis.value(code)) for code in values[side]] for side in (allowed, ~allowed)
        )
        if len(inside) <= len(outside):
            return " or ".join(inside)
        return f"≠{outside[0]}" if len(outside) == 1 else f"∉{{{', '.join(outside)}}}"
    present = values != MISSING_CODE
    labels = [_interval(axis, values[present], allowed[present])] if allowed[present].any() else []
    return " or ".join(labels + [MISSING] * bool(allowed[~present].any()))


def _interval(axis: Axis, values: Ints, allowed: Flags) -> str:
    first, last = np.flatnonzero(allowed)[[0, -1]]
    low = _end(axis, *values[first - 1 : first + 1]) if first else None
    high = _end(axis, *values[last : last + 2]) if last + 1 < len(values) else None
    if first == last and not axis.cell.column.ordered:
        return value_label(axis.value(values[first]))
    if low is None:
        return f"≠{MISSING}" if high is None else f"≤{high}"
    return f">{low}" if high is None else f"({low}, {high}]"


def _end(axis: Axis, below: int, above: int) -> str:
    """Return a short end that `below` is at or under, and `above` is over."""
    low, high = axis.value(below), axis.value(above)
    if axis.cell.column.holds_dates or not math.isfinite(float(high) - float(low)):
        return value_label(low)
    return value_label(roundest(float(value_label(low)), float(value_label(high))))
