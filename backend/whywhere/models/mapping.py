"""Match a model's inputs and classes to a table's columns and labels."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from whywhere.errors import InputError
from whywhere.models.class_matching import ClassMatch, match_classes
from whywhere.models.columns import fit_column, spread
from whywhere.models.dummies import with_dummies
from whywhere.models.estimators import Estimator, is_estimator
from whywhere.models.functions import Function
from whywhere.models.predictions import listed
from whywhere.models.signature import Input, Predictor, Signature, Task
from whywhere.tables.kinds import checked_table, column_kind, require_column

_PROBED_ROWS = 200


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
    restores: dict[str, Callable[[pd.Series], Any]]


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
    if predictor.signature.named and (inputs := predictor.signature.inputs):
        found = columns_named([one.name for one in inputs], table)
        if None in found:
            offered = others if chosen is None else [name for name in others if name in chosen]
            predictor = with_dummies(predictor, table[offered], found)
    signature = predictor.signature
    mapping = Mapping(signature.task, by_position=not signature.named)
    inputs = signature.inputs or [Input(name) for name in chosen or others]
    names = [one.name for one in inputs]
    if inputs and inputs[0].kind == "text":
        others = [name for name in others if column_kind(table[name]) == "text"] or others
    columns = _columns(names, table, others, chosen, mapping)
    mapping.inputs = [InputMatch(*pair) for pair in zip(names, columns, strict=True)]
    fitted = not isinstance(predictor, Function)
    restores = {}
    for one, name in zip(inputs, columns, strict=True):
        if name is not None:
            fit = fit_column(one, table[name], fitted=fitted)
            mapping.problems += fit.problems
            mapping.notes += fit.notes
            if fit.restore is not None:
                restores[name] = fit.restore
    if truth is not None and truth.name in columns:
        mapping.problems.append(
            f"The model reads {truth.name!r}, so that column cannot be the target that it predicts."
        )
    matched = match_classes(signature, truth, classes)
    mapping.classes, mapping.guessed_classes = matched.pairs, matched.guessed
    mapping.problems += matched.problems
    mapping.notes += matched.notes
    mapping.notes += _remarks(signature, all_columns=fitted and chosen is None)
    return Match(predictor, mapping, matched.values, restores)


def _remarks(signature: Signature, *, all_columns: bool) -> list[str]:
    remarks = list(signature.notes)
    if signature.inputs is None and all_columns:
        remarks.append("The model does not say which columns it reads, so it is given them all.")
    if signature.output not in ("probability", "prediction"):
        remarks.append(
            f"The model gives no probabilities, so explanations describe its {signature.output}."
        )
    if signature.threshold is not None:
        remarks.append(f"The model has its own threshold, {signature.threshold:.4g}.")
    return remarks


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
    return Function(model, table.iloc[spread(len(table), _PROBED_ROWS)][features], truth)


def _columns(
    names: list[str],
    table: pd.DataFrame,
    others: list[str],
    chosen: list[str] | None,
    mapping: Mapping,
) -> list[str | None]:
    """Return the column for each input, and record what is amiss."""
    named = not mapping.by_position
    by_name = columns_named(names, table) if named else []
    if named and (chosen is None or set(by_name) <= set(chosen)):
        wanted = [column or name for name, column in zip(names, by_name, strict=True)]
    elif chosen is not None:
        wanted = chosen
    elif set(numbered := [str(position) for position in range(len(names))]) <= set(others):
        # scikit-learn keeps no names when they are integers.
        wanted, mapping.by_position = numbered, False
    else:
        wanted = _likely_inputs(table, others, len(names))
    if len(wanted) != len(names):
        mapping.problems.append(f"The model takes {len(names)} columns, but got {len(wanted)}.")
    if absent := [name for name in wanted if name not in table.columns]:
        mapping.problems.append(f"The model needs {listed(absent)}, which the table lacks.")
    if twice := [name for name, count in Counter(wanted).items() if count > 1]:
        mapping.problems.append(f"More than one input is taken from {listed(twice)}.")
    mapping.notes += [
        f"The model's input {name!r} is taken from the column {column!r}."
        for name, column in zip(names, wanted, strict=False)
        if named and column != name
    ]
    found = [name if name in table.columns else None for name in wanted[: len(names)]]
    return [*found, *[None] * (len(names) - len(found))]


def _likely_inputs(table: pd.DataFrame, others: list[str], count: int) -> list[str]:
    """Suggest the first columns, passing over identifiers and free text if there are enough."""
    if len(others) > count:
        head = table.head(1000)
        usable = [name for name in others if column_kind(head[name]) not in ("identifier", "text")]
        others = usable if len(usable) >= count else others
    return others[:count]


def columns_named(names: list[str], table: pd.DataFrame) -> list[str | None]:
    """Allow for LightGBM and ONNX, which put underscores for spaces and signs, then for case."""
    found: list[str | None] = [name if name in table.columns else None for name in names]
    for fold in (_underscored, lambda text: _underscored(text).casefold()):
        if None in found:
            counts = Counter(map(fold, table.columns))
            alone = {fold(column): column for column in table.columns if counts[fold(column)] == 1}
            found = [
                column or alone.get(fold(name)) for name, column in zip(names, found, strict=True)
            ]
    return found


def _underscored(name: str) -> str:
    return re.sub(r"\W", "_", name).strip("_")
