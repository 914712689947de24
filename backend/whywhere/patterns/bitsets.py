"""Sets of rows as bits: row ``r`` is bit ``r % 64`` of word ``r // 64``."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing, and so needs no reference counting."""
    options: dict[str, Any] = {"cache": True, "nogil": True, "_nrt": False}
    return cast(Function, numba.njit(**options)(function))


def _popcount(_context: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), generate


#: The number of set bits of a uint64, as an int64. One instruction; for compiled code only.
popcount = cast(Callable[[Any], int], intrinsic(_popcount))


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
