"""Follow each input of a scikit-learn model to the step that first interprets it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from whywhere.models.boosters import booster_feeds
from whywhere.models.feeding import Feed

# For each column that reaches a step: which input of the model it still is, or None.
Flow = Sequence[int | None]

# Where two steps read one input, the more demanding one decides how it is fed.
_DEMAND = {"any": 0, "number": 1, "mixed": 1, "encoded": 2, "categorical": 3}
_DELEGATES = ("best_estimator_", "regressor_", "estimator_", "estimator")
_WRAPPERS = {
    "FixedThresholdClassifier",
    "FrozenEstimator",
    "SelfTrainingClassifier",
    "TransformedTargetRegressor",
    "TunedThresholdClassifierCV",
}
_COMMITTEES = ("Voting", "Stacking", "OneVsRest", "OneVsOne")
# These belong to scikit-learn, but may pass text on or run the user's code.
_OPAQUE = ("FunctionTransformer", "Vectorizer", "Hasher", "Dummy", "Bagging", "MissingIndicator")


def _wrapped(step: Any) -> Any:
    """Return the fitted estimator to which a wrapper hands its columns unchanged, or None."""
    if type(step).__name__ in _WRAPPERS or hasattr(step, "best_estimator_"):
        return next((vars(step)[name] for name in _DELEGATES if name in vars(step)), None)
    return None


def deciders(model: Any) -> Iterator[Any]:
    """Yield the model and each estimator that it leaves the answer to, outermost first."""
    while model is not None:
        yield model
        inner = _wrapped(model)
        model = model.steps[-1][1] if inner is None and hasattr(model, "steps") else inner


def first_reader(model: Any) -> Any:
    """Return the outermost part of a model that knows the columns it was fitted on."""
    inner = _wrapped(model)
    if inner is not None:
        return first_reader(inner)
    if hasattr(model, "steps"):
        return first_reader(next((step for _, step in model.steps if not _is_identity(step)), None))
    return model


def trace_inputs(model: Any, names: Sequence[Any]) -> list[Feed | None]:
    """Return how to feed each of the model's inputs; None for one that it drops unread."""
    tracer = _Tracer(names)
    tracer.follow(model, range(len(names)))
    return tracer.feeds


def _is_identity(step: Any) -> bool:
    if step is None or isinstance(step, str):
        return True
    return type(step).__name__ == "FunctionTransformer" and step.func is None


class _Tracer:
    def __init__(self, names: Sequence[Any]) -> None:
        self.feeds: list[Feed | None] = [None] * len(names)
        self._positions = {name: position for position, name in enumerate(names)}
        self._missing: dict[int, Any] = {}

    def follow(self, step: Any, flow: Flow) -> Flow:
        """Record what a step needs of its columns, and return those that it passes on."""
        if all(source is None for source in flow) or (isinstance(step, str) and step == "drop"):
            return []
        if _is_identity(step):
            return flow
        if (inner := _wrapped(step)) is not None:
            return self.follow(inner, flow)
        if hasattr(step, "steps"):
            for _, part in step.steps:
                if not flow:
                    self._look_past(part)
                flow = self.follow(part, flow)
            return flow
        if hasattr(step, "_transformer_to_input_indices"):
            return self._follow_branches(step, flow)
        if type(step).__name__ == "SimpleImputer":
            return self._follow_imputer(step, flow)
        if members := _members(step):
            for member in members:
                self._claim_any(self.follow(member, flow))
            return []
        for source, feed in zip(flow, _own_feeds(step, len(flow)), strict=False):
            self._claim(source, feed)
        return []

    def _look_past(self, step: Any) -> None:
        """Find the categories of columns that leave the user's own code under the same name."""
        names = list(getattr(first_reader(step), "feature_names_in_", []))
        for name, feed in zip(names, trace_inputs(step, names), strict=True):
            source = self._positions.get(name)
            held = None if source is None else self.feeds[source]
            if feed is None or held is None or held.kind != "any" or held.categories is not None:
                continue
            if feed.kind == "categorical":
                self._claim(source, feed)
            elif feed.kind == "encoded":
                held.categories = feed.categories

    def _follow_branches(self, splitter: Any, flow: Flow) -> Flow:
        passed: list[int | None] = []
        for name, branch, _ in splitter.transformers_:
            chosen = [flow[index] for index in splitter._transformer_to_input_indices[name]]
            kept = self.follow(branch, chosen)
            span = splitter.output_indices_[name]
            width = span.stop - span.start
            # Even a column that a later step drops has to be there for this one.
            self._claim_any(kept)
            passed += kept if len(kept) == width else [None] * width
        return passed

    def _follow_imputer(self, imputer: Any, flow: Flow) -> Flow:
        numeric = imputer.strategy in ("mean", "median")
        for source in flow:
            self._claim(source, Feed("number" if numeric else "any"))
            if source is not None and isinstance(imputer.missing_values, str | None):
                self._missing[source] = imputer.missing_values
        # The imputer drops the columns that were empty when it was fitted.
        kept = [
            source
            for source, fill in zip(flow, imputer.statistics_, strict=False)
            if imputer.keep_empty_features or fill == fill
        ]
        marks = len(imputer.indicator_.features_) if imputer.add_indicator else 0
        return [*kept, *[None] * marks]

    def _claim_any(self, flow: Flow) -> None:
        for source in flow:
            self._claim(source, Feed("any"))

    def _claim(self, source: int | None, feed: Feed) -> None:
        if source is None:
            return
        held = self.feeds[source]
        if held is None or _DEMAND[feed.kind] > _DEMAND[held.kind]:
            feed.missing = self._missing.get(source, feed.missing)
            self.feeds[source] = feed


def _members(step: Any) -> list[Any]:
    """Return the parts of an ensemble or union, each of which reads all of its columns."""
    if hasattr(step, "calibrated_classifiers_"):
        return [step.calibrated_classifiers_[0].estimator]
    if hasattr(step, "transformer_list"):
        return [part for _, part in step.transformer_list]
    if type(step).__name__.startswith(_COMMITTEES):
        return list(step.estimators_)
    return []


def _own_feeds(step: Any, count: int) -> list[Feed]:
    if (feeds := booster_feeds(step)) is not None:
        return feeds
    if not type(step).__module__.startswith("sklearn.") or any(
        word in type(step).__name__ for word in _OPAQUE
    ):
        return [Feed("any") for _ in range(count)]
    if hasattr(step, "categories_"):
        return [
            Feed("encoded", known, None if any(value is None for value in known[-2:]) else np.nan)
            for known in step.categories_
        ]
    if getattr(step, "_preprocessor", None) is not None:
        # Histogram gradient boosting encodes its categorical columns itself.
        encoded = iter(step._preprocessor.named_transformers_["encoder"].categories_)
        return [
            Feed("encoded", next(encoded)) if categorical else Feed("number")
            for categorical in step.is_categorical_
        ]
    return [Feed("number") for _ in range(count)]
