"""Predictions for a whole table, from a model or from a column, and their match to the truth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_float_dtype, is_numeric_dtype

from whywhere.errors import InputError, LimitError
from whywhere.models.signature import MAX_CLASSES, Floats, Task
from whywhere.tables.kinds import factorize, holds_numbers, holds_whole_numbers, require_column
from whywhere.tables.labels import find_label, infer_positive, label_key, value_label

Codes = NDArray[np.signedinteger[Any]]

# A numeric target with more values than this is a measurement, unless the user says otherwise.
_MOST_NUMBERED_CLASSES = 20


@dataclass(frozen=True)
class Predictions:
    """One prediction per row.

    `outputs` has a column per class (None if only labels are known), or one column for regression.
    `codes` index `classes`, with -1 where the prediction is missing. A row is given the class at
    index `positive` if its output reaches `threshold`; without a threshold the highest one wins.
    `features` are the columns that the model reads.
    """

    task: Task
    classes: list[Any]
    outputs: Floats | None
    codes: Codes | None
    features: list[str]
    threshold: float | None
    positive: int | None

    def take(self, positions: NDArray[Any]) -> "Predictions":
        """Return the predictions for some of the rows."""
        return replace(
            self,
            outputs=None if self.outputs is None else self.outputs[positions],
            codes=None if self.codes is None else self.codes[positions],
        )


@dataclass(frozen=True)
class Aligned:
    """Truth and prediction as indices into one list of labels, with -1 where missing."""

    classes: list[str]
    actual: Codes
    predicted: Codes


def listed(values: Sequence[Any], most: int = 8) -> str:
    """Quote the first few values, for a message."""
    shown = ", ".join(repr(value_label(value)) for value in values[:most])
    return f"{shown} and {len(values) - most:,} more" if len(values) > most else shown or "nothing"


def sorted_labels(values: Sequence[Any]) -> list[Any]:
    return sorted(values, key=lambda one: (0, one) if isinstance(one, Real) else (1, str(one)))


def distinct_labels(values: Sequence[Any]) -> list[Any]:
    """Keep one spelling of each class, in sorted order."""
    return sorted_labels(list({label_key(one): one for one in reversed(values)}.values()))


def infer_task(target: pd.Series) -> Task:
    """Tell a measurement from a label."""
    if not holds_numbers(target):
        return "classification"
    most = _MOST_NUMBERED_CLASSES if holds_whole_numbers(target) else 2
    return "classification" if len(factorize(target)[1]) <= most else "regression"


def task_of(truth: pd.Series, task: str | None) -> Task:
    """Check the task that the user named, or infer it."""
    if task is None:
        return infer_task(truth)
    if task == "classification":
        return "classification"
    if task != "regression":
        raise InputError(f"task={task!r} is unknown. Use 'classification' or 'regression'.")
    _require_numbers(truth)
    return "regression"


def class_labels(target: pd.Series) -> list[str]:
    """Return the target's classes in sorted order."""
    return [value_label(value) for value in distinct_labels(_classes_in(target)[1])]


def class_codes(column: pd.Series) -> tuple[Codes, list[Any]]:
    """Return each row's position among the column's sorted classes (-1 if missing), and those."""
    codes, values = _classes_in(column)
    classes = distinct_labels(values)
    position = {label_key(value): index for index, value in enumerate(classes)}
    return _recode(codes, [position[label_key(value)] for value in values]), classes


def positive_index(positive: Any, classes: Sequence[Any], *, needed: bool) -> int | None:
    """Find the positive class. It is inferred only for 0/1, false/true and no/yes."""
    index = infer_positive(classes) if positive is None else find_label(positive, classes)
    if index is None and positive is not None:
        raise InputError(
            f"The positive class {value_label(positive)!r} is not one of {listed(classes)}."
        )
    if index is None and needed:
        raise InputError(
            "A probability or threshold belongs to one class. "
            f"Say which of {listed(classes)} is the positive class.",
            code="positive_required",
        )
    return index


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= float(threshold) <= 1):
        raise InputError(
            f"threshold={threshold!r} is outside [0, 1]. It is a probability: use 0.8 for 80%."
        )


def decide(outputs: Floats, threshold: float | None, positive: int | None) -> Codes:
    """Return the index of each row's class."""
    if threshold is None or positive is None:
        if outputs.shape[1] == 2:  # NumPy's argmax is slow on such short lines.
            return (outputs[:, 1] > outputs[:, 0]).astype(np.intp)
        return np.asarray(outputs.argmax(axis=1))
    runner_up = np.delete(outputs, positive, axis=1).argmax(axis=1)
    return np.where(
        outputs[:, positive] >= threshold, positive, runner_up + (runner_up >= positive)
    )


def from_outputs(
    outputs: Floats,
    *,
    task: Task,
    classes: Sequence[Any],
    features: Sequence[str],
    threshold: float | None,
    positive: int | None,
) -> Predictions:
    """Wrap a model's outputs. `positive` is an index into `classes`."""
    codes = None
    if task == "classification":
        codes = decide(outputs, threshold, positive)
        codes[np.isnan(outputs[:, 0])] = -1
    return Predictions(task, list(classes), outputs, codes, list(features), threshold, positive)


