"""Factorising text of few distinct values, which is otherwise most of a search's time.

Arrow hashes and compares whole strings. Here a value's length with its first and last eight bytes
settles nearly every row, and the codes take one byte each.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy import uint64
from numpy.typing import NDArray

from whywhere.patterns.bitsets import load_word
from whywhere.patterns.kernels import compiled, kernel, worth_compiling
from whywhere.tables.kinds import Codes, Values, factorize

MOST_VALUES = 126
SLOT_BITS = 12
# Odd constants that spread the bits (from the SplitMix64 generator).
MIX_HEAD, MIX_TAIL = uint64(0x9E3779B97F4A7C15), uint64(0xBF58476D1CE4E5B9)
OWN_BYTES = np.array([256**size - 1 for size in range(9)], np.uint64)
HEAD, TAIL, SIZE, START = range(4)


def factorize_quickly(column: pd.Series) -> tuple[Codes, Values]:
    """Return the same codes and values as `factorize`, which does all that is not such text."""
    if not isinstance(column.dtype, pd.StringDtype) or column.dtype.storage != "pyarrow":
        return factorize(column)
    # Arrow takes about one of the interpreter's steps for 16 rows.
    if not worth_compiling(len(column) / 16):
        return factorize(column)
    chunks = column.array.__arrow_array__()
    text = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
    present, offsets, data = (_read_only(buffer) for buffer in text.buffers())
    codes, seen = np.empty(len(text), np.int8), np.empty((MOST_VALUES, 4), np.uint64)
    ends = offsets[8 * text.offset : 8 * (text.offset + len(text) + 1)].view(np.int64)
    slots = np.full(1 << SLOT_BITS, -1, np.int8)
    data = data if len(data) >= 8 else _read_only(data.tobytes() + bytes(8))
    count = compiled(_encode)(data, ends, present, text.offset, slots, seen, codes)
    if count < 0:
        return factorize(column)
    spans = seen[:count, SIZE:].tolist()
    return codes, [data[start : start + size].tobytes().decode() for size, start in spans]


def _read_only(buffer: Any) -> NDArray[np.uint8]:
    # Arrow's buffers may or may not be writable, and numba would compile for each case.
    return np.frombuffer(memoryview(buffer or b"").toreadonly(), np.uint8)


@kernel
def _word_at(data: NDArray[np.uint8], start: int) -> np.uint64:
    """Read up to eight bytes from `start` on, without reaching past the end."""
    last = len(data) - 8
    if start <= last:
        return load_word(data, start)
    return load_word(data, last) >> (8 * (start - last) & 63)


@kernel
def _encode(
    data: NDArray[np.uint8],
    ends: NDArray[Any],
    present: NDArray[Any],
    first_row: int,
    slots: NDArray[Any],
    seen: NDArray[Any],
    codes: NDArray[Any],
) -> int:
    """Fill `codes` and `seen`, and return the number of values, or -1 if there are too many."""
    count = 0
    for row in range(len(codes)):
        if len(present) and not present[(first_row + row) >> 3] >> ((first_row + row) & 7) & 1:
            codes[row] = -1
            continue
        start = ends[uint64(row)]
        size = ends[uint64(row + 1)] - start
        own = OWN_BYTES[uint64(min(size, 8))]
        head, tail = _word_at(data, start) & own, _word_at(data, start + max(size - 8, 0)) & own
        slot = ((head + uint64(size)) * MIX_HEAD + tail * MIX_TAIL) >> (64 - SLOT_BITS)
        code = np.int64(slots[slot])
        while code >= 0:
            at = uint64(code)
            differs = seen[at, HEAD] ^ head | seen[at, TAIL] ^ tail | seen[at, SIZE] ^ uint64(size)
            if not differs:
                other, place = int(np.int64(seen[at, START])), 8
                while place < size - 8 and load_word(data, start + place) == load_word(
                    data, other + place
                ):
                    place += 8
                if place >= size - 8:
                    break
            slot = (slot + uint64(1)) & uint64(len(slots) - 1)
            code = np.int64(slots[slot])
        if code < 0:
            if count == len(seen):
                return -1
            seen[count, HEAD], seen[count, TAIL] = head, tail
            seen[count, SIZE], seen[count, START] = size, start
            code = slots[slot] = np.int64(count)
            count += 1
        codes[uint64(row)] = code
    return count
