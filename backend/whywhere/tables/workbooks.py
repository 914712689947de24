"""Read the cells of an Excel sheet."""

import io
import re
import zipfile
from functools import partial
from itertools import islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from whywhere.errors import InputError
from whywhere.tables.layout import HEAD_ROWS, Grid, find_header
from whywhere.tables.limits import Limits
from whywhere.tables.options import ImportOptions

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c [^<>]*?\br=["']([A-Z]+)(\d+)["'][^<>]*(?<!/)>""")
_BYTES_PER_CELL = 32


def check_unpacked_size(file: IO[bytes], limits: Limits) -> None:
    """Refuse an xlsx file that would not fit in memory, before the parser allocates it."""
    packed = file.seek(0, io.SEEK_END)
    archive = zipfile.ZipFile(file)
    limits.check_unpacked(sum(part.file_size for part in archive.infolist()), packed=packed)
    for name in archive.namelist():
        if "worksheets/" not in name:
            continue
        # A sheet is held as a full rectangle, so one far-off cell can cost gigabytes.
        rows = columns = 0
        with archive.open(name) as part:
            while chunk := part.read(2**22) + part.readline(256):
                if cells := _FILLED_CELL.findall(chunk):
                    rows = max(rows, *map(int, {row for _, row in cells}))
                    columns = max(columns, *map(_column_number, {column for column, _ in cells}))
        limits.check(columns=columns)
        limits.check_unpacked(rows * columns * _BYTES_PER_CELL, packed=packed)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def open_sheet(
    file: IO[bytes], wanted: str | int | None, notes: list[str]
) -> tuple[CalamineSheet, list[str]]:
    """Return the sheet asked for, or the first visible one with a table, and all the names."""
    file.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        load = partial(book.get_sheet_by_name, load_merged_cells=False)
        if wanted is not None:
            return load(_sheet_name(wanted, names)), names
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        tables = (s for s in map(load, visible) if min(s.height, s.width) > 1)
        chosen = next(tables, None) or load(book.sheet_names[0])
    except PasswordError as error:
        raise InputError(
            "It is protected by a password. Save a copy without one.", code="unreadable_file"
        ) from error
    except CalamineError as error:
        raise InputError(
            f"It is damaged or no workbook: {error}.", code="unreadable_file"
        ) from error
    if len(visible) > 1:
        notes.append(f"Of {len(visible)} sheets, {chosen.name!r} was read. Set sheet for another.")
    return chosen, names


def _sheet_name(wanted: str | int, names: list[str]) -> str:
    if str(wanted) in names:
        return str(wanted)
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(
        f"It has no sheet {wanted!r}. Its sheets, counted from 1, are "
        f"{', '.join(map(repr, names))}.",
        code="invalid_option",
    )


def read_sheet(
    sheet: CalamineSheet, options: ImportOptions, limits: Limits, notes: list[str], rows: int | None
) -> tuple[Grid, int]:
    """Return the cells as text, since people type numbers and dates as text in sheets too."""
    limits.check(rows=sheet.height - 1, columns=sheet.width)
    left = sheet.start[1] if sheet.start else 0
    values = sheet.to_python(skip_empty_area=False, nrows=rows)
    first = options.header_row or 1
    decimal = options.decimal or "."
    texts = ([_text(cell, decimal).strip() for cell in row[left:]] for row in values[first - 1 :])
    filled = ((number, row) for number, row in enumerate(texts, first) if any(row))
    header = find_header(list(islice(filled, HEAD_ROWS)), options.header_row, notes)
    stored = list(zip(*values[header.first_data_row - 1 :], strict=True))[left:]
    columns = [
        pa.array([_text(cell, decimal) or None for cell in column], pa.large_string())
        for column in stored
    ]
    fractions = frozenset(
        position
        for position, column in enumerate(stored)
        if any(isinstance(cell, float) and not cell.is_integer() for cell in column)
    )

    def locate(column: int, value: str) -> str:
        position = pc.index(pc.utf8_trim_whitespace(columns[column]), value).as_py()
        return f"row {header.first_data_row + position}"

    names = header.names or [str(position) for position in range(len(columns))]
    return Grid(pa.table(columns, names=names), locate, fractions), header.row


def _text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell)
