"""The outcome function (§6.1.1, §6.5.1): what each row adds to its subgroups."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.models.predictions import Aligned, Predictions, align, listed, positive_index
from whywhere.patterns.layout import Layout, lay_out
from whywhere.tables.kinds import holds_numbers
from whywhere.where.metrics import CELLS, CONFUSED, METRICS, TN
from whywhere.where.valuations import TopK, Valuation, rank_values

# Sums of squares of larger numbers would overflow.
LARGEST = 1e140
SAMPLE_ROWS = 4096
# Before a metric's name: the baseline's own errors, which are summed beside the changes.
OLD = "old_"
# The rates whose denominator is the same for any predictions, so that rows can be paired.
PAIRED_RATES = ["fpr", "fnr", "tpr", "tnr", "error", "accuracy", "predicted_rate"]


@dataclass(frozen=True)
class Outcome:
    """How to read the tallies of a search.

    `cells` names the lines of the counts. `centres` has a key for each real outcome, in the order
    of the moments: its values were summed less this number, so that a large offset cannot swamp
    their variance. `scales` has their typical distance from it. Those in `whole` have whole
    values only, so their sums are exact. `subject` is what a mean is of, or names it outright if
    it `is_share`. If it `compares` predictions with a baseline, a cell is written ``old>new``, and
    the real outcomes are changes.
    """

    cells: list[str]
    classes: list[str] = field(default_factory=list)
    positive: str | None = None
    centres: dict[str, float] = field(default_factory=dict)
    scales: dict[str, float] = field(default_factory=dict)
    whole: list[str] = field(default_factory=list)
    subject: str | None = None
    is_share: bool = False
    compares: bool = False

    @property
    def metrics(self) -> list[str]:
        if self.centres:
            return [name for name in self.centres if name in METRICS]
        if self.positive is None:
            return ["error", "accuracy"]
        if self.compares:
            return list(PAIRED_RATES)
        return [name for name, metric in METRICS.items() if metric.is_rate]


@dataclass(frozen=True, eq=False)
class Observed:
    """An outcome, row by row. `labels` is for classification only."""

    outcome: Outcome
    layout: Layout
    labels: Aligned | None = None


def observe_classes(truth: pd.Series, predictions: Predictions, positive: Any) -> Observed:
    """Compare predicted classes with the truth, by confusion cell."""
    outcome, cells, labels = classify(truth, predictions, positive)
    return Observed(outcome, lay_out(cells, len(outcome.cells), np.empty((0, len(cells)))), labels)


def regression_errors(truth: pd.Series, predictions: Predictions) -> dict[str, NDArray[np.float64]]:
    """Return each row's error, by metric."""
    estimates = np.asarray(predictions.outputs)[:, 0]
    if len(truth) != len(estimates):
        raise InputError(f"There are {len(estimates):,} predictions for {len(truth):,} rows.")
    with np.errstate(over="ignore", invalid="ignore"):
        errors = estimates - numbers_of(truth)
        return {"mae": np.abs(errors), "mse": errors**2, "bias": errors}


def classify(
    truth: pd.Series, predictions: Predictions, positive: Any
) -> tuple[Outcome, NDArray[np.int8], Aligned]:
    """Put each row into one of the outcome's cells, or into -1 if it has no outcome."""
    labels = align(truth, predictions)
    actual, predicted, classes = labels.actual, labels.predicted, labels.classes
    known = (actual >= 0) & (predicted >= 0)
    if not known.any():
        raise InputError(f"No row has both a value of {truth.name!r} and a prediction.")
    only = actual[known.argmax()]
    if not ((actual != only) & (actual >= 0)).any():
        raise InputError(
            f"The target {truth.name!r} has one class only, {listed([classes[only]])}. "
            "It takes two or more to tell how a model errs.",
            column=str(truth.name),
        )
    index = predictions.positive if positive is None else None
    if index is None:
        index = positive_index(positive, classes, needed=False)
    wrong = actual != predicted
    if index is None:
        names, cells = [TN, CONFUSED], wrong.view(np.int8)
    else:
        names = list(CELLS if len(classes) > 2 else CELLS[:4])
        cells = 2 * (actual == index).view(np.int8) + (predicted == index).view(np.int8)
        if len(classes) > 2:
            cells[wrong & (cells == 0)] = CELLS.index(CONFUSED)
    cells[~known] = -1
    return Outcome(names, classes, None if index is None else classes[index]), cells, labels


def numbers_of(column: pd.Series) -> NDArray[np.float64]:
    """Return a column of numbers or booleans as floats, with NaN where one is missing."""
    column = column.infer_objects()
    if not holds_numbers(column) and column.dtype.kind != "b":
        raise InputError(
            f"{column.name!r} must hold numbers, but it holds "
            f"{listed(column.dropna().head(3).tolist())}.",
            column=str(column.name),
        )
    return column.to_numpy(np.float64, na_value=np.nan)


def observe_numbers(
    values: dict[str, NDArray[np.float64]], subject: str, *, is_share: bool = False
) -> Observed:
    """Take real outcomes by metric. They are NaN in the same rows, which are left out."""
    stacked = np.stack(list(values.values()))
    known = ~np.isnan(stacked[0])
    if not known.any():
        raise InputError(f"No row has a number for the {subject}.")
    check_size(stacked, subject)
    centres, scales, whole = {}, {}, []
    for name, line in zip(values, stacked, strict=True):
        present = line[known]
        centres[name] = median_of(_spaced(present))
        line -= centres[name]
        if (present == np.rint(present)).all():
            whole.append(name)
        distances = np.abs(present[present != centres[name]] - centres[name])
        scales[name] = scale_of(_spaced(distances))
    outcome = Outcome(
        ["all"], centres=centres, scales=scales, whole=whole, subject=subject, is_share=is_share
    )
    return Observed(outcome, lay_out(known.view(np.int8) - 1, 1, stacked))


def observe_ranks(column: pd.Series, valuation: Valuation | None, *, ascending: bool) -> Observed:
    """Rank the rows by a column, and take what each rank is worth (by default, the rank itself)."""
    subject = "rank" if valuation is None else "value of the rank"
    if isinstance(valuation, TopK):
        subject = f"share in the top {valuation.k:,}"
    worth = rank_values(
        numbers_of(column), float if valuation is None else valuation, ascending=ascending
    )
    return observe_numbers(
        {"mean": worth}, f"{subject} by {column.name}", is_share=isinstance(valuation, TopK)
    )


def check_size(values: NDArray[np.float64], subject: str, *, first_row: int = 0) -> None:
    """Refuse real outcomes whose squares would overflow."""
    if (large := (np.abs(values) > LARGEST).any(axis=0)).any():
        raise InputError(
            f"The {subject} is infinite, or too large to average, in row "
            f"{first_row + large.argmax()} (counted from 0)."
        )


def _spaced(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    return numbers[:: 1 + len(numbers) // SAMPLE_ROWS]


def median_of(sample: NDArray[np.float64]) -> float:
    """Return the middle one of the numbers. Whole numbers less that one stay exact."""
    return float(np.sort(sample)[len(sample) // 2])


def scale_of(distances: NDArray[np.float64]) -> float:
    """Return the power of two above a typical distance."""
    return 2.0 ** math.frexp(median_of(distances) if len(distances) else 1)[1]
