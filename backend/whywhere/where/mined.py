"""Everything that a search found, as arrays, and its patterns as table rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.models.scores import Confusion, confusion
from whywhere.patterns.bitsets import Words
from whywhere.patterns.counting import count_outside, count_patterns, count_subsets
from whywhere.patterns.pattern import Pattern
from whywhere.patterns.tree import Nodes, PatternTree, Tallies
from whywhere.where.change import statistic_of
from whywhere.where.inference import Floats
from whywhere.where.items import AnyRow, Items
from whywhere.where.outcomes import Observed
from whywhere.where.permutation import Distributions
from whywhere.where.significance import Significance, measure_significance
from whywhere.where.source import Source
from whywhere.where.statistic import Statistic


@dataclass(frozen=True, eq=False)
class Mined:
    """The state that every view reads, and that none changes.

    q-values are multiplied by `inflation`, which makes up for cuts that were fitted to the outcome.
    `tested` keeps them, by metric, once they have been worked out.
    """

    table: pd.DataFrame
    observed: Observed
    items: Items
    tree: PatternTree
    tallies: Tallies
    min_support: float
    set_aside: dict[str, str]
    source: Source
    default_metric: str
    inflation: float
    tested: dict[str, Significance] = field(default_factory=dict)

    @cached_property
    def rows(self) -> int:
        return int(self.tallies[:1].rows()[0])

    @cached_property
    def table_rows(self) -> int:
        return len(self.table)

    @cached_property
    def distributions(self) -> Distributions:
        return self.observed.layout

    def statistic(self, metric: str) -> Statistic:
        return statistic_of(metric, self.observed.outcome, self.tallies[:1])

    def analysed_as(self, metric: str) -> str:
        """A rate shares its tests and its marginals with its complement."""
        return self.statistic(metric).metric.complement_of or metric

    def significance(self, metric: str, *, keep: bool = True) -> Significance:
        name = self.analysed_as(metric)
        found = self.tested.get(name) or measure_significance(
            self.statistic(name), self.tallies, self.distributions, self.inflation
        )
        return self.tested.setdefault(name, found) if keep else found

    def q_of(self, patterns: list[Pattern], metric: str) -> Floats:
        """Look up checked patterns. One that is not frequent was not tested, and gets NaN."""
        paths = np.full((len(patterns), max(map(len, patterns))), -1)
        for path, pattern in zip(paths, patterns, strict=True):
            items = (self.items.index.get(pair, len(self.items.pairs)) for pair in pattern.items())
            path[: len(pattern)] = sorted(items)
        return self.significance(metric).at(np.maximum(self.tree.find(paths), 0))

    def resolve(self, pattern: object) -> tuple[Pattern, Words]:
        return self.items.resolve(pattern, self.table, self.observed.layout)

    def tally(self, pattern: object) -> tuple[Pattern, Tallies]:
        """Count a user's pattern from the rows."""
        resolved, bits = self.resolve(pattern)
        return resolved, count_patterns(np.arange(len(bits))[None], bits, self.observed.layout)

    def checked(self, pattern: object) -> Pattern:
        return self.resolve(pattern)[0]

    def tally_subsets(self, pattern: Pattern) -> Tallies:
        return count_subsets(self.resolve(pattern)[1], self.observed.layout)

    def tally_outside(self, paths: NDArray[Any], taken: NDArray[Any]) -> Tallies:
        return count_outside(paths, taken, self.items.bits, self.observed.layout)

    def items_of(self, row: AnyRow) -> list[int]:
        return self.items.of_row(row, self.table)

    def positions(self, pattern: object) -> NDArray[np.int64]:
        return self.observed.layout.positions_in_all(self.resolve(pattern)[1])

    def rows_of(self, pattern: object) -> pd.DataFrame:
        return self.table.iloc[self.positions(pattern)]

    def confusion(self, pattern: object) -> Confusion | None:
        labels = self.observed.labels
        return None if labels is None else confusion(labels, self.positions(pattern))

    def frequent_path(self, pattern: object) -> list[int] | None:
        """Return the items of a user's pattern, or None if one of them is too rare."""
        path = [self.items.index.get(pair, -1) for pair in self.checked(pattern).items()]
        return None if -1 in path else sorted(path)

    def patterns(self, nodes: Nodes) -> list[Pattern]:
        return self.items.patterns(self.tree.paths(nodes))

    def columns(
        self, patterns: list[Pattern], tallies: Tallies, metric: str
    ) -> dict[str, NDArray[Any]]:
        """Return the table's columns for any patterns."""
        q = self.q_of(patterns, metric)
        return table_columns(self.statistic(metric), patterns, tallies, q, self.rows)

    def frame(self, nodes: Nodes, metric: str, also: Sequence[str] = ()) -> pd.DataFrame:
        """Return the table of some frequent patterns."""
        tallies, q = self.tallies[nodes], self.significance(metric).at(nodes)
        columns = table_columns(self.statistic(metric), self.patterns(nodes), tallies, q, self.rows)
        for other in also:
            for name, values in self.statistic(other).columns(tallies).items():
                columns[f"{other}_{name}"] = values
        return pd.DataFrame(columns, copy=False)


def table_columns(
    statistic: Statistic, patterns: list[Pattern], tallies: Tallies, q: Floats, rows: int
) -> dict[str, NDArray[Any]]:
    """Return the columns of the pattern table, for a table of so many `rows`."""
    count = tallies.rows().astype(np.int64)
    low, high = statistic.interval(tallies)
    return {
        "pattern": np.fromiter(patterns, object, len(patterns)),
        "length": np.fromiter(map(len, patterns), np.int64, len(patterns)),
        "count": count,
        "support": count / rows,
        "denominator": statistic.denominator(tallies).astype(np.int64),
        **statistic.columns(tallies),
        "low": low,
        "high": high,
        "q": q,
        **statistic.details(tallies),
    }
