"""The tables that ship with whywhere, and the analysis that each one opens."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import pandas as pd

from whywhere.errors import InputError
from whywhere.tables.limits import Limits
from whywhere.tables.reading import read_table


@dataclass(frozen=True, kw_only=True)
class Sample:
    """A table's card and the roles of its columns. ``learner`` names the model to train on it."""

    name: str
    title: str
    description: str
    source: str
    rows: int
    target: str | None = None
    prediction: str | None = None
    positive: str | None = None
    score: str | None = None
    identifier: str | None = None
    bins: dict[str, list[float]] = field(default_factory=dict)
    min_support: float = 0.05
    metric: str = "error"
    learner: str | None = None
    opens: Literal["where", "why"] = "where"


def _board(name: str, title: str, description: str, *, cuts: list[float]) -> Sample:
    return Sample(
        name=name,
        title=title,
        description=description,
        source="Generated, after Pastor (2021)",
        rows=10_000,
        target="class",
        bins={"X": cuts, "Y": cuts},
        learner="random_forest",
        opens="why",
    )


_SAMPLES = (
    Sample(
        name="compas",
        title="COMPAS recidivism",
        description="See which defendants a court risk score wrongly flags as high risk.",
        source="ProPublica (2016)",
        rows=6_172,
        target="recidivism",
        prediction="predicted",
        positive="1",
        bins={"age": [24, 44], "priors": [0, 3], "stay": [7, 93]},
        min_support=0.1,
        metric="fpr",
    ),
    Sample(
        name="adult",
        title="Adult income",
        description="Find whose income a random forest overestimates in US census records.",
        source="Becker and Kohavi (1996), UCI",
        rows=45_222,
        target="income",
        positive=">50K",
        metric="fpr",
        learner="random_forest",
    ),
    Sample(
        name="german",
        title="German credit",
        description="Learn why a random forest calls a loan application a good or a bad risk.",
        source="Hofmann (1994), UCI",
        rows=1_000,
        target="credit",
        positive="bad",
        min_support=0.2,
        learner="random_forest",
        opens="why",
    ),
    Sample(
        name="law",
        title="Law school grades",
        description="See which groups of law students get higher or lower first-year grades.",
        source="Law School Admission Council, via Kusner et al. (2017)",
        rows=21_791,
        score="ZFYA",
        bins={"LSAT": [33, 41], "UGPA": [3.0, 3.5]},
        min_support=0.005,
        metric="mean",
    ),
    Sample(
        name="zoo",
        title="Zoo animals",
        description="Learn which traits make naive Bayes call an animal a mammal, bird or fish.",
        source="Forsyth (1990), UCI",
        rows=101,
        target="type",
        identifier="name",
        min_support=0.3,
        learner="naive_bayes",
        opens="why",
    ),
    Sample(
        name="heart",
        title="Heart disease",
        description="Learn which test results lead a random forest to predict heart disease.",
        source="Janosi, Steinbrunn, Pfisterer and Detrano (1988), UCI",
        rows=303,
        target="disease",
        positive="yes",
        min_support=0.2,
        learner="random_forest",
        opens="why",
    ),
    Sample(
        name="monks",
        title="MONK-1",
        description="Check whether a neural network has learnt the known rule: a = b, or e = 1.",
        source="Generated, after Thrun et al. (1991)",
        rows=432,
        target="class",
        positive="1",
        min_support=0.1,
        learner="neural_network",
        opens="why",
    ),
    _board(
        "chess",
        "Chessboard",
        "X and Y place each point on a 4 × 4 chessboard, and two more columns are noise.",
        cuts=[0.25, 0.5, 0.75],
    ),
    _board(
        "cross",
        "Cross",
        "Opposite quadrants share a class, so X and Y matter only together.",
        cuts=[0.5],
    ),
    _board(
        "groups",
        "Groups",
        "Three classes fill a 3 × 3 grid over X and Y, and two more columns are noise.",
        cuts=[0.33334, 0.66666],
    ),
    _board(
        "groups_10",
        "Groups with more noise",
        "The same 3 × 3 grid of classes, hidden among eight columns of noise.",
        cuts=[0.33334, 0.66666],
    ),
    Sample(
        name="artificial",
        title="Hidden interaction",
        description="False positives occur only where a = b = c, which no single column reveals.",
        source="Generated, after Pastor (2021)",
        rows=50_000,
        target="class",
        prediction="predicted",
        positive="1",
        min_support=0.01,
        metric="fpr",
    ),
)
SAMPLES = {sample.name: sample for sample in _SAMPLES}


def sample_path(name: str) -> Path:
    """Return the gzipped CSV file of a sample."""
    if name not in SAMPLES:
        raise InputError(
            f"There is no sample named {name!r}. The samples are {', '.join(SAMPLES)}.",
            code="unknown_sample",
        )
    package = Path(__file__).parent
    # A wheel carries the files beside this module; a checkout keeps them with their build script.
    folder = package / "data" if (package / "data").is_dir() else package / "../../../datasets/data"
    return (folder / f"{name}.csv.gz").resolve()


def load_sample(name: str) -> pd.DataFrame:
    """Return one of the tables that ship with whywhere, with raw values.

    Parameters
    ----------
    name : str
        One of compas, adult, german, law, zoo, heart, monks, chess, cross, groups, groups_10
        and artificial.

    Examples
    --------
    >>> load_sample("compas").shape
    (6172, 8)
    """
    return read_table(sample_path(name), limits=Limits())
