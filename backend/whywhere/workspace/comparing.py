"""What a search is set against: a baseline's predictions, or the rows of another dataset."""

from typing import Any

import pandas as pd
from pandas.api.types import is_float_dtype

from whywhere.errors import LimitError
from whywhere.models.binding import bind
from whywhere.models.predictions import Predictions, from_column
from whywhere.tables.kinds import require_column
from whywhere.workspace.datasets import meaning_of, table_of
from whywhere.workspace.hosts import host_of
from whywhere.workspace.options import SearchOptions
from whywhere.workspace.predictors import model_of
from whywhere.workspace.records import Dataset, Model
from whywhere.workspace.store import Store

# A model predicts the other dataset while the caller waits.
MAX_PREDICTED_ROWS = 500_000


def column_predictions(
    store: Store, dataset: Dataset, table: pd.DataFrame, name: str
) -> Predictions:
    """Read any column of a table as the dataset reads its own prediction column."""
    setup, meaning = dataset.setup, meaning_of(store, dataset)
    column = require_column(table, name, argument="a prediction column")
    return from_column(
        table,
        name,
        target=str(setup.target),
        task=meaning.task,
        positive=meaning.positive,
        threshold=setup.threshold if name == setup.prediction or is_float_dtype(column) else None,
    )


def outcome_elsewhere(
    store: Store, dataset: Dataset, options: SearchOptions, other: Dataset
) -> dict[str, Any]:
    """The arguments of `remeasure` that apply a search's models and columns to another dataset."""
    if options.score is not None:
        return {"rank_value": options.ranking and options.ranking.value()}

    def predict(model_id: int | None, column: str | None) -> Predictions | None:
        if model := model_of(store, dataset, model_id):
            return _model_predictions(store, model, other)
        if column is None:
            return None
        return column_predictions(store, dataset, table_of(store, other), column)

    return {
        "model": predict(options.model_id, dataset.setup.prediction),
        "baseline": predict(options.baseline_model_id, options.baseline),
    }


def _model_predictions(store: Store, model: Model, other: Dataset) -> Predictions:
    if other.rows > MAX_PREDICTED_ROWS:
        raise LimitError(
            f"{other.name!r} has {other.rows:,} rows, and a model is re-measured on at most "
            f"{MAX_PREDICTED_ROWS:,}. Import a sample of it."
        )
    table = table_of(store, other)
    bound = bind(
        host_of(store, model, serving=other).model,
        table,
        features=model.features,
        classes=model.classes or None,
        threshold=model.threshold,
        positive=model.positive if model.threshold else None,
    )
    return bound.predict(table)
