"""The model's outputs for hybrids: rows that mix one row's values with the background's."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from whywhere.errors import ModelError
from whywhere.models.binding import BoundModel
from whywhere.models.feeding import frame_of
from whywhere.models.signature import ModelStoppedError
from whywhere.why.background import Attributes, Background
from whywhere.why.columns import MISSING_CODE, Cell, Floats, Ints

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
        self._places: Ints = np.empty(0, dtype=np.int64)  # of each key's outputs
        self._outputs: Floats = np.empty((0, len(background.model.classes) or 1))
        self._waiting: list[Ints] = []

    def keeping(self, kept: Attributes, places: Ints) -> Ints:
        """Return these rows of the pool, with the row's own values in the kept attributes."""
        block = self.background.pool_codes.take(places, axis=1).T.copy()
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
        self._waiting += blocks

    def outputs(self, blocks: Iterable[Ints]) -> list[Floats]:
        """Return each block's outputs. Blocks are read lazily, so that memory stays bounded."""
        found: list[Floats] = []
        batch, cells = [], 0
        for block in blocks:
            batch.append(block)
            cells += block.size
            if cells > CELLS_PER_CALL:
                found += self._answers(batch)
                batch, cells = [], 0
        return found + self._answers(batch) if batch else found

    def own_output(self) -> Floats:
        """Return the outputs for the row itself."""
        return self.outputs([self.codes])[0]

    def _answers(self, blocks: list[Ints]) -> list[Floats]:
        rows = [block.reshape(-1, len(self.codes)) for block in (*self._waiting, *blocks)]
        self._waiting = []
        places = self._places_of(np.concatenate(rows))
        ends = list(accumulate(map(len, rows), initial=0))[-len(blocks) - 1 :]
        return [
            self._outputs.take(places[start:end].reshape(block.shape[:-1]), axis=0)
            for block, (start, end) in zip(blocks, pairwise(ends), strict=True)
        ]

    def _places_of(self, codes: Ints) -> Ints:
        """Return where the hybrids' outputs are kept, after one call for those that are new."""
        distinct = self.background.distinct(codes)
        keys = distinct.keys
        places: Ints = np.full(len(keys), -1)
        known = len(self._outputs)
        # Ascending keys are found several times faster.
        order = keys.argsort()
        if known:
            at = np.minimum(self._keys.searchsorted(keys[order]), known - 1)
            places[order] = np.where(self._keys[at] == keys[order], self._places[at], -1)
        # In their first order, similar rows are adjacent, which trees predict faster.
        new = np.flatnonzero(places < 0)
        if len(new):
            outputs = self._call(codes.take(distinct.positions[new], axis=0))
            added = order[places[order] < 0]
            places[new] = np.arange(known, known + len(new))
            self._remember(keys[added], places[added], outputs)
        return places[distinct.groups]

    def _remember(self, keys: Ints, places: Ints, outputs: Floats) -> None:
        keys = np.concatenate([self._keys, keys])
        order = keys.argsort(kind="stable")  # This merges two sorted runs.
        self._keys, self._places = keys[order], np.concatenate([self._places, places])[order]
        self._outputs = np.concatenate([self._outputs, outputs])

    def _call(self, codes: Ints) -> Floats:
        try:
            return self._ask(codes)
        except ModelError as error:
            if error.column is None and not isinstance(error, ModelStoppedError):
                error.column = self._culprit()
            raise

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
