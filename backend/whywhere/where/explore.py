"""DivExplorer: find every frequent subgroup, and measure an outcome on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from whywhere.errors import InputError
from whywhere.models.predictions import Predictions, from_column
from whywhere.patterns.bins import CodedColumn, check_bins
from whywhere.patterns.layout import Layout
from whywhere.patterns.mining import TooManyPatternsError, mine
from whywhere.patterns.textbook import mine_textbook
from whywhere.patterns.threads import in_threads
from whywhere.patterns.tree import PatternTree, Tallies
from whywhere.tables.kinds import checked_table, require_column
from whywhere.where import limit as limits
from whywhere.where.checks import check_support, check_whole, fewest_rows
from whywhere.where.items import WORTH_THREADS, Items, code_attribute, frequent_items, is_own_score
from whywhere.where.mined import Mined
from whywhere.where.outcomes import (
    Observed,
    numbers_of,
    observe_numbers,
    observe_predictions,
    observe_ranks,
)
from whywhere.where.subgroups import Subgroups
from whywhere.where.valuations import Valuation

ALGORITHMS = ("bitset", "apriori", "fpgrowth")
OWN_SCORE = "one threshold on it gives the prediction, so it is taken for the model's own score"
# The options that go with each source of the outcome.
_OPTIONS = {
    "prediction": {"target", "positive", "task", "threshold"},
    "model": {"target", "positive", "task", "threshold", "features", "classes"},
    "score": set(),
    "rank_by": {"rank_value", "ascending"},
}


def explore(
    table: pd.DataFrame,
    *,
    target: str | None = None,
    prediction: str | Predictions | None = None,
    model: Any = None,
    positive: Any = None,
    task: str | None = None,
    threshold: float | None = None,
    features: Sequence[str] | None = None,
    classes: Sequence[Any] | None = None,
    score: str | None = None,
    rank_by: str | None = None,
    rank_value: Valuation | None = None,
    ascending: bool = False,
    attributes: Sequence[str] | None = None,
    bins: Mapping[str, Sequence[float]] | str | None = "quantile",
    min_support: float = 0.05,
    max_length: int | None = None,
    algorithm: str = "bitset",
    max_patterns: int = limits.MAX_PATTERNS,
) -> Subgroups:
    """Find the subgroups of a table in which a model, a score or a ranking behaves differently.

    Give exactly one of `prediction`, `model`, `score` and `rank_by`.

    Parameters
    ----------
    table : DataFrame
        It is not modified.
    target : str
        The column of true classes or values, for `prediction` and `model`.
    prediction : str
        A column of labels, of probabilities of `positive`, or of regression estimates.
    model
        A fitted estimator, a loaded model or a function. `features` names its input columns, and
        `classes` the table's label for each of its classes, where they cannot be worked out.
    positive : optional
        The class that rates such as ``fpr`` refer to. Inferred for 0/1, false/true and no/yes.
    task : {"classification", "regression"}, optional
        By default it follows from the model or the target.
    threshold : float, optional
        The probability from which a row is predicted `positive`.
    score : str
        A column of numbers to average.
    rank_by : str
        A column to rank the rows by. The highest is rank 1, or the lowest if `ascending`.
    rank_value : function, optional
        What a rank is worth. By default the rank itself is averaged.
    attributes : list of str, optional
        The columns that describe subgroups. Default: every other usable column.
    bins : dict, optional
        Right-closed cuts by column. Other numeric columns are cut at their quartiles.
    min_support : float
        The smallest share of the rows that a subgroup must have.
    max_length : int, optional
        The most items that a pattern may have.
    algorithm : {"bitset", "apriori", "fpgrowth"}
        All give the same result; the first is much the fastest.
    max_patterns : int
        Past this many patterns the search stops, and names settings that work.

    References
    ----------
    Pastor, de Alfaro and Baralis, "Looking for Trouble: Analyzing Classifier Behavior via Pattern
    Divergence", SIGMOD 2021.

    Examples
    --------
    >>> loans = pd.DataFrame(
    ...     {"job": ["a", "a", "b", "b"], "default": [0, 1, 0, 1], "predicted": [0, 1, 1, 0]}
    ... )
    >>> found = explore(loans, target="default", prediction="predicted")
    >>> found.sentence({"job": "b"}, "error")
    'Among 2 rows with job=b, the error rate is 100.0%, against 50.0% overall.'
    """
    # A shallow copy: pandas then shields the result from later edits of the caller's table.
    table = checked_table(table, argument="The table").copy(deep=False)
    _check_search(min_support, max_length, algorithm, max_patterns)
    _check_source(
        {"prediction": prediction, "model": model, "score": score, "rank_by": rank_by},
        {"target": target, "positive": positive, "task": task, "threshold": threshold}
        | {"features": features, "classes": classes}
        | {"rank_value": rank_value, "ascending": ascending or None},
    )
    cuts = check_bins(bins, table)
    roles = (target, None if isinstance(prediction, Predictions) else prediction, score, rank_by)
    names = _attribute_names(table, attributes, [role for role in roles if role is not None])

    def observe() -> tuple[Observed, list[str]]:
        if score is not None:
            values = numbers_of(require_column(table, score, argument="score"))
            return observe_numbers({"mean": values}, str(score)), []
        if rank_by is not None:
            ranked = require_column(table, rank_by, argument="rank_by")
            return observe_ranks(ranked, rank_value, ascending=ascending), []
        truth = require_column(table, target, argument="target")
        options = {"target": str(target), "positive": positive, "threshold": threshold}
        if model is not None:
            from whywhere.models.binding import bind

            predicted = bind(model, table, features=features, classes=classes, **options).predict(
                table
            )
        elif isinstance(prediction, Predictions):
            predicted = prediction
        else:
            predicted = from_column(table, str(prediction), task=task, **options)
        if task not in (None, predicted.task):
            raise InputError(f"task={task!r} does not fit a model for {predicted.task}.")
        return observe_predictions(truth, predicted, positive), predicted.features

    chosen = attributes is not None
    tasks: list[Callable[[], Any]] = [observe]
    raw = {name: table[name] for name in names}
    tasks += [partial(code_attribute, raw[name], cuts.get(name), chosen=chosen) for name in names]
    (observed, inputs), *coded = in_threads(tasks, worthwhile=len(table) >= WORTH_THREADS)
    by_name = dict(zip(names, coded, strict=True))
    if observed.labels is not None and not chosen:
        for name, column in by_name.items():
            suspect = isinstance(column, CodedColumn) and name not in inputs
            if suspect and is_own_score(raw[name], observed.labels):
                by_name[name] = OWN_SCORE
    set_aside = {name: reason for name, reason in by_name.items() if isinstance(reason, str)}
    columns = [column for column in by_name.values() if isinstance(column, CodedColumn)]
    if not columns:
        reasons = [f" {name!r} is set aside: {why}." for name, why in set_aside.items()]
        raise InputError(f"No column is left to describe subgroups with.{''.join(reasons[:5])}")
    found = _search(columns, observed.layout, min_support, max_length, algorithm, max_patterns)
    return Subgroups(Mined(table, observed, *found, float(min_support), set_aside))


def _search(
    columns: list[CodedColumn],
    layout: Layout,
    min_support: float,
    max_length: int | None,
    algorithm: str,
    max_patterns: int,
) -> tuple[Items, PatternTree, Tallies]:
    rows = int(np.bitwise_count(layout.used).sum())
    min_count = fewest_rows(min_support, rows)
    items = frequent_items(columns, layout, min_count)
    ceiling = limits.HIGHEST_LIMIT if algorithm == "bitset" else limits.MAX_TEXTBOOK_PATTERNS
    limit = min(max_patterns, ceiling)
    search = partial(mine, items.bits, items.attribute, min_count=min_count, max_length=max_length)
    try:
        # Counting alone reaches the limit soonest: sums visit every row, and mlxtend cannot stop.
        found = search(layout.without_values(), limit=limit)
    except TooManyPatternsError:
        found = None
    if found is None:
        raise limits.too_many_patterns(
            items, layout, rows=rows, min_support=min_support, max_length=max_length, limit=limit
        )
    if algorithm != "bitset":
        found = mine_textbook(
            algorithm, items.bits, layout, min_count=min_count, max_length=max_length
        )
    elif len(layout.values):
        found = search(layout, limit=limit)
    return items, *found


def _check_search(
    min_support: float, max_length: int | None, algorithm: str, max_patterns: int
) -> None:
    check_support(min_support)
    check_whole("max_patterns", max_patterns, least=1)
    if max_length is not None:
        check_whole("max_length", max_length, least=1)
    if algorithm not in ALGORITHMS:
        raise InputError(f"algorithm={algorithm!r} is unknown. Use {', '.join(ALGORITHMS)}.")


def _check_source(sources: dict[str, Any], options: dict[str, Any]) -> None:
    given = [name for name, value in sources.items() if value is not None]
    if len(given) != 1:
        raise InputError(
            "Subgroups are compared by exactly one of prediction, model, score and rank_by, "
            f"but {' and '.join(given) + ' were' if given else 'none was'} given."
        )
    source = given[0]
    allowed = _OPTIONS[source] - {"threshold" if isinstance(sources[source], Predictions) else ""}
    if "target" in allowed and options["target"] is None:
        raise InputError(f"A {source} needs a target: the column of true values.")
    for name, value in options.items():
        if value is not None and name not in allowed:
            raise InputError(f"{name} does not apply together with {source}. Leave one out.")
    for name in ("prediction", "score", "rank_by"):
        if isinstance(sources[name], Iterable) and not isinstance(sources[name], str):
            raise InputError(f"{name} is the name of a column. Add the values to the table first.")


def _attribute_names(
    table: pd.DataFrame, attributes: Sequence[str] | None, roles: list[Any]
) -> list[str]:
    if attributes is None:
        taken = {str(role) for role in roles}
        return [name for name in table.columns.tolist() if name not in taken]
    wanted = [attributes] if isinstance(attributes, str) else attributes
    named = {require_column(table, name, argument="an attribute").name for name in wanted}
    return [name for name in table.columns.tolist() if name in named]
