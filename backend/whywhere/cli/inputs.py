"""The options by which commands are given a table and a model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from whywhere.cli.output import say
from whywhere.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from whywhere.models.binding import BoundModel
    from whywhere.models.loading import LoadedModel

Command = Callable[..., None]

SAMPLE = "sample:"


def bundle(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


table_options = bundle(
    click.argument("file"),
    click.option("--separator", help="Between the cells of a text file."),
    click.option(
        "--header-row", type=int, help="The row with the column names, from 1; 0 for none."
    ),
    click.option("--sheet", help="The sheet of a workbook."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 01/02/2024."),
    click.option(
        "--kind",
        "kinds",
        multiple=True,
        metavar="COLUMN=KIND",
        help="Read a column as number, category, date, text or identifier.",
    ),
)

model_options = bundle(
    click.option("--positive", help="The class that counts as positive."),
    click.option("--threshold", type=float, help="The probability from which it is predicted."),
    click.option(
        "--feature",
        "features",
        multiple=True,
        help="The column for each model input, in order. Default: by name.",
    ),
    click.option(
        "--class",
        "classes",
        multiple=True,
        help="The label for each model class, in order. Default: by name.",
    ),
    click.option("--trust", is_flag=True, help="Run the model even if it cannot be confined."),
)

bins_option = click.option(
    "--bins", multiple=True, metavar="COLUMN=CUT,CUT", help="Right-closed cuts, as age=24,44."
)

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="A Dask scheduler, whose workers then do the work."
)

model_path = click.Path(exists=True, dir_okay=False, path_type=Path)


def read(file: str, options: dict[str, Any]) -> pd.DataFrame:
    """Read a file with the table options, or load the sample that `sample:NAME` names."""
    if file.startswith(SAMPLE):
        from whywhere.tables.samples import load_sample

        return load_sample(file.removeprefix(SAMPLE))
    from whywhere.tables.limits import Limits
    from whywhere.tables.options import ImportOptions
    from whywhere.tables.reading import import_table

    names = ("separator", "header_row", "sheet", "decimal", "date_order")
    kinds: dict[str, Any] = dict(text.rpartition("=")[::2] for text in options["kinds"])
    reading = ImportOptions(kinds=kinds or None, **{name: options[name] for name in names})
    imported = import_table(Path(file), reading, name=file, limits=Limits.from_environment())
    for note in imported.notes:
        say(note, err=True)
    return imported.table


def start(path: Path, options: dict[str, Any]) -> LoadedModel:
    """Start a model in its confined host, until the command ends."""
    from whywhere.models.loading import load_model

    return click.get_current_context().with_resource(load_model(path, trust=options["trust"]))


def load(path: Path, table: pd.DataFrame, options: dict[str, Any]) -> BoundModel:
    """Start a model, and tie it to the table."""
    from whywhere.models.binding import bind

    bound = bind(
        start(path, options),
        table,
        target=options["target"],
        features=options["features"] or None,
        classes=options["classes"] or None,
        positive=options["positive"],
        threshold=options["threshold"],
    )
    for note in bound.notes:
        say(note, err=True)
    return bound


def pairs(texts: Sequence[str], table: pd.DataFrame, option: str) -> dict[str, str]:
    """Split each COLUMN=VALUE. Both may hold an equals sign, so the table's names decide."""
    from whywhere.tables.kinds import require_column

    found = {}
    for text in texts:
        if "=" not in text:
            raise InputError(f"{option} takes COLUMN=VALUE, not {text!r}.")
        fitting = [name for name in table.columns if text.startswith(f"{name}=")]
        name = max(fitting, key=len, default=text.partition("=")[0])
        require_column(table, name, argument=option)
        found[name] = text[len(name) + 1 :]
    return found


def cuts(texts: Sequence[str], table: pd.DataFrame) -> dict[str, list[float]]:
    given = pairs(texts, table, "--bins")
    try:
        return {name: [float(cut) for cut in text.split(",")] for name, text in given.items()}
    except ValueError as error:
        raise InputError(f"--bins takes numbers, as in age=24,44: {error}.") from None
