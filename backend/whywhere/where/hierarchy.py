"""Items that cover several values: intervals chosen by divergence, and groups of categories.

The intervals follow Pastor, Baralis and de Alfaro, "A Hierarchical Approach to Anomalous Subgroup
Discovery", ICDE 2023.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError, LimitError
from whywhere.models.predictions import listed
from whywhere.patterns.bins import (
    CodedColumn,
    code_numbers,
    floats_of,
    interval_label,
    round_cut,
    unboxed,
)
from whywhere.patterns.counting import count_patterns
from whywhere.tables.kinds import require_column
from whywhere.tables.labels import value_label
from whywhere.where.checks import fewest_rows
from whywhere.where.inference import Floats
from whywhere.where.items import rows_with
from whywhere.where.mined import Mined

#: Names for sets of values, by column.
Groups = Mapping[str, Mapping[str, Iterable[Any]]]

# Both sides of a cut need this share of all rows.
SMALLEST_SIDE = 0.1
MAX_GROUPS = 100


class Cutter:
    """Cuts one numeric column, for any outcome. `plain` stands in where no cut is possible."""

    def __init__(self, column: pd.Series, plain: CodedColumn) -> None:
        self._plain, self._numbers = plain, floats_of(unboxed(column))
        self._distinct = np.unique(self._numbers[np.isfinite(self._numbers)])
        places = np.minimum(self._distinct.searchsorted(self._numbers), len(self._distinct) - 1)
        self._places = np.where(np.isnan(self._numbers), len(self._distinct), places)

    def cut(self, rows: NDArray[np.int64], weights: Floats, values: Floats) -> CodedColumn:
        """Grow the tree of intervals. Each of the `rows` adds to a rate's two sides."""
        places, size = self._places[rows], len(self._distinct)
        totals = np.zeros((3, size + 1))
        for line, added in zip(totals, (None, weights, values), strict=True):
            np.cumsum(np.bincount(places, added, size)[:size], out=line[1:])
        spans = _split(totals, 0, size, fewest_rows(SMALLEST_SIDE, len(rows)))
        edges = sorted({edge for span in spans for edge in span})
        if not spans:
            return self._plain
        cuts = {edge: round_cut(self._distinct, edge, slack=0) for edge in edges[1:-1]}
        coded = code_numbers(self._plain.name, self._numbers, list(cuts.values()))
        unions = {
            interval_label(cuts.get(start), cuts.get(stop)): members
            for start, stop in spans
            if len(members := coded.labels[edges.index(start) : edges.index(stop)]) > 1
        }
        return replace(coded, unions=unions)


@np.errstate(invalid="ignore", divide="ignore")
def _split(totals: Floats, start: int, stop: int, fewest: int) -> list[tuple[int, int]]:
    """Return the spans of distinct values below this one, from cumulative `totals`."""
    rows, weights, values = totals[:, start : stop + 1] - totals[:, start, None]
    # Σ (mᵢ / m) |fᵢ − f| over both sides is this, times 2 / m.
    gain = np.abs(values - weights * (values[-1] / weights[-1]))
    gain[(rows < fewest) | (rows[-1] - rows < fewest)] = 0
    noise = 1e-12 * np.abs(totals[2, start : stop + 1]).max()
    if not gain.max() > noise:
        return []
    cut = start + int(np.argmax(gain >= gain.max() - noise))
    halves = [(start, cut), (cut, stop)]
    return [span for half in halves for span in (half, *_split(totals, *half, fewest))]


def check_groups(groups: object, table: pd.DataFrame) -> dict[str, dict[str, list[str]]]:
    """Validate the shape of a `groups` argument, and return its values as labels."""
    if not isinstance(groups, Mapping) or not all(
        isinstance(named, Mapping)
        and all(isinstance(one, Iterable) and not isinstance(one, str) for one in named.values())
        for named in groups.values()
    ):
        raise InputError(
            "groups names lists of values by column, such as "
            f"{{'city': {{'south': ['Rome', 'Naples']}}}}; {groups!r} does not."
        )
    return {
        str(require_column(table, name, argument="groups").name): {
            value_label(group): list(dict.fromkeys(map(value_label, values)))
            for group, values in named.items()
        }
        for name, named in groups.items()
    }


def with_groups(column: CodedColumn, groups: dict[str, list[str]]) -> CodedColumn:
    """Add groups of a column's values, as items beside the values themselves."""
    name, known = column.name, set(column.labels)
    if len(groups) > MAX_GROUPS:
        raise LimitError(
            f"{name!r} has {len(groups)} groups; the limit is {MAX_GROUPS}.", column=name
        )
    for group, members in groups.items():
        unknown = [member for member in members if member not in known]
        if column.cuts:
            problem = "cannot be made, since the column is cut into intervals. Change its cuts"
        elif group in known:
            problem = "has the name of one of the column's values. Give it another"
        elif unknown:
            problem = f"has {listed(unknown)}, but the values are {listed(column.labels, 12)}"
        elif not members:
            problem = "has no values"
        else:
            continue
        raise InputError(f"The group {group!r} of {name!r} {problem}.", column=name)
    return replace(column, unions=groups)


def interval_table(mined: Mined, attribute: str, metric: str) -> pd.DataFrame:
    """Measure every interval of an attribute, each before those within it."""
    cuts, layout = mined.items.cuts.get(attribute), mined.observed.layout
    if not cuts:
        cut = [name for name, its in mined.items.cuts.items() if its]
        raise InputError(f"{attribute!r} is not cut into intervals. That holds for {listed(cut)}.")
    coded = mined.items.code(mined.table[attribute])
    members = {label: [label] for label in coded.labels[: len(cuts) + 1]} | coded.unions
    starts = {label: coded.labels.index(leaves[0]) for label, leaves in members.items()}
    labels = sorted(members, key=lambda label: (starts[label], -len(members[label])))
    bits = np.array([rows_with(coded, label, layout) for label in labels])
    tallies = count_patterns(np.arange(len(labels))[:, None], bits, layout)
    patterns = [mined.items.checked({attribute: label}, mined.table) for label in labels]
    ends = [np.nan, *cuts, np.nan]
    return pd.DataFrame(
        mined.columns(patterns, tallies, metric)
        | {
            "above": [ends[starts[label]] for label in labels],
            "up_to": [ends[starts[label] + len(members[label])] for label in labels],
            "depth": [
                sum(set(members[label]) <= set(wider) for wider in members.values())
                for label in labels
            ],
        }
    )
