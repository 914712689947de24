"""Gower's distance from a row to the rows of the background."""

from collections.abc import Sequence

import numpy as np

from whywhere.why.columns import Cell, Floats, Ints


def gower(cells: Sequence[Cell], codes: Ints) -> Floats:
    """Return the distance, from 0 to 1, to each row of `codes`, which has attributes first.

    Numbers and dates differ by their gap as a share of the range; anything else by 0 or 1.
    """
    total = np.zeros(codes.shape[1])
    for cell, others in zip(cells, codes, strict=True):
        if cell.number is None or not np.isfinite(cell.number):
            total += others != cell.code
        else:
            gaps = np.abs(cell.column.numbers - cell.number) / cell.column.span
            total += np.append(np.minimum(gaps, 1), 1).take(others)  # The last is for missing.
    return total / len(cells)


def nearest(distances: Floats, count: int) -> Ints:
    """Return the positions of the `count` smallest distances; earlier rows win ties."""
    within = np.flatnonzero(distances <= np.partition(distances, count - 1)[count - 1])
    return within[distances[within].argsort(kind="stable")[:count]]
