import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind
from tests.where import reference
from tests.where.reference import explore, listed, random_table

import whywhere as ww
from whywhere.where import subgroups
from whywhere.where.query import Query


def case(seed, metric):
    table = random_table(seed, classes=2 + seed % 2)
    measured = reference.rates(table, reference.frequent(table, 3), metric)
    return explore(table, min_support=0.025), measured


def in_order(measured):
    def key(pattern):
        divergence, size = measured[pattern]
        return math.inf if divergence is None else -divergence, -size, len(pattern), pattern

    return sorted(filter(None, measured), key=key)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("metric", reference.RATES)
def test_the_table_equals_brute_force_in_values_and_order(seed, metric):
    found, measured = case(seed, metric)
    table, expected = found.table(metric), in_order(measured)
    assert listed(table) == expected
    assert list(table["denominator"]) == [measured[pattern][1] for pattern in expected]
    divergences = np.array([measured[pattern][0] for pattern in expected], float)
    np.testing.assert_allclose(table["divergence"], divergences, atol=1e-14)
    assert list(table["t"].isna()) == list(table["denominator"] == 0)
    assert listed(found.page(Query(metric), offset=17, limit=9).table) == expected[17:26]


@pytest.mark.parametrize(("seed", "metric"), list(enumerate(["fpr", "tnr", "ppv", "error"])))
class TestMarginalContributions:
    @pytest.mark.parametrize("epsilon", ["0", "0.05", "0.1", "0.25"])
    def test_pruning_is_exact_at_the_threshold(self, seed, metric, epsilon):
        found, measured = case(seed, metric)
        redundant = {
            pattern
            for _, _, pattern, before, after in reference.steps(measured)
            if abs(after - before) <= Fraction(epsilon)
        }
        expected = [pattern for pattern in in_order(measured) if pattern not in redundant]
        assert listed(found.table(metric, prune=float(epsilon))) == expected

    def test_global_divergence_leaves_undefined_rates_out(self, seed, metric):
        found, measured = case(seed, metric)
        values = Counter(pattern[0][0] for pattern in measured if len(pattern) == 1)
        expected = Counter()
        for subset, item, pattern, before, after in reference.steps(measured):
            orders = math.factorial(len(subset)) * math.factorial(len(values) - len(pattern))
            choices = math.factorial(len(values)) * math.prod(values[name] for name, _ in pattern)
            expected[item] += float(orders * (after - before) / choices)
        result = found.global_divergence(metric).set_index(["attribute", "value"])["global"]
        assert result.dropna().to_dict() == pytest.approx(dict(expected), abs=1e-14)

    def test_corrective_items_are_listed_ranked_and_marked(self, seed, metric, monkeypatch):
        monkeypatch.setattr(subgroups, "LEADERS", 10)
        found, measured = case(seed, metric)
        expected = {
            (subset, item): float(abs(before) - abs(after))
            for subset, item, _, before, after in reference.steps(measured)
            if abs(after) < abs(before)
        }
        table = found.corrective_items(metric)
        keys = list(
            zip(listed(table), zip(table["attribute"], table["value"], strict=True), strict=True)
        )
        assert dict(zip(keys, table["factor"], strict=True)) == pytest.approx(expected)
        assert table["factor"].is_monotonic_decreasing
        for offset in (0, 5, 40):
            page = found.corrective_page(metric, offset=offset, limit=5)
            assert page.total == len(expected)
            pd.testing.assert_frame_equal(page.table, table[offset:][:5].reset_index(drop=True))
        own = found.corrective_items(metric, pattern=table["pattern"][0])
        assert list(own["factor"]) == list(table["factor"][[key[0] == keys[0][0] for key in keys]])
        page = found.page(Query(metric), limit=None).table
        assert set(listed(page[page["corrective"]])) == {subset for subset, _ in expected}

    def test_shapley_values_average_over_all_orders(self, seed, metric):
        found, measured = case(seed, metric)
        for pattern in [one for one in in_order(measured) if measured[one][1]][::12]:
            values = found.shapley(dict(pattern), metric)
            assert values.to_dict() == pytest.approx(reference.shapley(pattern, measured))
            assert values.sum() == pytest.approx(float(measured[pattern][0]))


@pytest.fixture(scope="module")
def tall():
    """Large enough for projections within projections, and for threads."""
    table = random_table(5, rows=30_000, columns=7, classes=3)
    return table, reference.frequent(table, 240)


def test_counts_survive_projection(tall):
    table, patterns = tall
    result = explore(table, min_support=0.008).table("fpr")
    measured = reference.rates(table, patterns, "fpr")
    assert listed(result) == in_order(measured)
    assert list(result["count"]) == [patterns[pattern].sum() for pattern in listed(result)]


def test_regression_errors_survive_projection_and_a_large_offset(tall):
    table, patterns = tall
    random = np.random.default_rng(0)
    errors = 1e9 + random.normal(size=len(table)) + (table["z"] == "p").to_numpy()
    found = ww.explore(
        table.assign(y=0.0, p=-errors),
        target="y",
        prediction="p",
        task="regression",
        min_support=0.008,
    )
    assert len(found) == len(patterns) - 1
    for metric, values in {"bias": -errors, "mae": errors, "mse": errors**2}.items():
        result, shifted = found.table(metric)[::200], values - values[0]
        assert found.overall(metric) == pytest.approx(values.mean(), rel=1e-14)
        groups = [shifted[patterns[pattern]] for pattern in listed(result)]
        means = [group.mean() - shifted.mean() for group in groups]
        welch = [abs(ttest_ind(group, shifted, equal_var=False).statistic) for group in groups]
        np.testing.assert_allclose(result["divergence"], means, rtol=1e-7)
        np.testing.assert_allclose(result["t"], welch, rtol=1e-7)


def test_the_number_of_threads_changes_nothing(tall, monkeypatch):
    table = tall[0].assign(p=np.random.default_rng(0).normal(size=30_000))
    results = []
    for threads in (1, 5):
        monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
        found = ww.explore(table, score="p", min_support=0.01)
        results.append((found.table(), found.global_divergence()))
    for one, other in zip(*results, strict=True):
        pd.testing.assert_frame_equal(one, other, check_exact=True)


@pytest.mark.parametrize("algorithm", ["apriori", "fpgrowth"])
@pytest.mark.parametrize("options", [{}, {"max_length": 1}, {"max_length": 2}, {"min_support": 1}])
def test_the_textbook_miners_give_identical_results(algorithm, options):
    table = random_table(1, rows=100, columns=5)
    table.loc[:9, "y"] = None
    table["score"] = np.random.default_rng(0).normal(size=100)
    for outcome in ({"target": "y", "prediction": "p"}, {"score": "score"}):
        ours = ww.explore(table, **outcome, **options)
        theirs = ww.explore(table, **outcome, **options, algorithm=algorithm)
        for view in ("table", "global_divergence", "corrective_items"):
            pd.testing.assert_frame_equal(
                getattr(ours, view)(), getattr(theirs, view)(), check_exact=True
            )


def test_global_divergence_is_efficient_on_a_full_table():
    table = random_table(2, rows=3000, columns=3)
    found = explore(table, min_support=1e-9)
    complete = found.table("error", min_length=3)
    assert len(complete) == table[["z", "b", "u"]].nunique().prod()
    total = found.global_divergence("error")["global"].sum()
    assert total == pytest.approx(complete["divergence"].mean())
