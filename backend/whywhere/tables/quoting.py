"""Check the quotes of a text file, and cut it into pieces that can be parsed side by side.

One quote that is never closed makes a parser swallow the rows after it without a word.
"""

import csv
import io
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.tables.scanning import Text, as_one_cell

Positions = NDArray[np.intp]

_PIECE_BYTES = 2**21


def lines(text: Text) -> io.TextIOWrapper:
    # The first bytes of a text may end inside a character.
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="ignore", newline="")


def checked_quotes(text: Text, separator: str) -> tuple[Text, Positions | None]:
    """Return the text to parse and its quotes, or None for them if some stand inside a field."""
    quotes = _quote_positions(text)
    if _are_paired(text, quotes, separator):
        return text, quotes
    ends = rf"\x{ord(separator):02x}\r\n"
    if separator != " " and _matches(text, rf'(^|[{ends}]) +"'):
        text = re.sub(rf'(?<![^{ends}]) *("(?:[^"]++|"")*+")'.encode(), rb"\1", text)
    # Text may follow a closing quote, as in `"5" disk`, but only on the line of the opening one.
    field = rf'(?:"(?:[^"]|"")*" *|(?:"(?:[^"\r\n]|"")*")?[^"{ends}][^{ends}]*|)'
    if _matches(text, rf"^{field}(?:[{ends}]{field})*$"):
        return text, None
    reader = csv.reader(lines(text), delimiter=separator, strict=True)
    line = 1
    with suppress(csv.Error):
        for _ in reader:
            line = reader.line_num + 1
    raise InputError(
        f'A quote (") on line {line} is not closed where its field ends. Close it or remove it.',
        code="malformed_row",
    )


def whole_rows(start: Text, separator: str) -> bytes:
    """Return the start of a text without its last row, which is probably incomplete."""
    taken = list(lines(start))
    reader = csv.reader(taken, delimiter=separator, skipinitialspace=True)
    row_ends = [0, *(reader.line_num for _ in reader)]
    return "".join(taken[: row_ends[-2]]).encode()


def pieces(text: Text, start: int, quotes: Positions | None) -> Iterator[pa.Buffer]:
    """Yield the text from ``start`` on in runs of whole rows, without copying it."""
    while start < len(text):
        end = 0
        if quotes is not None:
            end = text.find(b"\n", start + _PIECE_BYTES) + 1
            while end and (before := int(quotes.searchsorted(end))) % 2:
                end = text.find(b"\n", int(quotes[before])) + 1
        end = end or len(text)
        yield pa.py_buffer(text)[start:end]
        start = end


def _quote_positions(text: Text) -> Positions:
    characters = np.frombuffer(text, np.uint8)
    starts = range(0, len(text), _PIECE_BYTES) if text.find(b'"') >= 0 else []

    def find(start: int) -> Positions:
        return np.flatnonzero(characters[start : start + _PIECE_BYTES] == ord('"')) + start

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return np.concatenate([np.empty(0, np.intp), *pool.map(find, starts)])


def _are_paired(text: Text, quotes: Positions, separator: str) -> bool:
    """Tell whether the quotes in turn open and close a field. A doubled one does both."""
    characters = np.frombuffer(text, np.uint8)
    is_edge = np.zeros(256, dtype=bool)
    is_edge[list(f'{separator}\r\n"'.encode())] = True
    # Clipping makes a quote at either end of the text its own neighbour.
    outside = (characters.take(at, mode="clip") for at in (quotes[::2] - 1, quotes[1::2] + 1))
    return len(quotes) % 2 == 0 and all(is_edge.take(neighbours).all() for neighbours in outside)


def _matches(text: Text, pattern: str) -> bool:
    """Search with Arrow's engine, which takes one pass and no copy whatever the pattern."""
    return bool(pc.match_substring_regex(as_one_cell(text), pattern)[0].as_py())
