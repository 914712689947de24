"""How good the predictions are: the confusion matrix and the usual scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.models.predictions import Aligned, Predictions, align, task_of
from whywhere.models.signature import Floats
from whywhere.tables.labels import infer_positive


@dataclass(frozen=True)
class Confusion:
    """`counts[i][j]` rows of true class i were predicted as class j."""

    classes: list[str]
    counts: list[list[int]]


def confusion(aligned: Aligned, positions: NDArray[Any] | None = None) -> Confusion:
    """Count the rows that have both labels, among all rows or those at `positions`."""
    actual, predicted = aligned.actual, aligned.predicted
    if positions is not None:
        actual, predicted = actual[positions], predicted[positions]
    size = len(aligned.classes)
    cells = (actual.astype(np.int64) * size + predicted)[(actual >= 0) & (predicted >= 0)]
    counts = np.bincount(cells, minlength=size * size).reshape(size, size)
    return Confusion(aligned.classes, counts.tolist())


def scores(truth: pd.Series, predictions: Predictions) -> dict[str, float]:
    """Return the scores that are defined for these rows.

    Precision, recall, F1 and AUC are those of the positive class against the rest. With two
    classes AUC needs no positive class.
    """
    if predictions.task == "regression" and predictions.outputs is not None:
        task_of(truth, "regression")
        return _errors(truth.to_numpy(np.float64, na_value=np.nan), predictions.outputs[:, 0])
    aligned = align(truth, predictions)
    counts = np.array(confusion(aligned).counts)
    if not counts.any():
        return {}
    right, actual, predicted = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    present = actual > 0
    ratios = {
        "accuracy": (right.sum(), counts.sum()),
        "balanced_accuracy": ((right[present] / actual[present]).sum(), present.sum()),
    }
    at = infer_positive(aligned.classes) if predictions.positive is None else predictions.positive
    if at is not None:
        ratios["precision"] = (right[at], predicted[at])
        ratios["recall"] = (right[at], actual[at])
        ratios["f1"] = (2 * right[at], actual[at] + predicted[at])
    elif len(aligned.classes) == 2:
        at = 1
    if at is not None and predictions.outputs is not None:
        known = (aligned.actual >= 0) & (aligned.predicted >= 0)
        ratios["auc"] = _ordered_pairs(predictions.outputs[known, at], aligned.actual[known] == at)
    return {name: float(part / whole) for name, (part, whole) in ratios.items() if whole}


def _ordered_pairs(outputs: Floats, positive: NDArray[np.bool_]) -> tuple[float, int]:
    """Count the positive-negative pairs that are ranked rightly (ties as half), and all pairs."""
    negatives, positives = np.sort(outputs[~positive]), np.sort(outputs[positive])
    below = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return below.sum() / 2, len(negatives) * len(positives)


def _errors(actual: Floats, estimate: Floats) -> dict[str, float]:
    known = np.isfinite(actual) & np.isfinite(estimate)
    if not known.any():
        return {}
    errors = estimate[known] - actual[known]
    squared = float(np.mean(errors**2))
    found = {"mae": float(np.abs(errors).mean()), "rmse": squared**0.5}
    if np.ptp(actual[known]):
        found["r2"] = 1 - squared / float(actual[known].var())
    return found
