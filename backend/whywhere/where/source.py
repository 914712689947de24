"""Where a search's outcome comes from: predictions, a score or a ranking."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any

import pandas as pd
from pandas.api.types import is_float_dtype

from whywhere.errors import InputError
from whywhere.models.predictions import Predictions, from_column
from whywhere.tables.export import plain
from whywhere.tables.kinds import require_column
from whywhere.where.inference import Floats
from whywhere.where.outcomes import (
    Observed,
    numbers_of,
    observe_classes,
    observe_numbers,
    observe_ranks,
    regression_errors,
)
from whywhere.where.pairing import error_changes, observe_change
from whywhere.where.valuations import Valuation

if TYPE_CHECKING:
    from whywhere.models.binding import BoundModel

# The options that go with each kind of source.
_OPTIONS = {
    "prediction": {"target", "positive", "task", "threshold", "baseline"},
    "model": {"target", "positive", "task", "threshold", "baseline", "features", "classes"},
    "score": set(),
    "rank_by": {"rank_value", "ascending"},
}


@dataclass(frozen=True, eq=False)
class Source:
    """The arguments of `explore` that define the outcome. Those in `lost` could not be saved."""

    target: str | None = None
    prediction: str | Predictions | None = None
    model: Any = None
    baseline: Any = None
    positive: Any = None
    task: str | None = None
    threshold: float | None = None
    features: Sequence[str] | None = None
    classes: Sequence[Any] | None = None
    score: str | None = None
    rank_by: str | None = None
    rank_value: Valuation | None = None
    ascending: bool | None = None
    lost: Sequence[str] = ()

    def check(self) -> None:
        given = [name for name in _OPTIONS if getattr(self, name) is not None]
        if len(given) != 1:
            raise InputError(
                "Subgroups are compared by exactly one of prediction, model, score and rank_by, "
                f"but {' and '.join(given) + ' were' if given else 'none was'} given."
            )
        kind = given[0]
        allowed = _OPTIONS[kind] - {"threshold" if isinstance(self.prediction, Predictions) else ""}
        if "target" in allowed and self.target is None:
            raise InputError(f"A {kind} needs a target: the column of true values.")
        for name in sorted(set().union(*_OPTIONS.values()) - allowed):
            if getattr(self, name) is not None:
                raise InputError(f"{name} does not apply together with {kind}. Leave one out.")
        for name in ("prediction", "baseline", "score", "rank_by"):
            value = getattr(self, name)
            if isinstance(value, Iterable) and not _is_column(value) and not hasattr(value, "fit"):
                raise InputError(
                    f"{name} is the name of a column. Add the values to the table first."
                )

    @property
    def columns(self) -> list[str]:
        """The columns that hold the outcome, and so are no attributes."""
        roles = (self.target, self.prediction, self.baseline, self.score, self.rank_by)
        return [str(role) for role in roles if _is_column(role)]

    @property
    def models(self) -> dict[str, Any]:
        """The arguments that are models, by name."""
        given = {"model": self.model, "baseline": self.baseline}
        return {name: one for name, one in given.items() if not (one is None or _is_column(one))}

    def observe(self, table: pd.DataFrame) -> tuple[Observed, list[Predictions]]:
        """Return the outcome of each row, and the predictions behind it."""
        if self.rank_by is not None:
            ranked = require_column(table, self.rank_by, argument="rank_by")
            return observe_ranks(ranked, self.rank_value, ascending=bool(self.ascending)), []
        predictions = self.predictions(table)
        if real := self.numbers(table, predictions):
            observed = observe_numbers(*real)
            outcome = replace(observed.outcome, compares=self.baseline is not None)
            return replace(observed, outcome=outcome), predictions
        return self.observe_classes(table, predictions), predictions

    def numbers(
        self, table: pd.DataFrame, predictions: list[Predictions]
    ) -> tuple[dict[str, Floats], str] | None:
        """Return a real outcome's values by metric, and what they are. None for classes."""
        if self.score is not None:
            values = numbers_of(require_column(table, self.score, argument="score"))
            return {"mean": values}, str(self.score)
        if predictions[0].task == "classification":
            return None
        errors: Any = regression_errors if self.baseline is None else error_changes
        return errors(table[str(self.target)], *predictions), f"error in {self.target}"

    def observe_classes(self, table: pd.DataFrame, predictions: list[Predictions]) -> Observed:
        observe: Any = observe_classes if self.baseline is None else observe_change
        observed: Observed = observe(table[str(self.target)], *predictions, self.positive)
        return observed

    def predictions(self, table: pd.DataFrame) -> list[Predictions]:
        """Return the baseline's predictions, if there is one, and then the new ones."""
        if self.target is None:
            return []
        require_column(table, self.target, argument="target")
        new = self._predict(self.prediction if self.model is None else self.model, table, self.task)
        if self.task not in (None, new.task):
            raise InputError(f"task={self.task!r} does not fit a model for {new.task}.")
        if self.baseline is None:
            return [new]
        source = self
        if _is_column(self.baseline):
            # Labels may be the baseline of probabilities, to which alone the threshold applies.
            column = require_column(table, self.baseline, argument="baseline")
            source = self if is_float_dtype(column) else replace(self, threshold=None)
        old = source._predict(self.baseline, table, new.task)
        if old.task != new.task:
            raise InputError(f"A {new.task} cannot be compared with a baseline for {old.task}.")
        return [old, new]

    def _predict(self, predictor: Any, table: pd.DataFrame, task: str | None) -> Predictions:
        if isinstance(predictor, Predictions):
            return predictor
        if _is_column(predictor):
            return from_column(table, str(predictor), task=task, **self._class_options())
        return self.bound(predictor, table).predict(table)

    def bound(self, model: Any, table: pd.DataFrame) -> "BoundModel":
        from whywhere.models.binding import bind

        options = self._class_options()
        return bind(model, table, features=self.features, classes=self.classes, **options)

    def _class_options(self) -> dict[str, Any]:
        return {"target": str(self.target), "positive": self.positive, "threshold": self.threshold}

    def to_dict(self) -> dict[str, Any]:
        """Keep what JSON can hold: no model, predictions or function."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        objects = ("prediction", "model", "baseline", "rank_value")
        lost = [name for name in objects if not (values[name] is None or _is_column(values[name]))]
        lists = {
            name: list(v) for name in ("features", "classes") if (v := values[name]) is not None
        }
        kept: dict[str, Any] = plain(values | lists | dict.fromkeys(lost))
        return kept | {"lost": [*self.lost, *lost]}

    def __reduce__(self) -> tuple[Any, ...]:
        # A model may well be a function that cannot be pickled.
        return Source, tuple(self.to_dict().values())

    def for_other_rows(self, model: Any, baseline: Any, rank_value: Valuation | None) -> "Source":
        """Return the source for another table, with whichever of these three are given anew."""
        given = {"model": model, "baseline": baseline, "rank_value": rank_value}
        changes = {name: value for name, value in given.items() if value is not None}
        if model is not None:
            changes["prediction"] = None
        ready = [name for name in vars(self) if isinstance(getattr(self, name), Predictions)]
        for name in {*self.lost, *ready} - changes.keys():
            needed = "model" if name == "prediction" else name
            raise InputError(
                f"These subgroups no longer hold their {needed}. Pass {needed}= again."
            )
        source = replace(self, **changes)
        source.check()
        return source


def _is_column(value: object) -> bool:
    return isinstance(value, str | int)
