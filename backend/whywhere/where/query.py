"""Filtering and ordering the pattern table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.patterns.tree import Nodes
from whywhere.where.checks import check_support, check_whole, fewest_rows
from whywhere.where.items import AnyRow
from whywhere.where.mined import Mined
from whywhere.where.selection import Key, in_blocks, window
from whywhere.where.statistic import Statistic

MEASURES = ("rate", "divergence", "t")


@dataclass(frozen=True)
class Query:
    """Which patterns to show, and in which order. See `Subgroups.table` for the fields."""

    metric: str
    prune: float | None = None
    containing: Mapping[str, Any] | None = None
    min_length: int | None = None
    max_length: int | None = None
    min_support: float | None = None
    sign: Literal["positive", "negative"] | None = None
    sort: str = "divergence"
    descending: bool = True
    also: Sequence[str] = ()
    max_q: float | None = None
    row: AnyRow | None = None

    def __post_init__(self) -> None:
        if self.prune is not None and not (isinstance(self.prune, Real) and self.prune >= 0):
            raise InputError(
                f"The pruning threshold must be a number from 0 up, such as 0.02, "
                f"not {self.prune!r}."
            )
        if self.max_q is not None and not (isinstance(self.max_q, Real) and 0 <= self.max_q <= 1):
            raise InputError(f"max_q={self.max_q!r} must be a number from 0 to 1, such as 0.05.")
        for name in ("min_length", "max_length"):
            if getattr(self, name) is not None:
                check_whole(name, getattr(self, name), least=0)
        if self.min_support:
            check_support(self.min_support)
        if self.sign not in (None, "positive", "negative"):
            raise InputError(f"sign={self.sign!r} is unknown. Use 'positive' or 'negative'.")
        if isinstance(self.also, str):
            raise InputError(f"also takes a list of metrics, such as [{self.also!r}].")
        columns = ["length", "count", "support", "denominator", *MEASURES, "low", "high", "q"]
        columns += [f"{metric}_{measure}" for metric in self.also for measure in MEASURES]
        if self.sort not in columns:
            raise InputError(f"Cannot sort by {self.sort!r}. Choose from {', '.join(columns)}.")


@dataclass(frozen=True, eq=False)
class Page:
    """Some rows of a table that has `total` rows."""

    total: int
    table: pd.DataFrame


def matching(mined: Mined, query: Query, margins: NDArray[np.float32] | None) -> NDArray[np.bool_]:
    """Mark the nodes that pass the filters. Pruning needs their smallest marginal contributions."""
    tree, statistic = mined.tree, mined.statistic(query.metric)
    path = [] if query.containing is None else mined.frequent_path(query.containing)
    keep = tree.containing(path) if path else np.full(len(tree), path is not None)
    keep[0] = False
    if query.row is not None:
        keep &= tree.within(mined.items_of(query.row))
    if query.max_q is not None:
        tested = mined.significance(query.metric)
        keep &= (tested.q <= query.max_q)[tested.test]
    if query.min_length is not None:
        keep &= tree.length >= query.min_length
    if query.max_length is not None:
        keep &= tree.length <= query.max_length
    if margins is not None and query.prune is not None:
        # Both sides are rounded alike, so a contribution that equals the threshold is pruned.
        keep &= margins > np.float32(min(query.prune / statistic.tolerance + 1, 3e38))

    def narrow(block: slice) -> None:
        tallies = mined.tallies[block]
        if query.min_support:
            keep[block] &= tallies.rows() >= fewest_rows(query.min_support, mined.rows)
        if query.sign:
            side = np.greater if query.sign == "positive" else np.less
            keep[block] &= side(statistic.level(tallies), statistic.overall_level)

    if query.min_support or query.sign:
        in_blocks(narrow, len(tree))
    return keep


def sort_keys(mined: Mined, query: Query) -> list[Key]:
    """Return the chosen column, with NaN last either way, and then the rules for ties."""
    statistic = mined.statistic(query.metric)
    other, _, column = query.sort.rpartition("_")
    sorted_by = mined.statistic(other) if other else statistic
    measures: dict[str, Callable[[Any], NDArray[Any]]] = {
        "count": lambda tallies: tallies.rows(),
        "support": lambda tallies: tallies.rows(),
        "denominator": statistic.denominator,
        "rate": sorted_by.level,
        "divergence": sorted_by.level,
        "t": sorted_by.t,
        "low": lambda tallies: statistic.interval(tallies)[0],
        "high": lambda tallies: statistic.interval(tallies)[1],
    }
    tested = mined.significance(query.metric) if column == "q" else None
    direction = -1.0 if query.descending else 1.0

    def first(nodes: Nodes | slice) -> Any:
        tallies = mined.tallies[nodes]
        if column == "length":
            # Millions of patterns share a length, so the first tie-break is folded in.
            return mined.tree.length[nodes] * (direction * 2**32) - statistic.denominator(tallies)
        values = (tested.at(nodes) if tested else measures[column](tallies)) * direction
        return np.fmin(values, np.inf, out=values)

    return [first, *tie_keys(mined, statistic)]


def tie_keys(mined: Mined, statistic: Statistic) -> list[Key]:
    """Order by the larger denominator, then the shorter pattern, then the items as text."""
    items, tree = mined.items, mined.tree

    def size(nodes: Nodes | slice) -> Any:
        return tree.length[nodes] - 256.0 * statistic.denominator(mined.tallies[nodes])

    def labels(nodes: Any) -> NDArray[Any]:
        # Big-endian ranks, read as one byte string, compare as the sequence of items does.
        digit = np.min_scalar_type(len(items.pairs)).newbyteorder(">")
        ranks = items.label_rank.astype(digit).take(items.in_column_order(tree.paths(nodes)))
        if not ranks.size:
            return np.zeros(len(ranks))
        return np.asarray(ranks.view(f"S{ranks.shape[1] * digit.itemsize}")[:, 0])

    return [size, labels]


def scattered(mined: Mined, query: Query, keep: NDArray[np.bool_], limit: int) -> Nodes:
    """Choose at most `limit` of the kept nodes for a plot of support against divergence.

    An eighth each are the highest, the lowest and the largest. The rest are spaced evenly through
    the tree, so that they show where most patterns lie.
    """
    highest = sort_keys(mined, Query(query.metric))
    if np.count_nonzero(keep) <= limit:
        return window(keep, highest, 0, limit)
    lowest = sort_keys(mined, Query(query.metric, descending=False))
    largest = sort_keys(mined, Query(query.metric, sort="count"))
    picked = np.zeros(len(keep), np.bool_)
    for keys in (highest, lowest, largest):
        picked[window(keep, keys, 0, limit // 8)] = True
    rest = np.flatnonzero(keep ^ picked)
    picked[rest[np.linspace(0, len(rest) - 1, limit - np.count_nonzero(picked)).astype(int)]] = True
    return window(picked, highest, 0, limit)
