"""Read the formats that declare the type of each column: Parquet and ARFF."""

import io
import itertools
import json
import re
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from whywhere.errors import InputError
from whywhere.tables.columns import to_series
from whywhere.tables.export import plain
from whywhere.tables.layout import Grid
from whywhere.tables.limits import Limits
from whywhere.tables.numbers import fits_a_float
from whywhere.tables.scanning import Text

_ARFF_START = re.compile(rb"(\s++|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_ARFF_ATTRIBUTE = re.compile(
    r"""(@attribute)\s+('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s{]+)\s*(.*)""", re.IGNORECASE
)


def read_parquet(file: IO[bytes], limits: Limits, max_rows: int | None) -> pa.Table:
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(file)
    rows, schema = parquet.metadata.num_rows, parquet.schema_arrow
    groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
    stored = sum(group.total_byte_size for group in groups)
    limits.check(rows=rows, columns=len(schema), unpacked_bytes=max(stored, 8 * rows * len(schema)))
    batches = []
    rows = size = 0
    # Repeated text is stored once, so its size shows only as it is read.
    for batch in parquet.iter_batches(batch_size=8192):
        batches.append(batch)
        rows, size = rows + len(batch), size + batch.nbytes
        limits.check(unpacked_bytes=size)
        if max_rows is not None and rows >= max_rows:
            break
    table = pa.Table.from_batches(batches, schema)
    unnamed_index = re.compile(r"__index_level_\d+__")
    return table.select([i for i, name in enumerate(schema.names) if not unnamed_index.match(name)])


def is_arff(text: Text) -> bool:
    return _ARFF_START.match(text) is not None


def read_arff(text: Text, limits: Limits) -> tuple[pa.Table, dict[int, str]]:
    """Return the cells as text, and the kind of each column that is declared a number or date."""
    import arff

    names: list[str] = []
    kinds = {}

    # The library knows no dates and truncates fractions in an INTEGER column, so it is given
    # plain names and asked for text.
    def simplified(line: str) -> str:
        if (attribute := _ARFF_ATTRIBUTE.match(line.strip())) is None:
            return re.sub(r"(?i)^\s*(@relation)\s.*", r"\1 table", line).strip()
        name, declared = attribute[2], attribute[3].strip()
        names.append(re.sub(r"\\(.)", r"\1", name[1:-1]) if name[0] in "'\"" else name)
        if known := re.match(r"(?i)numeric|real|integer|(date)", declared):
            kinds[len(names) - 1] = "date" if known[1] else "number"
        return f"@attribute a{len(names)} {'string' if known else declared}"

    numbers = itertools.count(1)
    file = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="ignore")
    lines = (simplified(line) for line, _ in zip(file, numbers, strict=False))
    rows = []
    try:
        for row in arff.load(lines, return_type=arff.DENSE_GEN)["data"]:
            rows.append(row)
            limits.check(rows=len(rows), columns=len(row), unpacked_bytes=8 * len(rows) * len(row))
    except arff.ArffException as error:
        raise InputError(
            f"It is not valid ARFF in line {next(numbers) - 1}. {_reason(error)}",
            code="malformed_row",
        ) from error
    columns = [pa.array(column, pa.large_string()) for column in zip(*rows, strict=True)]
    return pa.table(columns, names=names if rows else []), kinds


def _reason(error: Exception) -> str:
    # The library's messages are templates that break on a % in the offending line.
    message: str = getattr(error, "message", "")
    return re.sub(r" (in|at) line %d", "", message)[:200]


def grid(table: pa.Table) -> Grid:
    def locate(column: int, value: str) -> str:
        cells = pc.utf8_trim_whitespace(as_text(table.column(column)))
        return f"row {pc.index(cells, value).as_py() + 1}"

    return Grid(table, locate)


def typed_column(column: pa.ChunkedArray) -> pd.Series:
    """Return a column in one of the dtypes that a text file can give, or as categories."""
    kind = column.type
    if types.is_dictionary(kind) and not is_text(kind.value_type):
        return typed_column(column.cast(kind.value_type))
    if types.is_integer(kind):
        is_exact = not column.null_count and (pc.max(column).as_py() or 0) < 2**63
        if is_exact or fits_a_float(column):
            return to_series(column.cast(pa.int64()))
    elif types.is_floating(kind) or types.is_null(kind):
        return to_series(column.cast(pa.float64()))
    elif types.is_decimal(kind):
        # Arrow's direct cast can miss the nearest float.
        if kind.scale > 0:
            return to_series(as_text(column).cast(pa.float64()))
        if fits_a_float(column):
            return to_series(column.cast(pa.int64()))
    elif types.is_date(kind):
        return to_series(column.cast(pa.timestamp("us")))
    elif types.is_timestamp(kind) or types.is_dictionary(kind) or _is_full_boolean(column):
        return to_series(column)
    return to_series(as_text(column))


def _is_full_boolean(column: pa.ChunkedArray) -> bool:
    return bool(types.is_boolean(column.type) and not column.null_count)


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return any column as text, with lists and records as JSON."""
    kind = column.type
    if types.is_boolean(kind):
        return pc.if_else(column, "True", "False").cast(pa.large_string())
    if types.is_dictionary(kind):
        return as_text(column.cast(kind.value_type))
    is_number = types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind)
    if is_text(kind) or is_number or types.is_timestamp(kind) or types.is_date(kind):
        return column.cast(pa.large_string())
    return pa.chunked_array([[_cell_text(cell) for cell in column.to_pylist()]], pa.large_string())


def _cell_text(cell: object) -> str | None:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, list | dict):
        return json.dumps(plain(cell), ensure_ascii=False)
    return None if cell is None else str(cell)


def is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())
