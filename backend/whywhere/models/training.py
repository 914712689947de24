"""Train one of the built-in models, holding rows out to explain."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.models.predictions import class_codes, listed, task_of
from whywhere.models.signature import Task
from whywhere.tables.kinds import (
    Kind,
    checked_table,
    column_kind,
    factorize,
    require_column,
    set_aside_reason,
)
from whywhere.tables.labels import value_label

Positions = NDArray[np.intp]

LEARNERS = {
    "random_forest": "Random forest",
    "naive_bayes": "Naive Bayes",
    "neural_network": "Neural network",
    "decision_tree": "Decision tree",
    "logistic_regression": "Logistic regression",
    "gradient_boosting": "Gradient boosting",
}

# Past either size, a seeded sample of the training rows is fitted, which bounds time and memory.
_MOST_FITTED_ROWS = 100_000
_MOST_ENCODED_CELLS = 50_000_000
_FEWEST_ROWS = 4


@dataclass(frozen=True)
class Trained:
    """A fitted scikit-learn pipeline, with the positions of the rows on each side of the split."""

    model: Any = field(repr=False)
    features: list[str]
    task: Task
    training_rows: Positions = field(repr=False)
    explain_rows: Positions = field(repr=False)
    set_aside: dict[str, str]


def train(
    table: pd.DataFrame,
    *,
    target: str,
    learner: str = "random_forest",
    features: Sequence[str] | None = None,
    task: str | None = None,
    explain_share: float = 0.25,
    random_state: int = 0,
) -> Trained:
    """Split a table and fit a model to one part.

    Parameters
    ----------
    target : str
        The column to predict. Rows where it is missing join the rows to explain.
    learner : str
        random_forest, naive_bayes, neural_network, decision_tree, logistic_regression or
        gradient_boosting.
    features : list of str, optional
        Default: every other column but identifiers, free text and constants.
    task : {"classification", "regression"}, optional
        Default: regression for a numeric target with many values.
    explain_share : float
        The share of each class that is held out.

    Examples
    --------
    >>> table = pd.DataFrame({"age": range(40), "adult": [age >= 18 for age in range(40)]})
    >>> trained = train(table, target="adult", learner="decision_tree")
    >>> trained.features, len(trained.training_rows), len(trained.explain_rows)
    (['age'], 29, 11)
    """
    from whywhere.models.learners import build_pipeline, encoded_width

    table = checked_table(table, argument="table")
    truth = require_column(table, target, argument="target")
    if learner not in LEARNERS:
        raise InputError(f"There is no learner {learner!r}. Use one of {listed(list(LEARNERS))}.")
    if not 0 <= explain_share < 1:
        raise InputError(
            f"explain_share={explain_share!r} is outside [0, 1). "
            "It is a share of rows: use 0.25 for 25%."
        )
    if not 0 <= random_state < 2**32:
        raise InputError(f"random_state={random_state!r} is outside 0 to {2**32 - 1}.")
    settled = task_of(truth, task)
    kinds, set_aside = _usable_columns(table, str(truth.name), features)
    strata, answers = _answers(truth, settled)
    generator = np.random.default_rng(random_state)
    training_rows = _share_of_each(strata, 1 - explain_share, generator)
    if len(training_rows) < _FEWEST_ROWS:
        raise InputError(
            f"Only {len(training_rows)} rows with a target are left for training, "
            f"and it takes at least {_FEWEST_ROWS}."
        )
    most = min(_MOST_FITTED_ROWS, _MOST_ENCODED_CELLS // encoded_width(table, kinds))
    fitted = training_rows[
        _share_of_each(strata[training_rows], min(1, most / len(training_rows)), generator)
    ]
    rows = pd.DataFrame({name: _fittable(table[name].iloc[fitted], kinds[name]) for name in kinds})
    classes = int(strata.max()) + 1 if settled == "classification" else 0
    model = build_pipeline(learner, table, kinds, len(rows), classes, random_state)
    with warnings.catch_warnings():
        # The held-out scores say more than a remark on convergence or on an empty bin.
        warnings.simplefilter("ignore")
        model.fit(rows, answers[fitted])
    held_out = np.ones(len(table), dtype=bool)
    held_out[training_rows] = False
    return Trained(model, list(kinds), settled, training_rows, np.flatnonzero(held_out), set_aside)


def save_model(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a compressed file that `joblib.load` and `load_model` read."""
    import joblib

    joblib.dump(model, path, compress=1)


def _usable_columns(
    table: pd.DataFrame, target: str, features: Sequence[str] | None
) -> tuple[dict[str, Kind], dict[str, str]]:
    names = [name for name in table.columns if name != target] if features is None else features
    kinds: dict[str, Kind] = {}
    set_aside = {}
    for name in map(str, names):
        if name == target:
            raise InputError(f"The target {target!r} cannot be one of the features as well.")
        column = require_column(table, name, argument="features")
        kind = column_kind(column)
        reason = set_aside_reason(kind)
        if reason is None:
            kinds[name] = kind
        elif features is None or kind == "constant":
            set_aside[name] = reason
        else:
            kinds[name] = "number" if pd.api.types.is_numeric_dtype(column.dtype) else "category"
    if not kinds:
        raise InputError(
            "No column is left to learn from. Identifiers, free text and constants are set aside."
        )
    return kinds, set_aside


def _answers(truth: pd.Series, task: Task) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return each row's stratum (-1 without a target), and the value to learn."""
    if task == "regression":
        numbers = truth.to_numpy(np.float64, na_value=np.nan)
        return np.isfinite(numbers).astype(np.int8) - 1, numbers
    codes, classes = class_codes(truth)
    if len(classes) < 2:
        raise InputError(
            f"The target {truth.name!r} holds only {listed(classes)}. Training needs two classes."
        )
    # scikit-learn takes text, booleans and whole numbers as classes, and no mixture.
    values = pd.Index(classes).to_numpy()
    if values.dtype.kind not in "biuf" or (values % 1).any():
        values = np.array([value_label(value) for value in classes], dtype=object)
    return codes, values[codes]


def _share_of_each(strata: NDArray[Any], share: float, generator: np.random.Generator) -> Positions:
    """Draw a share of each stratum, and at least one row, so that no rare class is lost."""
    order = np.argsort(strata, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(strata[order])) + 1)
    drawn = np.zeros(len(strata), dtype=bool)
    for group in groups:
        if len(group) and strata[group[0]] >= 0:
            size = max(1, int(round(share * len(group), 9)))
            drawn[generator.choice(group, size, replace=False)] = True
    return np.flatnonzero(drawn)


def _fittable(column: pd.Series, kind: Kind) -> pd.Series:
    """Return plain values of one type, with NaN for the missing ones."""
    if kind == "date":
        return column
    if kind == "number":
        return pd.to_numeric(column).astype(np.float64)
    codes, values = factorize(column)
    if values.inferred_type.startswith("mixed"):
        values = values.map(value_label)
    cells = np.array([*values, np.nan], dtype=object)[codes]
    return pd.Series(cells, index=column.index, dtype=object)
