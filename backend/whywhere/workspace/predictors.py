"""Stored predictions, from a model or a column, beside the truth."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.models.predictions import Aligned, Predictions, align, from_outputs
from whywhere.models.scores import confusion, scores
from whywhere.tables.labels import find_label
from whywhere.workspace.datasets import meaning_of, table_of
from whywhere.workspace.options import Setup, Subset, fingerprint
from whywhere.workspace.records import Dataset, Job, Model
from whywhere.workspace.store import Store

OUTPUTS_FILE = "outputs.npy"
EXPLAIN_FILE = "explain_rows.npy"

Positions = NDArray[np.int64]


@dataclass(frozen=True)
class Predicted:
    """The truth and the predictions for the same rows. Either may be absent."""

    truth: pd.Series | None
    predictions: Predictions | None

    @cached_property
    def aligned(self) -> Aligned | None:
        if self.truth is None or not self.predictions or self.predictions.task == "regression":
            return None
        return align(self.truth, self.predictions)

    def take(self, positions: Positions) -> "Predicted":
        truth = None if self.truth is None else self.truth.iloc[positions]
        return Predicted(truth, self.predictions and self.predictions.take(positions))

    def evaluation(self) -> dict[str, Any]:
        if self.truth is None or self.predictions is None:
            raise InputError("Scores need a target, and a model or a prediction column.")
        return {
            "rows": len(self.truth),
            "scores": scores(self.truth, self.predictions),
            "confusion": self.aligned and confusion(self.aligned),
        }


def model_of(store: Store, dataset: Dataset, model_id: int | None) -> Model | None:
    if model_id is None:
        return None
    return store.require(Model, model_id, Model.dataset_id == dataset.id)


def predictor_key(dataset: Dataset, model: Model | None) -> str:
    # Marking an attribute as sensitive changes no prediction and no search.
    setup = dataset.setup.model_dump(exclude={"sensitive"})
    return fingerprint(dataset.folder, setup, model and [model.folder, _choices(model)])


def predicted(store: Store, dataset: Dataset, model: Model | None) -> Predicted:
    """For every row: the model's predictions, or without one the prediction column's."""

    def make() -> Predicted:
        target = dataset.setup.target
        truth = None if target is None else table_of(store, dataset)[target]
        if model is None:
            return Predicted(truth, meaning_of(store, dataset).predictions)
        positive = model.positive if model.threshold else meaning_of(store, dataset).positive
        predictions = from_outputs(
            np.load(store.path(model.folder) / OUTPUTS_FILE),
            task=model.task,
            classes=model.classes,
            features=model.features,
            threshold=model.threshold,
            positive=None if positive is None else find_label(positive, model.classes),
        )
        return Predicted(truth, predictions)

    return store.derived.get(("predicted", predictor_key(dataset, model)), make)


def subset_rows(store: Store, dataset: Dataset, model: Model | None, subset: Subset) -> Positions:
    if model and model.training and subset == "explain":
        return np.asarray(np.load(store.path(model.folder) / EXPLAIN_FILE), dtype=np.int64)
    return np.arange(dataset.rows)


def evaluate(store: Store, dataset: Dataset, model: Model | None) -> dict[str, Any]:
    def make() -> dict[str, Any]:
        rows = subset_rows(store, dataset, model, "explain")
        return predicted(store, dataset, model).take(rows).evaluation()

    return store.derived.get(("evaluation", predictor_key(dataset, model)), make)


def snapshot(dataset: Dataset, model: Model | None) -> dict[str, Any]:
    """The choices that a job must follow, even if the user changes them while it waits."""
    return {"setup": dataset.setup.model_dump(), "model": model and _choices(model)}


def restore(store: Store, job: Job) -> tuple[Dataset, Model | None]:
    """The job's dataset and model as they were when it was submitted."""
    dataset = store.require(Dataset, job.dataset_id or 0)
    dataset.setup = Setup.model_validate(job.arguments["setup"])
    model = model_of(store, dataset, job.model_id)
    for name, value in (job.arguments["model"] or {}).items():
        setattr(model, name, value)
    return dataset, model


def _choices(model: Model) -> dict[str, Any]:
    return {name: getattr(model, name) for name in ("threshold", "positive", "background_id")}
