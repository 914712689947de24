"""Cells on their way out: strict JSON, and CSV that a spreadsheet will not run."""

import csv
import datetime
import io
import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from whywhere.tables.kinds import holds_numbers
from whywhere.tables.labels import is_missing, value_label

# A spreadsheet may split at ; or a tab instead of the comma, so a formula can start there too.
_FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])""")  # noqa: RUF001
_SIGNED_NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")


def plain(value: Any) -> Any:
    """Return a cell, or a nested list or dict of cells, as strict JSON values.

    >>> plain({"rate": np.float64("nan"), "counts": np.array([1, 2])})
    {'rate': None, 'counts': [1, 2]}
    """
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float | np.floating | Decimal):
        # Through text, a float32 0.1 stays 0.1.
        number = float(value if isinstance(value, float) else str(value))
        return number if math.isfinite(number) else None
    if isinstance(value, Mapping):
        return {value_label(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray | pd.Series | pd.Index):
        return [plain(item) for item in value]
    if is_missing(value):
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, int | np.integer) and not isinstance(value, np.timedelta64):
        return int(value)
    if isinstance(value, datetime.datetime | np.datetime64):
        return pd.Timestamp(value).isoformat().removesuffix("T00:00:00")
    return str(value)


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Return the rows as dicts of strict JSON values."""
    names = [str(name) for name in frame.columns]
    columns = [_plain_cells(column) for _, column in frame.items()]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _plain_cells(column: pd.Series) -> list[Any]:
    if column.dtype in (np.float64, np.int64, bool):
        cells = column.tolist()
        for position in np.flatnonzero(~np.isfinite(column.to_numpy())).tolist():
            cells[position] = None
        return cells
    return [plain(cell) for cell in (column.to_numpy() if column.dtype == object else column.array)]


def csv_text(frame: pd.DataFrame, *, header: bool = True) -> str:
    """Return CSV in which an apostrophe precedes any text that could act as a formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    if header:
        writer.writerow(_inert(name) for name in frame.columns)
    writer.writerows(zip(*(_csv_cells(column) for _, column in frame.items()), strict=True))
    return text.getvalue()


def _csv_cells(column: pd.Series) -> list[Any]:
    if holds_numbers(column):
        return column.astype(object).where(column.notna(), "").tolist()
    return [_inert(cell) for cell in column.tolist()]


def _inert(cell: Any) -> str:
    if is_missing(cell):
        return ""
    text = value_label(cell)
    if isinstance(cell, int | float | np.number) or _SIGNED_NUMBER.fullmatch(text):
        return text
    return _FORMULA_START.sub(r"\1'", text)
