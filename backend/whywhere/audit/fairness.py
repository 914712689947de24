"""Fairness: three criteria, across every intersection of the sensitive attributes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.audit import gaps
from whywhere.audit.parity import CRITERIA, Fairness
from whywhere.errors import InputError, LimitError
from whywhere.models.predictions import Aligned, Predictions
from whywhere.patterns.bins import CodedColumn, check_bins, code_column, unboxed
from whywhere.patterns.pattern import Pattern
from whywhere.tables.kinds import checked_table, require_column
from whywhere.where.explore import explore
from whywhere.where.fisher import fisher_p
from whywhere.where.inference import LEVEL, adjust
from whywhere.where.metrics import CELLS, METRICS

MAX_GROUPS = 5_000


def fairness(
    table: pd.DataFrame,
    sensitive: Sequence[str],
    *,
    target: str,
    prediction: str | Predictions | None = None,
    model: Any = None,
    positive: Any = None,
    threshold: float | None = None,
    features: Sequence[str] | None = None,
    classes: Sequence[Any] | None = None,
    bins: Mapping[str, Sequence[float]] | None = None,
) -> Fairness:
    """Compare a classifier's decisions across the groups of some sensitive attributes.

    Every value of each attribute and every intersection is listed, however few rows it has. The
    other arguments are those of `explore`.

    Examples
    --------
    >>> loans = pd.DataFrame(
    ...     {"sex": ["f", "m"] * 100, "repaid": [0, 0, 1, 1] * 50, "granted": [0, 1, 1, 1] * 50}
    ... )
    >>> result = fairness(loans, ["sex"], target="repaid", prediction="granted")
    >>> result.spread().set_index("criterion")["gap"].to_dict()
    {'demographic_parity': 0.5, 'equal_opportunity': 0.0, 'predictive_parity': 0.5}
    """
    table = checked_table(table, argument="The table")
    columns = _coded(table, sensitive, check_bins(bins, table))
    if (prediction is None) == (model is None):
        raise InputError("Fairness is measured on either a prediction column or a model. Give one.")
    # No subgroups are wanted, only the outcome as every other analysis sees it.
    found = explore(
        table,
        target=target,
        prediction=prediction,
        model=model,
        positive=positive,
        threshold=threshold,
        features=features,
        classes=classes,
        attributes=[columns[0].name],
        min_support=1,
    )
    labels = found.mined.observed.labels
    if labels is None:
        raise InputError("Fairness compares predicted classes, but these predictions are numbers.")
    overall = {name: found.overall(criterion.metric) for name, criterion in CRITERIA.items()}
    counts = _count(columns, labels, labels.classes.index(str(found.positive)))
    groups = pd.concat(_levels(columns, counts), ignore_index=True)
    groups["q"] = groups.groupby("criterion")["q"].transform(lambda p: adjust(p.to_numpy()))
    groups["verdict"] = np.select(
        [
            groups["q"] < LEVEL,
            np.minimum(groups["denominator"], groups["others"]) < gaps.SMALL_BELOW,
        ],
        [np.where(groups["gap"] > 0, "higher", "lower"), "too_small"],
        "unclear",
    )
    names = [column.name for column in columns]
    return Fairness(
        names, str(found.positive), found.rows_used, found.rows_left_out, overall, groups
    )


def _coded(
    table: pd.DataFrame, sensitive: Sequence[str], cuts: dict[str, list[float]]
) -> list[CodedColumn]:
    wanted = [sensitive] if isinstance(sensitive, str) else sensitive
    raw = [require_column(table, name, argument="a sensitive attribute") for name in wanted]
    if not raw:
        raise InputError("Fairness needs at least one sensitive attribute, such as sex or race.")
    columns = [
        code_column(unboxed(column), cuts.get(name))
        for name, column in {str(column.name): column for column in raw}.items()
    ]
    groups = math.prod(len(column.labels) + 1 for column in columns) - 1
    if groups > MAX_GROUPS:
        widest = max(columns, key=lambda column: len(column.labels))
        raise LimitError(
            f"These attributes make {groups:,} groups and intersections, and the limit is "
            f"{MAX_GROUPS:,}. Choose fewer; {widest.name!r} has {len(widest.labels):,} values.",
            column=widest.name,
        )
    return columns


def _count(columns: list[CodedColumn], labels: Aligned, positive: int) -> NDArray[np.int64]:
    """Count the rows by each attribute's value, then by (is positive, is predicted positive)."""
    known = (labels.actual >= 0) & (labels.predicted >= 0)
    axes = [*(c.codes for c in columns), labels.actual == positive, labels.predicted == positive]
    shape = (*(len(column.labels) for column in columns), 2, 2)
    cells = np.ravel_multi_index([axis[known] for axis in axes], shape)
    return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)


def _levels(columns: list[CodedColumn], counts: NDArray[np.int64]) -> Iterator[pd.DataFrame]:
    """The groups of each set of attributes, for each criterion. Their q is not yet adjusted."""
    axes = range(len(columns))
    for kept in (kept for size in axes for kept in combinations(axes, size + 1)):
        names = tuple(columns[axis].name for axis in kept)
        values = product(*(columns[axis].labels for axis in kept))
        patterns = [Pattern(zip(names, labels, strict=True)) for labels in values]
        summed = counts.sum(axis=tuple(set(axes) - set(kept))).reshape(-1, 4)
        cells = dict(zip(CELLS, summed.T, strict=False))
        for name, criterion in CRITERIA.items():
            metric = METRICS[criterion.metric]
            hits, misses = (
                sum(cells.get(c, 0) for c in part) for part in (metric.hits, metric.misses)
            )
            yield pd.DataFrame(
                {"attributes": [names] * len(patterns), "criterion": name, "pattern": patterns}
                | {"count": summed.sum(axis=1)}
                | _against_the_others(np.asarray(hits), np.asarray(hits + misses))
            )


def _against_the_others(hits: NDArray[Any], trials: NDArray[Any]) -> dict[str, Any]:
    all_hits, all_trials = int(hits.sum()), int(trials.sum())
    own, others = gaps.rate(hits, trials), gaps.rate(all_hits - hits, all_trials - trials)
    comparable = (trials > 0) & (trials < all_trials)
    return {
        "denominator": trials,
        "hits": hits,
        "rate": own.value,
        "low": own.low,
        "high": own.high,
        "others": all_trials - trials,
        "others_rate": others.value,
        **gaps.gap(own, others).named("gap"),
        **gaps.ratio(own, others).named("ratio"),
        "q": np.where(comparable, fisher_p(hits, trials, all_hits, all_trials), np.nan),
    }
