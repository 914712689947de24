"""All subsets of one pattern: its Shapley values (Eq. 6.7) and its lattice (§6.4.4).

Subset ``s`` has the pattern's item ``i`` if bit ``i`` of ``s`` is set. Subsets are counted from
the rows, so the pattern need not be frequent.
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whywhere.errors import LimitError
from whywhere.patterns.pattern import Pattern
from whywhere.patterns.tree import Tallies
from whywhere.plots.lattice import lattice_plot
from whywhere.tables.export import records
from whywhere.where.mined import Mined

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Each item doubles the subsets, and so the time and the memory.
MAX_SHAPLEY_ITEMS = 20
MAX_LATTICE_ITEMS = 12


@dataclass(frozen=True, eq=False, repr=False)
class Lattice:
    """The subsets of a pattern, from the empty one up.

    `nodes` has the columns of the pattern table, an `id`, and `corrective`: the node's divergence
    is nearer to zero than that of a node just before it. Each of the `edges` adds the item
    `attribute` = `value` to its `source`, which changes the divergence by `change`.
    """

    metric: str
    nodes: pd.DataFrame
    edges: pd.DataFrame

    def __repr__(self) -> str:
        top = self.nodes["pattern"].iloc[-1]
        return f"<Lattice of {top}: {self.metric}, {len(self.nodes):,} nodes>"

    def to_dict(self) -> dict[str, Any]:
        return {"metric": self.metric, "nodes": records(self.nodes), "edges": records(self.edges)}

    def plot(self, *, threshold: float | None = None, ax: "Axes | None" = None) -> "Axes":
        """Draw corrective nodes as diamonds, and ring those whose |divergence| ≥ `threshold`."""
        title = f"Divergence of {self.metric}"
        return lattice_plot(self.nodes, self.edges, title=title, threshold=threshold, ax=ax)


def _subsets(mined: Mined, given: object, most: int, purpose: str) -> tuple[Pattern, Tallies]:
    pattern = mined.checked(given)
    if len(pattern) > most:
        raise LimitError(
            f"This pattern has {len(pattern)} items, and the limit for {purpose} is {most}. "
            "Leave some items out."
        )
    return pattern, mined.tally_subsets(pattern)


def shapley_values(mined: Mined, given: object, metric: str) -> pd.Series:
    statistic = mined.statistic(metric)
    pattern, tallies = _subsets(mined, given, MAX_SHAPLEY_ITEMS, "Shapley values")
    level, items = statistic.level(tallies), len(pattern)
    by_size = np.array([1 / (items * math.comb(items - 1, size)) for size in range(items)])
    # Whichever item is left out, the subsets of the others have these sizes.
    weights = by_size[np.bitwise_count(np.arange(len(level) // 2))]
    values = []
    for place in range(items):
        halves = level.reshape(-1, 2, 1 << place)
        terms = weights * (halves[:, 1] - halves[:, 0]).ravel()
        values.append(np.nan if np.isnan(terms).all() else np.nansum(terms))
    index = pd.Index(list(pattern), dtype="str", name="attribute")
    return pd.Series(values, index, dtype=float, name="contribution")


def build_lattice(mined: Mined, given: object, metric: str) -> Lattice:
    statistic = mined.statistic(metric)
    pattern, tallies = _subsets(mined, given, MAX_LATTICE_ITEMS, "a lattice")
    pairs = list(pattern.items())
    subsets = np.argsort(np.bitwise_count(np.arange(1 << len(pairs))), kind="stable")
    ids, tallies = np.argsort(subsets), tallies[subsets]
    has = (subsets[:, None] >> np.arange(len(pairs)) & 1).astype(bool)
    source, added = np.nonzero(~has)
    target = ids[subsets[source] | 1 << added]
    level = statistic.level(tallies)
    corrective = statistic.gain(level[source], level[target]) > 0
    patterns = [Pattern(pairs[place] for place in np.flatnonzero(line)) for line in has]
    nodes = pd.DataFrame(mined.columns(patterns, tallies, metric))
    nodes["id"] = nodes.index
    nodes["corrective"] = nodes["id"].isin(target[corrective])
    edges = pd.DataFrame(
        {
            "source": source,
            "target": target,
            "attribute": pd.array([pairs[place][0] for place in added], "str"),
            "value": pd.array([pairs[place][1] for place in added], "str"),
            "change": level[target] - level[source],
            "corrective": corrective,
        }
    )
    return Lattice(metric, nodes, edges)
