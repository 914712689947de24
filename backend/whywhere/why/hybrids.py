"""The model's outputs for hybrids: rows that mix one row's values with the background's."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from whywhere.errors import ModelError
from whywhere.models.binding import BoundModel
from whywhere.models.feeding import frame_of
from whywhere.models.signature import ModelStoppedError
from whywhere.why.background import Attributes, Background
from whywhere.why.columns import MISSING_CODE, Cell, Flags, Floats, Ints

CELLS_PER_CALL = 4_000_000
_MOST_SUSPECTS = 20


def values_of(cells: Sequence[Cell], codes: Ints) -> list[Any]:
    """Return each attribute's values in some hybrids."""
    return [cell.take(column) for cell, column in zip(cells, codes.T.copy(), strict=True)]


def answer(model: BoundModel, values: Sequence[Any]) -> Floats:
    return model.outputs(frame_of(dict(zip(model.features, values, strict=True))))


class Hybrids:
    """Asks the model about the hybrids of one row, each of them once, in as few calls as can be.

    A block of hybrids is an array of codes whose last axis is the attributes. Nothing is shared
    between requests, so that a result never depends on what was explained before.
    """

    def __init__(
        self,
        background: Background,
        cells: Sequence[Cell],
        ask: Callable[[Ints], Floats] | None = None,
    ) -> None:
        self._ask = ask or (lambda codes: answer(background.model, values_of(cells, codes)))
        self.background = background
        self.cells = cells
        self.codes: Ints = np.array([cell.code for cell in cells], dtype=np.int32)
        self._keys: Ints = np.empty(0, dtype=np.int64)  # ascending
        self._outputs: Floats = np.empty((0, len(background.model.classes) or 1))
        self._waiting: list[tuple[Ints, Ints]] = []  # blocks and their keys

    def keeping(self, kept: Attributes, places: Ints) -> Ints:
        """Return these rows of the pool, with the row's own values in the kept attributes."""
        block = self.background.pool_codes[:, places].T.copy()
        block[:, list(kept)] = self.codes[list(kept)]
        return block

    def keeping_each(self, sets: Sequence[Attributes], places: Ints) -> Ints:
        """Return what `keeping` does for each set, as one block."""
        kept = np.zeros((len(sets), 1, len(self.codes)), dtype=bool)
        for flags, attributes in zip(kept[:, 0], sets, strict=True):
            flags.put(list(attributes), True)
        return np.where(kept, self.codes, self.keeping(frozenset(), places))

    def omitting(self, omitted: Attributes, positions: Ints) -> Ints:
        """Return copies of the row, with the omitted attributes from these background rows."""
        block = np.tile(self.codes, (len(positions), 1))
        for attribute in omitted:
            block[:, attribute] = self.background.columns[attribute].codes[positions]
        return block

    def queue(self, blocks: Iterable[Ints]) -> None:
        """Send blocks that are needed later along with the next call."""
        self._waiting += [(block, self._key(block)) for block in blocks]

    def outputs(self, blocks: Iterable[Ints]) -> list[Floats]:
        """Return each block's outputs. Blocks are read lazily, so that memory stays bounded."""
        keys, cells = [], 0
        for block in blocks:
            keys.append(self._key(block))
            if not self._known(keys[-1]).all():
                self._waiting.append((block, keys[-1]))
                cells += block.size
            if cells > CELLS_PER_CALL:
                self._call()
                cells = 0
        if cells:
            self._call()
        return [self._outputs.take(self._keys.searchsorted(block), axis=0) for block in keys]

    def own_output(self) -> Floats:
        """Return the outputs for the row itself."""
        return self.outputs([self.codes])[0]

    def _key(self, block: Ints) -> Ints:
        return np.asarray(np.einsum("...a,a", block, self.background.multipliers))

    def _known(self, keys: Ints) -> Flags:
        if not len(self._keys):
            return np.zeros(np.shape(keys), dtype=bool)
        return np.asarray(self._keys.take(self._keys.searchsorted(keys), mode="clip") == keys)

    def _call(self) -> None:
        waiting, self._waiting = self._waiting, []
        codes = np.concatenate([block.reshape(-1, len(self.codes)) for block, _ in waiting])
        keys = np.concatenate([keys.ravel() for _, keys in waiting])
        # In their first order, similar rows are adjacent, which trees predict faster.
        new = np.flatnonzero(~(pd.Index(keys, copy=False).duplicated() | self._known(keys)))
        try:
            outputs = self._ask(codes.take(new, axis=0))
        except ModelError as error:
            if error.column is None and not isinstance(error, ModelStoppedError):
                error.column = self._culprit()
            raise
        order = keys[new].argsort()
        keys = np.concatenate([self._keys, keys[new[order]]])
        outputs = np.concatenate([self._outputs, outputs.take(order, axis=0)])
        order = keys.argsort(kind="stable")  # This merges two sorted runs.
        self._keys = keys[order]
        self._outputs = outputs.take(order, axis=0)

    def _culprit(self) -> str | None:
        """Find a value of the row that the model rejects, by trying it in a background row."""
        ordinary = np.array([column.codes[0] for column in self.background.columns], np.int32)
        if self._rejects(ordinary):
            return None
        unusual = [
            a for a, cell in enumerate(self.cells) if cell.unseen or cell.code == MISSING_CODE
        ]
        usual = [a for a in range(len(self.cells)) if a not in unusual]
        for attribute in (unusual + usual)[:_MOST_SUSPECTS]:
            trial = ordinary.copy()
            trial[attribute] = self.codes[attribute]
            if self._rejects(trial):
                return self.cells[attribute].column.name
        return None

    def _rejects(self, codes: Ints) -> bool:
        try:
            self._ask(codes[None])
        except ModelStoppedError:
            raise
        except ModelError:
            return True
        return False
