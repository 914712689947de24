"""Each attribute's kind, cuts and period, as the whole dataset in memory would have them."""

import operator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.patterns.bins import FEW_VALUES, code_values, floats_of, quartile_cuts, quartile_ranks
from whywhere.tables.kinds import (
    SAMPLED_VALUES,
    Facts,
    holds_numbers,
    holds_whole_numbers,
    kind_of,
    set_aside_reason,
)
from whywhere.where.inference import Floats
from whywhere.where.items import Items
from whywhere.where.partitioned.order import Ordered
from whywhere.where.partitioned.table import Part, PartitionedTable

# So many of the lowest hashes estimate the number of different values, with a standard error of
# 0.8%. Within `DOUBT` of a bound, they are counted instead, `COUNTED_HASHES` at a time.
SKETCH_HASHES, DOUBT, COUNTED_HASHES = 16_384, 0.1, 8_000_000
# Cutting a column is many short rounds, and holds it sorted.
COLUMNS_AT_ONCE = 3


@dataclass(frozen=True, eq=False)
class _Summary:
    """The number of values that are present, and the first different ones. Of dates, every day."""

    present: int
    values: pd.Index
    days: pd.Index

    def __add__(self, later: "_Summary") -> "_Summary":
        values = self.values.append(later.values).unique()[:SAMPLED_VALUES]
        return _Summary(self.present + later.present, values, self.days.append(later.days).unique())


def first_values(column: pd.Series, most: int) -> pd.Series:
    """Return the first row of each of the first different values."""
    found = column.iloc[: 4 * most].dropna().drop_duplicates()
    return (found if len(found) >= most else column.drop_duplicates().dropna()).iloc[:most]


def _summarize(names: list[str], part: Part) -> list[_Summary]:
    summaries = []
    for column in map(part.open(), names):
        values = pd.Index(first_values(column, SAMPLED_VALUES))
        days = pd.DatetimeIndex(column if column.dtype.kind == "M" else []).tz_localize(None)
        if isinstance(values, pd.CategoricalIndex):
            values = values.astype("str")
        summaries.append(_Summary(int(column.count()), values, days.normalize().unique().dropna()))
    return summaries


def _added(first: list[_Summary], second: list[_Summary]) -> list[_Summary]:
    return list(map(operator.add, first, second))


class _WholeFacts(Facts):
    """A fact that the summary does not settle takes another pass over the column."""

    def __init__(self, table: PartitionedTable, name: str, summary: _Summary) -> None:
        column = table.head[name]
        super().__init__(column.astype("category") if name in table.categorical else column)
        self._total = partial(table.total, name=name)
        self.rows, self.present, self.values = table.rows, summary.present, summary.values

    def is_flat(self) -> bool:
        return len(self.values) == 1

    def is_whole(self) -> bool:
        return bool(self._total(holds_whole_numbers, combine=operator.and_))

    def counts_rows(self) -> bool:
        first = int(self.values[0])
        if first not in (0, 1) or len(self.values) < SAMPLED_VALUES:
            return False
        return bool(self._total(partial(_counts_from, first), combine=operator.and_))

    def has_more_than(self, bound: float) -> bool:
        if len(self.values) > bound or len(self.values) < SAMPLED_VALUES:
            return len(self.values) > bound
        lowest = self._total(_lowest_hashes, combine=_lowest_of)
        if len(lowest) < SKETCH_HASHES:
            return len(lowest) > bound
        estimate = (SKETCH_HASHES - 1) * 2.0**64 / float(lowest[-1])
        if abs(estimate - bound) > DOUBT * bound:
            return estimate > bound
        shares = 1 + int(estimate) // COUNTED_HASHES
        counted = (
            len(self._total(partial(_share_of_hashes, share, shares), combine=np.union1d))
            for share in range(shares)
        )
        return sum(counted) > bound


def _counts_from(first: int, column: pd.Series) -> bool:
    return bool((column.to_numpy() == first + column.index).all())


def _hashes(column: pd.Series) -> NDArray[np.uint64]:
    return np.unique(pd.util.hash_pandas_object(column.dropna(), index=False).to_numpy())


def _lowest_hashes(column: pd.Series) -> NDArray[np.uint64]:
    return _hashes(column)[:SKETCH_HASHES].copy()


def _lowest_of(first: NDArray[np.uint64], second: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return np.union1d(first, second)[:SKETCH_HASHES]


def _share_of_hashes(share: int, shares: int, column: pd.Series) -> NDArray[np.uint64]:
    hashes = _hashes(column)
    return hashes.compress(hashes % shares == share)


def _numbers(name: str, part: Part) -> Floats:
    return floats_of(part.open()(name))


def survey(
    table: PartitionedTable, names: list[str], chosen: set[str], given: dict[str, list[float]]
) -> tuple[Items, dict[str, str]]:
    """Return how to code the attributes, as yet without items, and why others are set aside."""
    found = table.runner.total(partial(_summarize, names), table.parts, combine=_added)
    summaries = dict(zip(names, found, strict=True))

    def settle(name: str) -> list[float] | str:
        summary = summaries[name]
        facts = _WholeFacts(table, name, summary)
        if name not in chosen and (reason := set_aside_reason(kind_of(facts))):
            return reason
        if name in given or not holds_numbers(table.head[name]):
            return given.get(name, [])
        if len(np.unique(summary.values[np.isfinite(summary.values)].astype(float))) <= FEW_VALUES:
            return []
        ordered = Ordered(table.runner, partial(_numbers, name), table.parts)
        ordered.take(quartile_ranks(len(ordered)))
        return quartile_cuts(ordered)

    with ThreadPoolExecutor(COLUMNS_AT_ONCE) as pool:
        settled: dict[str, Any] = dict(zip(names, pool.map(settle, names), strict=True))
    set_aside = {name: reason for name, reason in settled.items() if isinstance(reason, str)}
    cuts = {name: one for name, one in settled.items() if name not in set_aside}
    periods = {
        name: str(code_values(name, np.empty(0, np.int8), summaries[name].days).period)
        for name in cuts
        if table.head[name].dtype.kind == "M"
    }
    return Items(cuts, [], np.empty((0, 0), np.uint64), periods, {}), set_aside
