"""Fisher's exact test of many subgroups, each against the remaining rows."""

import math
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whywhere.patterns.kernels import kernel, quickest
from whywhere.patterns.threads import in_threads
from whywhere.where.inference import Floats

Counts = NDArray[np.int64]

# Tables whose probabilities differ by less than this share are equally likely.
TIE = 1e-7
# A tail is summed until its terms are this small a share of it.
NEGLIGIBLE = 1e-10
# Below this logarithm a p-value rounds to 0.
UNDERFLOW = -760.0
CHUNK = 1024
# The logarithms of factorials below this one are looked up, and larger ones worked out.
TABULATED = 1 << 20


def fisher_p(hits: ArrayLike, size: ArrayLike, all_hits: int, all_size: int) -> Floats:
    """Return two-sided p-values of subgroups that have `hits` among `size` rows.

    `all_hits` and `all_size` count all rows, with the subgroup's. An empty subgroup gets NaN.

    >>> fisher_p([8, 0], [10, 0], 9, 16).round(4).tolist()
    [0.035, nan]
    """
    counts = np.array([hits, size], np.int64).reshape(2, -1)
    log_factorial = _log_factorials(min(1 << int(all_size).bit_length(), TABULATED))
    p = np.empty(counts.shape[1])
    parts = [slice(start, start + CHUNK) for start in range(0, len(p), CHUNK)]
    run = quickest(_test, steps=len(p) * (50 + math.sqrt(all_size)))
    test = partial(run, int(all_hits), int(all_size), log_factorial)
    in_threads([partial(test, counts[0, part], counts[1, part], p[part]) for part in parts])
    return p


@cache
def _log_factorials(count: int) -> Floats:
    return np.cumsum(np.log(np.maximum(np.arange(count), 1)), dtype=np.longdouble).astype(float)


@kernel
def _test(all_hits: int, total: int, logs: Floats, hits: Counts, sizes: Counts, p: Floats) -> None:
    for at in range(len(p)):
        size = int(sizes[at])
        p[at] = _two_sided(int(hits[at]), size, all_hits, total, logs) if size else np.nan


@kernel
def _two_sided(hits: int, size: int, all_hits: int, total: int, logs: Floats) -> float:
    """Add up the tables that are at most as likely as this one."""
    if hits * total > size * all_hits:
        hits, all_hits = size - hits, total - all_hits
    all_misses = total - all_hits
    ways = _log_choose(total, size, logs)
    own = _log_weight(hits, size, all_hits, all_misses, logs)
    mode = (size + 1) * (all_hits + 1) // (total + 2)
    if own + TIE >= _log_weight(mode, size, all_hits, all_misses, logs):
        return 1.0
    if own - ways < UNDERFLOW:
        return 0.0
    p = math.exp(own - ways) * _lower_tail(hits, size, all_hits, all_misses)
    likelier, rarer = mode, min(size, all_hits) + 1
    while rarer - likelier > 1:
        middle = (likelier + rarer) >> 1
        if _log_weight(middle, size, all_hits, all_misses, logs) > own + TIE:
            likelier = middle
        else:
            rarer = middle
    if rarer <= min(size, all_hits):
        first = math.exp(_log_weight(rarer, size, all_hits, all_misses, logs) - ways)
        p += first * _lower_tail(size - rarer, size, all_misses, all_hits)
    return min(p, 1.0)


@kernel
def _log_weight(hits: int, size: int, all_hits: int, all_misses: int, logs: Floats) -> float:
    """Return the logarithm of the number of ways to draw such a subgroup."""
    return _log_choose(all_hits, hits, logs) + _log_choose(all_misses, size - hits, logs)


@kernel
def _log_choose(rows: int, drawn: int, logs: Floats) -> float:
    if rows < len(logs):
        return float(logs[rows] - logs[drawn] - logs[rows - drawn])
    return math.lgamma(rows + 1) - math.lgamma(drawn + 1) - math.lgamma(rows - drawn + 1)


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
