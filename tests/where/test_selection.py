import numpy as np
import pandas as pd
import pytest

import whywhere as ww
from whywhere.where import selection
from whywhere.where.query import Query


@pytest.mark.parametrize("distinct", [1, 3, 10**6])
@pytest.mark.parametrize("misled", [False, True])
def test_a_window_equals_a_slice_of_the_full_sort(distinct, misled, monkeypatch):
    if misled:
        monkeypatch.setattr(selection, "_bracket", lambda *_: (1.0, 2.0))
    random, size = np.random.default_rng(distinct), 300_000
    columns = [
        random.integers(distinct, size=size),
        random.integers(2, size=size),
        random.permutation(size),
    ]
    columns = [column.astype(float) for column in columns]
    columns[0][random.random(size) < 0.1] = np.inf
    keep = random.random(size) < 0.9
    order = np.lexsort(columns[::-1])
    order = order[keep[order]]
    edge = np.count_nonzero(keep & (columns[0] == 0))
    for start in (0, max(edge - 10, 0), 100_000, len(order) - 7, len(order) + 1):
        found = selection.window(
            keep, [column.__getitem__ for column in columns], start, start + 20
        )
        assert list(found) == list(order[start : start + 20])


def test_patterns_that_all_tie_come_by_length_and_then_by_label():
    names = [f"c{number:02}" for number in range(17)]
    table = pd.DataFrame({name: ["a", "a", "a", name] for name in names}).assign(
        score=[0.1, 0.1, 0.1, 7]
    )
    found = ww.explore(table, score="score", min_support=0.5)
    assert len(found) == 2**17 - 1
    assert [list(pattern) for pattern in found.table(limit=19)["pattern"]] == [
        *([name] for name in names),
        ["c00", "c01"],
        ["c00", "c02"],
    ]
    # Half of all subsets have up to 8 items.
    middle = found.page(Query("mean"), offset=2**16 - 2, limit=2).table
    assert [list(pattern) for pattern in middle["pattern"]] == [names[9:], names[:9]]
