"""Browsing a dataset's rows with their true and predicted values."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.tables.export import plain, records
from whywhere.tables.kinds import factorize, require_column, unique_names
from whywhere.tables.labels import find_label, value_label
from whywhere.workspace.datasets import meaning_of, table_of
from whywhere.workspace.options import RowQuery, fingerprint
from whywhere.workspace.predictors import (
    Positions,
    Predicted,
    model_of,
    predicted,
    predictor_key,
    subset_rows,
)
from whywhere.workspace.records import Dataset, Search
from whywhere.workspace.searches import subgroup_rows
from whywhere.workspace.store import Store

Mask = NDArray[np.bool_]

VERDICTS = ("actual", "predicted", "probability", "mistake", "error")
EXPORT_ROWS = 10_000


class Rows:
    """The rows that answer a query, in order."""

    def __init__(self, store: Store, dataset: Dataset, query: RowQuery) -> None:
        self._store, self._dataset, self._query = store, dataset, query
        self._model = model_of(store, dataset, query.model_id)
        self._table = table_of(store, dataset)
        key = predictor_key(dataset, self._model)
        self._verdicts = store.derived.get(("verdicts", key), self._judge)
        self.positions = store.derived.get(fingerprint("rows", key, query), self._select)

    def page(self, offset: int, limit: int) -> list[dict[str, Any]]:
        shown = self.positions[offset : offset + limit]
        rows, verdicts = records(self._table.iloc[shown]), records(self._verdicts.iloc[shown])
        identifier = self._dataset.setup.identifier
        return [
            dict.fromkeys(VERDICTS)
            | (verdicts[place] if verdicts else {})
            | {
                "position": plain(shown[place]),
                "name": None if identifier is None else value_label(row[identifier]),
                "cells": list(row.values()),
            }
            for place, row in enumerate(rows)
        ]

    def frames(self) -> Iterator[pd.DataFrame]:
        """All the rows, a part at a time, with what a model made of them."""
        added = self._verdicts.drop(columns="actual", errors="ignore")
        added = added if self._model else added[[]]
        for start in range(0, max(len(self.positions), 1), EXPORT_ROWS):
            part = self.positions[start : start + EXPORT_ROWS]
            frame = pd.concat([self._table.iloc[part], added.iloc[part]], axis="columns")
            yield frame.set_axis(unique_names(list(frame.columns)), axis="columns")

    def _judge(self) -> pd.DataFrame:
        both = predicted(self._store, self._dataset, self._model)
        task = both.predictions.task if both.predictions else None
        if (task or meaning_of(self._store, self._dataset).task) == "regression":
            columns = _regression_verdicts(both)
        else:
            columns = _class_verdicts(both)
        return pd.DataFrame(columns, index=self._table.index)

    def _select(self) -> Positions:
        query = self._query
        keep = self._among(subset_rows(self._store, self._dataset, self._model, query.subset))
        if query.only is not None:
            keep &= self._among(np.array(query.only, dtype=np.int64))
        if query.search_id is not None:
            search = self._store.require(
                Search, query.search_id, Search.dataset_id == self._dataset.id
            )
            keep &= self._among(subgroup_rows(self._store, search, query.pattern))
        elif query.pattern:
            raise InputError("A pattern needs the search_id of the search that found it.")
        if query.mistakes:
            keep &= self._verdict("mistake").to_numpy(dtype=bool, na_value=False)
        for name, label in (("actual", query.actual), ("predicted", query.predicted)):
            if label is not None:
                keep &= _has_label(self._verdict(name), label)
        if text := query.text.strip():
            keep &= np.logical_or.reduce([_contains(c, text) for _, c in self._table.items()])
        return self._sorted(np.flatnonzero(keep))

    def _sorted(self, positions: Positions) -> Positions:
        query = self._query
        if query.sort == "position":
            return positions[::-1] if query.descending else positions
        if query.sort == "column":
            column = require_column(self._table, query.sort_column, argument="sort_column")
        else:
            column = self._verdict(query.sort)
        ordered = column.iloc[positions].sort_values(ascending=not query.descending, kind="stable")
        return ordered.index.to_numpy()

    def _among(self, positions: Positions) -> Mask:
        mask = np.zeros(len(self._table), dtype=bool)
        mask[positions[positions < len(mask)]] = True
        return mask

    def _verdict(self, name: str) -> pd.Series:
        if name not in self._verdicts:
            raise InputError(
                f"These rows have no {name!r} value. It takes a target and suitable predictions."
            )
        return self._verdicts[name]


def _regression_verdicts(both: Predicted) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    if both.truth is not None:
        columns["actual"] = both.truth.to_numpy(dtype=float, na_value=np.nan)
    if both.predictions and both.predictions.outputs is not None:
        columns["predicted"] = both.predictions.outputs[:, 0]
    if len(columns) == 2:
        columns["error"] = columns["predicted"] - columns["actual"]
    return columns


def _class_verdicts(both: Predicted) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    predictions = both.predictions
    if aligned := both.aligned:
        columns["actual"] = _labelled(aligned.actual, aligned.classes)
        columns["predicted"] = _labelled(aligned.predicted, aligned.classes)
        unknown = (aligned.actual < 0) | (aligned.predicted < 0)
        columns["mistake"] = pd.arrays.BooleanArray(aligned.actual != aligned.predicted, unknown)
    elif both.truth is not None:
        columns["actual"] = _labelled(*factorize(both.truth))
    elif predictions:
        columns["predicted"] = _labelled(predictions.codes, predictions.classes)
    if predictions and predictions.outputs is not None:
        chosen = predictions.outputs[np.arange(len(predictions.outputs)), predictions.codes]
        columns["probability"] = chosen
    return columns


def _labelled(codes: Any, classes: Any) -> Any:
    labels = pd.array([value_label(value) for value in classes], dtype="str")
    return labels.take(codes, allow_fill=True)


def _has_label(column: pd.Series, label: str) -> Mask:
    codes, values = factorize(column)
    index = find_label(label, list(values))
    return np.zeros(len(column), dtype=bool) if index is None else codes == index


def _contains(column: pd.Series, text: str) -> Mask:
    if pd.api.types.is_any_real_numeric_dtype(column):
        # A number matches as a whole: a search for 5 should not find 0.152.
        return (column == pd.to_numeric(text, errors="coerce")).to_numpy(dtype=bool, na_value=False)
    codes, values = factorize(column)
    found = values.astype(str).str.contains(text, case=False, regex=False)
    return np.asarray(np.append(found, False)[codes])
