"""Intervals, p-values and q-values, against SciPy and against real permutations."""

import numpy as np
import pandas as pd
import pytest
from benchmarks.significance import OUTCOMES, false_alarms
from scipy import stats
from tests.where.reference import explore, random_table

import whywhere as ww
from whywhere.where.fisher import TABULATED, fisher_p
from whywhere.where.inference import adjust
from whywhere.where.permutation import permutation_p, population_of
from whywhere.where.subgroups import Subgroups


def scipy_fisher(hits, size, all_hits, all_size):
    rest = all_hits - hits
    return stats.fisher_exact([[hits, size - hits], [rest, all_size - size - rest]]).pvalue


@pytest.mark.parametrize(("all_hits", "all_size"), [(0, 5), (6, 12), (5, 13), (9, 9)])
def test_fisher_equals_scipy_on_every_small_table(all_hits, all_size):
    pairs = [
        (hits, hits + misses)
        for hits in range(all_hits + 1)
        for misses in range(all_size - all_hits + 1)
    ][1:]
    expected = [scipy_fisher(*pair, all_hits, all_size) for pair in pairs]
    assert fisher_p(*zip(*pairs, strict=True), all_hits, all_size) == pytest.approx(expected)


@pytest.mark.parametrize("all_size", [30_000, 3 * TABULATED])
def test_fisher_equals_scipy_far_into_the_tails(all_size):
    hits, all_hits = np.array([2, 150, 290, 301, 420, 700]), all_size // 10
    expected = [scipy_fisher(one, 3000, all_hits, all_size) for one in hits]
    np.testing.assert_allclose(fisher_p(hits, [3000] * 6, all_hits, all_size), expected, rtol=1e-6)


def test_repeated_p_values_are_adjusted_as_if_written_out():
    random = np.random.default_rng(0)
    p, repeats = random.random(50).round(2) ** 4, random.integers(1, 9, 50)
    expected = stats.false_discovery_control(np.repeat(p, repeats))
    assert np.repeat(adjust(p, repeats), repeats) == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["fpr", "accuracy"])
def test_q_and_intervals_equal_scipy(compas, metric):
    table, whole = compas.table(metric), compas.describe({}, metric)
    pairs = [(round(row.rate * row.denominator), row.denominator) for row in table.itertuples()]
    totals = round(whole["rate"] * whole["denominator"]), whole["denominator"]
    p = [scipy_fisher(*pair, *totals) for pair in pairs]
    np.testing.assert_allclose(table["q"], stats.false_discovery_control(p), rtol=1e-8)
    bounds = [stats.binomtest(*pair).proportion_ci(method="wilson") for pair in pairs[::15]]
    np.testing.assert_allclose(table[["low", "high"]][::15], bounds)


def test_the_interval_of_a_mean_is_students():
    table = random_table(0).assign(value=np.random.default_rng(0).normal(1e6, 1, 120))
    found = ww.explore(table, score="value", min_support=0.2)
    row = found.table(limit=1).iloc[0]
    expected = stats.ttest_1samp(found.rows(row["pattern"])["value"], 0).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx(expected, abs=1e-6)


def test_what_is_undefined_or_infrequent_has_no_q():
    table = pd.DataFrame({"a": list("xxxxyyyz"), "y": [1] * 4 + [0] * 4, "p": [1, 0] * 4})
    found = explore(table, min_support=0.2)
    assert np.isnan([found.describe({"a": "x"}, "fpr")[name] for name in ("low", "q")]).all()
    assert np.isnan(found.describe({"a": "z"}, "fpr")["q"])
    assert list(found.table("fpr", max_q=1)["pattern"]) == [{"a": "y"}]


SHAPES = {
    "normal": lambda random: random.normal(size=400),
    "lognormal": lambda random: random.lognormal(sigma=2, size=400),
    "an outlier": lambda random: np.append(random.normal(size=399), 1e6),
    "whole numbers": lambda random: random.poisson(2, 400).astype(float),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_p_values_of_means_are_those_of_real_permutations(shape):
    random, sizes = np.random.default_rng(0), np.array([21, 90, 200, 370])
    values = SHAPES[shape](random)
    sums = random.permuted(np.tile(values, (20_000, 1)), axis=1).cumsum(axis=1)[:, sizes - 1]
    p = permutation_p(sums.ravel(), np.tile(sizes, len(sums)), population_of(values)).reshape(
        sums.shape
    )
    for level in (0.02, 0.002):
        assert np.log2((p <= level).mean(axis=0) / level) == pytest.approx([0] * 4, abs=1)


def test_equal_values_are_never_significant():
    found = ww.explore(random_table(0).assign(value=0.1), score="value")
    assert set(found.table()["q"]) == {1}


@pytest.mark.parametrize("outcome", OUTCOMES)
@pytest.mark.parametrize(("bins", "runs"), [("quantile", 20), ("divergence", 3)])
def test_noise_is_seldom_significant(outcome, bins, runs):
    assert false_alarms(outcome, bins, runs, rows=400) <= 1 + runs // 10


def test_q_filters_sorts_and_is_saved(compas, tmp_path):
    table = compas.table("fnr")
    compas.save(tmp_path)
    loaded = Subgroups.load(tmp_path, ww.load_sample("compas"))
    assert "fnr" in loaded.mined.tested
    kept = loaded.table("fnr", max_q=0.05, sort="q", descending=False)
    assert 0 < len(kept) < len(table)
    assert list(kept["q"]) == sorted(table["q"][table["q"] <= 0.05])


def test_a_row_belongs_to_the_patterns_that_hold_it(compas):
    patterns = compas.table()["pattern"]
    expected = [pattern for pattern in patterns if 7 in compas.positions(pattern)]
    values = ww.load_sample("compas").iloc[7]
    assert len(expected) > 5
    for row in (7, values, values.to_dict()):
        assert list(compas.table(row=row)["pattern"]) == expected
    with pytest.raises(ww.InputError, match="position from 0 to 6,171"):
        compas.table(row=6172)
