"""XGBoost and LightGBM: their categories, and their bare `Booster` objects as estimators."""

import json
import re
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from whywhere.errors import ModelError
from whywhere.models.feeding import Feed


def _library(model: Any) -> str | None:
    packages = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    return next((name for name in ("xgboost", "lightgbm") if name in packages), None)


def booster_feeds(model: Any) -> list[Feed] | None:
    """Return how to feed each input of an XGBoost or LightGBM model; None for other models."""
    if isinstance(model, _Booster):
        model = model.booster
    match _library(model):
        case "xgboost":
            return _xgboost_feeds(model.get_booster() if hasattr(model, "get_booster") else model)
        case "lightgbm":
            return _lightgbm_feeds(getattr(model, "booster_", model))
    return None


def _xgboost_feeds(booster: Any) -> list[Feed]:
    types = booster.feature_types or ["float"] * booster.num_features()
    known = [None] * len(types)
    # XGBoost stores the categories since 3.1.
    if "c" in types and hasattr(booster, "get_categories"):
        stored = booster.get_categories(export_to_arrow=True)
        if not stored.empty():
            known = [values for _, values in stored.to_arrow()]
    return [
        _xgboost_categories(values) if kind == "c" else Feed("number")
        for kind, values in zip(types, known, strict=True)
    ]


def _xgboost_categories(values: Any) -> Feed:
    if values is None:
        return Feed("categorical")
    if values.type == "string":
        _, offsets, text = (
            None if part is None else part.to_pybytes() for part in values.buffers()
        )
        if text and offsets and not text.isascii() and _xgboost_counts_letters():
            letters = text.decode(errors="ignore")
            spans = pairwise(np.frombuffer(offsets, np.int32).tolist())
            return Feed("categorical", stumps=[(letters[a:b], b - a) for a, b in spans])
    return Feed("categorical", values.to_numpy(zero_copy_only=False))


def _xgboost_counts_letters() -> bool:
    """XGBoost 3.2 keeps as many bytes of the joined categories as they have letters."""
    import xgboost

    matrix = xgboost.DMatrix(pd.DataFrame({"x": pd.Categorical(["é"])}), enable_categorical=True)
    stored: Any = matrix.get_categories(export_to_arrow=True).to_arrow()[0][1]
    return bool(stored.buffers()[2].size == 1)


def _lightgbm_setting(booster: Any, pattern: str) -> str:
    found = re.search(pattern, booster.model_to_string(num_iteration=1), re.MULTILINE)
    return found[1] if found else ""


def _lightgbm_feeds(booster: Any) -> list[Feed]:
    lists = booster.pandas_categorical or []
    feeds = [Feed("number") for _ in range(booster.num_feature())]
    if not lists:
        return feeds
    declared = _lightgbm_setting(booster, r"^\[categorical_feature: ([\d,]*)\]")
    positions = sorted(int(position) for position in declared.split(",") if position)
    if len(positions) == len(lists):
        for position, categories in zip(positions, lists, strict=True):
            feeds[position] = Feed("categorical", pd.Index(categories).to_numpy())
        return feeds
    # LightGBM does not record which columns were ordered categories, but it recodes by value
    # whatever arrives as a category, and refuses a wrong number of such columns.
    every = np.array(list(dict.fromkeys(value for one in lists for value in one)), dtype=object)
    sure = positions if len(positions) < len(lists) else []
    return [Feed("categorical" if at in sure else "mixed", every) for at in range(len(feeds))]


def has_invented_names(model: Any) -> bool:
    """Tell whether LightGBM made the column names up, having been fitted on a bare array."""
    names = list(getattr(model, "feature_names_in_", []))
    return bool(names) and names == [f"Column_{position}" for position in range(len(names))]


class _Booster:
    """The attributes of a scikit-learn estimator, for a model in its library's own interface."""

    def __init__(self, booster: Any, names: list[str] | None, count: int, classes: int) -> None:
        self.booster = booster
        self.n_features_in_ = count
        if names:
            self.feature_names_in_ = names
        if classes:
            self.classes_ = np.arange(classes)
            self.predict_proba = self.predict

    def predict(self, rows: Any) -> Any:
        return self.booster.predict(rows)


class _LightGBM(_Booster):
    title = "LightGBM Booster"

    def __init__(self, booster: Any) -> None:
        objective = _lightgbm_setting(booster, r"^objective=(\w+)")
        if not objective:
            raise ModelError(
                "This LightGBM model has a custom objective, so its scores have no known meaning. "
                "Wrap it in an object that has predict_proba and classes_."
            )
        classes = 2 if objective in ("binary", "cross_entropy") else 0
        if objective.startswith("multiclass"):
            classes = booster.num_model_per_iteration()
        super().__init__(booster, booster.feature_name(), booster.num_feature(), classes)


class _XGBoost(_Booster):
    title = "XGBoost Booster"

    def __init__(self, booster: Any) -> None:
        learner = json.loads(booster.save_config())["learner"]
        self._objective = learner["objective"]["name"]
        classes = int(learner["learner_model_param"]["num_class"])
        if self._objective.startswith("binary:"):
            classes = 2
        # After early stopping, XGBClassifier and XGBRegressor predict with the best round, while
        # a Booster uses every round. A file that one of the former saved says so.
        best = booster.attr("best_iteration") if booster.attr("scikit_learn") else None
        self._rounds = (0, 0 if best is None else int(best) + 1)
        super().__init__(booster, booster.feature_names, booster.num_features(), classes)

    def predict(self, rows: Any) -> Any:
        import xgboost
        from scipy.special import expit, softmax

        matrix = xgboost.DMatrix(rows, enable_categorical=True)
        if self._objective == "multi:softmax":
            margins = self.booster.predict(matrix, iteration_range=self._rounds, output_margin=True)
            return softmax(margins, axis=1)
        answers = self.booster.predict(matrix, iteration_range=self._rounds)
        return expit(answers) if self._objective == "binary:logitraw" else answers


def as_estimator(model: Any) -> Any:
    """Wrap a bare Booster, and return any other model as it is."""
    library = _library(model)
    if library is None or type(model).__name__ != "Booster":
        return model
    return _XGBoost(model) if library == "xgboost" else _LightGBM(model)
