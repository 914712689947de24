"""How often noise is reported as significant, and how often a planted subgroup is found first.

These are counts, not timings, and every run is seeded.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

import whywhere as ww
from benchmarks.harness import Result
from whywhere.where.inference import LEVEL

RUNS = 100
# A search with cuts by divergence is twenty searches, so it gets a part of the table.
ROWS = {"quantile": 6172, "divergence": 1500}
ATTRIBUTES = ["age", "charge", "race", "sex", "priors", "stay"]
SKEWED: dict[str, Callable[[np.random.Generator, int], np.ndarray]] = {
    "lognormal values": lambda random, rows: random.lognormal(sigma=2, size=rows),
    "squared errors": lambda random, rows: random.standard_t(3, rows) ** 2,
}
OUTCOMES = ["false positive rate", *SKEWED]


def false_alarms(outcome: str, bins: str, runs: int, rows: int) -> int:
    """Count the runs in which COMPAS, with a shuffled outcome, has any significant pattern."""
    table = ww.load_sample("compas").sample(rows, random_state=0).reset_index(drop=True)
    alarms = 0
    for run in range(runs):
        random = np.random.default_rng(run)
        if outcome in SKEWED:
            shuffled = table[ATTRIBUTES].assign(value=SKEWED[outcome](random, rows))
            found = ww.explore(shuffled, score="value", bins=bins)
        else:
            pairs = table.drop(columns=ATTRIBUTES).sample(frac=1, random_state=random)
            shuffled = table[ATTRIBUTES].join(pairs.reset_index(drop=True))
            found = ww.explore(
                shuffled, target="recidivism", prediction="predicted", bins=bins, metric="fpr"
            )
        alarms += len(found.table(max_q=LEVEL, limit=1))
    return alarms


def planted_table(seed: int, items: int) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return 10,000 rows of which about 5%, those of the pattern, err at 30% and the rest at 10%.

    Some of the other attributes have a value that most rows share, which tempts a search to add it.
    """
    random, rows = np.random.default_rng(seed), 10_000
    commonest = [0.05 ** (1 / items)] * items + [0.9, 0.8, 0.7, 0.5, 0.4, 0.3, 0.3]
    table = pd.DataFrame(
        {
            f"x{place}": random.choice(list("abc"), rows, p=[share, *[(1 - share) / 2] * 2])
            for place, share in enumerate(commonest)
        }
    )
    inside = (table.iloc[:, :items] == "a").all(axis=1)
    actual, wrong = random.random(rows) < 0.5, random.random(rows) < np.where(inside, 0.3, 0.1)
    pattern = dict.fromkeys(table.columns[:items], "a")
    return table.assign(actual=actual, predicted=actual ^ wrong), pattern


def planted_first(items: int, runs: int) -> int:
    """Count the runs whose first finding is exactly the planted pattern."""
    hits = 0
    for run in range(runs):
        table, pattern = planted_table(run, items)
        found = ww.explore(table, target="actual", prediction="predicted", min_support=0.02)
        hits += list(found.findings("error", limit=1)["pattern"]) == [pattern]
    return hits


def run(quick: bool) -> list[Result]:
    runs = 1 if quick else RUNS
    unit = f"runs of {runs}"
    shuffles = [
        Result(
            f"Any q < {LEVEL} in noise: {outcome}, {bins} cuts",
            false_alarms(outcome, bins, runs, rows),
            unit,
            at_most=10,
            detail=f"{rows:,} rows",
        )
        for bins, rows in ROWS.items()
        for outcome in OUTCOMES
    ]
    return shuffles + [
        Result(
            f"A planted subgroup of {items} items is first", planted_first(items, runs), unit, 90
        )
        for items in (2, 3)
    ]
