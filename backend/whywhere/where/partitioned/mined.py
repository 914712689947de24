"""The result of a search on partitions. It has no rows, and asks the shards what needs them."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.models.scores import Confusion
from whywhere.patterns.counting import count_outside, count_patterns, count_subsets
from whywhere.patterns.pattern import Pattern
from whywhere.patterns.tree import Tallies
from whywhere.where.items import AnyRow
from whywhere.where.mined import Mined
from whywhere.where.outcomes import Observed, Outcome
from whywhere.where.permutation import Distributions

if TYPE_CHECKING:
    from whywhere.where.partitioned.shards import Shards


def _needs_rows(_: object = None) -> NoReturn:
    raise InputError(
        "This needs all rows in one process, but these subgroups were found in partitions. "
        "Explore a table in memory instead, such as a sample of the rows.",
        code="needs_rows",
    )


class _Unseen(Observed):
    layout = labels = property(_needs_rows)

    def __init__(self, outcome: Outcome) -> None:
        vars(self).update(outcome=outcome)


class PartitionedMined(Mined):
    """Frequent patterns are looked up in the tree, so they outlast the cluster.

    A copied, pickled or loaded result has no `shards`. `fields` are those of `Mined`.
    """

    table = property(_needs_rows)
    shards: "Shards | None"
    column_names: list[str]

    def __init__(
        self,
        outcome: Outcome,
        column_names: list[str],
        table_rows: int,
        distributions: Distributions,
        shards: "Shards | None",
        **fields: Any,
    ) -> None:
        own = {"column_names": column_names, "table_rows": table_rows, "shards": shards}
        vars(self).update(fields, **own, observed=_Unseen(outcome), distributions=distributions)
        singles = self.tallies[1 : 1 + len(self.items.pairs)]
        vars(self.items)["counts"] = singles.rows().astype(np.int64)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"shards": None}

    def __repr__(self) -> str:
        return f"<PartitionedMined: {len(self.tree) - 1:,} patterns>"

    def checked(self, pattern: object) -> Pattern:
        checked = self.items.checked(pattern, pd.DataFrame(columns=self.column_names))
        for pair in checked.items():
            if pair not in self.items.index:
                self._asked().require(self.items, *pair)
        return checked

    def items_of(self, row: AnyRow) -> list[int]:
        if not isinstance(row, Mapping | pd.Series):
            raise InputError("In partitions, a row is given by its values, not by its position.")
        return self.items.of_row(row, pd.DataFrame())

    def tally(self, pattern: object) -> tuple[Pattern, Tallies]:
        checked = self.checked(pattern)
        if (path := self._path(checked)) is not None:
            return checked, self.tallies[self.tree.find(np.sort(path)[None])]
        count = partial(count_patterns, np.arange(len(checked))[None])
        return checked, self._asked().tally(count, checked)

    def tally_subsets(self, pattern: Pattern) -> Tallies:
        if (path := self._path(pattern)) is None:
            return self._asked().tally(count_subsets, pattern)
        has = np.arange(1 << len(path))[:, None] >> np.arange(len(path)) & 1
        return self.tallies[self.tree.find(np.sort(np.where(has, path, -1)))]

    def tally_outside(self, paths: NDArray[Any], taken: NDArray[Any]) -> Tallies:
        return self._asked().tally(partial(count_outside, paths, taken))

    def positions(self, pattern: object) -> NDArray[np.int64]:
        checked, tallies = self.tally(pattern)
        return self._asked().positions(checked, int(tallies.rows()[0]))

    def rows_of(self, pattern: object) -> pd.DataFrame:
        checked, tallies = self.tally(pattern)
        return self._asked().frame(checked, int(tallies.rows()[0]))

    def confusion(self, pattern: object) -> Confusion | None:
        if not (classes := self.observed.outcome.classes):
            return None
        return Confusion(classes, self._asked().confusion(self.checked(pattern)).tolist())

    def _path(self, pattern: Pattern) -> NDArray[Any] | None:
        """Return a frequent pattern's items, in its own order."""
        path = np.array([self.items.index.get(pair, -1) for pair in pattern.items()], np.int32)
        return None if -1 in path or self.tree.find(np.sort(path)[None])[0] < 0 else path

    def _asked(self) -> "Shards":
        if self.shards is None:
            raise InputError(
                "This needs the rows, which a saved or copied search of partitions has no longer. "
                "Explore the dataset again.",
                code="needs_rows",
            )
        return self.shards
