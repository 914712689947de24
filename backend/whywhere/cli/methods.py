"""The options of LIME and of counterfactuals, and running the methods that were chosen."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from whywhere.cli import inputs
from whywhere.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from whywhere.why.explainer import Explainer

RANGE = ".."
# The options that mean nothing without one of the methods.
_OWN_OPTIONS = {
    "lace": ["omit"],
    "lime": ["max_features", "samples", "words"],
    "counterfactuals": ["to", "lock", "bound", "count", "extra_changes"],
}

lime_options = inputs.bundle(
    click.option("--max-features", default=10, show_default=True, help="How many LIME weighs."),
    click.option("--samples", default=5000, show_default=True, help="How many LIME draws."),
)

method_options = inputs.bundle(
    click.option(
        "--method",
        "methods",
        type=click.Choice(["lace", "lime", "lore", "counterfactuals"]),
        multiple=True,
        default=["lace"],
        help="Default: lace.",
    ),
    click.option("--omit", multiple=True, metavar="COLUMN", help="An attribute of your own rule."),
    lime_options,
    click.option("--words", metavar="COLUMN", help="Let LIME weigh the words of this column."),
    click.option("--to", help="The counterfactuals' class, or a regressor's LOW..HIGH."),
    click.option("--lock", multiple=True, metavar="COLUMN", help="Counterfactuals leave it alone."),
    click.option(
        "--bound",
        multiple=True,
        metavar="COLUMN=LOW..HIGH",
        help="Where it may go; an end may be left out. For categories, repeat COLUMN=VALUE.",
    ),
    click.option("--count", default=3, show_default=True, help="The most counterfactuals to show."),
    click.option("--extra-changes", default=0, help="Allow so many more than the fewest."),
)


def check(options: dict[str, Any]) -> None:
    source = click.get_current_context().get_parameter_source
    for method, names in _OWN_OPTIONS.items():
        for name in names:
            if method not in options["methods"] and source(name) != click.ParameterSource.DEFAULT:
                raise InputError(f"--{name.replace('_', '-')} needs --method {method}.")


def run(
    explainer: Explainer,
    row: dict[str, Any],
    for_class: str | None,
    table: pd.DataFrame,
    options: dict[str, Any],
) -> dict[str, Any]:
    """Return a comparison as a dict, with LIME's weights for words under "words"."""
    from whywhere.why.comparison import Comparison

    results: dict[str, Any] = {}
    methods, words = options["methods"], None
    if "lace" in methods:
        results["lace"] = explainer.lace(row, for_class)
    lime = (row, for_class, options["max_features"], options["samples"])
    if options["words"] is not None:
        words = explainer.lime(*lime, words=options["words"]).to_dict()
    if "lime" in methods and (words is None or set(methods) != {"lime"}):
        results["lime"] = explainer.lime(*lime)
    if "lore" in methods:
        results["lore"] = explainer.lore(row)
    if "counterfactuals" in methods:
        regression = explainer.predict(row).probabilities.empty
        results["counterfactuals"] = explainer.counterfactuals(
            row,
            _numbers(options["to"]) if regression and options["to"] else options["to"],
            options["lock"],
            bounds=_bounds(options["bound"], table),
            count=options["count"],
            extra_changes=options["extra_changes"],
        )
    found: dict[str, Any] = Comparison(**results).to_dict() | {"words": words}
    if omitted := list(options["omit"]):
        difference = explainer.difference(row, omitted, for_class)
        found["lace"]["user_rule"] = {"attributes": omitted, "difference": difference}
    return found


def _numbers(text: str) -> list[float | None]:
    try:
        low, high = (float(end) if end.strip() else None for end in text.split(RANGE))
    except ValueError:
        raise InputError(
            f"This model predicts a number, so --to takes LOW..HIGH, not {text!r}."
        ) from None
    return [low, high]


def _bounds(texts: tuple[str, ...], table: pd.DataFrame) -> dict[str, list[str]]:
    from whywhere.tables.kinds import holds_numbers

    bounds: dict[str, list[str]] = {}
    for text in texts:
        [(name, value)] = inputs.pairs([text], table, "--bound").items()
        if not (holds_numbers(table[name]) or table[name].dtype.kind == "M"):
            bounds.setdefault(name, []).append(value)
        elif value.count(RANGE) == 1:
            bounds[name] = value.split(RANGE)
        else:
            raise InputError(f"--bound takes {name}=LOW..HIGH, not {text!r}.")
    return bounds
