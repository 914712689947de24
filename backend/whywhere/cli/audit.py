"""`whywhere fairness`, `report` and `check`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from whywhere.cli import inputs, output
from whywhere.cli.explore import arguments, outcome_options, prediction_options, search_options
from whywhere.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from whywhere.audit.parity import Fairness

SCREEN_GROUPS = 10
GROUP_COLUMNS = ["pattern", "denominator", "rate", "gap", "gap_low", "gap_high"]
GROUP_COLUMNS += ["ratio", "ratio_low", "ratio_high", "verdict"]

sensitive_option = click.option(
    "--sensitive", multiple=True, metavar="COLUMN", help="Measure fairness across it. Repeatable."
)


def _fairness(table: pd.DataFrame, options: dict[str, Any], model: Any, bins: Any) -> Fairness:
    from whywhere.audit.fairness import fairness

    as_given = {name: options[name] for name in ("target", "prediction", "positive", "threshold")}
    # Cuts that follow the outcome would exaggerate the gaps, so only given ones apply.
    cuts = bins if isinstance(bins, dict) else None
    return fairness(table, options["sensitive"], model=model, bins=cuts, **as_given)


@click.command()
@prediction_options
@sensitive_option
@inputs.bins_option
@click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table")
@inputs.model_options
@inputs.table_options
def fairness(**options: Any) -> None:
    """Compare a classifier's decisions across every intersection of the sensitive attributes."""
    from whywhere.audit.parity import CRITERIA

    table = inputs.read(options["file"], options)
    model = options["model"] and inputs.load(options["model"], table, options)
    result = _fairness(table, options, model, inputs.cuts(options["bins"], table))
    if result.rows_left_out:
        output.say(f"Left out {result.rows_left_out:,} rows without an outcome.", err=True)
    if options["format"] == "json":
        output.print_json(result.to_dict())
    elif options["format"] == "csv":
        output.print_frame(result.groups.drop(columns="attributes"), "csv")
    else:
        for name, criterion in CRITERIA.items():
            question = criterion.question.format(result.positive)
            output.say(f"{criterion.title}. {question} Overall: {result.overall[name]:.4f}.")
            output.print_frame(result.groups[result.groups["criterion"] == name][GROUP_COLUMNS])
            output.say("")


@click.command()
@outcome_options
@search_options
@sensitive_option
@click.option("--title", help="Default: the name of FILE.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The HTML file to write.",
)
@inputs.model_options
@inputs.table_options
def report(**options: Any) -> None:
    """Write the findings of FILE as one self-contained HTML page."""
    from whywhere.audit.report import report
    from whywhere.where.explore import explore

    path = options["output"]
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report is an HTML file, so {path.name!r} should end in .html.")
    table = inputs.read(options["file"], options)
    given = arguments(table, options)
    found = explore(table, **given)
    parity = (
        _fairness(table, options, given["model"], given["bins"]) if options["sensitive"] else None
    )
    name = Path(options["file"]).name
    models = {"Model": options["model"], "Baseline": options["baseline_model"]}
    files = {role: file.name for role, file in models.items() if file}
    page = report(
        found,
        title=options["title"] or name,
        fairness=parity,
        settings={"Table": name, **files, "Most items": options["max_length"]},
    )
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    output.say(f"{found.verdict()} Wrote {path}.")


@click.command()
@outcome_options
@click.option(
    "--limit",
    type=float,
    required=True,
    help="The largest divergence allowed: 0.1 is 10 points of a rate.",
)
@click.option("--strict", is_flag=True, help="Also fail if a subgroup or row cannot be cleared.")
@click.option("--format", type=click.Choice(["table", "json"]), default="table")
@inputs.model_options
@inputs.table_options
def check(**options: Any) -> None:
    """Exit with 1 if a subgroup of FILE, of any size, fares significantly worse than the limit.

    The status is 0 if none does, and 2 for a mistake or if nothing could be judged. Every
    intersection of the --attribute columns is examined, or else up to three of any columns.
    """
    from whywhere.audit.release import check

    table = inputs.read(options["file"], options)
    given = arguments(table, options)
    result = check(table, limit=options["limit"], strict=options["strict"], **given)
    if options["format"] == "json":
        output.print_json(result.to_dict())
    else:
        for line in result.summary:
            output.say(line)
        doubtful = result.groups[result.groups["verdict"] != "within"]
        if len(doubtful):
            columns = [
                "verdict",
                "pattern",
                "denominator",
                "rate",
                "low",
                "high",
                "divergence",
                "q",
            ]
            output.say("")
            output.print_frame(doubtful.groupby("verdict").head(SCREEN_GROUPS)[columns])
            output.say(
                f"Up to {SCREEN_GROUPS} of each verdict. --format json lists every subgroup."
            )
    click.get_current_context().exit(0 if result.passed else 1)
