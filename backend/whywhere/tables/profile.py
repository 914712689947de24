"""A column at a glance: its kind, what is missing, and how its values are spread."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from whywhere.tables.export import plain
from whywhere.tables.kinds import (
    Kind,
    column_kind,
    factorize,
    holds_numbers,
    holds_whole_numbers,
    set_aside_reason,
)
from whywhere.tables.labels import value_label

_BARS = 20
_LISTED_VALUES = 200
_LABEL_LENGTH = 200


@dataclass(frozen=True)
class ColumnProfile:
    """``counts`` go with the bars between ``edges`` or, if there are none, with ``values``.

    ``values`` are the commonest first. A column of numbers has either edges or values, and
    ``minimum`` and ``maximum`` are its finite extremes.
    """

    name: str
    kind: Kind
    set_aside: str | None
    missing: float
    distinct: int
    whole: bool
    minimum: float | None
    maximum: float | None
    edges: list[float]
    values: list[str]
    counts: list[int]


def profile_column(column: pd.Series, kind: Kind | None = None) -> ColumnProfile:
    """Describe a column. ``kind`` overrides what its cells suggest."""
    codes, values = factorize(column)
    counts = np.bincount(codes[codes >= 0], minlength=len(values))
    kind = kind or column_kind(column, values)
    commonest = np.argsort(-counts, kind="stable")[:_LISTED_VALUES]
    length = _LABEL_LENGTH if kind == "text" else None
    profile = ColumnProfile(
        name=str(column.name),
        kind=kind,
        set_aside=set_aside_reason(kind),
        missing=float(np.mean(codes < 0)) if len(codes) else 0.0,
        distinct=len(values),
        whole=False,
        minimum=None,
        maximum=None,
        edges=[],
        values=[value_label(value)[:length] for value in values[commonest]],
        counts=counts[commonest].tolist(),
    )
    if not holds_numbers(column):
        return profile
    numbers = values.to_numpy(dtype=float)
    finite = np.isfinite(numbers)
    if not finite.any():
        return profile
    low, high = numbers[finite].min(), numbers[finite].max()
    whole = holds_whole_numbers(pd.Series(values))
    profile = replace(profile, whole=whole, minimum=plain(low), maximum=plain(high))
    if len(values) <= _BARS or kind == "category" or low == high:
        return profile
    edges = _edges(low, high, whole=whole)
    bars, _ = np.histogram(numbers[finite], edges, weights=counts[finite])
    return replace(profile, edges=edges, values=[], counts=bars.tolist())


def _edges(low: float, high: float, *, whole: bool) -> list[float]:
    if whole and max(-low, high) < 2**52:
        # Each bar spans equally many integers, or the histogram would look like a comb.
        step = int(high - low) // _BARS + 1
        return [float(edge) for edge in range(int(low), int(high) + step + 1, step)]
    shares = np.linspace(0, 1, _BARS + 1)
    edges: list[float] = np.unique(low * (1 - shares) + high * shares).tolist()
    return edges
