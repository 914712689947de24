"""Prediction difference: how far the output falls when attributes are omitted (Eq. 4.2)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from whywhere.why.background import Attributes
from whywhere.why.columns import Floats, Ints
from whywhere.why.hybrids import Hybrids

_ROUNDING_NOISE = 1e-12


@dataclass(frozen=True, eq=False)
class Difference:
    """One entry for each class. `movement` is the mean absolute change of the output."""

    mean: Floats
    standard_error: Floats
    movement: Floats


def omissions(hybrids: Hybrids, sets: Sequence[Attributes]) -> Iterator[Ints]:
    """Yield the hybrids that `differences` asks the model about."""
    for omitted in sets:
        if not _is_everything(hybrids, omitted):
            yield hybrids.omitting(omitted, hybrids.background.combinations(omitted).positions)


def differences(hybrids: Hybrids, sets: Sequence[Attributes]) -> list[Difference]:
    """Return the prediction difference of each set of attributes, for every class."""
    background = hybrids.background
    answers = iter(hybrids.outputs(chain([hybrids.codes], omissions(hybrids, sets))))
    own = next(answers)
    found = []
    for omitted in sets:
        if _is_everything(hybrids, omitted):
            outputs, exact = background.outputs, True
            weights = np.full(len(outputs), 1 / len(outputs))
        else:
            combinations = background.combinations(omitted)
            outputs, weights, exact = next(answers), combinations.weights, combinations.exact
        # With a line for each class, the sums run along the memory.
        changes, error = np.subtract(own[:, None], outputs.T, order="C"), np.zeros_like(own)
        if not exact:
            unsampled = 1 - len(outputs) / len(background.table)
            error = np.sqrt(changes.var(axis=1, ddof=1) / len(outputs) * unsampled)
        changes *= weights
        measures = np.array([changes.sum(axis=1), error, abs(changes).sum(axis=1)])
        found.append(Difference(*snapped(measures, own)))
    return found


def snapped(values: Floats, own: Floats) -> Floats:
    """Set to 0 what is only rounding noise beside the row's own output."""
    return np.where(abs(values) < _ROUNDING_NOISE * np.maximum(1, abs(own)), 0.0, values)


def _is_everything(hybrids: Hybrids, omitted: Attributes) -> bool:
    """Omitting everything leaves the background itself, whose outputs are known."""
    background = hybrids.background
    return len(omitted) == len(hybrids.cells) and len(background.pool) == len(background.table)
