"""The outputs of a scikit-learn tree or forest, by the quickest route that gives the same bits.

An explanation makes many small calls, and in each scikit-learn checks every column again and sets
up a joblib task for every tree. The sums here are the same, in the same order.
"""

import mmap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from operator import is_
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whywhere.models.feeding import Feed
from whywhere.models.signature import Floats
from whywhere.models.trees.preparation import (
    Columns,
    Preparation,
    branches_of,
    is_exactly,
    steps_of,
)

if TYPE_CHECKING:
    from whywhere.models.trees.walking import PackedForest

# Rows × trees. By then scikit-learn's walks have taken about as long as compiling ours does.
WALKS_BEFORE_COMPILING = 4_000_000
# Each route is compared with the model on its first rows.
CHECKED_ROWS = 500
_ROOM_FOR_COMPILER = 1 << 30
_WIDEST, _CELLS_AT_ONCE = 2_048, 2_000_000
_TASKS = ("Classifier", "Regressor")
_TREES = [kind + task for kind in ("DecisionTree", "ExtraTree") for task in _TASKS]
_FORESTS = [kind + task for kind in ("RandomForest", "ExtraTrees") for task in _TASKS]


def is_forest(model: Any) -> bool:
    *_, last = steps_of(model)
    trees = last.estimators_ if is_exactly(last, *_FORESTS) else [last]
    return all(is_exactly(tree, *_TREES) and tree.n_outputs_ == 1 for tree in trees)


class Forest:
    """A model that `is_forest`. `as_fitted` feeds it a frame, and `original` answers for one."""

    def __init__(
        self,
        model: Any,
        feeds: Sequence[Feed | None],
        as_fitted: Callable[[pd.DataFrame], Any],
        original: Callable[[pd.DataFrame], Floats],
    ) -> None:
        self._model, self._feeds = model, feeds
        self._as_fitted, self._original = as_fitted, original
        *self._steps, self._last = steps_of(model)
        self._trees = [member.tree_ for member in getattr(self._last, "estimators_", [self._last])]
        self._branches = branches_of(self._steps, feeds)
        self._fitted = list(self._state())
        self._walks = 0
        self._sound = True
        self.checked: Counter[tuple[bool, bool]] = Counter()

    def __reduce__(self) -> tuple[Any, ...]:
        return Forest, (self._model, self._feeds, self._as_fitted, self._original)

    @property
    def rowwise(self) -> bool:
        return self._branches is not None

    def run(self, frame: pd.DataFrame) -> Floats:
        state = list(self._state())
        if len(state) != len(self._fitted) or not all(map(is_, state, self._fitted)):
            self._sound = False
        if not self._sound:
            return self._original(frame)
        try:
            route, outputs = self._evaluate(frame)
        except Exception:  # noqa: BLE001
            return self._original(frame)  # Whatever is wrong, the model says it in its own words.
        if self.checked[route] < CHECKED_ROWS:
            first = frame.iloc[:CHECKED_ROWS] if self.rowwise else frame
            if not np.array_equal(self._original(first), outputs[: len(first)]):
                self._sound = False
                return self._original(frame)
            self.checked[route] += len(first)
        return outputs

    def _state(self) -> Iterator[Any]:
        """Yield the objects that fitting again, or setting a parameter, would replace."""
        inner = (step for branch in self._branches or [] for step in branch.steps)
        for step in (*steps_of(self._model), *inner):
            yield step
            yield from [value for name, value in vars(step).items() if name[0] != "_"]
        yield from [member.tree_ for member in getattr(self._last, "estimators_", [])]

    def _evaluate(self, frame: pd.DataFrame) -> tuple[tuple[bool, bool], Floats]:
        self._walks += len(frame) * len(self._trees)
        packed = self._packed if self._walks > WALKS_BEFORE_COMPILING else None
        size = 1 + _CELLS_AT_ONCE // self._last.n_features_in_
        sums = []
        for start in range(0, len(frame), size):
            part = frame.iloc[start : start + size] if len(frame) > size else frame
            columns = None if self._preparation is None else self._preparation.columns(part)
            if columns is None:
                rows = self._prepare(frame)
                sums = [
                    self._sums(rows[at : at + size], packed) for at in range(0, len(frame), size)
                ]
                break
            sums.append(self._sums(columns.T, packed))
        return (columns is not None, packed is not None), np.concatenate(sums) / len(self._trees)

    def _sums(self, rows: Any, packed: "PackedForest | None") -> Floats:
        if packed is not None:
            return packed.sums(_columns(rows))
        total = np.zeros((rows.shape[0], self._trees[0].max_n_classes))
        for tree in self._trees:
            total += tree.predict(rows)
        return total

    def _prepare(self, frame: pd.DataFrame) -> Any:
        """Return the trees' inputs by the model's own steps and checks, perhaps as sparse rows."""
        from joblib import parallel_config

        rows = self._as_fitted(frame)
        with parallel_config(backend="sequential"):
            for step in self._steps:
                rows = step.transform(rows)
        options = {} if is_exactly(self._last, *_FORESTS) else {"check_input": True}
        return self._last._validate_X_predict(rows, **options)

    @cached_property
    def _preparation(self) -> Preparation | None:
        if self._branches is not None:
            with suppress(Exception):
                return Preparation(
                    self._branches, self._feeds, lambda f: _columns(self._prepare(f))
                )
        return None

    @cached_property
    def _packed(self) -> "PackedForest | None":
        if self._last.n_features_in_ <= _WIDEST:
            with suppress(Exception):
                # Short of a host's memory limit, the compiler would abort the process.
                mmap.mmap(-1, _ROOM_FOR_COMPILER).close()
                from whywhere.models.trees.walking import PackedForest

                packed = PackedForest(self._trees)
                packed.sums(np.zeros((self._last.n_features_in_, 1), dtype=np.float32))
                return packed
        return None


def _columns(rows: Any) -> Columns:
    columns: Columns = (rows if isinstance(rows, np.ndarray) else rows.toarray()).T
    return columns
