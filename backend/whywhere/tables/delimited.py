"""Split text into cells. Python's csv module looks at the first rows; Arrow reads them all."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pyarrow as pa
import pyarrow.csv

from whywhere.errors import InputError
from whywhere.tables.containers import not_a_table
from whywhere.tables.layout import HEAD_ROWS, Grid, Header, Row, find_header
from whywhere.tables.limits import Limits
from whywhere.tables.options import ImportOptions
from whywhere.tables.quoting import Positions, checked_quotes, lines, pieces, whole_rows
from whywhere.tables.scanning import Text

# On a tie the comma loses, since it is the one that also occurs inside cells.
_SEPARATORS = "\t;|,"
_HEAD_BYTES = 2**20
_MAX_ROW_BYTES = 2**22
_SEPARATOR_LINE = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


def split_text(
    text: Text, options: ImportOptions, limits: Limits, notes: list[str], *, is_cut: bool
) -> tuple[Grid, str, int]:
    """Return the cells of UTF-8 text, with the separator and the header row that were used."""
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    separator = options.separator
    if declared := _SEPARATOR_LINE.match(text):
        separator = separator or ImportOptions(separator=declared[1].decode()).separator
        text = text[declared.end() :]
    separator = separator or _find_separator(text)
    text, quotes = checked_quotes(whole_rows(text, separator) if is_cut else text, separator)

    head = _head(text, separator, limits, first_row=options.header_row or 1)
    header = find_header(head, options.header_row, notes)
    names = _names(header, [row for row in head if row[0] >= header.first_data_row], separator)
    if len(names) == 1 and options.separator is None and len(names[0].split()) > 3:
        raise not_a_table("no comma, semicolon, tab or | splits its lines (or set separator)")
    cells = _read_cells(text, quotes, separator, len(names), header.first_data_row, limits, notes)

    def locate(column: int, value: str) -> str:
        rows = _rows(text, separator, first_row=header.first_data_row)
        found = (number for number, row in rows if row[column : column + 1] == [value])
        return f"line {next(found, header.first_data_row)}"

    return Grid(cells.rename_columns(names), locate), separator, header.row


def _rows(text: Text, separator: str, *, first_row: int = 1) -> Iterator[Row]:
    """Yield the rows that are not empty, each with the number of the line where it starts."""
    reader = csv.reader(islice(lines(text), first_row - 1, None), delimiter=separator)
    number = first_row
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield number, cells
        number = first_row + reader.line_num


def _head(text: Text, separator: str, limits: Limits, *, first_row: int) -> list[Row]:
    head = list(islice(_rows(text[:_MAX_ROW_BYTES], separator, first_row=first_row), HEAD_ROWS))
    limits.check(columns=max((len(cells) for _, cells in head), default=0))
    if not head and first_row > 1:
        raise InputError(f"header_row is {first_row}, below the last row.", code="invalid_option")
    return head


def _find_separator(text: Text) -> str:
    """Choose the separator that splits the most rows into the same number of fields."""

    start = text[:_HEAD_BYTES]

    def evenness(separator: str) -> tuple[bool, int, int]:
        rows = [cells for _, cells in islice(_rows(start, separator), HEAD_ROWS)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        count, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
        splits_enough = 2 * widths.total() > len(rows) or (count > 0 and len(rows[0]) > 1)
        return (True, count, width) if splits_enough else (False, 0, int(separator == ","))

    return max(_SEPARATORS, key=evenness)


def _names(header: Header, body: list[Row], separator: str) -> list[str]:
    """Return one name for each field of a row, where the header differs for a known reason."""
    names = header.names
    width = Counter(len(cells) for _, cells in body).most_common(1)[0][0]
    if header.row == 0:
        return [str(position) for position in range(width)]
    if width < len(names):
        return names if any(names[width:]) else names[:width]
    if not any(any(cells[len(names) :]) for _, cells in body if len(cells) == width):
        return names + [""] * (width - len(names))
    # R gives row names no header. With commas, a decimal comma would look just the same.
    has_row_names = len({cells[0] for _, cells in body}) == len(body) > 2
    if width == len(names) + 1 and separator != "," and has_row_names:
        return ["", *names]
    return names


def _read_cells(
    text: Text,
    quotes: Positions | None,
    separator: str,
    width: int,
    first_row: int,
    limits: Limits,
    notes: list[str],
) -> pa.Table:
    footer = _footer(text, separator)
    remarks: list[str] = []

    def is_remark(line: str) -> bool:
        return line in footer or (line.startswith("#") and separator not in line)

    def on_uneven_row(row: pyarrow.csv.InvalidRow) -> str:
        if is_remark(line := row.text.strip()):
            remarks.append(line)
        elif line.replace(separator, "").replace('""', "").strip():
            return "error"
        return "skip"

    positions = [str(position) for position in range(width)]

    def parse(piece: pa.Buffer) -> pa.Table:
        return pyarrow.csv.read_csv(
            piece,
            pyarrow.csv.ReadOptions(
                column_names=positions, block_size=_MAX_ROW_BYTES, use_threads=False
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=len(piece) >= _MAX_ROW_BYTES,  # Else there is only one block.
                invalid_row_handler=on_uneven_row,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(positions, pa.large_string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )

    start = sum(len(line.encode()) for line in islice(lines(text[:_MAX_ROW_BYTES]), first_row - 1))
    parts = []
    rows = 0
    pool = ThreadPoolExecutor(pa.cpu_count())
    try:
        for part in pool.map(parse, pieces(text, start, quotes)):
            parts.append(part)
            rows += len(part)
            limits.check(rows=rows, unpacked_bytes=8 * rows * width)
    except pa.ArrowInvalid as error:
        for number, cells in _rows(text, separator, first_row=first_row):
            if len(cells) != width and not is_remark(separator.join(cells)):
                raise _uneven_row(number, len(cells), width, separator) from error
        raise InputError(
            f"One of its rows is longer than {_MAX_ROW_BYTES:,} bytes.", code="malformed_row"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)
    if remarks:
        notes.append(f"Remarks such as {remarks[0][:60]!r} were left out ({len(remarks):,}).")
    return pa.concat_tables(parts)


def _footer(text: Text, separator: str) -> set[str]:
    """Return the closing lines that are a phrase, not a row, such as "(100 rows affected)"."""
    footer = set()
    for line in reversed(text[-2000:].decode(errors="ignore").splitlines()):
        if line.strip() and (separator in line or " " not in line.strip()):
            break
        footer.add(line.strip())
    return footer - {""}


def _uneven_row(line: int, fields: int, expected: int, separator: str) -> InputError:
    repair = f"Put quotes around any value with {separator!r}" if fields > expected else "Mend it"
    return InputError(
        f"The table has {expected} columns, but line {line} has {fields}. "
        f"{repair}, or check the options separator and header_row.",
        code="malformed_row",
    )
