"""The built-in pipelines. They hold nothing of whywhere, so a download loads without it."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble, linear_model, naive_bayes, neural_network, tree
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    KBinsDiscretizer,
    OneHotEncoder,
    StandardScaler,
)

from whywhere.errors import InputError
from whywhere.tables.kinds import Kind

_MOST_CATEGORIES = 64  # Rarer ones share a column.
_FEW_NUMBERS = 8
_SCALE_FREE = ("random_forest", "decision_tree", "gradient_boosting")


def encoded_width(table: pd.DataFrame, kinds: dict[str, Kind]) -> int:
    """Return an upper bound on the number of columns after encoding."""
    return sum(
        min(table[name].astype(str).nunique() + 1, _MOST_CATEGORIES)
        if kind == "category"
        else _FEW_NUMBERS + 3
        for name, kind in kinds.items()
    )


def build_pipeline(
    learner: str, table: pd.DataFrame, kinds: dict[str, Kind], rows: int, classes: int, seed: int
) -> Any:
    """Return the unfitted pipeline. `classes` is 0 for regression."""
    estimator = _estimator(learner, rows, classes, seed)
    return Pipeline([("encode", _encoder(learner, table, kinds, seed)), ("model", estimator)])


def _encoder(learner: str, table: pd.DataFrame, kinds: dict[str, Kind], seed: int) -> Any:
    numbers, categories, dates = (
        [name for name in kinds if kinds[name] == kind] for kind in ("number", "category", "date")
    )
    infinite = [name for name in numbers if table[name].isin([np.inf, -np.inf]).any()]
    numbers = [name for name in numbers if name not in infinite]
    if learner in ("naive_bayes", "neural_network"):
        # A number with a few values is often a code. The network gets it both ways.
        codes = [name for name in numbers if table[name].nunique() <= _FEW_NUMBERS]
        categories += codes
        if learner == "naive_bayes":
            numbers = [name for name in numbers if name not in codes]
    one_hot = OneHotEncoder(
        handle_unknown="infrequent_if_exist",
        max_categories=_MOST_CATEGORIES,
        sparse_output=False,
        dtype=np.float32 if learner in _SCALE_FREE else np.float64,
    )
    as_missing = _apply(np.nan_to_num, nan=np.nan, posinf=np.nan, neginf=np.nan)
    frame: Any = pd.DataFrame
    as_days = [
        _apply(frame.apply, func=pd.to_datetime, utc=True),
        _apply(frame.sub, other=pd.Timestamp(0, tz="UTC")),
        _apply(frame.div, other=pd.Timedelta(days=1)),
    ]
    branches = [
        ("numbers", make_pipeline(*_number_steps(learner, seed)), numbers),
        ("unbounded", make_pipeline(as_missing, *_number_steps(learner, seed)), infinite),
        ("dates", make_pipeline(*as_days, *_number_steps(learner, seed)), dates),
        ("categories", one_hot, categories),
    ]
    return ColumnTransformer([branch for branch in branches if branch[2]])


def _apply(function: Any, **options: Any) -> Any:
    return FunctionTransformer(function, kw_args=options)


def _number_steps(learner: str, seed: int) -> list[Any]:
    binned = learner == "naive_bayes"
    imputer = SimpleImputer(strategy="median", add_indicator=not binned, keep_empty_features=True)
    if binned:
        # Quantiles would leave one bin for a column that is mostly zeros.
        bins = KBinsDiscretizer(
            _FEW_NUMBERS, encode="onehot-dense", strategy="kmeans", random_state=seed
        )
        return [imputer, bins]
    return [imputer] if learner in _SCALE_FREE else [imputer, StandardScaler()]


def _estimator(learner: str, rows: int, classes: int, seed: int) -> Any:
    match learner:
        case "random_forest":
            kind = ensemble.RandomForestClassifier if classes else ensemble.RandomForestRegressor
            # Every node stores a number per class, so this keeps the forest near 100 MB at most.
            leaves = min(4096, 60_000 // max(classes, 1))
            return kind(max_leaf_nodes=leaves if rows > leaves else None, random_state=seed)
        case "decision_tree":
            kind = tree.DecisionTreeClassifier if classes else tree.DecisionTreeRegressor
            return kind(min_samples_leaf=max(1, rows // 500), random_state=seed)
        case "gradient_boosting":
            kind = (
                ensemble.HistGradientBoostingClassifier
                if classes
                else ensemble.HistGradientBoostingRegressor
            )
            # Early stopping needs two rows of every class, and a rare class makes an
            # unregularised model diverge.
            return kind(
                min_samples_leaf=min(20, max(2, rows // 50)),
                l2_regularization=1.0,
                early_stopping=False,
                random_state=seed,
            )
        case "logistic_regression":
            return (
                linear_model.LogisticRegression(max_iter=500) if classes else linear_model.Ridge()
            )
        case "neural_network":
            return _network(rows, classes, seed)
    if not classes:
        raise InputError("Naive Bayes predicts classes, not numbers. Choose another learner.")
    # On one-hot columns this is naive Bayes for categories, and it passes over unseen ones.
    return naive_bayes.MultinomialNB()


def _network(rows: int, classes: int, seed: int) -> Any:
    kind = neural_network.MLPClassifier if classes else neural_network.MLPRegressor
    network = kind(
        hidden_layer_sizes=(64,),
        alpha=0.05,
        learning_rate_init=0.01 if rows < 5_000 else 0.003,
        max_iter=min(400, max(15, 300_000 // rows)),
        random_state=seed,
    )
    return network if classes else TransformedTargetRegressor(network, transformer=StandardScaler())
