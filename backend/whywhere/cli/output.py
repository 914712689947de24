"""Printing results for people and for programs."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    import pandas as pd


def say(text: str, *, err: bool = False) -> None:
    click.echo(_printable(text), err=err)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, allow_nan=False))


def print_frame(frame: pd.DataFrame, output_format: str = "table") -> None:
    from whywhere.tables.export import csv_text, records

    if output_format == "json":
        print_json(records(frame))
    elif output_format == "csv":
        click.echo(csv_text(frame), nl=False)
    else:
        _print_table(frame)


def _print_table(frame: pd.DataFrame) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, column in frame.items():
        numbers = column.dtype.kind in "iuf"
        table.add_column(
            Text(_printable(str(name))),
            justify="right" if numbers else "left",
            no_wrap=numbers,
            overflow="fold",
        )
    for row in frame.itertuples(index=False):
        table.add_row(*(Text(_printable(_cell(value))) for value in row))
    # A pipe has no width, and a wrapped row cannot be searched.
    Console(width=None if Console().is_terminal else 10_000).print(table)


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    if math.isnan(value):
        return "–"
    return f"{value:.4f}" if value == 0 or abs(value) >= 1e-4 else f"{value:.1e}"


def _printable(text: str) -> str:
    """Keep a cell's escape codes from reaching the terminal."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
