"""Which bit stands for which row.

Rows are grouped by cell (of the confusion matrix, say), and each cell is padded to whole words.
One AND of two bitsets, with a popcount for each cell's words, then yields every cell's count.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whywhere.patterns.bitsets import Words, pack, unpack

# So many comparisons stay in the processor's cache.
FLAGS_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class Layout:
    """Bit ``b`` is the table's row ``order[b]``; cell ``c`` has words ``bounds[c]:bounds[c + 1]``.

    `used` has the bits that are not padding. `values` holds real outcomes, one line for each
    (there may be none) and one number for each bit.
    """

    order: NDArray[np.int64]
    bounds: NDArray[np.int64]
    used: Words
    values: NDArray[np.float64]

    @property
    def count_type(self) -> np.dtype[Any]:
        """The narrowest type that holds any count of rows."""
        return np.min_scalar_type(len(self.order))

    def without_values(self) -> "Layout":
        """Return the layout for a search that only counts."""
        return replace(self, values=self.values[:0])

    def select(self, codes: NDArray[Any], wanted: NDArray[Any]) -> Words:
        """Return one bitset for each wanted code of a column."""
        arranged = codes.take(self.order, mode="wrap")
        bits = np.empty((len(wanted), len(self.used)), np.uint64)
        wanted, step = wanted.astype(codes.dtype)[:, None], 1 + FLAGS_AT_ONCE // (1 + len(arranged))
        for lines in (slice(start, start + step) for start in range(0, len(wanted), step)):
            np.bitwise_and(pack(arranged == wanted[lines]), self.used, out=bits[lines])
        return bits

    def positions(self, bits: Words) -> NDArray[np.int64]:
        """Return the rows of a bitset, as ascending positions in the table."""
        return np.sort(self.order[unpack(bits)])

    def positions_in_all(self, bits: Words) -> NDArray[np.int64]:
        """Return the used rows that every one of some bitsets has."""
        return self.positions(self.used & np.bitwise_and.reduce(bits, axis=0))


def lay_out(cells: NDArray[Any], cell_count: int, values: NDArray[np.float64]) -> Layout:
    """Arrange the rows by their cell. Rows whose cell is -1 are left out."""
    members = [np.flatnonzero(cells == cell) for cell in range(cell_count)]
    bounds = np.cumsum([0, *(-(-len(rows) // 64) for rows in members)], dtype=np.int64)
    order = np.full(64 * bounds[-1], -1, np.int64)
    for start, rows in zip(64 * bounds[:-1], members, strict=True):
        order[start : start + len(rows)] = rows
    return Layout(order, bounds, pack(order >= 0), values.take(order, axis=1))
