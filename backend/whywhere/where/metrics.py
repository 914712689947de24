"""What subgroups can be compared by."""

from dataclasses import dataclass
from typing import Literal

# The cells that rows fall into. "confused" is one negative class taken for another: a true
# negative for the positive class, but still an error.
CELLS = TN, FP, FN, TP, CONFUSED = "tn", "fp", "fn", "tp", "confused"


@dataclass(frozen=True)
class Metric:
    """A rate, ``hits / (hits + misses)`` over cells (Eq. 6.2), or else a mean (Eq. 6.11)."""

    name: str
    title: str
    description: str
    higher_is: Literal["worse", "better"] | None
    hits: tuple[str, ...] = ()
    misses: tuple[str, ...] = ()
    #: The metric that adds up to 1 with this one, and whose analysis it therefore shares.
    complement_of: str | None = None

    @property
    def is_rate(self) -> bool:
        return bool(self.hits)


def _complement(metric: Metric, name: str, title: str, description: str) -> Metric:
    return Metric(name, title, description, "better", metric.misses, metric.hits, metric.name)


_FPR = Metric(
    "fpr",
    "false positive rate",
    "Of the negative rows, the share that is predicted positive.",
    "worse",
    (FP,),
    (TN, CONFUSED),
)
_FNR = Metric(
    "fnr",
    "false negative rate",
    "Of the positive rows, the share that is predicted negative.",
    "worse",
    (FN,),
    (TP,),
)
_ERROR = Metric(
    "error",
    "error rate",
    "The share of rows that is given a wrong class.",
    "worse",
    (FP, FN, CONFUSED),
    (TP, TN),
)
_FDR = Metric(
    "fdr",
    "false discovery rate",
    "Of the rows predicted positive, the share that is negative.",
    "worse",
    (FP,),
    (TP,),
)
_FOR = Metric(
    "for",
    "false omission rate",
    "Of the rows predicted negative, the share that is positive.",
    "worse",
    (FN,),
    (TN, CONFUSED),
)

METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in (
        _FPR,
        _FNR,
        _complement(
            _FNR,
            "tpr",
            "true positive rate",
            "Of the positive rows, the share that is predicted positive (recall).",
        ),
        _complement(
            _FPR,
            "tnr",
            "true negative rate",
            "Of the negative rows, the share that is predicted negative (specificity).",
        ),
        _ERROR,
        _complement(
            _ERROR, "accuracy", "accuracy", "The share of rows that is given the right class."
        ),
        _complement(
            _FDR,
            "ppv",
            "positive predictive value",
            "Of the rows predicted positive, the share that is positive (precision).",
        ),
        _complement(
            _FOR,
            "npv",
            "negative predictive value",
            "Of the rows predicted negative, the share that is negative.",
        ),
        _FDR,
        _FOR,
        Metric(
            "predicted_rate",
            "predicted positive rate",
            "The share of rows that is predicted positive.",
            None,
            (TP, FP),
            (TN, FN, CONFUSED),
        ),
        Metric(
            "actual_rate",
            "actual positive rate",
            "The share of rows that is positive.",
            None,
            (TP, FN),
            (TN, FP, CONFUSED),
        ),
        Metric("mean", "mean", "The average score, or the average value of the ranks.", None),
        Metric("mae", "mean absolute error", "How far the estimates are off, on average.", "worse"),
        Metric("mse", "mean squared error", "The average of the squared errors.", "worse"),
        Metric("bias", "bias", "The average of estimate minus truth; above 0 is too high.", None),
    )
}
