"""Explaining rows of a dataset, and keeping the explanations."""

from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from whywhere.errors import InputError
from whywhere.models.binding import bind
from whywhere.tables.cells import parse_cell
from whywhere.tables.kinds import require_column
from whywhere.why.explainer import METHOD_VERSION, Explainer
from whywhere.workspace.datasets import table_of
from whywhere.workspace.hosts import host_of
from whywhere.workspace.options import RowChoice, fingerprint
from whywhere.workspace.predictors import subset_rows
from whywhere.workspace.records import Dataset, Explanation, Model
from whywhere.workspace.store import Store


def explainer_key(dataset: Dataset, model: Model) -> str:
    """Everything that an explanation depends on. Folders never change, nor are ids used again."""
    decision = model.threshold and [model.threshold, model.positive]
    data = [dataset.folder, model.background_id, _bins(dataset, model)]
    return fingerprint(METHOD_VERSION, data, model.folder, decision)


def explainer_of(store: Store, dataset: Dataset, model: Model) -> Explainer:
    host = host_of(store, model)

    def make() -> Explainer:
        background = _background(store, dataset, model)
        bound = bind(
            host.model,
            background,
            features=model.features,
            classes=model.classes or None,
            threshold=model.threshold,
            positive=model.positive,
        )
        return Explainer(bound, background, bins=_bins(dataset, model))

    return host.explainers.get(explainer_key(dataset, model), make)


def _bins(dataset: Dataset, model: Model) -> dict[str, list[float]]:
    return {name: cuts for name, cuts in dataset.setup.bins.items() if name in model.features}


def _background(store: Store, dataset: Dataset, model: Model) -> pd.DataFrame:
    if model.background_id is not None:
        return table_of(store, store.require(Dataset, model.background_id))
    table = table_of(store, dataset)
    if model.training is None:
        return table
    return table.iloc[
        np.delete(np.arange(len(table)), subset_rows(store, dataset, model, "explain"))
    ]


def row_of(store: Store, dataset: Dataset, model: Model, choice: RowChoice) -> dict[str, Any]:
    table = table_of(store, dataset)
    row: dict[str, Any] = {}
    if choice.row is not None:
        if choice.row >= len(table):
            raise InputError(f"There is no row {choice.row}. Rows run from 0 to {len(table) - 1}.")
        row = {name: table[name].iloc[choice.row] for name in model.features}
    for name, value in choice.values.items():
        row[name] = parse_cell(value, require_column(table, name, argument="a value to change"))
    return row


def _key(dataset: Dataset, model: Model, row: int | None, for_class: str | None) -> str:
    return fingerprint(explainer_key(dataset, model), row, for_class)


def stored(
    store: Store, dataset: Dataset, model: Model, row: int | None, for_class: str | None = None
) -> dict[str, Any] | None:
    same = Explanation.model_id == model.id, Explanation.key == _key(dataset, model, row, for_class)
    return next(iter(store.all(select(Explanation.body).where(*same))), None)


def explain(
    store: Store, dataset: Dataset, model: Model, choice: RowChoice, for_class: str | None = None
) -> dict[str, Any]:
    """Explain a row, or give the stored explanation. Edited rows are not worth storing."""
    if not choice.values and (found := stored(store, dataset, model, choice.row, for_class)):
        return found
    row = row_of(store, dataset, model, choice)
    body = explainer_of(store, dataset, model).lace(row, for_class).to_dict()
    if not choice.values:
        _keep(store, model, _key(dataset, model, choice.row, for_class), body)
    return body


def explain_rows(
    store: Store, dataset: Dataset, model: Model, rows: list[int]
) -> Iterator[dict[str, Any]]:
    """Yield what `explain` gives for each row. The new ones are explained as one batch."""
    known = [stored(store, dataset, model, row) for row in rows]
    new = (RowChoice(row=row) for row, body in zip(rows, known, strict=True) if not body)
    values = (row_of(store, dataset, model, choice) for choice in new)
    explainer = explainer_of(store, dataset, model)
    with closing(
        explainer.lace_each(values, scheduler=store.settings.scheduler or None)
    ) as arriving:
        for row, body in zip(rows, known, strict=True):
            if not body:
                body = next(arriving).to_dict()
                _keep(store, model, _key(dataset, model, row, None), body)
            yield body


def _keep(store: Store, model: Model, key: str, body: dict[str, Any]) -> None:
    # Someone else may have stored the same explanation meanwhile.
    with suppress(IntegrityError), store.transaction() as session:
        session.add(Explanation(model_id=model.id, key=key, body=body))
