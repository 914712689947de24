"""`whywhere explore`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from whywhere.cli import inputs, output
from whywhere.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from whywhere.where.subgroups import Subgroups

SCREEN_ROWS = 20
VIEWS = ["patterns", "influence", "corrective", "shapley", "lattice", "rows"]


@click.command()
@click.option("--target", help="The column of true values.")
@click.option("--prediction", help="A column of labels, probabilities or estimates.")
@click.option("--model", type=inputs.model_path, help="Or a model that predicts them.")
@click.option("--task", type=click.Choice(["classification", "regression"]))
@click.option("--score", help="Compare the mean of this column instead.")
@click.option("--rank-by", help="Or rank the rows by this column, highest first.")
@click.option("--ascending", is_flag=True, help="Rank the lowest first.")
@click.option("--top-k", type=int, help="A rank is worth 1 within the top k, and else 0.")
@click.option("--power", type=float, help="Or rank i is worth i to this power, as -0.1.")
@click.option("--attribute", "attributes", multiple=True, help="Default: every usable column.")
@inputs.bins_option
@click.option("--min-support", default=0.05, show_default=True, help="A share of the rows.")
@click.option("--max-length", type=int, help="The most items in a pattern.")
@click.option("--algorithm", type=click.Choice(["bitset", "apriori", "fpgrowth"]), default="bitset")
@click.option("--metric", help="Such as fpr, fnr, error, mae or mean.")
@click.option("--show", type=click.Choice(VIEWS), default="patterns", show_default=True)
@click.option(
    "--item",
    "items",
    multiple=True,
    metavar="COLUMN=VALUE",
    help="Patterns must contain it. For shapley, lattice and rows: the pattern's items.",
)
@click.option("--prune", type=float, help="Drop patterns with an item that adds at most this.")
@click.option("--min-length", type=int, help="The fewest items in a pattern.")
@click.option("--sign", type=click.Choice(["positive", "negative"]), help="Of the divergence.")
@click.option("--also", multiple=True, help="Another metric to show beside it.")
@click.option("--sort", default="divergence", show_default=True, help="A column of the table.")
@click.option("--lowest", is_flag=True, help="Sort from the lowest.")
@click.option("--limit", type=click.IntRange(1), help="Default: 20 in a table, else all.")
@click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table")
@inputs.model_options
@inputs.table_options
def explore(**options: Any) -> None:
    """Find the subgroups of FILE in which a model behaves differently.

    FILE is a table, or a sample such as sample:compas.
    """
    table = inputs.read(options["file"], options)
    found = _mine(table, options)
    metric = options["metric"] or found.default_metric
    for_screen = options["format"] == "table"
    limit = options["limit"] or (SCREEN_ROWS if for_screen else None)
    frame = _view(found, metric, inputs.pairs(options["items"], table, "--item"), limit, options)
    for name, reason in found.set_aside.items():
        output.say(f"Set aside {name!r}: {reason}.", err=True)
    if found.rows_left_out:
        output.say(f"Left out {found.rows_left_out:,} rows without an outcome.", err=True)
    if for_screen:
        overall = f"Overall {metric}: {found.overall(metric):.4g}."
        output.say(f"{len(found):,} frequent patterns in {found.rows_used:,} rows. {overall}")
    output.print_frame(frame.iloc[:limit], options["format"])


def _mine(table: pd.DataFrame, options: dict[str, Any]) -> Subgroups:
    from whywhere.where.explore import explore
    from whywhere.where.valuations import power, top_k

    rank_value = None
    if options["top_k"] is not None and options["power"] is not None:
        raise InputError("Value a rank by --top-k or by --power, not by both.")
    if options["top_k"] is not None:
        rank_value = top_k(options["top_k"])
    elif options["power"] is not None:
        rank_value = power(options["power"])
    as_given = [
        *("target", "prediction", "positive", "threshold", "task", "score", "rank_by"),
        *("ascending", "min_support", "max_length", "algorithm"),
    ]
    return explore(
        table,
        model=options["model"] and inputs.load(options["model"], table, options),
        rank_value=rank_value,
        attributes=list(options["attributes"]) or None,
        bins=inputs.cuts(options["bins"], table),
        **{name: options[name] for name in as_given},
    )


def _view(
    found: Subgroups, metric: str, items: dict[str, str], limit: int | None, options: dict[str, Any]
) -> pd.DataFrame:
    view = options["show"]
    if view == "patterns":
        filters = {name: options[name] for name in ("prune", "min_length", "sign", "also", "sort")}
        return found.table(
            metric, containing=items, descending=not options["lowest"], limit=limit, **filters
        )
    if view == "influence":
        return found.global_divergence(metric)
    if view == "corrective":
        return found.corrective_items(metric, pattern=items or None, limit=limit)
    if not items:
        raise InputError(f"--show {view} is about one pattern. Give each of its items with --item.")
    if view == "shapley":
        return found.shapley(items, metric).rename("contribution").reset_index()
    return found.lattice(items, metric).nodes if view == "lattice" else found.rows(items)
