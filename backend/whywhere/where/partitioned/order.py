"""Exact order statistics of numbers that stay in their partitions.

Each partition is sorted once. The value at a rank is then found a few bits at a time, from counts.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whywhere.cluster.runner import Runner
from whywhere.where.inference import Floats

# The bits of a float that each round settles.
DIGITS = (12, 13, 13, 13, 13)
_SIGN = np.uint64(1 << 63)


class Ordered:
    """Reads like the sorted array of all the finite numbers that `numbers` finds in the parts."""

    dtype = np.dtype(np.float64)

    def __init__(
        self, runner: Runner, numbers: Callable[[Any], Floats], parts: Sequence[Any]
    ) -> None:
        self._runner = runner
        self.pieces = runner.keep(partial(_sorted, numbers), parts)
        self._length = runner.total(len, self.pieces)
        self._spans: dict[float, tuple[int, int]] = {}

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, rank: int) -> np.float64:
        for value, (start, stop) in self._spans.items():
            if start <= rank < stop:
                return np.float64(value)
        return np.float64(self.take([rank])[0])

    def take(self, ranks: Iterable[int]) -> Floats:
        """Return the values at several ranks, for the rounds that one would take."""
        wanted = np.array(list(ranks))
        keys, shift = np.zeros(len(wanted), np.uint64), 64
        for bits in DIGITS:
            shift -= bits
            below = self._runner.total(partial(_count_below, keys, bits, shift), self.pieces)
            keys = keys + ((below <= wanted[:, None]).sum(axis=1).astype(np.uint64) << shift)
        values = _floats(keys)
        self.searchsorted(values)
        return values

    def searchsorted(self, values: Any, side: str = "left") -> Any:
        """Count the numbers below each value or, on the right side, up to it."""
        asked = np.atleast_1d(values).tolist()
        if new := [value for value in asked if value not in self._spans]:
            spans = self._runner.total(partial(_spans, new), self.pieces)
            self._spans.update(zip(new, map(tuple, spans.tolist()), strict=True))
        counts = [self._spans[value][side == "right"] for value in asked]
        return np.array(counts, np.int64).reshape(np.shape(values))[()]


def _sorted(numbers: Callable[[Any], Floats], part: Any) -> Floats:
    values = numbers(part)
    return np.sort(values[np.isfinite(values)])


def _floats(keys: NDArray[np.uint64]) -> Floats:
    """Number all floats from the lowest up, and return those with these numbers."""
    return np.where(keys & _SIGN, keys ^ _SIGN, ~keys).view(np.float64)


def _count_below(keys: NDArray[np.uint64], bits: int, shift: int, piece: Floats) -> NDArray[Any]:
    probes = keys[:, None] + (np.arange(1, 1 << bits, dtype=np.uint64) << shift)
    # Both ends of the numbering are NaN, which NumPy would sort last.
    lowest, highest = np.array([-np.inf, np.inf]).view(np.uint64)
    return piece.searchsorted(_floats(probes.clip(~lowest, highest | _SIGN)))


def _spans(values: list[float], piece: Floats) -> NDArray[Any]:
    return np.column_stack([piece.searchsorted(values), piece.searchsorted(values, "right")])
