"""`whywhere explore`."""

from __future__ import annotations

import csv
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from whywhere.cli import inputs, output
from whywhere.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from whywhere.where.subgroups import Subgroups

SCREEN_ROWS = 20
VIEWS = [
    "patterns",
    "findings",
    "intervals",
    "influence",
    "corrective",
    "shapley",
    "lattice",
    "rows",
]

prediction_options = inputs.bundle(
    click.option("--target", help="The column of true values."),
    click.option("--prediction", help="A column of labels, probabilities or estimates."),
    click.option("--model", type=inputs.model_path, help="Or a model that predicts them."),
)
outcome_options = inputs.bundle(
    prediction_options,
    click.option("--baseline", help="A column of older predictions: measure the change from it."),
    click.option("--baseline-model", type=inputs.model_path, help="Or an older model."),
    click.option("--task", type=click.Choice(["classification", "regression"])),
    click.option("--score", help="Compare the mean of this column instead."),
    click.option("--rank-by", help="Or rank the rows by this column, highest first."),
    click.option("--ascending", is_flag=True, help="Rank the lowest first."),
    click.option("--top-k", type=int, help="A rank is worth 1 within the top k, and else 0."),
    click.option("--power", type=float, help="Or rank i is worth i to this power, as -0.1."),
    click.option("--attribute", "attributes", multiple=True, help="Default: every usable column."),
    click.option(
        "--bins",
        multiple=True,
        metavar="COLUMN=CUT,CUT",
        help="Right-closed cuts, as age=24,44. Or 'divergence': where the metric differs most.",
    ),
    click.option(
        "--group",
        "groups",
        multiple=True,
        metavar="COLUMN=NAME=VALUE,VALUE",
        help="One more item, as city=south=Rome,Naples. Quote a value with a comma as in CSV.",
    ),
    click.option("--max-length", type=int, help="The most items in a pattern."),
    click.option("--metric", help="Such as fpr, fnr, error, mae or mean."),
)
search_options = inputs.bundle(
    click.option("--min-support", default=0.05, show_default=True, help="A share of the rows."),
    click.option(
        "--algorithm", type=click.Choice(["bitset", "apriori", "fpgrowth"]), default="bitset"
    ),
)


@click.command()
@outcome_options
@search_options
@click.option("--show", type=click.Choice(VIEWS), default="patterns", show_default=True)
@click.option(
    "--item",
    "items",
    multiple=True,
    metavar="COLUMN=VALUE",
    help="Patterns must contain it. For shapley, lattice and rows: the pattern's items.",
)
@click.option("--remeasure", metavar="FILE", help="Measure the subgroups shown on another table.")
@click.option("--row", type=int, help="Only subgroups that hold the row at this position, from 0.")
@click.option("--max-q", type=float, help="0.05 keeps the significant patterns.")
@click.option("--prune", type=float, help="Drop patterns with an item that adds at most this.")
@click.option("--min-length", type=int, help="The fewest items in a pattern.")
@click.option("--sign", type=click.Choice(["positive", "negative"]), help="Of the divergence.")
@click.option("--also", multiple=True, help="Another metric to show beside it.")
@click.option("--sort", default="divergence", show_default=True, help="A column of the table.")
@click.option("--lowest", is_flag=True, help="Sort from the lowest.")
@click.option("--limit", type=click.IntRange(1), help="Default: 20 in a table, else all.")
@click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table")
@inputs.scheduler_option
@inputs.model_options
@inputs.table_options
def explore(**options: Any) -> None:
    """Find the subgroups of FILE in which a model behaves differently.

    FILE is a table, or a sample such as sample:compas. A directory of Parquet files, or any
    Parquet with --scheduler, is read in partitions and may be larger than memory.
    """
    if options["scheduler"] is not None or Path(options["file"]).is_dir():
        table, found = _mine_partitions(options)
    else:
        table = inputs.read(options["file"], options)
        found = mine(table, options)
    metric = options["metric"] or found.default_metric
    for_screen = options["format"] == "table"
    limit = options["limit"] or (SCREEN_ROWS if for_screen else None)
    frame = _view(found, metric, inputs.pairs(options["items"], table, "--item"), limit, options)
    for name, reason in found.set_aside.items():
        output.say(f"Set aside {name!r}: {reason}.", err=True)
    if found.rows_left_out:
        output.say(f"Left out {found.rows_left_out:,} rows without an outcome.", err=True)
    if for_screen:
        overall = f"Overall {'change in ' * found.compares}{metric}: {found.overall(metric):.4g}."
        output.say(f"{len(found):,} frequent patterns in {found.rows_used:,} rows. {overall}")
    frame = frame.iloc[:limit]
    if options["remeasure"]:
        if options["show"] not in ("patterns", "findings"):
            raise InputError("--remeasure goes with --show patterns or --show findings.")
        other = inputs.read(options["remeasure"], options)
        frame = found.remeasure(other, metric, patterns=frame["pattern"])
    elif options["show"] == "findings":
        verdict = found.verdict(metric, sign=options["sign"])
        if options["row"] is not None:
            verdict = f"Findings among the subgroups of row {options['row']}: {len(frame)}."
        output.say(verdict, err=not for_screen)
        if for_screen:
            for place, finding in enumerate(frame.itertuples(), 1):
                output.say(f"{place}. {finding.sentence} (q = {finding.q:.2g})")
            return
    output.print_frame(frame, options["format"])


