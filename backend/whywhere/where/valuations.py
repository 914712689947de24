"""What a place in a ranking is worth: the function γ of Eq. 6.13."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.where.checks import check_whole

Valuation = Callable[[int], float]


@dataclass(frozen=True)
class TopK:
    """A class of its own, so that a sentence can speak of the share in the top `k`."""

    k: int

    def __call__(self, rank: int) -> float:
        return float(rank <= self.k)


def top_k(k: int) -> Valuation:
    """Value the first `k` ranks at 1 and the others at 0, so that the mean is an admission rate.

    >>> [top_k(2)(rank) for rank in (1, 2, 3)]
    [1.0, 1.0, 0.0]
    """
    check_whole("k", k, least=1)
    return TopK(k)


def power(exponent: float) -> Valuation:
    """Value a rank at ``rank ** exponent``. The thesis uses -0.1.

    >>> power(-1)(4)
    0.25
    """
    if not isinstance(exponent, Real) or not math.isfinite(exponent):
        raise InputError(f"exponent={exponent!r} must be a finite number, such as -0.1.")
    return lambda rank: math.pow(rank, exponent)


def rank_values(
    scores: NDArray[np.float64], valuation: Valuation, *, ascending: bool
) -> NDArray[np.float64]:
    """Value each row's rank. Tied rows share the mean over their places; NaN has no rank."""
    if not callable(valuation):
        raise InputError(
            f"rank_value={valuation!r} must be a function of the rank, such as top_k(100)."
        )
    ranked = np.flatnonzero(~np.isnan(scores))
    _, group, sizes = np.unique(
        scores[ranked] if ascending else -scores[ranked], return_inverse=True, return_counts=True
    )
    try:
        worth = np.fromiter(map(valuation, range(1, len(ranked) + 1)), np.float64, len(ranked))
    except (ArithmeticError, TypeError, ValueError) as error:
        raise InputError(f"The ranks could not be valued: {error}.") from error
    if not np.isfinite(worth).all():
        raise InputError(
            f"The value of rank {np.argmin(np.isfinite(worth)) + 1} is not a finite number."
        )
    values = np.full(len(scores), np.nan)
    values[ranked] = (np.add.reduceat(worth, np.cumsum(sizes) - sizes) / sizes)[group]
    return values
