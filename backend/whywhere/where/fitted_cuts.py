"""A search whose cuts are fitted to the outcome, and what that costs in significance.

Such cuts flatter their intervals even if the outcome is noise. So the whole procedure is repeated
on shuffled outcomes, and q is scaled up until the best of those runs just fails to be significant.
If the outcome is noise, the real run is as likely as each other one to be the best of the twenty.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from whywhere.patterns.bins import CodedColumn
from whywhere.patterns.bitsets import unpack
from whywhere.patterns.counting import count_patterns
from whywhere.patterns.layout import Layout
from whywhere.patterns.tree import PatternTree, Tallies
from whywhere.where.change import statistic_of
from whywhere.where.hierarchy import Cutter
from whywhere.where.inference import LEVEL
from whywhere.where.items import Items
from whywhere.where.outcomes import Observed
from whywhere.where.significance import measure_significance

SHUFFLES = 19

Found = tuple[Items, PatternTree, Tallies]


def search_with_fitted_cuts(
    table: pd.DataFrame,
    columns: list[CodedColumn],
    observed: Observed,
    metric: str,
    search: Callable[[list[CodedColumn], Layout], Found],
) -> tuple[Found, float]:
    """Return the search, and the factor by which its q-values must grow."""
    layout, used = observed.layout, unpack(observed.layout.used)
    cutters = {one.name: Cutter(table[one.name], one) for one in columns if one.cuts}
    everything = count_patterns(np.array([[-1]]), layout.used[None], layout)
    statistic = statistic_of(metric, observed.outcome, everything)
    weights, values, _ = statistic.sums(_row_by_row(layout)[np.flatnonzero(used)])

    def run(layout: Layout) -> Found:
        rows = layout.order[used]
        fitted = {name: cutter.cut(rows, weights, values) for name, cutter in cutters.items()}
        return search([fitted.get(column.name, column) for column in columns], layout)

    found, random, least = run(layout), np.random.default_rng(0), LEVEL
    for _ in range(SHUFFLES if cutters else 0):
        # Each outcome keeps its place among the bits, and gets the attributes of another row.
        order = layout.order.copy()
        order[used] = random.permutation(order[used])
        tallies = run(replace(layout, order=order))[2]
        shuffled = measure_significance(statistic, tallies, layout)
        least = np.fmin.reduce(shuffled.q, initial=least)
    return found, LEVEL / max(float(least), 1e-300)


def _row_by_row(layout: Layout) -> Tallies:
    """Tally each bit as if it were a pattern of one row."""
    counts = np.repeat(
        np.eye(len(layout.bounds) - 1, dtype=np.uint8), 64 * np.diff(layout.bounds), 1
    )
    moments = np.stack([layout.values, layout.values**2], axis=1)
    return Tallies(counts, moments.reshape(-1, len(layout.order)))