def mine(table: pd.DataFrame, options: dict[str, Any]) -> Subgroups:
    from whywhere.where.explore import explore

    return explore(table, **arguments(table, options))


def _mine_partitions(options: dict[str, Any]) -> tuple[pd.DataFrame, Subgroups]:
    """Return the dataset's columns without rows, and its subgroups."""
    import pandas as pd

    from whywhere.cluster.parquet import open_dataset
    from whywhere.cluster.runner import Threads
    from whywhere.where.explore import explore

    if options["kinds"]:
        raise InputError("--kind does not work on partitions, which keep their Parquet types.")
    path = Path(options["file"])
    head = pd.DataFrame(columns=open_dataset(path, Threads(1)).schema.names)
    # The search ties the models to the dataset, since it takes rows to do so.
    given = arguments(head, options, lambda model, *_: inputs.start(model, options))
    given |= {name: list(options[name]) or None for name in ("features", "classes")}
    return head, explore(path, scheduler=options["scheduler"], **given)


def arguments(
    table: pd.DataFrame, options: dict[str, Any], load: Callable[..., Any] = inputs.load
) -> dict[str, Any]:
    """Turn a command's outcome options, and its search options if any, into those of `explore`."""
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
        *("ascending", "min_support", "max_length", "algorithm", "metric"),
    ]
    baseline, fitted = options["baseline"], "divergence" in options["bins"]
    if options["baseline_model"]:
        if baseline is not None:
            raise InputError("The baseline is --baseline or --baseline-model, not both.")
        baseline = load(options["baseline_model"], table, options)
    if fitted and len(options["bins"]) > 1:
        raise InputError("--bins divergence cuts every numeric column, so it takes no other cuts.")
    return {
        "model": options["model"] and load(options["model"], table, options),
        "rank_value": rank_value,
        "attributes": list(options["attributes"]) or None,
        "baseline": baseline,
        "bins": "divergence" if fitted else inputs.cuts(options["bins"], table),
        "groups": _groups(options["groups"], table),
        **{name: options[name] for name in as_given if name in options},
    }


def _groups(texts: list[str], table: pd.DataFrame) -> dict[str, dict[str, list[str]]]:
    groups: dict[str, dict[str, list[str]]] = {}
    for text in texts:
        [(column, rest)] = inputs.pairs([text], table, "--group").items()
        name, _, values = rest.partition("=")
        if not values:
            raise InputError(f"--group takes COLUMN=NAME=VALUE,VALUE, not {text!r}.")
        groups.setdefault(column, {})[name] = next(csv.reader([values], skipinitialspace=True))
    return groups


def _view(
    found: Subgroups, metric: str, items: dict[str, str], limit: int | None, options: dict[str, Any]
) -> pd.DataFrame:
    import pandas as pd

    from whywhere.where.subgroups import FINDINGS

    view = options["show"]
    if view == "patterns":
        names = ("prune", "min_length", "sign", "also", "sort", "max_q", "row")
        filters = {name: options[name] for name in names}
        return found.table(
            metric, containing=items, descending=not options["lowest"], limit=limit, **filters
        )
    if view == "findings":
        most = options["limit"] or FINDINGS
        return found.findings(metric, sign=options["sign"], limit=most, row=options["row"])
    if view == "intervals":
        if not found.cuts:
            raise InputError("No attribute is cut into intervals.")
        intervals = [found.hierarchy(name, metric) for name in found.cuts]
        return pd.concat(intervals, ignore_index=True)
    if view == "influence":
        return found.global_divergence(metric)
    if view == "corrective":
        return found.corrective_items(metric, pattern=items or None, limit=limit)
    if not items:
        raise InputError(f"--show {view} is about one pattern. Give each of its items with --item.")
    if view == "shapley":
        return found.shapley(items, metric).rename("contribution").reset_index()
    return found.lattice(items, metric).nodes if view == "lattice" else found.rows(items)
