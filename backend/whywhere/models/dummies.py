"""Let a model that was fitted on `pandas.get_dummies(table)` read the table itself."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from whywhere.models.columns import spread
from whywhere.models.feeding import MISSING_CODE, UNSEEN_CODE, Vocabulary, frame_of
from whywhere.models.predictions import listed
from whywhere.models.signature import Floats, Input, Predictor
from whywhere.tables.kinds import factorize

_CHECKED_ROWS = 100_000


class _Indicators:
    """The inputs that stand for the values of one column, by the endings of their names."""

    def __init__(self, endings: dict[str, str]) -> None:
        self.inputs = list(endings)
        self._vocabulary = Vocabulary(endings.values())
        self._missing = self._vocabulary.code_of("nan")  # From dummy_na=True.

    def position_of(self, value: Any) -> int:
        """Return which input the value switches on, or a negative number for none."""
        code = self._vocabulary.code_of(value)
        if code == UNSEEN_CODE and isinstance(value, str):
            code = self._vocabulary.code_of(_without_spaces(value))
        return self._missing if code == MISSING_CODE else code

    def expand(self, column: pd.Series) -> dict[str, Any]:
        codes, values = factorize(column)
        chosen = np.array([*map(self.position_of, values), self._missing])[codes]
        return {name: chosen == position for position, name in enumerate(self.inputs)}


class _Expanding:
    def __init__(
        self,
        model: Predictor,
        inputs: list[Input],
        groups: dict[str, _Indicators],
        notes: list[str],
    ) -> None:
        self._model = model
        self._names = [one.name for one in inputs]
        self._groups = groups
        made = {name for group in groups.values() for name in group.inputs}
        self._own = [*(one for one in inputs if one.name not in made), *map(Input, groups)]
        notes = [*model.signature.notes, *notes]
        self.signature = replace(model.signature, inputs=self._own, notes=notes)

    def run(self, frame: pd.DataFrame) -> Floats:
        arrays: dict[str, Any] = {}
        for one, (_, column) in zip(self._own, frame.items(), strict=True):
            group = self._groups.get(one.name)
            arrays |= {one.name: column.array} if group is None else group.expand(column)
        return self._model.run(frame_of({name: arrays[name] for name in self._names}))


def with_dummies(model: Predictor, table: pd.DataFrame, found: list[str | None]) -> Predictor:
    """Make inputs such as `city_Oslo` from their column, where `found` has no column for them."""
    inputs = model.signature.inputs or []
    prefixes = {
        f"{spell(name)}_": name
        for name in table.columns
        if name not in found
        for spell in (_without_spaces, str)
    }
    longest_first = sorted(prefixes, key=len, reverse=True)
    endings: dict[str, dict[str, str]] = defaultdict(dict)
    for one, column in zip(inputs, found, strict=True):
        if column is None and (prefix := next(filter(one.name.startswith, longest_first), None)):
            endings[prefixes[prefix]][one.name] = one.name.removeprefix(prefix)
    groups, notes = {}, []
    for name, named in endings.items():
        group = _Indicators(named)
        values = factorize(table[name].iloc[spread(len(table), _CHECKED_ROWS)])[1]
        without = [value for value in values if group.position_of(value) < 0]
        # An input such as `age_squared` matches no value.
        if len(without) < len(values):
            groups[name] = group
            rest = f" All are 0 for {listed(without)}." if without else ""
            notes.append(f"The inputs {listed(group.inputs, 3)} are made from {name!r}.{rest}")
    return _Expanding(model, inputs, groups, notes) if groups else model


def _without_spaces(text: str) -> str:
    """LightGBM stores names so."""
    return text.replace(" ", "_")
