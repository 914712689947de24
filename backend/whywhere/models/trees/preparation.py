"""scikit-learn's common column-wise steps, without their checks on every call.

Encoders become tables of what they themselves answered for each category. Imputing and scaling
numbers is the same arithmetic in the same order. Anything else is left to the steps.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.models.feeding import Feed, frame_of
from whywhere.models.signature import Floats

# A row for each input of the trees, and a column for each of the table's rows.
Columns = NDArray[np.float32]

_SCALERS = ("StandardScaler", "RobustScaler", "MinMaxScaler")
_ENCODERS = ("OneHotEncoder", "OrdinalEncoder", "TargetEncoder")
_MOST_CATEGORIES = 2_000
# Past this an integer's rounding depends on the dtypes of the other columns.
_LARGEST = 2.0**53


@dataclass(frozen=True)
class Branch:
    """Steps that turn some of the model's inputs into a span of the trees' inputs."""

    steps: list[Any]
    inputs: list[int]
    span: slice
    encodes: bool


def is_exactly(step: Any, *names: str) -> bool:
    """A subclass may answer differently."""
    return type(step).__name__ in names and type(step).__module__.startswith("sklearn.")


def steps_of(model: Any) -> Iterator[Any]:
    """Yield the steps that do something, out of any pipelines."""
    if is_exactly(model, "Pipeline"):
        for _, step in model.steps:
            yield from steps_of(step)
    elif is_exactly(model, "FunctionTransformer"):
        if model.func is not None or model.validate:
            yield model
    elif model is not None and not (isinstance(model, str) and model == "passthrough"):
        yield model


def branches_of(steps: list[Any], feeds: Sequence[Feed | None]) -> list[Branch] | None:
    """Return the branches of a preparation, if every step is known to work cell by cell."""
    parts = [(steps, list(range(len(feeds))), slice(None))]
    if len(steps) == 1 and is_exactly(split := steps[0], "ColumnTransformer"):
        inputs, spans = split._transformer_to_input_indices, split.output_indices_
        parts = [
            (list(steps_of(branch)), inputs[name], spans[name])
            for name, branch, _ in split.transformers_
            if inputs[name] and not isinstance(branch, str)
        ]
        if split.transformer_weights:
            return None
    branches = []
    for own, chosen, span in parts:
        encodes = any(is_exactly(step, *_ENCODERS) for step in own)
        known = (is_exactly(step, "SimpleImputer", *_SCALERS, *_ENCODERS) for step in own)
        kinds = {getattr(feeds[position], "kind", None) for position in chosen}
        if not all(known) or kinds != {"encoded" if encodes else "number"}:
            return None
        if not encodes and not all(map(_is_arithmetic, own)):
            return None
        branches.append(Branch(own, chosen, span, encodes))
    return branches


class Preparation:
    """Makes the trees' inputs from a frame. `prepare` does that by the model's own steps."""

    def __init__(
        self,
        branches: list[Branch],
        feeds: Sequence[Feed | None],
        prepare: Callable[[pd.DataFrame], Columns],
    ) -> None:
        self._feeds = {position: feed for position, feed in enumerate(feeds) if feed is not None}
        self._numeric = [branch for branch in branches if not branch.encodes]
        values = self._values_to_try([branch for branch in branches if branch.encodes])
        starts = np.cumsum([1, *map(len, values.values())])
        spans = dict(zip(values, map(slice, starts, starts[1:]), strict=True))
        # The first row has the first category of each input, and every other differs in one.
        trials: dict[int, NDArray[Any]] = {at: np.zeros(starts[-1]) for at in self._feeds}
        for position, span in spans.items():
            trials[position] = np.full(starts[-1], values[position][0], dtype=object)
            trials[position][span] = values[position]
        frame = frame_of(trials)
        answers = prepare(frame)
        self._first = answers[:, :1].copy()
        self._tables = {}
        for position, span in spans.items():
            tried = self._feeds[position].positions(frame[position].iloc[span])
            outputs = np.flatnonzero((answers[:, span] != self._first).any(axis=1))
            # The last two places are those of unseen and of missing values.
            known = np.zeros(len(tried) + 2, dtype=bool)
            table = np.zeros((len(outputs), len(known)), dtype=np.float32)
            known[tried], table[:, tried] = True, answers[outputs, span]
            self._tables[position] = known, outputs, table

    def columns(self, frame: pd.DataFrame) -> Columns | None:
        """Return the trees' inputs, or None if the frame holds anything out of the ordinary."""
        given = dict(zip(self._feeds, (column for _, column in frame.items()), strict=True))
        columns = np.empty((len(self._first), len(frame)), dtype=np.float32)
        columns[:] = self._first
        for position, (known, outputs, table) in self._tables.items():
            places = self._feeds[position].positions(given[position])
            if not known.take(places).all():
                return None
            columns[outputs] = table.take(places, axis=1)
        with np.errstate(all="ignore"):
            for branch in self._numeric:
                numbers: Any = [self._feeds[at].convert(given[at]) for at in branch.inputs]
                if branch.steps:
                    # The steps would calculate in the shorter float.
                    if any(one.dtype.kind == "f" and one.itemsize < 8 for one in numbers):
                        return None
                    numbers = np.array(numbers, dtype=np.float64)
                for step in branch.steps:
                    numbers = _calculate(step, numbers)
                for column, one in zip(columns[branch.span], numbers, strict=True):
                    column[:] = one
        return columns if columns.min() > -_LARGEST and columns.max() < _LARGEST else None

    def _values_to_try(self, branches: list[Branch]) -> dict[int, list[Any]]:
        values = {}
        for branch in branches:
            missing = [None] if is_exactly(branch.steps[0], "SimpleImputer") else []
            for position in branch.inputs:
                categories = np.asarray(self._feeds[position].categories)
                if categories.dtype.kind in "Mm":
                    raise ValueError("Dates are not looked up.")
                values[position] = [*categories, *missing]
        if sum(map(len, values.values())) > _MOST_CATEGORIES:
            raise ValueError("The tables would be too large.")
        return values


def _is_arithmetic(step: Any) -> bool:
    if is_exactly(step, "SimpleImputer"):
        marker = step.missing_values
        fills_nan = (
            step.strategy in ("mean", "median") and isinstance(marker, float) and np.isnan(marker)
        )
        return bool(fills_nan and not np.isnan(step.statistics_).any())
    return not getattr(step, "clip", False)


def _calculate(step: Any, numbers: Floats) -> Floats:
    match type(step).__name__:
        case "SimpleImputer":
            missing = np.isnan(numbers)
            fills = step.statistics_.astype(getattr(step, "_fill_dtype", np.float64))
            numbers = np.where(missing, fills[:, None], numbers)
            marks = step.indicator_.features_ if step.add_indicator else []
            return np.concatenate([numbers, missing[marks]])
        case "MinMaxScaler":
            return np.asarray(numbers * step.scale_[:, None] + step.min_[:, None])
        case "StandardScaler":
            centre = step.mean_ if step.with_mean else None
            scale = step.scale_ if step.with_std else None
        case _:
            centre = step.center_ if step.with_centering else None
            scale = step.scale_ if step.with_scaling else None
    numbers = numbers if centre is None else numbers - centre[:, None]
    return numbers if scale is None else numbers / scale[:, None]
