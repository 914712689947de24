"""Match a model's inputs and classes to a table's columns and labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from whywhere.errors import InputError
from whywhere.models.class_matching import ClassMatch, match_classes
from whywhere.models.estimators import Estimator, is_estimator
from whywhere.models.feeding import UNSEEN_CODE, Vocabulary, as_number
from whywhere.models.functions import Function
from whywhere.models.predictions import listed
from whywhere.models.signature import Input, Predictor, Signature, Task
from whywhere.tables.kinds import checked_table, factorize, require_column
from whywhere.tables.labels import value_label

_CHECKED_ROWS = 20_000
_PROBED_ROWS = 200
# An encoder with more categories than this may hold names or codes, which rightly differ.
_FEW_CATEGORIES = 50


@dataclass(frozen=True)
class InputMatch:
    input: str
    column: str | None


@dataclass
class Mapping:
    """How a model fits a table. `problems` prevent its use; `notes` are worth a look."""

    task: Task
    inputs: list[InputMatch] = field(default_factory=list)
    classes: list[ClassMatch] = field(default_factory=list)
    by_position: bool = False
    guessed_classes: bool = False
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Match:
    """A mapping with what is needed to act on it: `classes` are the user's own values."""

    predictor: Predictor
    mapping: Mapping
    classes: list[Any]


def propose(
    model: Any,
    table: pd.DataFrame,
    *,
    target: str | None,
    features: Sequence[str] | None = None,
    classes: Sequence[Any] | None = None,
) -> Mapping:
    """Show how a model would be bound to a table. A mismatch is reported, not raised."""
    table = checked_table(table, argument="table")
    return match(model, table, target=target, features=features, classes=classes).mapping


def match(
    model: Any,
    table: pd.DataFrame,
    *,
    target: str | None,
    features: Sequence[str] | None,
    classes: Sequence[Any] | None,
) -> Match:
    truth = None if target is None else require_column(table, target, argument="target")
    if isinstance(features, str):
        raise InputError(f"features must be a list of columns, such as [{features!r}].")
    chosen = None if features is None else [str(name) for name in features]
    others = [name for name in table.columns if truth is None or name != truth.name]
    predictor = _predictor(model, table, others if chosen is None else chosen, truth)
    signature = predictor.signature
    mapping = Mapping(signature.task, by_position=not signature.named, notes=[*signature.notes])
    inputs = signature.inputs or [Input(name) for name in chosen or others]
    columns = _columns(signature, inputs, table, others, chosen, mapping)
    mapping.inputs = [InputMatch(one.name, name) for one, name in zip(inputs, columns, strict=True)]
    sample = _spread(table, _CHECKED_ROWS)
    for one, name in zip(inputs, columns, strict=True):
        if name is not None:
            _check_values(one, sample[name], mapping)
    if truth is not None and truth.name in columns:
        mapping.problems.append(
            f"The model reads {truth.name!r}, so that column cannot be the target that it predicts."
        )
    matched = match_classes(signature, truth, classes)
    mapping.classes, mapping.guessed_classes = matched.pairs, matched.guessed
    mapping.problems += matched.problems
    mapping.notes += matched.notes
    if signature.output not in ("probability", "prediction"):
        mapping.notes.append(
            f"The model gives no probabilities, so explanations describe its {signature.output}."
        )
    if signature.threshold is not None:
        mapping.notes.append(f"The model has its own threshold, {signature.threshold:.4g}.")
    return Match(predictor, mapping, matched.values)


