"""From a request to the rows that answer it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whywhere.tables.export import plain
from whywhere.tables.labels import value_label
from whywhere.why.arguments import whole_number
from whywhere.why.axes import axes_of
from whywhere.why.columns import Floats, Ints
from whywhere.why.counterfactuals.request import Bounds, Goal, constrained
from whywhere.why.counterfactuals.search import Search
from whywhere.why.counterfactuals.shrinking import Shrinker
from whywhere.why.hybrids import Hybrids

MOST_ROWS, MOST_EXTRA_CHANGES = 20, 3
# More rows are shrunk than are returned, since shrinking changes their order.
_SPARE_ROWS = 8


def find(
    hybrids: Hybrids, to: Any, fixed: Sequence[str], bounds: Bounds, count: int, extra_changes: int
) -> pd.DataFrame:
    """Return the counterfactual rows, with a description of them in `attrs`."""
    count = whole_number("count", count, 1, MOST_ROWS)
    extra_changes = whole_number("extra_changes", extra_changes, 0, MOST_EXTRA_CHANGES)
    axes, notes = axes_of(hybrids)
    free, forced = constrained(hybrids, axes, fixed, bounds)
    goal = Goal(hybrids, to)
    search, shrinker = Search(hybrids, goal, free, forced), Shrinker(hybrids, goal, free, forced)
    rows = search.run(extra_changes)
    if len(rows):
        rows = shrinker.shrunk(shrinker.varied(rows, count + _SPARE_ROWS))
        changes = (rows != hybrids.codes).sum(axis=1)
        rows = shrinker.varied(rows[changes <= changes.min() + extra_changes], count)
        proven = bool(changes.min() - len(forced) <= search.whole_levels)
    else:
        proven = search.whole_levels > len(free)
        notes.append(
            f"None exists: no allowed mix of the data's values makes the model predict {goal}."
            if proven
            else f"None found: none of the {search.tried:,} rows that were tried makes the model "
            f"predict {goal}. One may still exist."
        )
    frame = _frame(hybrids, rows)
    found = zip(rows, hybrids.outputs([rows])[0], shrinker.distances(rows), strict=True)
    frame.attrs = {
        "goal": str(goal),
        "counterfactuals": [_described(hybrids, *one) for one in found],
        "proven": proven,
        "tried": search.tried,
        "notes": notes,
    }
    return frame


def _frame(hybrids: Hybrids, rows: Ints) -> pd.DataFrame:
    columns = {}
    for cell, codes in zip(hybrids.cells, rows.T, strict=True):
        values, dtype = pd.Series(cell.take(codes)), cell.column.series.dtype
        text = cell.column.categories is not None and not cell.unseen
        columns[cell.column.name] = values.astype(dtype) if text else values
    return pd.DataFrame(columns)


def _described(hybrids: Hybrids, row: Ints, outputs: Floats, distance: float) -> dict[str, Any]:
    model = hybrids.background.model
    index = int(model.decide(outputs[None])[0]) if model.classes else 0
    cells = ((hybrids.cells[a], row[a]) for a in np.flatnonzero(row != hybrids.codes).tolist())
    fields = {
        "changes": [
            {"attribute": cell.column.name, "before": cell.value, "after": cell.values[code]}
            for cell, code in cells
        ],
        "predicted": value_label(model.classes[index]) if model.classes else outputs[0],
        "probability": outputs[index] if model.classes else None,
        "distance": distance,
    }
    return dict(plain(fields))
