"""Fisher's exact test of many subgroups, each against the remaining rows."""

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whywhere.patterns.bitsets import kernel
from whywhere.patterns.threads import in_threads
from whywhere.where.inference import Floats

# Tables whose probabilities differ by less than this share are equally likely.
TIE = 1e-7
# A tail is summed until its terms are this small a share of it.
NEGLIGIBLE = 1e-10
# Below this logarithm a p-value rounds to 0.
UNDERFLOW = -760.0
CHUNK = 4096


def fisher_p(hits: ArrayLike, size: ArrayLike, all_hits: int, all_size: int) -> Floats:
    """Return two-sided p-values of subgroups that have `hits` among `size` rows.

    `all_hits` and `all_size` count all rows, with the subgroup's. An empty subgroup gets NaN.

    >>> fisher_p([8, 0], [10, 0], 9, 16).round(4).tolist()
    [0.035, nan]
    """
    counts = np.array([hits, size], np.int64).reshape(2, -1)
    logs = np.log(np.maximum(np.arange(all_size + 1.0), 1))
    log_factorial = np.cumsum(logs, dtype=np.longdouble).astype(float)
    p = np.empty(counts.shape[1])
    parts = [slice(start, start + CHUNK) for start in range(0, len(p), CHUNK)]
    test = partial(_test, int(all_hits), log_factorial)
    in_threads([partial(test, counts[0, part], counts[1, part], p[part]) for part in parts])
    return p


@kernel
def _test(
    all_hits: int, logs: Floats, hits: NDArray[np.int64], sizes: NDArray[np.int64], p: Floats
) -> None:
    for at in range(len(p)):
        p[at] = _two_sided(hits[at], sizes[at], all_hits, logs) if sizes[at] else np.nan


@kernel
def _two_sided(hits: int, size: int, all_hits: int, logs: Floats) -> float:
    """Add up the tables that are at most as likely as this one."""
    total = len(logs) - 1
    if hits * total > size * all_hits:
        hits, all_hits = size - hits, total - all_hits
    all_misses = total - all_hits
    margins = logs[all_hits] + logs[all_misses] + logs[size] + logs[total - size] - logs[total]
    own = _log_weight(hits, size, all_hits, logs)
    mode = (size + 1) * (all_hits + 1) // (total + 2)
    if own + TIE >= _log_weight(mode, size, all_hits, logs):
        return 1.0
    if margins + own < UNDERFLOW:
        return 0.0
    p = math.exp(margins + own) * _lower_tail(hits, size, all_hits, all_misses)
    likelier, rarer = mode, min(size, all_hits) + 1
    while rarer - likelier > 1:
        middle = (likelier + rarer) >> 1
        if _log_weight(middle, size, all_hits, logs) > own + TIE:
            likelier = middle
        else:
            rarer = middle
    if rarer <= min(size, all_hits):
        first = math.exp(margins + _log_weight(rarer, size, all_hits, logs))
        p += first * _lower_tail(size - rarer, size, all_misses, all_hits)
    return min(p, 1.0)


@kernel
def _log_weight(hits: int, size: int, all_hits: int, logs: Floats) -> float:
    """Return the logarithm of a table's probability, less a term that its margins fix."""
    rest = all_hits - hits
    return float(-logs[hits] - logs[size - hits] - logs[rest] - logs[len(logs) - 1 - size - rest])


@kernel
def _lower_tail(hits: int, size: int, all_hits: int, all_misses: int) -> float:
    """Return the probability of `hits` or fewer, as a multiple of that of `hits`."""
    own_hits, own_misses = float(hits), float(size - hits)
    other_hits, other_misses = float(all_hits - hits), float(all_misses - size + hits)
    term = total = 1.0
    while term > NEGLIGIBLE * total:
        own_misses, other_hits = own_misses + 1, other_hits + 1
        term *= own_hits * other_misses / (own_misses * other_hits)
        own_hits, other_misses = own_hits - 1, other_misses - 1
        total += term
    return total
