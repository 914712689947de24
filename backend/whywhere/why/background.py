"""The rows that stand in for an attribute when it is omitted, and the model's view of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from whywhere.errors import InputError
from whywhere.models.binding import BoundModel
from whywhere.models.predictions import listed
from whywhere.why.columns import Cell, Column, Floats, Ints

EXACT_COMBINATIONS = 2_048
SEARCH_ROWS = 64
# Together these bound time and memory on long and on wide tables.
_POOL_ROWS, _POOL_CELLS = 50_000, 5_000_000
_SINGLES_CELLS, _FEWEST_COMBINATIONS = 32_000_000, 32

Attributes = frozenset[int]
Row = Mapping[Any, Any] | pd.Series


@dataclass(frozen=True, eq=False)
class Combinations:
    """Background rows, one for each joint value of some attributes, and the share of each."""

    positions: Ints
    weights: Floats
    exact: bool


@dataclass(frozen=True, eq=False)
class Distinct:
    """Different `keys` in order of appearance, a row that has each, and every row's group."""

    keys: Ints
    positions: Ints
    groups: Ints

    @classmethod
    def of(cls, row_keys: Ints) -> "Distinct":
        groups, keys = pd.factorize(row_keys)
        positions = np.empty(len(keys), dtype=np.intp)
        positions[groups] = np.arange(len(groups))
        return cls(keys, positions, groups)


class Background:
    """A background table in the model's columns. Everything is computed on first use.

    The `pool` is the background in a seeded random order, cut short if it is huge. It supplies
    the neighbours, and its first rows are the one sample that every estimate uses.
    """

    def __init__(
        self, model: BoundModel, table: pd.DataFrame, cuts: dict[str, list[float]], seed: int
    ) -> None:
        self.model = model
        self.table = table[model.features]
        self.seed = seed
        self.cuts = cuts
        rows, width = self.table.shape
        size = min(rows, _POOL_ROWS, max(EXACT_COMBINATIONS, _POOL_CELLS // width))
        self.pool: Ints = np.random.default_rng(seed).choice(rows, size, replace=False)
        # Fixed multipliers turn a row of codes into one 64-bit key.
        self._multipliers = np.random.default_rng(0).integers(2**63, size=width) | 1
        self.combinations = lru_cache(maxsize=width + 512)(self._combinations)

    @cached_property
    def columns(self) -> list[Column]:
        return [Column(self.table[name], self.cuts.get(name)) for name in self.model.features]

    @cached_property
    def pool_codes(self) -> Ints:
        """The pool's codes, one row for each attribute."""
        return np.stack([column.codes[self.pool] for column in self.columns], dtype=np.int32)

    @cached_property
    def outputs(self) -> Floats:
        """The model's outputs for the pool."""
        outputs = self.model.predict(self.table.iloc[self.pool]).outputs
        return np.asarray(outputs, dtype=np.float64)

    @cached_property
    def mean_output(self) -> Floats:
        return np.asarray(self.outputs.mean(axis=0))

    @cached_property
    def search_sample(self) -> Ints:
        """A few places in the pool, spread evenly over the model's outputs."""
        order = np.lexsort((self.outputs.max(axis=1), self.outputs.argmax(axis=1)))
        size = min(SEARCH_ROWS, len(order))
        places: Ints = ((np.arange(size) + 0.5) * len(order) / size).astype(int)
        return order[places]

    def cells(self, row: Row) -> list[Cell]:
        """Read the model's columns from a row, and ignore the rest of it."""
        if isinstance(row, pd.DataFrame) and len(row) == 1:
            row = {name: column.iloc[0] for name, column in row.items()}
        if not isinstance(row, Mapping | pd.Series):
            raise InputError(
                f"row must be one row, as a Series or a dict, not {type(row).__name__}. "
                "table.iloc[0] is the first row of a table."
            )
        values = {str(name): value for name, value in row.items()}
        if absent := [name for name in self.model.features if name not in values]:
            raise InputError(
                f"The row lacks {listed(absent)}, which the model needs.",
                code="unknown_column",
                column=absent[0],
            )
        return [column.cell(values[column.name]) for column in self.columns]

    def attributes(self, names: Sequence[str]) -> Attributes:
        """Return the positions of the named attributes."""
        names = [names] if isinstance(names, str) else [str(name) for name in names]
        for name in names:
            if name not in self.model.features:
                raise InputError(
                    f"The model does not read {name!r}. "
                    f"Its attributes are {listed(self.model.features, 30)}.",
                    code="unknown_column",
                    column=name,
                )
        return frozenset(map(self.model.features.index, names))

    def distinct(self, codes: Ints) -> Distinct:
        """Group equal rows of codes."""
        return Distinct.of(np.einsum("ra,a", codes, self._multipliers))

    def _combinations(self, attributes: Attributes) -> Combinations:
        limit = EXACT_COMBINATIONS
        if len(attributes) == 1:
            # Omitting each attribute in turn costs width × width × limit cells.
            limit = min(limit, max(_FEWEST_COMBINATIONS, _SINGLES_CELLS // len(self.columns) ** 2))
        keys = np.zeros(len(self.table), dtype=np.int64)
        for attribute in attributes:
            keys += self.columns[attribute].codes * self._multipliers[attribute]
        distinct = Distinct.of(keys)
        if len(distinct.keys) > limit:
            return Combinations(self.pool[:limit], np.full(limit, 1 / limit), exact=False)
        shares = np.bincount(distinct.groups) / len(keys)
        return Combinations(distinct.positions, shares, exact=True)
