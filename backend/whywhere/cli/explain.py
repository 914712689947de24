"""`whywhere explain` and `whywhere summarize`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from whywhere.cli import inputs, method_output, methods, output
from whywhere.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from whywhere.why.explainer import Explainer

SCREEN_BARS = 10

explainer_options = inputs.bundle(
    click.option("--target", help="The column of true values, to name the model's classes."),
    click.option("--background", help="A table of rows to compare with. Default: FILE."),
    inputs.bins_option,
    click.option("--seed", default=0, show_default=True),
    click.option("--format", type=click.Choice(["table", "json"]), default="table"),
    inputs.model_options,
    inputs.table_options,
)


@click.command()
@click.option("--model", "models", type=inputs.model_path, required=True, multiple=True)
@click.option("--row", help="Its position from 0, or its name in an identifier column.")
@click.option("--for-class", "for_classes", multiple=True, help="Default: the predicted class.")
@click.option("--set", "edits", multiple=True, metavar="COLUMN=VALUE", help="Change a value first.")
@methods.method_options
@explainer_options
def explain(**options: Any) -> None:
    """Explain a model's prediction for one row of FILE.

    Repeat --method to see where the methods agree. Repeat --model or --for-class to compare
    those; JSON then has one explanation a line.
    """
    methods.check(options)
    table = inputs.read(options["file"], options)
    row = _row(table, options)
    for path in options["models"]:
        explainer = _explainer(path, table, options)
        for for_class in options["for_classes"] or [None]:
            found = methods.run(explainer, row, for_class, table, options)
            if options["format"] == "table":
                method_output.print_results(path, explainer.predict(row).predicted, found)
            elif len(set(options["methods"])) > 1:
                output.print_json(found)
            else:
                output.print_json(found["words"] or found[options["methods"][0]])


@click.command()
@click.option("--model", type=inputs.model_path, required=True)
@click.option("--rows", type=click.IntRange(1), default=100, help="How many to draw. Default: 100.")
@inputs.scheduler_option
@explainer_options
def summarize(**options: Any) -> None:
    """Explain many rows of FILE, and average the explanations per class."""
    import pandas as pd

    table = inputs.read(options["file"], options)
    rows = table.sample(min(options["rows"], len(table)), random_state=options["seed"])
    explainer = _explainer(options["model"], table, options)
    summary = explainer.summarize(rows, scheduler=options["scheduler"]).to_dict()
    if options["format"] == "json":
        output.print_json(summary)
        return
    for views in summary["classes"]:
        output.say(f"{views['label'] or 'All predictions'}: {views['count']:,} rows")
        for view in ("attribute", "item", "rule"):
            bars = [
                (
                    method_output.text(bar["pattern"]) or bar["attribute"],
                    bar["difference"],
                    bar["count"],
                )
                for bar in views[f"{view}s"][:SCREEN_BARS]
            ]
            output.print_frame(pd.DataFrame(bars, columns=[view, "difference", "rows"]))
            output.say("")


def _explainer(model: Path, table: pd.DataFrame, options: dict[str, Any]) -> Explainer:
    from whywhere.why.explainer import Explainer

    background = inputs.read(options["background"], options) if options["background"] else table
    return Explainer(
        inputs.load(model, table, options),
        background,
        bins=inputs.cuts(options["bins"], table),
        random_state=options["seed"],
    )


def _row(table: pd.DataFrame, options: dict[str, Any]) -> dict[str, Any]:
    from whywhere.tables.cells import parse_cell

    row: dict[str, Any] = {}
    if options["row"] is not None:
        position = _position(table, options["row"])
        row = {name: table[name].iloc[position] for name in table.columns}
    elif not options["edits"]:
        raise InputError("Choose a row with --row, or give its values with --set.")
    edits = inputs.pairs(options["edits"], table, "--set")
    return row | {name: parse_cell(text, table[name]) for name, text in edits.items()}


def _position(table: pd.DataFrame, row: str) -> int:
    from whywhere.tables.kinds import column_kind

    if row.isdecimal():
        matches = [int(row)] if int(row) < len(table) else []
    else:
        names = [name for name, column in table.items() if column_kind(column) == "identifier"]
        matches = (table[names] == row).any(axis="columns").to_numpy().nonzero()[0].tolist()
    if len(matches) != 1:
        found = f"{len(matches)} rows are named" if matches else "There is no row"
        raise InputError(f"{found} {row!r}. Give a position from 0 to {len(table) - 1}.")
    return matches[0]
