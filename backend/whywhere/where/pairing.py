"""The outcome of a comparison: what became of each row from the old predictions to the new."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from whywhere.errors import InputError
from whywhere.models.predictions import Predictions
from whywhere.patterns.layout import lay_out
from whywhere.where.inference import Floats
from whywhere.where.metrics import CELLS, FN, TP
from whywhere.where.outcomes import (
    OLD,
    Observed,
    classify,
    regression_errors,
)


def observe_change(truth: pd.Series, old: Predictions, new: Predictions, positive: Any) -> Observed:
    """Pair two predicted classes of each row. A row that lacks either is left out."""
    outcome, now, labels = classify(truth, new, positive)
    earlier, was, _ = classify(truth, replace(old, positive=None), outcome.positive)
    names = [cell for cell in CELLS if cell in {*outcome.cells, *earlier.cells}]
    # A row's true class is the same on both sides.
    pairs = [pair for pair in product(names, repeat=2) if len({c in (FN, TP) for c in pair}) == 1]
    # The last line and column are for the cell -1.
    places = np.full((len(earlier.cells) + 1, len(outcome.cells) + 1), -1, np.int8)
    for place, (before, after) in enumerate(pairs):
        if before in earlier.cells and after in outcome.cells:
            places[earlier.cells.index(before), outcome.cells.index(after)] = place
    cells = places[was, now]
    if cells.max() < 0:
        raise InputError("No row has both a prediction and one from the baseline.")
    layout = lay_out(cells, len(pairs), np.empty((0, len(cells))))
    return Observed(
        replace(outcome, cells=[">".join(pair) for pair in pairs], compares=True), layout, labels
    )


def error_changes(truth: pd.Series, old: Predictions, new: Predictions) -> dict[str, Floats]:
    """Return how each row's errors changed, by metric, and then the old errors."""
    before, after = regression_errors(truth, old), regression_errors(truth, new)
    with np.errstate(invalid="ignore"):
        changes = {name: after[name] - before[name] for name in after}
    paired = ~np.isnan(after["bias"])
    olds = {OLD + name: np.where(paired, errors, np.nan) for name, errors in before.items()}
    return changes | olds
