"""Dropping the rows outside a pattern, so that its extensions are counted on short bitsets.

Bits are squeezed together by the parallel-suffix method of Warren, *Hacker's Delight*, §7-4:
six masked shifts, which depend on the mask alone and so serve every item.
"""

from typing import Any

from numpy import uint64
from numpy.typing import NDArray

from whywhere.patterns.bitsets import Words, lowest_bit, popcount
from whywhere.patterns.kernels import kernel

SHIFTS = 6


@kernel
def plan_shifts(mask: Words, words: int, moves: Words) -> None:
    """Write to ``moves[step]`` the bits that go ``2 ** step`` places down."""
    for word in range(words):
        kept = mask[word]
        gaps = ~kept << 1
        for step in range(SHIFTS):
            odd = gaps
            for span in range(SHIFTS):
                odd ^= odd << (1 << span)
            moving = odd & kept
            moves[step, word] = moving
            kept = (kept ^ moving) | (moving >> (1 << step))
            gaps &= ~odd


@kernel
def project_bits(
    mask: Words,
    moves: Words,
    bounds: NDArray[Any],
    bits: Words,
    start: int,
    new_bounds: NDArray[Any],
    new_bits: Words,
    new_start: int,
) -> None:
    """Copy the bits under `mask` side by side, cell by cell. May zero the word after the copy."""
    squeezed = moves[SHIFTS]
    for word in range(bounds[-1]):
        kept = bits[uint64(start + word)] & mask[word]
        for step in range(SHIFTS):
            moving = kept & moves[step, word]
            kept = (kept ^ moving) | (moving >> (1 << step))
        squeezed[word] = kept
    for cell in range(len(bounds) - 1):
        target, filled, pending = new_start + new_bounds[cell], 0, uint64(0)
        for word in range(bounds[cell], bounds[cell + 1]):
            kept = squeezed[uint64(word)]
            pending |= kept << filled
            new_bits[uint64(target)] = pending
            spill = kept >> 1 >> (63 - filled)
            filled += popcount(mask[uint64(word)])
            # Arithmetic, since no branch predictor can tell when a word fills up.
            full = filled >> 6
            pending = (pending & uint64(full - 1)) | spill
            target += full
            filled &= 63
        new_bits[target] = pending


@kernel
def project_values(
    mask: Words,
    bounds: NDArray[Any],
    values: NDArray[Any],
    start: int,
    new_bounds: NDArray[Any],
    new_values: NDArray[Any],
    new_start: int,
) -> None:
    """Move the real outcomes to where `project_bits` moves their rows."""
    for outcome in range(len(values)):
        for cell in range(len(bounds) - 1):
            target = new_start + 64 * new_bounds[cell]
            for word in range(bounds[cell], bounds[cell + 1]):
                rows = mask[word]
                while rows:
                    new_values[outcome, target] = values[
                        outcome, start + 64 * word + lowest_bit(rows)
                    ]
                    target += 1
                    rows &= rows - uint64(1)
