"""Apriori and FP-growth, as the thesis has them: mlxtend lists the patterns, and we count them."""

import numpy as np
import pandas as pd

from whywhere.patterns.bitsets import Words, unpack
from whywhere.patterns.counting import count_patterns
from whywhere.patterns.layout import Layout
from whywhere.patterns.tree import PatternTree, Tallies


def mine_textbook(
    algorithm: str, bits: Words, layout: Layout, *, min_count: int, max_length: int | None
) -> tuple[PatternTree, Tallies]:
    """Return what `mine` returns, by way of ``"apriori"`` or ``"fpgrowth"``."""
    from mlxtend.frequent_patterns import apriori, fpgrowth

    rows = pd.DataFrame(unpack(bits)[:, unpack(layout.used)].T)
    # Half a row below the count, where no rounding can move the boundary.
    support = (min_count - 0.5) / len(rows)
    if rows.empty:
        itemsets = []
    elif algorithm == "apriori":
        itemsets = list(apriori(rows, support, max_len=max_length, low_memory=True)["itemsets"])
    else:
        itemsets = list(fpgrowth(rows, support, max_len=max_length)["itemsets"])
    paths = sorted([(), *(tuple(sorted(found)) for found in itemsets)], key=lambda p: (len(p), p))
    node = {path: place for place, path in enumerate(paths)}
    tree = PatternTree(
        np.array([node[path[:-1]] for path in paths], np.int32),
        np.array([path[-1] if path else -1 for path in paths], np.int32),
        np.array([len(path) for path in paths], np.uint8),
    )
    return tree, count_patterns(tree.paths(np.arange(len(tree))), bits, layout)
