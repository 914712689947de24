"""`whywhere why-here`."""

from typing import Any

import click

from whywhere.cli import inputs, output
from whywhere.cli.explore import arguments, outcome_options
from whywhere.errors import InputError

SCREEN_LINES = 10


@click.command()
@outcome_options
@click.option(
    "--item",
    "items",
    multiple=True,
    required=True,
    metavar="COLUMN=VALUE",
    help="One for each item of the subgroup.",
)
@click.option("--background", help="A table of rows to compare with. Default: FILE.")
@click.option("--rows", default=50, show_default=True, help="Mistakes to explain on each side.")
@click.option("--format", type=click.Choice(["table", "json"]), default="table")
@inputs.model_options
@inputs.table_options
def why_here(**options: Any) -> None:
    """Explain a model's mistakes in one subgroup of FILE, beside those in the other rows."""
    from whywhere.audit.why_here import why_here
    from whywhere.where.explore import explore
    from whywhere.why.explainer import Explainer

    if options["model"] is None:
        raise InputError("Explaining mistakes takes the model itself. Give it with --model.")
    table = inputs.read(options["file"], options)
    given = arguments(table, options)
    # The subgroup is already known, so there is nothing to search for.
    given["max_length"] = 1
    found = explore(table, **given)
    background = inputs.read(options["background"], options) if options["background"] else table
    cuts = given["bins"] if isinstance(given["bins"], dict) else None
    pattern = inputs.pairs(options["items"], table, "--item")
    explainer = Explainer(given["model"], background, bins=cuts)
    result = why_here(found, pattern, explainer, rows=options["rows"])
    if options["format"] == "json":
        output.print_json(result.to_dict())
        return
    for line in (found.sentence(pattern), result.sentence, *result.notes):
        output.say(line)
    for frame in (result.attributes, result.rules):
        if len(frame):
            output.say("")
            output.print_frame(frame.head(SCREEN_LINES))
