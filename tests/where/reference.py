"""The definitions, written out slowly in exact fractions."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd

import whywhere as ww

# For each rate: the rows that it is defined on, and those that count, with 1 as positive class.
RATES = {
    "fpr": lambda y, p: (y != 1, p == 1),
    "tnr": lambda y, p: (y != 1, p != 1),
    "fnr": lambda y, p: (y == 1, p != 1),
    "tpr": lambda y, p: (y == 1, p == 1),
    "ppv": lambda y, p: (p == 1, y == 1),
    "fdr": lambda y, p: (p == 1, y != 1),
    "npv": lambda y, p: (p != 1, y != 1),
    "for": lambda y, p: (p != 1, y == 1),
    "error": lambda y, p: (y == y, y != p),
    "accuracy": lambda y, p: (y == y, y == p),
    "predicted_rate": lambda y, p: (y == y, p == 1),
    "actual_rate": lambda y, p: (y == y, y == 1),
}


def random_table(seed, rows=120, columns=4, classes=2):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(index=range(rows))
    for name in "zbuaxcwdve"[:columns]:
        values = list("pqrs")[: random.integers(2, 5)]
        table[name] = random.choice(values, rows, p=random.dirichlet([3] * len(values)))
    return table.assign(
        y=random.integers(classes, size=rows), p=random.integers(classes, size=rows)
    )


def explore(table, **options):
    return ww.explore(table, target="y", prediction="p", positive=1, **options)


def frequent(table, least):
    """Map each frequent pattern, as a tuple of items in column order, to its rows."""
    found = {(): np.ones(len(table), bool)}
    for name in table.columns.drop(["y", "p"]):
        masks = {value: (table[name] == value).to_numpy() for value in table[name].unique()}
        level = {
            (*pattern, (name, value)): both
            for pattern, rows in found.items()
            for value, mask in masks.items()
            if (both := rows & mask).sum() >= least
        }
        found = found | level
    return found


def rates(table, patterns, metric):
    """Map each pattern to its divergence (None if undefined) and its denominator."""
    defined, hit = RATES[metric](table["y"].to_numpy(), table["p"].to_numpy())
    overall = Fraction(int((defined & hit).sum()), int(defined.sum()))
    found = {}
    for pattern, rows in patterns.items():
        size = int((rows & defined).sum())
        hits = int((rows & defined & hit).sum())
        found[pattern] = (Fraction(hits, size) - overall if size else None), size
    return found


def steps(measured):
    """Yield subset, item, pattern and the two divergences, wherever both are defined."""
    for pattern, (after, _) in measured.items():
        for item in pattern if after is not None else ():
            subset = tuple(other for other in pattern if other != item)
            yield subset, item, pattern, measured[subset][0], after


def shapley(pattern, measured):
    values = dict.fromkeys(pattern, 0)
    for order in itertools.permutations(pattern):
        for place, item in enumerate(order):
            before, after = (
                measured[tuple(one for one in pattern if one in order[:end])][0]
                for end in (place, place + 1)
            )
            values[item] += (after - before) / math.factorial(len(pattern))
    return {name: float(value) for (name, _), value in values.items()}


def listed(frame):
    return [tuple(pattern.items()) for pattern in frame["pattern"]]
