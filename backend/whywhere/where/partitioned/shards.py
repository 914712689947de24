"""The rows of a finished search, where they lie, and the questions that they can be asked."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError, LimitError
from whywhere.models.predictions import listed
from whywhere.models.scores import confusion
from whywhere.patterns.bitsets import Words
from whywhere.patterns.branches import Branches, count_branches
from whywhere.patterns.layout import Layout
from whywhere.patterns.pattern import Pattern
from whywhere.patterns.tree import Tallies
from whywhere.where.items import Items
from whywhere.where.partitioned.coding import Shard, labels_among
from whywhere.where.partitioned.table import PartitionedTable

# What `rows` and `positions` may fetch: cells, or positions.
MAX_FETCHED = 50_000_000

#: Counts something in one partition, given its bitsets and its layout.
Counting = Callable[[Words, Layout], Tallies]


@dataclass(frozen=True, eq=False)
class Shards:
    """`parts` stand for a `Shard` each. The search uses so many `rows` of them."""

    table: PartitionedTable
    parts: list[Any]
    rows: int

    def tally(self, count: Counting, pattern: Pattern | None = None) -> Tallies:
        """Add up a count on the bitsets of a pattern's items, or of all frequent items."""
        task = partial(_tally, count, pattern, np.min_scalar_type(self.rows))
        return self.table.runner.total(task, self.parts, combine=_added)

    def count(self, branches: Branches, *, sums: bool = False) -> Tallies:
        return self.tally(partial(_count, branches, sums))

    def require(self, items: Items, name: str, label: str) -> None:
        """Refuse a value that the column does not have."""
        labels = self.table.total(partial(labels_among, {label}, items), name, operator.or_)
        if label not in labels and label not in items.unions.get(name, {}):
            raise InputError(
                f"{name!r} has no value {label!r}. Among its values are "
                f"{listed(list(labels)[:12], 12)}.",
                code="unknown_value",
                column=name,
            )

    def positions(self, pattern: Pattern, count: int) -> NDArray[np.int64]:
        _check_fetched(count, 1)
        return np.concatenate(self.table.runner.map(partial(_positions, pattern), self.parts))

    def frame(self, pattern: Pattern, count: int) -> pd.DataFrame:
        _check_fetched(count, self.table.head.shape[1])
        return pd.concat(self.table.runner.map(partial(_frame, pattern), self.parts))

    def confusion(self, pattern: Pattern) -> NDArray[np.int64]:
        return self.table.runner.total(partial(_confusion, pattern), self.parts)


def _check_fetched(rows: int, columns: int) -> None:
    if rows * columns > MAX_FETCHED:
        raise LimitError(
            f"This subgroup has {rows:,} rows, and at most {MAX_FETCHED // columns:,} are fetched "
            "from partitions. Add an item to the pattern, or filter the files by it."
        )


def _tally(count: Counting, pattern: Pattern | None, kind: np.dtype[Any], shard: Shard) -> Tallies:
    bits = shard.items.bits if pattern is None else shard.bits_of(list(pattern.items()))
    tallies = count(bits, shard.layout)
    return Tallies(tallies.counts.astype(kind, order="C"), np.ascontiguousarray(tallies.moments))


def _added(first: Tallies, second: Tallies) -> Tallies:
    return Tallies(first.counts + second.counts, first.moments + second.moments)


def _count(branches: Branches, sums: bool, bits: Words, layout: Layout) -> Tallies:
    return count_branches(branches, bits, layout if sums else layout.without_values())


def _own_positions(pattern: Pattern, shard: Shard) -> NDArray[np.int64]:
    return shard.layout.positions_in_all(shard.bits_of(list(pattern.items())))


def _positions(pattern: Pattern, shard: Shard) -> NDArray[np.int64]:
    return shard.part.partition.start + _own_positions(pattern, shard)


def _frame(pattern: Pattern, shard: Shard) -> pd.DataFrame:
    part, positions = shard.part, _own_positions(pattern, shard)
    return part.frame(part.schema.names).iloc[positions] if len(positions) else part.head()


def _confusion(pattern: Pattern, shard: Any) -> NDArray[np.int64]:
    return np.array(confusion(shard.labels, _own_positions(pattern, shard)).counts)
