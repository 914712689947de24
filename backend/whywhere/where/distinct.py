"""Which patterns have the same two counts, and so can share a test."""

from typing import Any

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from whywhere.patterns.kernels import kernel, quickest

Counts = NDArray[np.int64]

# A table of this size stays in the processor's cache, and usually suffices.
FIRST_SLOT_BITS = 16
# An odd constant that spreads a count's low 31 bits, without overflow.
MIX, LOW = 0x9E3779B1, 2**31 - 1


def distinct_pairs(first: NDArray[Any], second: NDArray[Any]) -> tuple[Counts, Counts, Counts]:
    """Return the two counts of each distinct pair, and every given pair's place among those.

    >>> [part.tolist() for part in distinct_pairs(np.array([1, 2, 1]), np.array([5, 5, 5]))]
    [[1, 2], [5, 5], [0, 1, 0]]
    """
    first, second = (one.astype(np.promote_types(one.dtype, np.uint32)) for one in (first, second))
    places, enough = np.empty(len(first), np.int64), (2 * len(first) + 2).bit_length()
    slot_bits, count = min(FIRST_SLOT_BITS, enough), -1
    while count < 0:
        slots = np.full(1 << slot_bits, -1, np.int32)
        pairs = np.empty((len(slots) // 2, 2), np.int64)
        count = quickest(_number, steps=8 * len(first))(first, second, slots, pairs, places)
        slot_bits = min(slot_bits + 3, enough)
    return pairs[:count, 0], pairs[:count, 1], places


@kernel
def _number(
    first: NDArray[Any], second: NDArray[Any], slots: NDArray[Any], pairs: Counts, places: Counts
) -> int:
    """Fill `pairs` and `places`. Return the number of pairs, or -1 if there is no room."""
    count, last = 0, len(slots) - 1
    for at in range(len(places)):
        one, other = np.int64(first[at]), np.int64(second[at])
        slot = ((one & LOW) * MIX >> 7) + ((other & LOW) * MIX >> 16)
        while True:
            place = np.int64(slots[uint64(slot & last)])
            if place < 0:
                if count == len(pairs):
                    return -1
                place = slots[slot & last] = np.int64(count)
                pairs[count, 0], pairs[count, 1] = one, other
                count += 1
            if (pairs[uint64(place), 0] == one) & (pairs[uint64(place), 1] == other):
                break
            slot += 1
        places[at] = place
    return count
