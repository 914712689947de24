"""Where a search's outcome comes from: predictions, a score or a ranking."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import pandas as pd

from whywhere.errors import InputError
from whywhere.models.predictions import Predictions, from_column
from whywhere.tables.export import plain
from whywhere.tables.kinds import require_column
from whywhere.where.outcomes import (
    Observed,
    numbers_of,
    observe_numbers,
    observe_predictions,
    observe_ranks,
)
from whywhere.where.pairing import observe_change
from whywhere.where.valuations import Valuation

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

    def observe(self, table: pd.DataFrame) -> tuple[Observed, list[Predictions]]:
        """Return the outcome of each row, and the predictions behind it."""
        if self.score is not None:
            values = numbers_of(require_column(table, self.score, argument="score"))
            return observe_numbers({"mean": values}, str(self.score)), []
        if self.rank_by is not None:
            ranked = require_column(table, self.rank_by, argument="rank_by")
            return observe_ranks(ranked, self.rank_value, ascending=bool(self.ascending)), []
        truth = require_column(table, self.target, argument="target")
        new = self._predict(self.prediction if self.model is None else self.model, table, self.task)
        if self.task not in (None, new.task):
            raise InputError(f"task={self.task!r} does not fit a model for {new.task}.")
        if self.baseline is None:
            return observe_predictions(truth, new, self.positive), [new]
        if _is_column(self.baseline):
            require_column(table, self.baseline, argument="baseline")
        old = self._predict(self.baseline, table, new.task)
        return observe_change(truth, old, new, self.positive), [old, new]

    def _predict(self, predictor: Any, table: pd.DataFrame, task: str | None) -> Predictions:
        options = {"target": str(self.target), "positive": self.positive}
        if isinstance(predictor, Predictions):
            return predictor
        if _is_column(predictor):
            return from_column(
                table, str(predictor), task=task, threshold=self.threshold, **options
            )
        from whywhere.models.binding import bind

        options |= {"features": self.features, "classes": self.classes}
        return bind(predictor, table, threshold=self.threshold, **options).predict(table)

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
