"""The model's outputs for hybrids: rows that mix one row's values with the background's."""

from collections.abc import Iterable, Sequence

import numpy as np

from whywhere.errors import ModelError
from whywhere.models.feeding import frame_of
from whywhere.models.signature import ModelStoppedError
from whywhere.why.background import Attributes, Background
from whywhere.why.columns import MISSING_CODE, Cell, Flags, Floats, Ints

_CELLS_PER_CALL = 4_000_000
_MOST_SUSPECTS = 20


class Hybrids:
    """Asks the model about the hybrids of one row, each of them once, in as few calls as can be.

    A block of hybrids is an array of codes whose last axis is the attributes. Nothing is shared
    between requests, so that a result never depends on what was explained before.
    """

    def __init__(self, background: Background, cells: Sequence[Cell]) -> None:
        self.background = background
        self.cells = cells
        self.codes: Ints = np.array([cell.code for cell in cells], dtype=np.int32)
        self._keys: Ints = np.empty(0, dtype=np.int64)  # ascending
        self._outputs: Floats = np.empty((0, len(background.model.classes) or 1))
        self._waiting: list[Ints] = []

    def keeping(self, kept: Attributes, places: Ints) -> Ints:
        """Return these rows of the pool, with the row's own values in the kept attributes."""
        block = self.background.pool_codes[:, places].T.copy()
        block[:, list(kept)] = self.codes[list(kept)]
        return block

    def omitting(self, omitted: Attributes, positions: Ints) -> Ints:
        """Return copies of the row, with the omitted attributes from these background rows."""
        block = np.tile(self.codes, (len(positions), 1))
        for attribute in omitted:
            block[:, attribute] = self.background.columns[attribute].codes[positions]
        return block

    def queue(self, blocks: Iterable[Ints]) -> None:
        """Send blocks that are needed later along with the next call."""
        self._waiting += blocks

    def outputs(self, blocks: Iterable[Ints]) -> list[Floats]:
        """Return each block's outputs. Blocks are read lazily, so that memory stays bounded."""
        keys, cells = [], 0
        for block in blocks:
            keys.append(block @ self.background.multipliers)
            if not self._known(keys[-1]).all():
                self._waiting.append(block)
                cells += block.size
            if cells > _CELLS_PER_CALL:
                self._call()
                cells = 0
        if cells:
            self._call()
        return [self._outputs[self._keys.searchsorted(block)] for block in keys]

    def own_output(self) -> Floats:
        """Return the outputs for the row itself."""
        return self.outputs([self.codes])[0]

    def _known(self, keys: Ints) -> Flags:
        if not len(self._keys):
            return np.zeros(np.shape(keys), dtype=bool)
        return np.asarray(self._keys.take(self._keys.searchsorted(keys), mode="clip") == keys)

    def _call(self) -> None:
        codes = np.concatenate([block.reshape(-1, len(self.codes)) for block in self._waiting])
        self._waiting = []
        keys, first = np.unique(codes @ self.background.multipliers, return_index=True)
        new = ~self._known(keys)
        # In their first order, similar rows are adjacent, which trees predict faster.
        order = first[new].argsort()
        outputs = np.empty((len(order), self._outputs.shape[1]))
        try:
            outputs[order] = self._ask(codes[first[new][order]])
        except ModelError as error:
            if error.column is None and not isinstance(error, ModelStoppedError):
                error.column = self._culprit()
            raise
        places = self._keys.searchsorted(keys[new])
        self._keys = np.insert(self._keys, places, keys[new])
        self._outputs = np.insert(self._outputs, places, outputs, axis=0)

    def _ask(self, codes: Ints) -> Floats:
        columns = zip(self.cells, np.ascontiguousarray(codes.T), strict=True)
        frame = frame_of({cell.column.name: cell.take(column) for cell, column in columns})
        return self.background.model.outputs(frame)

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
