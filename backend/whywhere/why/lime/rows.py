"""LIME for a table's row: an attribute is off when it has a value from outside the row's bin."""

import numpy as np
import pandas as pd

from whywhere.errors import InputError
from whywhere.models.binding import BoundModel
from whywhere.models.feeding import frame_of
from whywhere.patterns.pattern import item_text
from whywhere.tables.labels import value_label
from whywhere.why.columns import MISSING_CODE, Cell, Floats, Ints
from whywhere.why.distance import gower
from whywhere.why.hybrids import Hybrids
from whywhere.why.lime.core import Settings, fit
from whywhere.why.lime.result import Lime, Target, fields_of
from whywhere.why.lime.text import TextLime, Words

# Gaps beyond this quantile count as equal, so that a few outliers do not take over.
_FAR = 0.9


def explain_row(hybrids: Hybrids, index: int | None, settings: Settings) -> Lime:
    background, cells = hybrids.background, hybrids.cells
    draws = settings.draws(len(cells), "attributes")
    columns = zip(cells, draws.T, strict=True)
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


def _perturbed(cell: Cell, draws: Floats) -> Ints:
    """Return the row's code where a draw is on, and otherwise that quantile of the stand-ins."""
    codes = np.full(len(draws), cell.code)
    total = _stand_ins(cell).cumsum()
    if total[-1]:
        off = draws < 1
        codes[off] = total.searchsorted(draws[off] * total[-1], side="right") + MISSING_CODE
    return codes


def _stand_ins(cell: Cell) -> Floats:
    """Weigh the values that may replace the row's, from the missing one up, by their rows.

    A number also counts by its distance, since a near one hardly switches the attribute off.
    """
    column = cell.column
    counts = np.diff(column.rows_below, prepend=column.rows_below[-1] - len(column.codes))
    for own in (cell.item_codes, range(cell.code, cell.code + 1)):
        weights = counts.astype(np.float64)
        weights[own.start - MISSING_CODE : own.stop - MISSING_CODE] = 0
        if weights.any():
            break
    if cell.number is None or not weights.any():
        return weights
    gaps = gower([cell], np.arange(MISSING_CODE, len(column.values))[None])
    far = np.quantile(gaps, _FAR, weights=weights, method="inverted_cdf")
    return np.asarray(weights * np.minimum(gaps, far))


def _target(model: BoundModel, own: Floats, index: int | None) -> tuple[int, Target]:
    if not model.classes:
        return 0, Target(model.output, float(own[0]), None, float(own[0]))
    predicted = int(model.decide(own[None])[0])
    index = predicted if index is None else index
    classes = model.classes
    return index, Target(model.output, classes[predicted], classes[index], float(own[index]))
