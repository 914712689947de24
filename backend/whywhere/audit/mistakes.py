"""The mistakes that count for a metric, inside a subgroup and outside it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.models.predictions import Aligned
from whywhere.patterns.pattern import Pattern
from whywhere.where.checks import check_whole
from whywhere.where.metrics import CONFUSED, FN, FP, METRICS
from whywhere.where.outcomes import OLD, Observed
from whywhere.where.subgroups import AnyPattern, Subgroups

#: How many mistakes are explained on each side, unless the user says otherwise.
ROWS = 50


@dataclass(frozen=True, eq=False)
class Mistakes:
    """A sample of the mistakes on each side, as positions in the table, and each side's total.

    `predicted` has the wrong class of each sampled row. For a regressor it is empty, and
    `too_low` has the sampled rows that are underestimated.
    """

    pattern: Pattern
    kind: str
    inside: list[int]
    outside: list[int]
    inside_total: int
    outside_total: int
    predicted: dict[int, str]
    too_low: set[int]

    @property
    def positions(self) -> list[int]:
        return self.inside + self.outside


def sample_mistakes(
    found: Subgroups, pattern: AnyPattern, metric: str | None = None, rows: int = ROWS
) -> Mistakes:
    """Draw up to `rows` mistakes from the subgroup, and as many from the other rows."""
    check_whole("rows", rows, least=1)
    metric = metric or found.default_metric
    subgroup, observed = found.describe(pattern, metric), found.mined.observed
    size, labels = len(found.mined.table), observed.labels
    if labels is not None:
        kind, wrong = _misclassified(labels, observed.outcome.positive, metric)
    else:
        errors = _errors(observed, size)
        kind, excess = "large errors", np.abs(errors)
        if metric == "bias":
            low = subgroup["rate" if found.compares else "divergence"] < 0
            kind, excess = ("underestimates", -errors) if low else ("overestimates", errors)
        wrong = excess > np.nanmean(np.abs(errors))
    member = np.zeros(size, np.bool_)
    member[found.positions(pattern)] = True
    # One fixed shuffle, so that different subgroups share most of their sample of other rows.
    shuffled = np.random.default_rng(0).permutation(size)
    inside, outside = (shuffled[(wrong & side)[shuffled]] for side in (member, ~member))
    here = inside[:rows].tolist()
    elsewhere = outside[:rows].tolist() if here else []
    drawn = here + elsewhere
    return Mistakes(
        subgroup["pattern"],
        kind,
        here,
        elsewhere,
        len(inside),
        len(outside),
        {row: labels.classes[labels.predicted[row]] for row in drawn} if labels else {},
        set() if labels else {row for row in drawn if errors[row] < 0},
    )


def _misclassified(
    labels: Aligned, positive: str | None, metric: str
) -> tuple[str, NDArray[np.bool_]]:
    """The wrong predictions that raise the metric or, if higher is better, lower it."""
    cells = set(METRICS[METRICS[metric].complement_of or metric].hits) & {FP, FN, CONFUSED}
    wrong = (labels.actual != labels.predicted) & (labels.actual >= 0) & (labels.predicted >= 0)
    if cells == {FP}:
        return "false positives", wrong & (labels.predicted == labels.classes.index(str(positive)))
    if cells == {FN}:
        return "false negatives", wrong & (labels.actual == labels.classes.index(str(positive)))
    return "errors", wrong


def _errors(observed: Observed, size: int) -> NDArray[np.float64]:
    """Each row's estimate minus its truth, and NaN where it was left out."""
    layout, centres = observed.layout, observed.outcome.centres
    if "bias" not in centres:
        raise InputError("A score or a ranking has no mistakes to explain. That takes a model.")
    errors, used = np.full(size, np.nan), layout.order >= 0
    # Against a baseline, the new error is the old one plus the change.
    parts = [name for name in (OLD + "bias", "bias") if name in centres]
    errors[layout.order[used]] = sum(
        layout.values[list(centres).index(name), used] + centres[name] for name in parts
    )
    return errors
