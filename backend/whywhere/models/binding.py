"""The one model interface: any model, tied to the columns and labels of a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from whywhere.errors import InputError, ModelError
from whywhere.models.mapping import Match, match
from whywhere.models.predictions import (
    Codes,
    Predictions,
    check_threshold,
    decide,
    from_outputs,
    listed,
    positive_index,
)
from whywhere.models.signature import Floats, Predictor, Task
from whywhere.tables.kinds import checked_table

_CHUNK_ROWS = 10_000
_ROUNDING = 1e-5  # Models that compute in float32 overshoot 0 and 1 a little.


@dataclass(frozen=True, eq=False)
class BoundModel:
    """A model that takes the table's columns and answers in the table's labels.

    `output` says in words what the outputs are. `positive` indexes `classes`. Without a
    `threshold`, the class with the highest output is predicted.
    """

    task: Task
    features: list[str]
    classes: list[Any]
    threshold: float | None
    positive: int | None
    output: str
    notes: list[str]
    _predictor: Predictor = field(repr=False)
    _restores: dict[str, Callable[[pd.Series], Any]] = field(repr=False)

    @property
    def categories_from_table(self) -> list[str]:
        """The columns whose categories the model has not stored, and takes from the table."""
        inputs = zip(self._predictor.signature.inputs or [], self.features, strict=False)
        return [
            name for one, name in inputs if one.kind == "categorical" and one.categories is None
        ]

    @property
    def rowwise(self) -> bool:
        """Whether a row's outputs are the same, to the last bit, whatever rows come with it."""
        return self._predictor.signature.rowwise

    def outputs(self, frame: pd.DataFrame) -> Floats:
        """Return a row of outputs for each row: one per class, or one for a regressor."""
        signature = self._predictor.signature
        if not len(frame):
            return np.empty((0, signature.width))
        if frame.columns.tolist() == self.features:
            rows = frame.copy(deep=False)
        elif absent := [name for name in self.features if name not in frame.columns]:
            raise InputError(f"The model needs {listed(absent)}, which the table lacks.")
        else:
            rows = frame[self.features]
        for name, restore in self._restores.items():
            column = rows[name]
            if (restored := restore(column)) is not column:
                rows[name] = restored
        outputs = self._predictor.run(rows)
        signature.check_shape(outputs, len(frame))
        if not np.isfinite(outputs).all():
            failed = np.count_nonzero(~np.isfinite(outputs).all(axis=1))
            raise ModelError(
                f"The model answered NaN or infinity for {failed:,} of {len(frame):,} rows. "
                "Missing values that it cannot handle are the usual cause."
            )
        if self.classes and (outputs.min() < -_ROUNDING or outputs.max() > 1 + _ROUNDING):
            raise ModelError(
                f"The model's answers run from {outputs.min():.4g} to {outputs.max():.4g}, "
                "but probabilities lie between 0 and 1."
            )
        return outputs

    def decide(self, outputs: Floats) -> Codes:
        """Return the index of each row's predicted class."""
        return decide(outputs, self.threshold, self.positive)

    def predict(
        self, table: pd.DataFrame, progress: Callable[[float], None] | None = None
    ) -> Predictions:
        """Predict a whole table. `progress` receives the share of rows done."""
        table = checked_table(table, argument="table")
        outputs = np.empty((len(table), self._predictor.signature.width))
        for start in range(0, len(table), _CHUNK_ROWS):
            stop = min(start + _CHUNK_ROWS, len(table))
            outputs[start:stop] = self.outputs(table.iloc[start:stop])
            if progress is not None:
                progress(stop / len(table))
        return from_outputs(
            outputs,
            task=self.task,
            classes=self.classes,
            features=self.features,
            threshold=self.threshold,
            positive=self.positive,
        )


def bind(
    model: Any,
    table: pd.DataFrame,
    *,
    target: str | None = None,
    features: Sequence[str] | None = None,
    classes: Sequence[Any] | None = None,
    positive: Any = None,
    threshold: float | None = None,
) -> BoundModel:
    """Tie a model to a table, or say why they do not fit.

    Parameters
    ----------
    model
        A fitted estimator or pipeline, a loaded model, a function of a DataFrame, or a BoundModel.
    target
        The column of true labels, to which the model's classes are matched.
    features
        The table's column for each of the model's inputs, in order. Default: matched by name.
    classes
        The table's label for each of the model's classes, in order.
    positive, threshold
        Predict the class `positive` where its output is at least `threshold`.
    """
    check_threshold(threshold)
    own_threshold = own_positive = None
    if isinstance(model, BoundModel):
        if all(option is None for option in (features, classes, positive, threshold)):
            return model
        features = model.features if features is None else features
        classes = model.classes if classes is None else classes
        own_threshold, own_positive = model.threshold, model.positive
        model = model._predictor
    table = checked_table(table, argument="table")
    found = match(model, table, target=target, features=features, classes=classes)
    columns = [one.column for one in found.mapping.inputs if one.column is not None]
    whole_table = target is None and len(columns) == table.shape[1]
    _require_fit(found, columns, confirmed=features is not None or whole_table)
    signature = found.predictor.signature
    if own_threshold is None and own_positive is None:
        own_threshold, own_positive = signature.threshold, signature.positive
    index = None
    if signature.task == "classification":
        index = own_positive
        if positive is not None or index is None:
            index = positive_index(positive, found.classes, needed=threshold is not None)
        if threshold is None and own_threshold is not None:
            threshold = _seen_from(index, own_threshold, own_positive, len(found.classes))
    elif threshold is not None:
        raise InputError("A threshold applies to classes, but this model predicts a number.")
    return BoundModel(
        task=signature.task,
        features=columns,
        classes=found.classes,
        threshold=threshold,
        positive=index,
        output=signature.output,
        notes=found.mapping.notes,
        _predictor=found.predictor,
        _restores=found.restores,
    )


def _require_fit(found: Match, columns: list[str], *, confirmed: bool) -> None:
    mapping = found.mapping
    if mapping.by_position and not confirmed:
        raise InputError(
            f"The model was fitted on {len(mapping.inputs)} columns without names. Name them as "
            f"features, in the order of fitting. The table offers {listed(columns, 30)}.",
            code="confirm_features",
        )
    if mapping.problems:
        raise InputError(" ".join(mapping.problems), code="model_mismatch")
    if mapping.guessed_classes:
        raise InputError(
            f"The model's classes are {listed([one.model_class for one in mapping.classes])}, "
            f"which may stand for {listed(found.classes)}. Confirm or correct that by naming the "
            "classes: the table's label for each, in that order.",
            code="confirm_classes",
        )


def _seen_from(positive: int | None, threshold: float, owner: int | None, classes: int) -> float:
    """Restate the threshold of the class `owner` as one of `positive`, with the same decisions."""
    if positive == owner:
        return threshold
    if classes > 2:
        raise InputError("The threshold belongs to another class. Give one for this class too.")
    # A row exactly on the threshold still goes to the owner.
    return min(1.0, 1 - threshold + 1e-12)
