"""Quick looks at a column of text, which spare most columns a full pass of string functions."""

import mmap
import re
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Cells: TypeAlias = pa.Array | pa.ChunkedArray
Text: TypeAlias = bytes | mmap.mmap

_SAMPLE = 200


def as_one_cell(text: Text) -> pa.Array:
    """Lend a whole file to Arrow's functions, without a copy."""
    offsets = pa.array([0, len(text)], pa.int64()).buffers()[1]
    return pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(text)])


def sample(cells: Cells) -> list[str]:
    """Return the first cells that are not empty."""
    head = cells[: 5 * _SAMPLE].drop_null()
    first: list[str] = (head if len(head) >= _SAMPLE else cells.drop_null())[:_SAMPLE].to_pylist()
    return first


def share(head: list[str], pattern: str) -> float:
    """Return the share of a sample that matches. Python caches its patterns; Arrow does not."""
    return sum(map(bool, map(re.compile(pattern).match, head))) / max(len(head), 1)


def trimmed(cells: Cells) -> Cells:
    """Drop the spaces around cells. A cell of spaces becomes missing."""
    if not any(_may_need_trimming(*buffers) for buffers in _buffers(cells)):
        return cells
    cells = pc.utf8_trim_whitespace(cells)
    return without(cells, pc.equal(cells, ""))


def with_plain_spaces(cells: Cells) -> Cells:
    """A no-break space, as pasted from a web page, would make a second value that looks alike."""
    if all(text[ends[0] : ends[-1]].max(initial=0) < 128 for text, ends in _buffers(cells)):
        return cells
    return pc.replace_substring(cells, "\N{NO-BREAK SPACE}", " ")


def without(cells: Cells, unwanted: Cells) -> Cells:
    return pc.if_else(unwanted, None, cells) if pc.any(unwanted).as_py() else cells


def has_leading_zeros(cells: Cells) -> bool:
    """Tell whether a cell starts with 0 and goes on with anything but a point."""
    for characters, offsets in _buffers(cells):
        zeros = np.flatnonzero(characters.take(offsets[:-1], mode="clip") == ord("0"))
        seconds = offsets.take(zeros) + 1
        if (characters.take(seconds[seconds < offsets.take(zeros + 1)]) != ord(".")).any():
            return True
    return False


def _may_need_trimming(characters: NDArray[np.uint8], offsets: NDArray[np.int64]) -> bool:
    # As signed bytes, spaces, controls and all that is not ASCII are at most 32.
    signed = characters.view(np.int8)
    if signed[offsets[0] : offsets[-1]].min(initial=127) > 32:
        return False
    return any(signed.take(at, mode="clip").min() <= 32 for at in (offsets[:-1], offsets[1:] - 1))


def _buffers(cells: Cells) -> Iterator[tuple[NDArray[np.uint8], NDArray[np.int64]]]:
    """Yield the bytes of each chunk of large strings, and where each cell starts in them."""
    for chunk in cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]:
        _, offsets, characters = chunk.buffers()
        if len(chunk) and characters is not None and characters.size:
            starts = np.frombuffer(offsets, np.int64, len(chunk) + 1, 8 * chunk.offset)
            yield np.frombuffer(characters, np.uint8), starts