def _require_numbers(column: pd.Series) -> None:
    if not is_numeric_dtype(column.dtype):
        raise InputError(
            f"Regression needs numbers, but {column.name!r} holds "
            f"{listed(factorize(column.head(1000))[1].tolist(), 3)}.",
            column=str(column.name),
        )


def _classes_in(column: pd.Series) -> tuple[Codes, list[Any]]:
    codes, values = factorize(column)
    if len(values) > MAX_CLASSES:
        raise LimitError(
            f"{column.name!r} has {len(values):,} different values, and the limit is "
            f"{MAX_CLASSES:,} classes. If it is a measurement, use the task 'regression'.",
            column=str(column.name),
        )
    return codes, values.tolist()


def _recode(codes: Codes, new: list[int]) -> Codes:
    if new == list(range(len(new))):
        return codes.astype(np.int16)
    return np.array([*new, -1], dtype=np.int16)[codes]


def from_column(
    table: pd.DataFrame,
    column: str,
    *,
    target: str,
    task: str | None = None,
    positive: Any = None,
    threshold: float | None = None,
) -> Predictions:
    """Read a column of labels, of probabilities of `positive`, or of regression estimates."""
    truth = require_column(table, target, argument="target")
    given = require_column(table, column, argument="prediction")
    check_threshold(threshold)
    if not is_numeric_dtype(given.dtype) and task is None:
        task = "classification"
    if task_of(truth, task) == "regression":
        _require_numbers(given)
        if threshold is not None:
            raise InputError("A threshold applies to classes, but this is a regression.")
        estimates = given.to_numpy(np.float64, na_value=np.nan).reshape(-1, 1)
        return Predictions("regression", [], estimates, None, [], None, None)
    fractional = is_float_dtype(given.dtype) and bool((given % 1 > 0).any())
    if threshold is not None or (fractional and not given.dropna().isin(truth.unique()).all()):
        return _from_probabilities(given, truth, positive, threshold)
    codes, classes = class_codes(given)
    if len(classes) < 2 or (positive is not None and find_label(positive, classes) is None):
        # The positive class may be one that is never predicted.
        true = distinct_labels(_classes_in(truth)[1])
        if any(find_label(one, true) is not None for one in classes):
            classes += [one for one in true if find_label(one, classes) is None]
    index = positive_index(positive, classes, needed=False)
    return Predictions("classification", classes, None, codes, [], None, index)


def _from_probabilities(
    given: pd.Series, truth: pd.Series, positive: Any, threshold: float | None
) -> Predictions:
    if not is_numeric_dtype(given.dtype):
        raise InputError(f"A threshold needs probabilities, but {given.name!r} holds labels.")
    chance = given.to_numpy(np.float64, na_value=np.nan)
    classes = distinct_labels(_classes_in(truth)[1])
    if (chance < 0).any() or (chance > 1).any() or len(classes) != 2:
        raise InputError(
            f"{given.name!r} runs from {given.min():.4g} to {given.max():.4g}, and {truth.name!r} "
            f"holds {listed(classes)}. A prediction is a label, a probability from 0 to 1 for one "
            "of two classes, or an estimate for the task 'regression'.",
            column=str(given.name),
        )
    index = positive_index(positive, classes, needed=True)
    return from_outputs(
        np.column_stack([1 - chance, chance] if index else [chance, 1 - chance]),
        task="classification",
        classes=classes,
        features=[],
        threshold=0.5 if threshold is None else threshold,
        positive=index,
    )


def align(truth: pd.Series, predictions: Predictions) -> Aligned:
    """Put truth and predictions on one list of labels, spelt as in the truth.

    The list starts with `predictions.classes`, so their indices carry over.
    """
    if predictions.codes is None:
        raise InputError("These predictions are numbers, so they have no classes.")
    if len(truth) != len(predictions.codes):
        raise InputError(
            f"There are {len(predictions.codes):,} predictions for {len(truth):,} rows."
        )
    codes, values = _classes_in(truth)
    offered = predictions.classes
    classes = [value_label(value) for value in offered]
    exact = {label: index for index, label in enumerate(classes)}
    by_key = {label_key(value): index for index, value in enumerate(offered)}
    spelling: dict[int, str] = {}
    position = {}
    for value in sorted_labels(values):
        label = value_label(value)
        index = exact.get(label, by_key.setdefault(label_key(value), len(classes)))
        if index == len(classes):
            classes.append(label)
        classes[index] = spelling.setdefault(index, label)
        position[label] = index
    shared = sum(index < len(offered) for index in spelling)
    # 0 and 1 against 1 and 2 share a label, but not its meaning.
    if not shared or (shared == 1 and len(offered) == len(spelling) == 2):
        raise InputError(
            f"The labels do not match: {truth.name!r} holds {listed(sorted_labels(values))}, "
            f"but the predictions are {listed(offered)}.",
            code="labels_differ",
        )
    actual = _recode(codes, [position[value_label(value)] for value in values])
    return Aligned(classes, actual, predictions.codes)