def _spread(table: pd.DataFrame, rows: int) -> pd.DataFrame:
    return table.iloc[:: -(-len(table) // rows)]


def _predictor(
    model: Any, table: pd.DataFrame, features: list[str], truth: pd.Series | None
) -> Predictor:
    if isinstance(model, Predictor):
        return model
    # A bound method such as `pipeline.predict_proba` knows more than it shows as a function.
    owner = getattr(model, "__self__", None)
    if is_estimator(owner) and model.__name__ == "predict_proba":
        return _predictor(owner, table, features, truth)
    if is_estimator(model) or not callable(model) or isinstance(model, type):
        return Estimator(model)
    for name in features:
        require_column(table, name, argument="features")
    return Function(model, _spread(table, _PROBED_ROWS)[features], truth)


def _columns(
    signature: Signature,
    inputs: list[Input],
    table: pd.DataFrame,
    others: list[str],
    chosen: list[str] | None,
    mapping: Mapping,
) -> list[str | None]:
    """Return the column for each input, and record what is amiss."""
    names = [one.name for one in inputs]
    found: list[str | None]
    if signature.named and (chosen is None or set(names) <= set(chosen)):
        found = [column_named(name, table) for name in names]
        mapping.notes += [
            f"The model's input {name!r} is taken from the column {column!r}."
            for name, column in zip(names, found, strict=True)
            if column not in (None, name)
        ]
    elif chosen is None:
        numbered = [str(position) for position in range(len(names))]
        found = list(numbered if set(numbered) <= set(others) else others[: len(names)])
        mapping.by_position = found != numbered
    else:
        found = [name if name in table.columns else None for name in chosen[: len(names)]]
        names[: len(found)] = chosen[: len(found)]
    offered = len(found) if chosen is None or len(chosen) <= len(names) else len(chosen)
    absent = [name for name, column in zip(names, found, strict=False) if column is None]
    if absent:
        mapping.problems.append(f"The model needs {listed(absent)}, which the table lacks.")
    if offered != len(names) and not (signature.named and set(names) <= set(chosen or [])):
        mapping.problems.append(f"The model takes {len(names)} columns, but got {offered}.")
    twice = {name: None for name in found if name is not None and found.count(name) > 1}
    if twice:
        mapping.problems.append(f"More than one input is taken from {listed(list(twice))}.")
    return [*found, *[None] * (len(names) - len(found))]


def column_named(name: str, table: pd.DataFrame) -> str | None:
    """Allow for LightGBM and ONNX, which put underscores for spaces and signs, then for case."""
    if name in table.columns:
        return name
    for fold in (str, str.casefold):
        wanted = fold(re.sub(r"\W", "_", name.strip()))
        near = [one for one in table.columns if fold(re.sub(r"\W", "_", one.strip())) == wanted]
        if len(near) == 1:
            return near[0]
    return None


def _check_values(wanted: Input, column: pd.Series, mapping: Mapping) -> None:
    numeric = is_numeric_dtype(column.dtype)
    if wanted.kind == "any" or (numeric and wanted.kind in ("number", "mixed")):
        return
    codes, values = factorize(column)
    if wanted.kind == "number":
        if text := [value for value in values if as_number(value) is None]:
            mapping.problems.append(
                f"The model needs numbers in {column.name!r}, but it holds {listed(text)}. "
                "If the column was encoded before fitting, make the encoder part of the model's "
                "pipeline, or use the encoded table."
            )
    elif wanted.categories is not None:
        vocabulary = Vocabulary(wanted.categories)
        matches = np.array([vocabulary.code_of(value) for value in values], dtype=np.int64)
        unseen = np.flatnonzero(matches == UNSEEN_CODE)
        if not len(unseen):
            return
        share = np.isin(codes, unseen).mean()
        known = [value_label(value) for value in wanted.categories if value is not None]
        hopeless = not (matches >= 0).any() and len(known) <= _FEW_CATEGORIES
        (mapping.problems if hopeless else mapping.notes).append(
            f"The model has never seen {listed(values[unseen].tolist())} in {column.name!r} "
            f"({100 * share:.3g}% of rows). It knows {listed(known)}."
        )
    elif not numeric and not isinstance(column.dtype, pd.CategoricalDtype):
        mapping.notes.append(
            f"The model does not store the categories of {column.name!r}, so the table's are used "
            "in sorted order. That is right only if it was fitted on the same ones. XGBoost "
            "stores them from version 3.1."
        )
