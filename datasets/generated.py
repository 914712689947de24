"""The samples whose true rules are known (Pastor 2021, sections 4.3 and 6.2.5).

They draw from RandomState, whose streams NumPy promises never to change.
"""

import itertools

import numpy as np
import pandas as pd


def monks() -> pd.DataFrame:
    sizes = {"a": 3, "b": 3, "c": 2, "d": 3, "e": 4, "f": 2}
    rows = itertools.product(*(range(1, size + 1) for size in sizes.values()))
    table = pd.DataFrame(rows, columns=list(sizes))
    table["class"] = ((table["a"] == table["b"]) | (table["e"] == 1)).astype(int)
    return table


def board(*, side: int, classes: int, noise_columns: int, seed: int) -> pd.DataFrame:
    """Points of the unit square, whose class cycles along a side × side grid over X and Y."""
    names = ["X", "Y", *(f"R{number + 1}" for number in range(noise_columns))]
    # An odd last digit keeps every point off the grid's lines.
    steps = 2 * np.random.RandomState(seed).randint(50_000, size=(10_000, len(names))) + 1
    table = pd.DataFrame(steps / 100_000, columns=names)
    table["class"] = (table[["X", "Y"]] * side).astype(int).sum(axis="columns") % classes
    return table


def artificial() -> pd.DataFrame:
    random = np.random.RandomState(4)
    table = pd.DataFrame(random.randint(2, size=(50_000, 10)), columns=list("abcdefghij"))
    predicted = ((table["a"] == table["b"]) & (table["b"] == table["c"])).astype(int)
    positives = np.flatnonzero(predicted)
    table["class"] = predicted
    table.loc[random.permutation(positives)[: len(positives) // 2], "class"] = 0
    table["predicted"] = predicted
    return table
