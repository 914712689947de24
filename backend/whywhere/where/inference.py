"""Confidence intervals, and the adjustment of p-values for the number of tests."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

#: What has a lower q is called significant. Intervals cover the other 95%.
LEVEL = 0.05
Z = 1.959963984540054


@np.errstate(invalid="ignore", divide="ignore")
def wilson_interval(hits: ArrayLike, size: ArrayLike) -> tuple[Floats, Floats]:
    """Return Wilson's 95% bounds of ``hits / size``; NaN where the size is 0.

    >>> np.round(wilson_interval([15, 1500], [18, 1800]), 3).T.tolist()
    [[0.608, 0.942], [0.815, 0.85]]
    """
    hits, size = np.asarray(hits, float), np.asarray(size, float)
    rate = hits / size
    centre = (hits + Z**2 / 2) / (size + Z**2)
    reach = Z * np.sqrt(size * rate * (1 - rate) + Z**2 / 4) / (size + Z**2)
    # At 0% and 100%, rounding could leave the rate just outside its own interval.
    return np.clip(centre - reach, 0, rate), np.clip(centre + reach, rate, 1)


def student_interval(mean: Floats, variance: Floats, size: Floats) -> tuple[Floats, Floats]:
    """Return Student's 95% bounds of means of `size` values, given the variance of each mean."""
    from scipy.special import stdtrit

    reach = stdtrit(size - 1, 1 - LEVEL / 2) * np.sqrt(variance)
    return mean - reach, mean + reach


def adjust(p: ArrayLike, repeats: NDArray[Any] | None = None) -> Floats:
    """Return Benjamini and Hochberg's q-values. A NaN is no test, and stays NaN.

    With `repeats`, each p-value stands for that many tests.

    >>> adjust([0.01, 0.04, np.nan, 0.03]).tolist()
    [0.03, 0.04, nan, 0.04]
    """
    p = np.asarray(p, float)
    q = np.full(len(p), np.nan)
    # NumPy sorts several times faster without NaN.
    order = np.argsort(np.fmin(p, 2))[: np.count_nonzero(p == p)]
    if len(order):
        rank = np.arange(1, len(order) + 1) if repeats is None else np.cumsum(repeats[order])
        q[order[::-1]] = np.minimum.accumulate((p[order] * (rank[-1] / rank))[::-1])
    return q
