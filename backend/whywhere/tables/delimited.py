"""Split text into cells. Python's csv module looks at the first rows; Arrow reads them all."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from whywhere.errors import InputError
from whywhere.tables.containers import not_a_table
from whywhere.tables.layout import HEAD_ROWS, Grid, Header, Row, find_header
from whywhere.tables.limits import Limits
from whywhere.tables.options import ImportOptions

# On a tie the comma loses, since it is the one that also occurs inside cells.
_SEPARATORS = "\t;|,"
_HEAD_BYTES = 2**20
_MAX_ROW_BYTES = 2**22
_SEPARATOR_LINE = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


def split_text(
    text: bytes, options: ImportOptions, limits: Limits, notes: list[str], *, is_cut: bool
) -> tuple[Grid, str, int]:
    """Return the cells of UTF-8 text, with the separator and the header row that were used."""
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    separator = options.separator
    if declared := _SEPARATOR_LINE.match(text):
        separator = separator or ImportOptions(separator=declared[1].decode()).separator
        text = text[declared.end() :]
    separator = separator or _find_separator(text)
    if b'"' in text:
        text = _with_sound_quotes(text, separator, is_cut=is_cut)
    elif is_cut:
        text = text[: max(text.rfind(b"\n"), text.rfind(b"\r")) + 1]

    head = _head(text, separator, limits, first_row=options.header_row or 1)
    header = find_header(head, options.header_row, notes)
    names = _names(header, [row for row in head if row[0] >= header.first_data_row], separator)
    if len(names) == 1 and options.separator is None and len(names[0].split()) > 3:
        raise not_a_table("no comma, semicolon, tab or | splits its lines (or set separator)")
    cells = _read_cells(text, separator, names, header.first_data_row, limits, notes)

    def locate(column: int, value: str) -> str:
        rows = _rows(text, separator, first_row=header.first_data_row)
        found = (number for number, row in rows if row[column : column + 1] == [value])
        return f"line {next(found, header.first_data_row)}"

    return Grid(cells, locate), separator, header.row


def _lines(text: bytes) -> io.TextIOWrapper:
    # The first bytes of a text may end inside a character.
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="ignore", newline="")


def _rows(text: bytes, separator: str, *, first_row: int = 1) -> Iterator[Row]:
    """Yield the rows that are not empty, each with the number of the line where it starts."""
    reader = csv.reader(islice(_lines(text), first_row - 1, None), delimiter=separator)
    number = first_row
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield number, cells
        number = first_row + reader.line_num


def _head(text: bytes, separator: str, limits: Limits, *, first_row: int) -> list[Row]:
    head = list(islice(_rows(text[:_MAX_ROW_BYTES], separator, first_row=first_row), HEAD_ROWS))
    limits.check(columns=max((len(cells) for _, cells in head), default=0))
    if not head and first_row > 1:
        raise InputError(f"header_row is {first_row}, below the last row.", code="invalid_option")
    return head


def _find_separator(text: bytes) -> str:
    """Choose the separator that splits the most rows into the same number of fields."""

    def evenness(separator: str) -> tuple[bool, int, int]:
        rows = [cells for _, cells in islice(_rows(text[:_HEAD_BYTES], separator), HEAD_ROWS)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        count, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
        splits_enough = 2 * widths.total() > len(rows) or (count > 0 and len(rows[0]) > 1)
        return (True, count, width) if splits_enough else (False, 0, int(separator == ","))

    return max(_SEPARATORS, key=evenness)


def _with_sound_quotes(text: bytes, separator: str, *, is_cut: bool) -> bytes:
    """Drop spaces before opening quotes, and refuse a quote that would swallow later rows."""
    ends = rf"\x{ord(separator):02x}\r\n"
    quoted = r'"(?:[^"]|"")*"'
    if separator != " " and _matches(text, rf'[{ends}] +"[^"]'):
        text = re.sub(rf'(?<![^{ends}]) *("(?:[^"]++|"")*+")'.encode(), rb"\1", text)
    # Text may follow a closing quote, as in `"5" disk`, but only on the line of the opening one.
    field = rf'(?:{quoted} *|(?:"(?:[^"\r\n]|"")*")?[^"{ends}][^{ends}]*|)'
    if is_cut:
        cuts = (text[: found.end()] for found in reversed(list(re.finditer(rb"[\r\n]", text))))
        sound = (cut for cut in islice(cuts, 200) if _matches(cut, rf"^(?:{field}[{ends}])*$"))
        text = next(sound, text)
    if _matches(text, rf"^{field}(?:[{ends}]{field})*$"):
        return text
    reader = csv.reader(_lines(text), delimiter=separator, strict=True)
    line = 1
    try:
        for _ in reader:
            line = reader.line_num + 1
    except csv.Error:
        pass
    raise InputError(
        f'A quote (") on line {line} is not closed where its field ends. Close it or remove it.',
        code="malformed_row",
    )


def _matches(text: bytes, pattern: str) -> bool:
    """Search with Arrow's engine, which takes one pass and no copy whatever the pattern."""
    offsets = pa.array([0, len(text)], pa.int64()).buffers()[1]
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(text)])
    return bool(pc.match_substring_regex(whole, pattern)[0].as_py())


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
    text: bytes, separator: str, names: list[str], first_row: int, limits: Limits, notes: list[str]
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

    start = sum(len(line.encode()) for line in islice(_lines(text), first_row - 1))
    positions = [str(position) for position in range(len(names))]
    batches = []
    rows = 0
    try:
        for batch in pyarrow.csv.open_csv(
            pa.py_buffer(text)[start:],
            pyarrow.csv.ReadOptions(
                column_names=positions, block_size=_MAX_ROW_BYTES, use_threads=False
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, invalid_row_handler=on_uneven_row
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(positions, pa.large_string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        ):
            batches.append(batch)
            rows += len(batch)
            limits.check(rows=rows, unpacked_bytes=8 * rows * len(names))
    except pa.ArrowInvalid as error:
        for number, cells in _rows(text, separator, first_row=first_row):
            if len(cells) != len(names) and not is_remark(separator.join(cells)):
                raise _uneven_row(number, len(cells), len(names), separator) from error
        raise InputError(
            f"One of its rows is longer than {_MAX_ROW_BYTES:,} bytes.", code="malformed_row"
        ) from error
    if remarks:
        notes.append(f"Remarks such as {remarks[0][:60]!r} were left out ({len(remarks):,}).")
    if not batches:
        raise InputError("It has a header but no rows.", code="empty_table")
    return pa.Table.from_batches(batches).rename_columns(names)


def _footer(text: bytes, separator: str) -> set[str]:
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
