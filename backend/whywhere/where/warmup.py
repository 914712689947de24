"""Compiling the kernels, or loading them from numba's cache, before anyone waits for them."""

import pandas as pd

from whywhere.patterns.kernels import stop_interpreting
from whywhere.where.explore import explore


def warm_up() -> None:
    """Run every kernel once. Each has a single signature, so this serves all tables."""
    stop_interpreting()
    table = pd.DataFrame({"a": list("xxyy"), "b": list("xyxy"), "score": [0.0, 1.0, 3.0, 1.0]})
    found = explore(table, score="score")
    found.table(prune=0, containing={"a": "x"})
    found.corrective_items()
    explore(table, target="a", prediction="b").describe({})
