"""LIME for a table's row: an attribute is off when it has a value from outside the row's bin."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from whywhere.errors import InputError
from whywhere.models.binding import BoundModel
from whywhere.models.feeding import frame_of
from whywhere.patterns.pattern import item_text
from whywhere.tables.labels import value_label
from whywhere.why.background import Background
from whywhere.why.columns import Cell, Floats, Ints
from whywhere.why.hybrids import Hybrids
from whywhere.why.lime.core import Settings, fit
from whywhere.why.lime.result import Lime, Target, fields_of
from whywhere.why.lime.text import TextLime, Words

_sorted_pools: WeakKeyDictionary[Background, Ints] = WeakKeyDictionary()


def explain_row(hybrids: Hybrids, index: int | None, settings: Settings) -> Lime:
    background, cells = hybrids.background, hybrids.cells
    if background not in _sorted_pools:
        _sorted_pools[background] = np.sort(background.pool_codes, axis=1)
    draws = settings.draws(len(cells), "attributes")
    columns = zip(cells, _sorted_pools[background], draws.T, strict=True)
    block = np.stack([_perturbed(*column) for column in columns], dtype=np.int32).T
    outputs = hybrids.outputs([block])[0]
    index, target = _target(background.model, outputs[0], index)
    found = fit(block == hybrids.codes, outputs[:, index], settings.max_features)
    names = pd.Index(background.model.features, name="attribute")
    labels = [item_text(cell.column.name, value_label(cell.value)) for cell in cells]
    return Lime(**fields_of(found, target, names, labels))


def explain_words(hybrids: Hybrids, column: str, index: int | None, settings: Settings) -> TextLime:
    """Remove words from one cell, while the other attributes keep the row's values."""
    model = hybrids.background.model
    [attribute] = hybrids.background.attributes([column])
    text = hybrids.cells[attribute].value
    if not isinstance(text, str):
        raise InputError(f"{column!r} holds no text in this row.", column=column)

    def ask(texts: list[str]) -> Floats:
        arrays = {c.column.name: c.take(np.full(len(texts), c.code)) for c in hybrids.cells}
        return model.outputs(frame_of(arrays | {column: pd.array(texts, dtype="str")}))

    words = Words(text)
    on, outputs = words.sample(ask, settings)
    index, target = _target(model, outputs[0], index)
    return words.result(fit(on, outputs[:, index], settings.max_features), target)


def _perturbed(cell: Cell, ascending: Ints, draws: Floats) -> Ints:
    """Return the row's code where a draw is on, and otherwise that quantile of the other codes."""
    for own in (cell.item_codes, range(cell.code, cell.code + 1)):
        start, stop = ascending.searchsorted(np.array([own.start, own.stop], ascending.dtype))
        if others := len(ascending) - (stop - start):
            places = (draws * others).astype(np.intp)
            places += (places >= start) * (stop - start)
            return np.where(draws < 1, ascending.take(places, mode="clip"), cell.code)
    return np.full(len(draws), cell.code)


def _target(model: BoundModel, own: Floats, index: int | None) -> tuple[int, Target]:
    if not model.classes:
        return 0, Target(model.output, float(own[0]), None, float(own[0]))
    predicted = int(model.decide(own[None])[0])
    index = predicted if index is None else index
    classes = model.classes
    return index, Target(model.output, classes[predicted], classes[index], float(own[index]))
