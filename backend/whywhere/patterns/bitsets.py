"""Sets of rows as bits: row ``r`` is bit ``r % 64`` of word ``r // 64``.

In a compiled kernel, the first three functions are replaced by the instructions in `compiler`.
"""

import numpy as np
from numpy.typing import NDArray

from whywhere.patterns.kernels import kernel

Words = NDArray[np.uint64]


def popcount(word: np.uint64) -> int:
    return int(word).bit_count()


def count_common(mask: Words, bits: Words, start: int, first: int, end: int) -> int:
    """Count the bits that ``mask[first:end]`` shares with those words of ``bits[start:]``."""
    shared = mask[first:end] & bits[start + first : start + end]
    return int.from_bytes(shared.tobytes()).bit_count()


def load_word(data: NDArray[np.uint8], start: int) -> np.uint64:
    """Return eight bytes from any place, as one number. Compiled, it does not check the bounds."""
    return np.uint64(data[start : start + 8].view(np.uint64)[0])


@kernel
def lowest_bit(word: np.uint64) -> int:
    """Return the place of the lowest set bit. LLVM makes one instruction of this."""
    return popcount(~word & (word - np.uint64(1)))


def pack(flags: NDArray[np.bool_]) -> Words:
    """Pack the last axis into words, padded with zeros.

    >>> pack(np.array([True, False, True])).tolist()
    [5]
    """
    packed = np.packbits(flags, axis=-1, bitorder="little")
    if packed.shape[-1] % 8 == 0 and packed.flags.c_contiguous and packed.size:
        return packed.view(np.uint64)
    words = np.zeros((*packed.shape[:-1], -(-packed.shape[-1] // 8)), np.uint64)
    words.view(np.uint8)[..., : packed.shape[-1]] = packed
    return words


def unpack(words: Words, rows: int | None = None) -> NDArray[np.bool_]:
    """Undo `pack`, keeping the first `rows` bits (default: all, with the padding)."""
    octets = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=rows, bitorder="little").view(np.bool_)
