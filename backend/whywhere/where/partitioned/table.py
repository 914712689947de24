"""A partitioned dataset, read in the dtypes that `read_table` would give the whole of it."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whywhere.cluster.parquet import TEXT, Partition, Reader, open_dataset
from whywhere.cluster.runner import Result, Runner
from whywhere.tables.typed import typed_column

# A column that was saved with more categories is given to a model as text.
MAX_CATEGORIES = 10_000


@dataclass(frozen=True, eq=False)
class Part:
    """A partition, and what the whole dataset's `extremes` say about its columns.

    The dtype of integers and booleans depends on their range, and on whether any is missing.
    That of categories lists them all.
    """

    partition: Partition
    schema: pa.Schema
    categorical: dict[str, bool]
    extremes: dict[str, list[Any]]

    def open(self) -> Callable[[str], pd.Series]:
        """Return a reader of columns. It gives all text as categories, which is much smaller."""
        return partial(self._compact, Reader(self.partition))

    def frame(self, names: Iterable[str]) -> pd.DataFrame:
        """Read columns in the dataset's own dtypes, indexed by position in the dataset."""
        read, start = self.open(), self.partition.start
        columns = {name: self._expanded(read(name)) for name in names}
        return pd.DataFrame(columns, copy=False).set_axis(range(start, start + self.partition.rows))

    def head(self) -> pd.DataFrame:
        """Return all columns, without rows."""
        return replace(self, partition=Partition(0, 0, [])).frame(self.schema.names)

    def _compact(self, reader: Reader, name: str) -> pd.Series:
        field = self.schema.field(name)
        cells, extremes = reader.column(field), self.extremes.get(name)
        if field.type == TEXT or not extremes:
            return typed_column(cells).rename(name)
        extended = pa.chunked_array([*cells.chunks, pa.array(extremes, field.type)])
        return typed_column(extended).iloc[: len(cells)].rename(name)

    def _expanded(self, column: pd.Series) -> pd.Series:
        if not isinstance(column.dtype, pd.CategoricalDtype):
            return column
        name = str(column.name)
        if name not in self.categorical or len(self.extremes[name]) > MAX_CATEGORIES:
            return column.astype("str")
        categories = pd.Index(self.extremes[name], dtype="str")
        return column.cat.set_categories(categories, ordered=self.categorical[name])


class PartitionedTable:
    """`head` has the columns and no rows. `categorical` names those saved as categories."""

    def __init__(self, path: Path, runner: Runner) -> None:
        dataset = open_dataset(path, runner)
        find = partial(_extremes, dataset.schema, dataset.categorical)
        extremes = runner.total(find, dataset.partitions, combine=_wider)
        self.runner, self.categorical = runner, dataset.categorical
        self.parts = [
            Part(one, dataset.schema, self.categorical, extremes) for one in dataset.partitions
        ]
        self.rows = sum(one.rows for one in dataset.partitions)
        self.head = self.parts[0].head()

    def total(
        self,
        function: Callable[[pd.Series], Result],
        name: str,
        combine: Callable[[Result, Result], Result] = operator.add,
    ) -> Result:
        """Combine what a function makes of each partition of one column."""
        return self.runner.total(partial(_on_column, function, name), self.parts, combine=combine)


def _on_column(function: Callable[[pd.Series], Result], name: str, part: Part) -> Result:
    start = part.partition.start
    return function(part.open()(name).set_axis(range(start, start + part.partition.rows)))


def _extremes(
    schema: pa.Schema, categorical: dict[str, bool], partition: Partition
) -> dict[str, list[Any]]:
    reader, found = Reader(partition), {}
    for field in schema:
        kind = field.type
        if field.name in categorical:
            merged = reader.column(field).unify_dictionaries().chunk(0).dictionary
            found[field.name] = merged[: MAX_CATEGORIES + 1].to_pylist()
        elif pa.types.is_integer(kind) or pa.types.is_boolean(kind) or pa.types.is_decimal(kind):
            cells = reader.column(field)
            found[field.name] = [*pc.min_max(cells).as_py().values(), *[None][: cells.null_count]]
    return found


def _wider(first: dict[str, list[Any]], second: dict[str, list[Any]]) -> dict[str, list[Any]]:
    merged = {}
    for name in first:
        values = list(dict.fromkeys([*first[name], *second[name]]))
        present = [value for value in values if value is not None]
        if present and not isinstance(present[0], str):
            values = [min(present), max(present), *[None][: len(values) - len(present)]]
        merged[name] = values[: MAX_CATEGORIES + 1]
    return merged
