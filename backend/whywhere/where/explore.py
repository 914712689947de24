"""DivExplorer: find every frequent subgroup, and measure an outcome on it."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whywhere.errors import InputError
from whywhere.models.predictions import Predictions
from whywhere.patterns.bins import CodedColumn, check_bins
from whywhere.patterns.layout import Layout
from whywhere.patterns.mining import TooManyPatternsError, mine
from whywhere.patterns.textbook import mine_textbook
from whywhere.patterns.threads import in_threads
from whywhere.tables.kinds import checked_table
from whywhere.where import limit as limits
from whywhere.where.checks import check_support, check_whole, fewest_rows
from whywhere.where.fitted_cuts import Found, search_with_fitted_cuts
from whywhere.where.hierarchy import Groups, check_groups, with_groups
from whywhere.where.items import (
    OWN_SCORE,
    WORTH_THREADS,
    attribute_names,
    code_attribute,
    frequent_items,
    is_own_score,
    no_attributes,
)
from whywhere.where.mined import Mined
from whywhere.where.outcomes import Observed
from whywhere.where.source import Source
from whywhere.where.statistic import check_metric
from whywhere.where.subgroups import Subgroups
from whywhere.where.valuations import Valuation

ALGORITHMS = ("bitset", "apriori", "fpgrowth")


def explore(
    table: pd.DataFrame | str | os.PathLike[str],
    *,
    target: str | None = None,
    prediction: str | Predictions | None = None,
    model: Any = None,
    baseline: Any = None,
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
    groups: Groups | None = None,
    metric: str | None = None,
    min_support: float = 0.05,
    max_length: int | None = None,
    algorithm: str = "bitset",
    max_patterns: int = limits.MAX_PATTERNS,
    scheduler: Any = None,
) -> Subgroups:
    """Find the subgroups of a table in which a model, a score or a ranking behaves differently.

    Give exactly one of `prediction`, `model`, `score` and `rank_by`.

    Parameters
    ----------
    table : DataFrame or path
        It is not modified. A path names a Parquet file or directory, which is read in partitions.
    target : str
        The column of true classes or values, for `prediction` and `model`.
    prediction : str
        A column of labels, of probabilities of `positive`, or of regression estimates.
    model
        A fitted estimator, a loaded model or a function. `features` names its input columns, and
        `classes` the table's label for each of its classes, where they cannot be worked out.
    baseline : optional
        An older prediction column or model. Each rate is then the change from it, row by row.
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
    bins : dict or {"quantile", "divergence"}
        Right-closed cuts by column; other numeric columns are cut at their quartiles. With
        ``"divergence"``, each gets a hierarchy of the intervals in which `metric` differs most.
    groups : dict, optional
        Further items that join values, such as ``{"city": {"south": ["Rome", "Naples"]}}``.
    metric : str, optional
        The result's default metric, which cuts by divergence are fitted to.
    min_support : float
        The smallest share of the rows that a subgroup must have.
    max_length : int, optional
        The most items that a pattern may have.
    algorithm : {"bitset", "apriori", "fpgrowth"}
        All give the same result; the first is much the fastest.
    max_patterns : int
        Past this many patterns the search stops, and names settings that work.
    scheduler : str or distributed.Client, optional
        The Dask scheduler whose workers count the partitions. Default: this machine's threads.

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
    _check_search(min_support, max_length, algorithm, max_patterns)
    source = Source(
        *(target, prediction, model, baseline, positive, task, threshold, features, classes),
        *(score, rank_by, rank_value, ascending or None),
    )
    source.check()
    if isinstance(table, str | os.PathLike):
        from whywhere.where.partitioned.search import check_partitionable, mine_partitions

        check_partitionable(source, bins, algorithm)
        options = (attributes, bins, groups, metric, min_support, max_length, max_patterns)
        return Subgroups(mine_partitions(Path(table), scheduler, source, *options))
    if scheduler is not None:
        raise InputError(
            "A scheduler's workers read the rows themselves. "
            "Give the path of a Parquet file or directory that they can all reach."
        )
    # A shallow copy: pandas then shields the result from later edits of the caller's table.
    table = checked_table(table, argument="The table").copy(deep=False)
    fitted = isinstance(bins, str) and bins == "divergence"
    cuts, named = check_bins(None if fitted else bins, table), check_groups(groups or {}, table)
    observed, coded = _prepare(table, source, attributes, cuts, named)
    metric = metric or ("error" if observed.outcome.classes else observed.outcome.metrics[0])
    check_metric(metric, observed.outcome)
    set_aside = {name: reason for name, reason in coded.items() if isinstance(reason, str)}
    columns = [
        with_groups(column, named[name]) if name in named else column
        for name, column in coded.items()
        if isinstance(column, CodedColumn)
    ]
    if not columns:
        raise no_attributes(set_aside)

    def search(columns: list[CodedColumn], layout: Layout) -> Found:
        return _search(columns, layout, min_support, max_length, algorithm, max_patterns)

    found, inflation = (
        search_with_fitted_cuts(table, columns, observed, metric, search)
        if fitted
        else (search(columns, observed.layout), 1.0)
    )
    items, tree, tallies = found
    settings = (float(min_support), set_aside, source, metric, inflation)
    return Subgroups(Mined(table, observed, items, tree, tallies, *settings))


def _prepare(
    table: pd.DataFrame,
    source: Source,
    attributes: Sequence[str] | None,
    cuts: dict[str, list[float]],
    groups: Groups,
) -> tuple[Observed, dict[str, CodedColumn | str]]:
    """Observe the outcome, and code each attribute or say why it is set aside."""
    raw = {name: table[name] for name in attribute_names(table, attributes, source.columns)}
    chosen = set(groups if attributes is None else raw)
    tasks: list[Callable[[], Any]] = [partial(source.observe, table)]
    tasks += [
        partial(code_attribute, column, cuts.get(name), chosen=name in chosen)
        for name, column in raw.items()
    ]
    (observed, predictions), *columns = in_threads(tasks, worthwhile=len(table) >= WORTH_THREADS)
    coded = dict(zip(raw, columns, strict=True))
    for predicted in predictions if observed.labels else ():
        for name in coded.keys() - chosen - set(predicted.features):
            if isinstance(coded[name], CodedColumn) and is_own_score(raw[name], predicted.codes):
                coded[name] = OWN_SCORE
    return observed, coded


def _search(
    columns: list[CodedColumn],
    layout: Layout,
    min_support: float,
    max_length: int | None,
    algorithm: str,
    max_patterns: int,
) -> Found:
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
            partial(limits.count_frequent, items, layout),
            items,
            rows=rows,
            min_support=min_support,
            max_length=max_length,
            limit=limit,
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
