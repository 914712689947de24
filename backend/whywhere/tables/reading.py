"""The one reader of table files, for the library, the command line and the server."""

import io
import os
import warnings
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa

from whywhere.errors import InputError
from whywhere.tables import containers, typed
from whywhere.tables.columns import Conventions, TextColumn
from whywhere.tables.delimited import split_text
from whywhere.tables.kinds import require_column, unique_names
from whywhere.tables.layout import HEAD_ROWS, Grid, without_extra_rows
from whywhere.tables.limits import Limits
from whywhere.tables.options import ImportOptions

__all__ = ["ImportOptions", "Imported", "import_table", "read_table"]

_PREVIEW_BYTES = 2**22
_CELLS_WORTH_THREADS = 200_000


@dataclass(frozen=True)
class Imported:
    """A table, how it was read, and what the user should know about it."""

    table: pd.DataFrame
    format: str
    options: ImportOptions
    sheets: list[str]
    notes: list[str]


@dataclass(frozen=True)
class _Cells:
    """A file after splitting. ``declared`` is None unless the format states the types."""

    grid: Grid
    format: str
    options: ImportOptions
    sheets: list[str] = field(default_factory=list)
    declared: dict[int, str] | None = None
    is_cut: bool = False


def read_table(
    source: str | os.PathLike[str] | IO[bytes],
    *,
    separator: str | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    kinds: Mapping[str, str] | None = None,
    limits: Limits | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, Parquet or ARFF file. Text may be compressed.

    The options are found from the file's contents; where those are ambiguous, the error names
    the option that settles it. A warning tells of anything that was left out.

    Parameters
    ----------
    source : path or binary file
    separator : str, optional
        The character between the fields of a text file.
    header_row : int, optional
        The row that names the columns, counted from 1, or 0 if there is none.
    sheet : str or int, optional
        The name of a workbook's sheet, or its number counted from 1.
    decimal : {".", ","}, optional
    date_order : {"dmy", "mdy"}, optional
    kinds : dict, optional
        For any column, "number", "category", "date", "text" or "identifier".
    limits : Limits, optional
        By default, those of the ``WHYWHERE_MAX_*`` environment variables.

    Examples
    --------
    >>> read_table(io.BytesIO(b"zip;rate\\n01234;1,5\\n")).to_dict("records")
    [{'zip': '01234', 'rate': 1.5}]
    """
    options = ImportOptions(separator, header_row, sheet, decimal, date_order, kinds)
    limits = limits or Limits.from_environment()
    if isinstance(source, str | os.PathLike):
        imported = import_table(source, options, name=os.fspath(source), limits=limits)
    elif hasattr(source, "read") and not isinstance(source, io.TextIOBase):
        imported = _import(source, options, "the file", limits, None)
    else:
        raise InputError(
            f"source must be a path or a file opened in binary mode, not {type(source).__name__}."
        )
    for note in imported.notes:
        warnings.warn(note, stacklevel=2)
    return imported.table


def import_table(
    path: str | os.PathLike[str],
    options: ImportOptions,
    *,
    name: str,
    limits: Limits,
    max_rows: int | None = None,
) -> Imported:
    """Read a file that its owner knows as ``name``. ``max_rows`` makes a quick preview."""
    try:
        file = Path(path).expanduser().open("rb")
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot open {name}: {reason}.", code="unreadable_file") from error
    with file:
        return _import(file, options, name, limits, max_rows)


def _import(
    file: IO[bytes], options: ImportOptions, name: str, limits: Limits, max_rows: int | None
) -> Imported:
    notes: list[str] = []
    try:
        if not file.seekable() or file.tell():
            file = containers.buffered(file, limits)
        limits.check(file_bytes=file.seek(0, io.SEEK_END))
        cells = _split(file, options, limits, max_rows, notes)
        table = _convert(cells, notes)
    except InputError as error:
        error.args = (f"Cannot read {name}. {error}",)
        raise
    except (*containers.DAMAGE, pa.ArrowInvalid) as error:
        raise InputError(
            f"Cannot read {name}. It is damaged or incomplete: {error}", code="unreadable_file"
        ) from error
    return Imported(table.iloc[:max_rows], cells.format, cells.options, cells.sheets, notes)


def _split(
    file: IO[bytes], options: ImportOptions, limits: Limits, max_rows: int | None, notes: list[str]
) -> _Cells:
    container = containers.container_of(file)
    if container == "parquet":
        table = typed.read_parquet(file, limits, max_rows)
        return _Cells(typed.grid(table), container, options, declared={})
    if container != "text":
        from whywhere.tables import workbooks

        if container == "xlsx":
            workbooks.check_unpacked_size(file, limits)
        sheet, sheets = workbooks.open_sheet(file, options.sheet, notes)
        rows = None if max_rows is None else (options.header_row or 0) + HEAD_ROWS + max_rows
        grid, header_row = workbooks.read_sheet(sheet, options, limits, notes, rows)
        options = replace(options, sheet=sheet.name, header_row=header_row, separator=None)
        return _Cells(
            grid, container, options, sheets, is_cut=(rows or sheet.height) < sheet.height
        )

    at_most = None if max_rows is None else _PREVIEW_BYTES
    text, is_cut = containers.read_text(file, limits, at_most=at_most)
    if typed.is_arff(text):
        table, declared = typed.read_arff(text[: text.rfind(b"\n")] if is_cut else text, limits)
        return _Cells(typed.grid(table), "arff", options, declared=declared, is_cut=is_cut)
    grid, separator, header_row = split_text(text, options, limits, notes, is_cut=is_cut)
    options = replace(options, separator=separator, header_row=header_row)
    return _Cells(grid, "tsv" if separator == "\t" else "csv", options, is_cut=is_cut)


def _convert(cells: _Cells, notes: list[str]) -> pd.DataFrame:
    table, options, declared = cells.grid.cells, cells.options, cells.declared
    if declared is None:
        table = without_extra_rows(table, notes)
    if 0 in table.shape:
        raise InputError("It has a header but no rows.", code="empty_table")
    # pandas gives the same names, so a model that was fitted in a notebook finds its columns.
    names = unique_names([name or f"Unnamed: {i}" for i, name in enumerate(table.column_names)])
    unnamed = [name for name, given in zip(names, table.column_names, strict=True) if not given]
    kinds = {str(name): kind for name, kind in (options.kinds or {}).items()}
    for name in kinds.keys() - set(names):
        require_column(pd.DataFrame(columns=names), name, argument="a key of kinds")
    columns = table.columns
    written = Conventions(
        options.decimal, options.date_order, options.separator, columns if declared is None else []
    )

    def convert(position: int) -> tuple[pd.Series, list[str]]:
        name, source = names[position], columns[position]
        kind = kinds.get(name) or (declared or {}).get(position)
        if declared is not None and kind is None:
            return typed.typed_column(source), []
        conventions = written
        if position in (declared or {}) or not typed.is_text(source.type):
            conventions = replace(written, decimal=".")
        elif position in cells.grid.stored_fractions:
            conventions = replace(written, decimal=options.decimal or ".")
        column = TextColumn(name, kind, conventions, partial(cells.grid.locate, position))
        text = typed.as_text(source)
        try:
            return column.convert(text), column.notes
        except InputError as error:
            if not cells.is_cut:
                raise
            # The rows beyond a preview may well settle the matter.
            return replace(column, kind="text").convert(text), [str(error)]

    is_large = len(table) * len(names) > _CELLS_WORTH_THREADS
    with ThreadPoolExecutor(min(8, pa.cpu_count())) as pool:
        converted = list((pool.map if is_large else map)(convert, range(len(names))))
    notes += [note for _, column_notes in converted for note in column_notes]
    frame = pd.DataFrame(
        {name: column for name, (column, _) in zip(names, converted, strict=True)}, copy=False
    )
    return frame.drop(columns=[name for name in unnamed if frame[name].isna().all()])
