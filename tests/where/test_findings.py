"""Findings, and measuring them again on other rows."""

import pickle

import numpy as np
import pandas as pd
import pytest
from benchmarks.significance import planted_first, planted_table

import whywhere as ww
from whywhere.where.subgroups import Subgroups

ROLES = {"target": "actual", "prediction": "predicted"}


@pytest.mark.parametrize("items", [2, 3])
def test_a_planted_subgroup_comes_first(items):
    assert planted_first(items, runs=5) >= 4


def test_a_planted_subgroup_is_the_only_finding_and_accounts_for_its_errors():
    table, pattern = planted_table(0, items=2)
    found = ww.explore(table, **ROLES, min_support=0.02)
    [finding] = found.findings().to_dict("records")
    wrong = table["actual"] != table["predicted"]
    own = wrong.iloc[found.positions(pattern)]
    assert finding["pattern"] == pattern
    assert finding["extra"] == pytest.approx(own.sum() - len(own) * wrong.mean())
    assert finding["sentence"].endswith(f"overall: {finding['extra']:.0f} extra errors.")
    assert list(finding) == [*found.table(limit=0), "extra", "sentence"]
    assert found.findings("accuracy")["extra"][0] == pytest.approx(finding["extra"])


@pytest.mark.parametrize(("metric", "sign"), [("fnr", None), ("fpr", "negative")])
def test_findings_are_significant_in_order_of_t_and_mostly_new_rows(compas, metric, sign):
    findings, covered = compas.findings(metric, sign=sign), set()
    assert len(findings) > 1
    assert findings["t"].is_monotonic_decreasing
    assert (findings["q"] <= 0.05).all()
    assert set(np.sign(findings["divergence"])) == {-1 if sign else 1}
    for pattern in findings["pattern"]:
        rows = set(compas.positions(pattern))
        assert len(rows - covered) > len(rows) / 2
        covered |= rows


def test_an_item_that_adds_a_trifle_is_left_out_however_significant():
    table = pd.DataFrame({"a": ["x"] * 1000 + ["y"] * 9000, "b": (["v"] * 3 + ["u"] * 97) * 100})
    wrong = (table["a"] == "x") & (table["b"] == "u")
    found = ww.explore(
        table.assign(actual=table.index % 2 == 0, predicted=wrong ^ (table.index % 2 == 0)), **ROLES
    )
    assert found.table(sort="t")["pattern"][0] == {"a": "x", "b": "u"}
    assert list(found.findings()["pattern"]) == [{"a": "x"}]


def test_noise_has_no_findings_and_says_so():
    table, _ = planted_table(0, items=2)
    found = ww.explore(table.drop(columns=["x0", "x1"]), **ROLES)
    assert found.findings().empty
    assert found.verdict().startswith("Nothing stands out. In none of the ")
    assert found.remeasure(table).empty


def test_a_finding_holds_on_new_rows_only_if_it_is_still_there():
    (table, pattern), (later, _) = planted_table(0, items=2), planted_table(1, items=2)
    found = ww.explore(table, **ROLES, min_support=0.02)
    again = found.remeasure(later).iloc[0]
    expected = ww.explore(later, **ROLES).describe(pattern)
    for column in ("pattern", "count", "rate", "divergence", "t", "low", "high"):
        assert again[column] == expected[column]
    assert again["holds"]
    assert not found.remeasure(later.assign(x0=later["x5"], x1=later["x6"]))["holds"][0]


def test_remeasuring_keeps_cuts_and_periods_and_allows_absent_values(tmp_path):
    days = pd.date_range("2020-01-01", periods=100, freq="5D")
    table = pd.DataFrame({"age": range(1, 101), "day": days, "pay": np.arange(100.0)})
    ww.explore(table, score="pay", attributes=["age", "day"]).save(tmp_path)
    found = Subgroups.load(tmp_path, table)
    patterns = [{"age": "≤25"}, {"day": "2020Q1"}, {"age": ">75"}]
    again = found.remeasure(table.iloc[15:30], patterns=patterns)
    assert list(again["count"]) == [10, 4, 0]
    assert list(again["rate"]) == pytest.approx([19.5, 16.5, np.nan], nan_ok=True)
    with pytest.raises(ww.InputError, match="must hold numbers to be cut"):
        found.remeasure(table.assign(age="old"), patterns=patterns)


def test_a_model_is_run_on_the_new_rows_and_asked_for_once_it_is_gone():
    table = pd.DataFrame({"size": np.arange(40.0), "price": np.arange(40.0) + 0.5})

    def model(rows):
        return rows["size"] * 2

    found = ww.explore(table, target="price", model=model)
    patterns, later = [{"size": "≤9"}], table.assign(price=table["size"] * 2 - 3.5)
    assert list(found.remeasure(later, "bias", patterns=patterns)["rate"]) == [3.5]
    copied = pickle.loads(pickle.dumps(found))
    with pytest.raises(ww.InputError, match="Pass model= again"):
        copied.remeasure(later)
    assert list(copied.remeasure(later, patterns=patterns, model=model)["rate"]) == [3.5]
