import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from tests.where.reference import explore, random_table

import whywhere as ww
from whywhere.patterns import kernels
from whywhere.patterns.bitsets import unpack
from whywhere.patterns.counting import count_cells
from whywhere.where.distinct import distinct_pairs


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_the_interpreter_gives_the_compiled_results(seed, monkeypatch):
    table = random_table(seed, classes=2 + seed % 2).sample(5000, replace=True, random_state=seed)
    scored = table.assign(score=np.random.default_rng(seed).lognormal(size=len(table)))

    def results():
        found = explore(table, min_support=0.02)
        pattern = found.table("fpr")["pattern"][3]
        means = ww.explore(scored[:300], score="score", min_support=0.1)
        described = pd.DataFrame([found.describe(pattern, "fnr")])
        tables = found.table("fpr"), found.table("error", containing=pattern), found.findings()
        return *tables, described, means.table()

    expected = results()
    monkeypatch.setattr(kernels, "_steps_left", 10**15)
    monkeypatch.setattr(kernels, "stop_interpreting", lambda: None)
    for one, other in zip(results(), expected, strict=True):
        pd.testing.assert_frame_equal(one, other, check_exact=True)
    assert 0 < kernels._steps_left < 10**15


def test_small_searches_do_without_numba_until_they_add_up():
    script = """
import sys, whywhere as ww
compas = ww.load_sample("compas")
for searches in range(50):
    ww.explore(compas, target="recidivism", prediction="predicted").table("fpr")
    if "numba" in sys.modules:
        break
print(searches)
"""
    assert 1 <= int(subprocess.check_output([sys.executable, "-c", script])) < 10


def test_cells_of_any_length_and_place_are_counted():
    random = np.random.default_rng(0)
    bounds = np.cumsum([0, *range(20), 0, 67])
    mask, bits = (
        random.integers(2**64, size=bounds[-1] + more, dtype=np.uint64) for more in (0, 3)
    )
    counts = np.empty((1, len(bounds) - 1), np.int32)
    kernels.compiled(count_cells)(mask, bits, 3, bounds, counts, 0)
    cells = np.split(unpack(mask) & unpack(bits[3:]), 64 * bounds[1:-1])
    assert list(counts[0]) == [cell.sum() for cell in cells]


@pytest.mark.parametrize(("size", "top"), [(0, 5), (1, 5), (999, 9), (200_000, 900), (999, 2**40)])
def test_equal_pairs_of_counts_share_a_place(size, top):
    pairs = np.random.default_rng(0).integers(top, size=(2, size), dtype=np.min_scalar_type(top))
    first, second, places = distinct_pairs(*pairs)
    assert np.array_equal([first[places], second[places]], pairs)
    assert len(first) == len(set(zip(*pairs.tolist(), strict=True)))
