"""Find the table among titles, empty rows and totals, in a text file or a sheet."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whywhere.errors import InputError
from whywhere.tables.numbers import MISSING_MARKS
from whywhere.tables.scanning import trimmed

# A row's number in the file, and its cells without the spaces around them.
Row = tuple[int, list[str]]

HEAD_ROWS = 200
_TITLE_ROWS = 30
_NUMBER = re.compile(r"[-−+(]?[$€£]?\.?\d[\d.,' ]*([eE][-+]?\d+)?[ %€)]*")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|totale|totaal):?", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    """The names of the columns, their row (0 if there is none), and the first row of data."""

    names: list[str]
    row: int
    first_data_row: int


@dataclass(frozen=True)
class Grid:
    """Cells as text, and a way to say where a column holds a value, such as "line 7".

    ``stored_fractions`` are the columns whose decimal mark was put there by the reader itself.
    """

    cells: pa.Table
    locate: Callable[[int, str], str]
    stored_fractions: frozenset[int] = frozenset()


def find_header(head: list[Row], header_row: int | None, notes: list[str]) -> Header:
    """Pick the header among the first rows that are not empty."""
    if not head:
        raise InputError("It is empty.", code="empty_table")
    if header_row == 0:
        return Header([], 0, head[0][0])
    numeric = _numeric_columns(head)
    if header_row is None:
        position = _header_position(head, numeric)
        _refuse_unclear_header(head[position:], numeric)
        if position:
            notes.append(f"The text above the header in row {head[position][0]} was left out.")
    elif header_row == head[0][0]:
        position = 0
    else:
        raise InputError(
            f"header_row is {header_row}, but that row is empty.", code="invalid_option"
        )
    (number, names), *body = head[position:]
    if body and (_is_second_header(body[0][1], numeric) or _holds_units(body[0][1], numeric)):
        notes.append(f"Row {body[0][0]} looks like units or a second header and was left out.")
        body = body[1:]
    if not body:
        raise InputError("It has a header but no rows.", code="empty_table")
    return Header(names, number, body[0][0])


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _is_word(cell: str) -> bool:
    return bool(cell) and cell not in MISSING_MARKS and not _NUMBER.fullmatch(cell)


def _numeric_columns(head: list[Row]) -> list[int]:
    """Return the columns that hold numbers and no words, well below any title."""
    body = [cells for _, cells in head[len(head) // 2 :][:20]] if len(head) > 3 else []
    return [
        position
        for position, column in enumerate(zip(*body, strict=False))
        if any(map(_NUMBER.fullmatch, column)) and not any(map(_is_word, column))
    ]


def _names_numbers(cells: list[str], numeric: list[int]) -> bool:
    """Tell whether a row has words, and no numbers, where the rows below have numbers."""
    above = [cells[position] for position in numeric if position < len(cells)]
    return 2 * sum(map(_is_word, above)) > len(numeric) and not any(map(_NUMBER.fullmatch, above))


def _holds_units(cells: list[str], numeric: list[int]) -> bool:
    """Tell whether a row is blank but for words above columns of numbers, such as kg or $."""
    filled = {position for position, cell in enumerate(cells) if cell}
    return filled <= set(numeric) and all(_is_word(cells[position]) for position in filled)


def _is_second_header(cells: list[str], numeric: list[int]) -> bool:
    return len(numeric) > 1 and _names_numbers(cells, numeric)


def _header_position(head: list[Row], numeric: list[int]) -> int:
    counts = sorted(_filled(cells) for _, cells in head)
    full = counts[len(counts) * 3 // 4]
    for position, (number, cells) in enumerate(head[:_TITLE_ROWS]):
        # An index column that pandas or R wrote has no name.
        named = _filled(cells) + (cells[0] == "")
        below = head[position + 1 : _TITLE_ROWS]
        if named >= full:
            stands_apart = bool(below) and below[0][0] > number + 1
            if not (stands_apart and _names_numbers(below[0][1], numeric)):
                return position
        elif 2 * named > full and not any(
            _filled(later) > _filled(cells) and _names_numbers(later, numeric) for _, later in below
        ):
            return position
    return 0


def _refuse_unclear_header(rows: list[Row], numeric: list[int]) -> None:
    (number, names), *body = rows
    if body and _is_second_header(body[0][1], numeric):
        raise InputError(
            f"Rows {number} and {body[0][0]} both look like a header. "
            "Set header_row to the one that names the columns.",
            code="ambiguous_header",
        )
    above = [names[position] for position in numeric if position < len(names)]
    if not above or not all(map(_NUMBER.fullmatch, above)):
        return
    # Numbers such as 0, 1, 2 or years are fine names. Fractions and repeats are data.
    recurs = any(
        _is_word(name) and name == cell
        for _, cells in body
        for name, cell in zip(names, cells, strict=False)
    )
    if recurs or len(set(above)) < len(above) or not all(map(str.isdigit, above)):
        raise InputError(
            f"Row {number} looks like data, not like names of columns. Set header_row to 0 if "
            f"the table has no header, or to {number} if these are the names.",
            code="ambiguous_header",
        )


def without_extra_rows(cells: pa.Table, notes: list[str]) -> pa.Table:
    """Drop empty rows, repeats of the header, and the totals and footnotes at the end."""
    empty = _rows_equal_to(cells, [""] * cells.num_columns)
    # With few columns, a real row could spell out the names.
    repeats = _rows_equal_to(cells, cells.column_names) if cells.num_columns > 2 else []
    if repeats := sorted(set(repeats) - set(empty)):
        notes.append(f"Rows that repeat the header were left out ({len(repeats):,}).")
    if empty or repeats:
        keep = np.ones(len(cells), dtype=bool)
        keep[empty + repeats] = False
        cells = cells.filter(keep)
    while len(cells) > 2 and cells.num_columns > 1 and (label := _closing_label(cells)):
        notes.append(f"The closing row {label[:60]!r} is not data and was left out.")
        cells = cells.slice(0, len(cells) - 1)
    return cells


def _rows_equal_to(cells: pa.Table, wanted: list[str]) -> list[int]:
    """Each column is looked at only in the rows that still match, which soon are none."""
    rows = None
    for column, text in zip(cells.columns, wanted, strict=True):
        found = trimmed(column if rows is None else column.take(rows))
        is_match = pc.equal(found, text) if text else found.is_null()
        matches = pc.indices_nonzero(is_match.combine_chunks()).to_numpy()
        rows = matches if rows is None else rows[matches]
        if len(rows) == 0:
            break
    return [] if rows is None else rows.tolist()


def _closing_label(cells: pa.Table) -> str | None:
    """Return the first cell of the last row if that row is a total or a footnote."""
    label, *rest = (_text(column[-1]) for column in cells.columns)
    if _TOTAL.fullmatch(label) and not any(map(_is_word, rest)):
        first = pc.utf8_trim_whitespace(cells.column(0))
        return label if pc.sum(pc.equal(first, label)).as_py() == 1 else None
    is_footnote = len(rest) > 1 and not any(rest) and " " in label and _is_word(label)
    above = [_text(cell) for cell in cells.column(0)[-12:-1]]
    return label if is_footnote and sum(" " in text for text in above) < len(above) / 2 else None


def _text(cell: pa.Scalar) -> str:
    return str(cell.as_py() or "").strip()
