"""Everything that a search found, as arrays, and its patterns as table rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.patterns.bitsets import Words
from whywhere.patterns.pattern import Pattern
from whywhere.patterns.tree import Nodes, PatternTree, Tallies
from whywhere.where.items import Items
from whywhere.where.outcomes import Observed
from whywhere.where.statistic import Statistic


@dataclass(frozen=True, eq=False)
class Mined:
    """The state that every view reads, and that none changes."""

    table: pd.DataFrame
    observed: Observed
    items: Items
    tree: PatternTree
    tallies: Tallies
    min_support: float
    set_aside: dict[str, str]

    @cached_property
    def rows(self) -> int:
        return int(self.tallies[:1].rows()[0])

    def statistic(self, metric: str) -> Statistic:
        return Statistic(metric, self.observed.outcome, self.tallies[:1])

    def resolve(self, pattern: object) -> tuple[Pattern, Words]:
        return self.items.resolve(pattern, self.table, self.observed.layout)

    def frequent_path(self, pattern: object) -> list[int] | None:
        """Return the items of a user's pattern, or None if one of them is too rare."""
        path = [self.items.index.get(pair, -1) for pair in self.resolve(pattern)[0].items()]
        return None if -1 in path else sorted(path)

    def patterns(self, nodes: Nodes) -> list[Pattern]:
        return self.items.patterns(self.tree.paths(nodes))

    def columns(
        self, patterns: list[Pattern], tallies: Tallies, metric: str, also: Sequence[str] = ()
    ) -> dict[str, NDArray[Any]]:
        """Return the columns of the pattern table."""
        statistic, count = self.statistic(metric), tallies.rows().astype(np.int64)
        columns: dict[str, NDArray[Any]] = {
            "pattern": np.fromiter(patterns, object, len(patterns)),
            "length": np.fromiter(map(len, patterns), np.int64, len(patterns)),
            "count": count,
            "support": count / self.rows,
            "denominator": statistic.denominator(tallies).astype(np.int64),
            **statistic.columns(tallies),
        }
        for other in also:
            for name, values in self.statistic(other).columns(tallies).items():
                columns[f"{other}_{name}"] = values
        return columns
