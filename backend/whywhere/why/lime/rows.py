"""LIME for a table's row: an attribute is off when it has a value from outside the row's bin."""

import numpy as np
import pandas as pd

from whywhere.errors import InputError
from whywhere.models.binding import BoundModel
from whywhere.models.feeding import frame_of
from whywhere.patterns.pattern import item_text
from whywhere.tables.labels import value_label
from whywhere.why.columns import MISSING_CODE, Cell, Flags, Floats, Ints
from whywhere.why.distance import gower
from whywhere.why.hybrids import Hybrids
from whywhere.why.lime.core import Settings, fit
from whywhere.why.lime.result import Lime, Target, fields_of
from whywhere.why.lime.text import TextLime, Words

# A sample has this many attributes off on average, within these shares of them.
_CHANGES = 0.7
_RAREST, _COMMONEST = 0.05, 0.25
# However few the samples, each attribute should be off in about this many.
_FEWEST_OFF = 50
# Gaps beyond this quantile count as equal, so that a few outliers do not take over.
_FAR = 0.9


def explain_row(hybrids: Hybrids, index: int | None, settings: Settings) -> Lime:
    background, cells = hybrids.background, hybrids.cells
    off_share = min(max(_CHANGES / len(cells), _RAREST, _FEWEST_OFF / settings.samples), _COMMONEST)
    draws = settings.draws(len(cells), "attributes", off_share)
    columns = zip(cells, draws.T, strict=True)
    block = np.stack([_perturbed(*column) for column in columns]).T
    # Most samples are repeats. The first, the row itself, keeps its place.
    distinct = background.distinct(block)
    block = block[distinct.positions]
    outputs = hybrids.outputs([block])[0]
    index, target = _target(background.model, outputs[0], index)
    on, answers, repeats = block == hybrids.codes, outputs[:, index], np.bincount(distinct.groups)
    found = fit(on, answers, settings.max_features, repeats, _luck(block, on, answers, repeats))
    labels = [item_text(cell.column.name, value_label(cell.value)) for cell in cells]
    return Lime(**fields_of(found, target, background.model.features, "attribute", labels))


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
    codes = np.full(len(draws), cell.code, dtype=np.int32)
    total = _stand_ins(cell).cumsum()
    if total[-1]:
        off = np.flatnonzero(draws < 1)
        codes[off] = total.searchsorted(draws[off] * total[-1], side="right") + MISSING_CODE
    return codes


def _stand_ins(cell: Cell) -> Floats:
    """Weigh the values that may replace the row's, from the missing one up, by their rows.

    A number also counts by its distance, since a near one hardly switches the attribute off.
    """
    column = cell.column
    below = column.rows_below
    counts = np.concatenate([[len(column.codes) - below[-1]], below[1:] - below[:-1]])
    for own in (cell.item_codes, range(cell.code, cell.code + 1)):
        weights = counts.astype(np.float64)
        weights[own.start - MISSING_CODE : own.stop - MISSING_CODE] = 0
        if weights.any():
            break
    if cell.number is None or not weights.any():
        return weights
    gaps = gower([cell], np.arange(MISSING_CODE, len(column.values))[None])
    order = gaps.argsort()
    far = gaps[order[weights[order].cumsum().searchsorted(_FAR * weights.sum())]]
    return np.asarray(weights * np.minimum(gaps, far))


def _luck(block: Ints, on: Flags, answers: Floats, repeats: Ints) -> Floats:
    """Return how far each sample's stand-ins, taken one by one, lie from the average stand-in.

    This is a control variate: the luck of a strong attribute would blur the weights of the weak.
    """
    luck = np.zeros(len(block))
    alone = on.sum(axis=1) == on.shape[1] - 1
    for codes, kept in zip(block.T, on.T, strict=True):
        off = np.flatnonzero(~kept)
        known = off[alone[off]]
        if len(known) > 1:
            known = known[codes[known].argsort()]
            effects = np.interp(codes[off], codes[known], answers[known])
            luck[off] += effects - effects @ repeats[off] / repeats[off].sum()
    return luck


def _target(model: BoundModel, own: Floats, index: int | None) -> tuple[int, Target]:
    if not model.classes:
        return 0, Target(model.output, float(own[0]), None, float(own[0]))
    predicted = int(model.decide(own[None])[0])
    index = predicted if index is None else index
    classes = model.classes
    return index, Target(model.output, classes[predicted], classes[index], float(own[index]))
