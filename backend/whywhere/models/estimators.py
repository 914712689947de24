"""Call an estimator, pipeline or function that lives in this process."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError, ModelError
from whywhere.models.boosters import as_estimator, has_invented_names
from whywhere.models.feeding import Feed, frame_of
from whywhere.models.signature import Floats, Signature
from whywhere.models.tracing import deciders, first_reader, trace_inputs
from whywhere.models.trees.forest import Forest, is_forest
from whywhere.tables.export import plain

OUTPUTS = {
    "predict_proba": "probability",
    "decision_function": "decision score, scaled to between 0 and 1",
    "predict": "predicted class, as 0 or 1",
}
_LONGEST_REASON = 600


def is_estimator(model: Any) -> bool:
    return not isinstance(model, type) and any(hasattr(model, method) for method in OUTPUTS)


def reason_of(error: BaseException) -> str:
    """Return an exception as a short phrase, without the stack trace that XGBoost appends."""
    text = " ".join(str(error).partition("Stack trace:")[0].split())[:_LONGEST_REASON]
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def call_model(answer: Callable[[], Any]) -> Floats:
    """Return a model's answer as a matrix, or raise ModelError with the model's reason."""
    try:
        outputs = answer()
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise ModelError(f"The model failed on these rows ({reason_of(error)}).") from error
    try:
        numbers = np.asarray(outputs, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ModelError(
            "The model must answer with probabilities or, for regression, with numbers."
        ) from error
    return numbers.reshape(-1, 1) if numbers.ndim < 2 else numbers


class Estimator:
    """A fitted estimator, fed with the columns, order and dtypes that it was fitted on."""

    def __init__(self, model: Any) -> None:
        self._model = model = as_estimator(model)
        _require_fitted(model)
        chain = list(deciders(model))
        reader = first_reader(model)
        names = None if has_invented_names(reader) else getattr(reader, "feature_names_in_", None)
        count = getattr(reader, "n_features_in_", None) if names is None else len(names)
        self._named = names is not None
        self._names: list[Any] = list(range(count or 0)) if names is None else list(map(str, names))
        self._feeds = trace_inputs(model, self._names)
        self._reads_text = hasattr(reader, "build_analyzer")
        if self._reads_text:
            count, self._names, self._feeds = 1, [0], [Feed("text")]
        elif not self._named:
            # Positions count, so the user names even the columns that the model drops.
            self._feeds = [feed or Feed("any") for feed in self._feeds]
        inputs = [
            feed.describe(name if self._named else f"input {name + 1}")
            for name, feed in zip(self._names, self._feeds, strict=True)
            if feed is not None
        ]
        self._classes = _classes(chain)
        self._method = _response_method(model, chain, self._classes)
        threshold, positive = _own_threshold(chain, self._method, self._classes)
        self._forest = None
        if self._feeds and is_forest(model):
            self._forest = Forest(model, self._feeds, self._as_fitted, self._run_original)
        self.signature = Signature(
            task="classification" if self._classes else "regression",
            description=_describe(chain),
            output=OUTPUTS[self._method] if self._classes else "prediction",
            inputs=inputs if count else None,
            named=self._named or not count,
            classes=[plain(value) for value in self._classes],
            threshold=threshold,
            positive=positive,
            rowwise=self._forest is not None and self._forest.rowwise,
        )

    def run(self, frame: pd.DataFrame) -> Floats:
        return self._run_original(frame) if self._forest is None else self._forest.run(frame)

    def _run_original(self, frame: pd.DataFrame) -> Floats:
        rows = self._as_fitted(frame) if self._feeds else frame
        return call_model(lambda: self._answer(rows))

    def run_images(self, images: NDArray[Any]) -> Floats:
        """Answer for a stack of images: as rows of pixels, if that is what the model counts."""
        flat = images[0].size == len(self._names)
        return call_model(lambda: self._answer(images.reshape(len(images), -1) if flat else images))

    def _as_fitted(self, frame: pd.DataFrame) -> Any:
        if self._reads_text:
            return frame.iloc[:, 0].astype("str").fillna("").tolist()
        columns = (column for _, column in frame.items())
        arrays = {
            name: np.zeros(len(frame)) if feed is None else feed.convert(next(columns))
            for name, feed in zip(self._names, self._feeds, strict=True)
        }
        if not self._named and all(map(_is_numbers, arrays.values())):
            return np.array(list(arrays.values())).T
        rows = frame_of(arrays)
        if self._named or any(isinstance(array, pd.Categorical) for array in arrays.values()):
            return rows
        return rows.to_numpy()

    def _answer(self, rows: Any) -> Any:
        from joblib import parallel_config

        # A forest's threads add their votes in any order, so its last digits would vary from call
        # to call, and a confined model cannot start worker processes.
        with parallel_config(backend="sequential"):
            answer = np.asarray(getattr(self._model, self._method)(rows))
        if not self._classes:
            return answer
        if self._method == "predict":
            return answer.reshape(-1, 1) == np.array(self._classes)
        if self._method == "decision_function":
            from scipy.special import expit, softmax

            answer = expit(answer) if answer.ndim == 1 else softmax(answer, axis=1)
        return both_classes(answer) if answer.size == len(rows) else answer


def _is_numbers(array: Any) -> bool:
    return isinstance(array, np.ndarray) and array.dtype.kind in "iuf"


def both_classes(probability: Any) -> Floats:
    """Return a column for each of two classes, given the probability of the second."""
    second = np.asarray(probability, dtype=np.float64).ravel()
    return np.column_stack([1 - second, second])


def _require_fitted(model: Any) -> None:
    if not is_estimator(model):
        raise ModelError(
            f"This is a {type(model).__name__}, not a model: it has no predict or predict_proba. "
            "Use the fitted estimator or the whole pipeline."
        )
    final = list(deciders(model))[-1]
    if type(final).__module__.partition(".")[0] in ("sklearn", "xgboost", "lightgbm"):
        from sklearn.exceptions import NotFittedError
        from sklearn.utils.validation import check_is_fitted

        try:
            check_is_fitted(final)
        except NotFittedError as error:
            raise ModelError(
                f"This {type(final).__name__} has not been fitted. Call fit first."
            ) from error


def _classes(chain: list[Any]) -> list[Any]:
    classes = next((part.classes_ for part in chain if hasattr(part, "classes_")), None)
    if classes is None:
        if hasattr(chain[0], "predict_proba"):
            raise ModelError("This model gives probabilities, but names no classes in classes_.")
        return []
    if any(np.ndim(value) for value in classes):
        raise ModelError("This model predicts several targets. Use a model for one of them.")
    if len(classes) < 2:
        raise ModelError("This model was fitted on one class only, so its answer never changes.")
    return list(classes)


def _response_method(model: Any, chain: list[Any], classes: list[Any]) -> str:
    if not classes:
        return "predict"
    for part in chain:
        if getattr(part, "response_method", None) == "decision_function":
            return "decision_function"
    if hasattr(model, "predict_proba"):
        return "predict_proba"
    # With several classes SVC counts pairwise votes, and its highest score may lose the vote.
    votes = len(classes) > 2 and hasattr(chain[-1], "decision_function_shape")
    return "decision_function" if hasattr(model, "decision_function") and not votes else "predict"


def _own_threshold(
    chain: list[Any], method: str, classes: list[Any]
) -> tuple[float | None, int | None]:
    for part in chain:
        match type(part).__name__:
            case "FixedThresholdClassifier" if part.threshold != "auto":
                threshold, label = part.threshold, part.pos_label
            case "FixedThresholdClassifier":
                threshold, label = (0.5 if method == "predict_proba" else 0), part.pos_label
            case "TunedThresholdClassifierCV":
                threshold, label = part.best_threshold_, part._curve_scorer._get_pos_label()
            case _:
                continue
        if method == "decision_function":
            from scipy.special import expit

            threshold = expit(threshold)
        return float(threshold), 1 if label is None else classes.index(label)
    return None, None


def _describe(chain: list[Any]) -> str:
    first, last = (getattr(part, "title", type(part).__name__) for part in (chain[0], chain[-1]))
    if len(chain) == 1:
        return str(first)
    return f"{first} {'ending in' if hasattr(chain[0], 'steps') else 'around'} {last}"
