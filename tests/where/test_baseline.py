"""Comparing two sets of predictions."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from tests.where.reference import random_table

import whywhere as ww
from whywhere.where.subgroups import Subgroups


@pytest.mark.parametrize("classes", [2, 3])
def test_a_change_is_the_new_rate_less_the_old_one(classes):
    table = random_table(0, rows=300, classes=classes)
    table["old"] = np.random.default_rng(1).permutation(table["p"])
    options = {"target": "y", "positive": 1, "attributes": ["z", "b"]}
    found = ww.explore(table, prediction="p", baseline="old", **options)
    sides = {
        side: ww.explore(table, prediction=name, **options)
        for side, name in {"old": "old", "new": "p"}.items()
    }
    for metric in found.metrics:
        result = found.table(metric)
        for side, alone in sides.items():
            rates = alone.table(metric).set_index("pattern")["rate"].to_dict()
            np.testing.assert_allclose(result[side], [rates[one] for one in result["pattern"]])
        np.testing.assert_allclose(result["rate"], result["new"] - result["old"], atol=1e-12)
    with pytest.raises(ww.InputError, match="cannot be compared row by row"):
        found.table("ppv")


@pytest.fixture
def versions():
    """The new model errs more in the north, and less in the south."""
    random, rows = np.random.default_rng(0), 3000
    region = random.choice(["north", "south", "east", "west"], rows)
    actual = random.random(rows) < 0.5
    rate = np.select([region == "north", region == "south"], [0.35, 0.05], 0.2)
    columns = {"region": region, "plan": random.choice(list("abc"), rows), "actual": actual}
    wrong = {"old": random.random(rows) < 0.2, "new": random.random(rows) < rate}
    return pd.DataFrame(columns | {name: actual ^ errs for name, errs in wrong.items()})


def test_q_is_that_of_mcnemars_exact_test(versions):
    found = ww.explore(versions, target="actual", prediction="new", baseline="old")
    table, p = found.table(), []
    for pattern in table["pattern"]:
        changed = found.rows(pattern).query("old != new")
        p.append(stats.binomtest(int((changed["new"] == changed["actual"]).sum()), len(changed)))
    np.testing.assert_allclose(table["q"], stats.false_discovery_control([t.pvalue for t in p]))
    assert ((table["low"] < table["rate"]) & (table["rate"] < table["high"])).all()


def test_findings_say_where_it_got_better_and_worse(versions, tmp_path):
    versions["old"] = versions["old"].astype("boolean").mask(versions.index < 10)
    ww.explore(versions, target="actual", prediction="new", baseline="old").save(tmp_path)
    found = Subgroups.load(tmp_path, versions)
    assert (found.attributes, found.rows_left_out) == (["region", "plan"], 10)
    south, north = found.findings().itertuples()
    assert (south.pattern, north.pattern) == ({"region": "south"}, {"region": "north"})
    rows = found.rows(north.pattern)
    more = (rows["new"] != rows["actual"]).sum() - (rows["old"] != rows["actual"]).sum()
    assert north.sentence.endswith(f"from {north.old:.1%} to {north.new:.1%}: {more} extra errors.")
    assert found.remeasure(versions)["holds"].all()


def test_an_improvement_everywhere_is_significant_but_no_finding(versions):
    found = ww.explore(versions, target="actual", prediction="actual", baseline="old")
    assert found.table()["q"].max() < 0.001
    assert found.findings().empty


def test_two_regressors_are_compared_by_their_errors():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"kind": list("ab") * 200, "size": random.integers(5, size=400)})
    table["price"] = table["size"] + random.normal(size=400)

    def old(rows):
        return rows["size"] * 1.0

    def new(rows):
        return old(rows) + np.where(rows["kind"] == "b", 2, 0.01)

    found = ww.explore(table, target="price", model=new, baseline=old)
    first = found.findings("mse").iloc[0]
    rows = table.query("kind == 'b'")
    before, after = ((model(rows) - rows["price"]) ** 2 for model in (old, new))
    assert first["pattern"] == {"kind": "b"}
    assert (first["old"], first["new"]) == pytest.approx((before.mean(), after.mean()))
    interval = stats.ttest_rel(after, before).confidence_interval()
    assert (first["low"], first["high"]) == pytest.approx(interval)
    assert first["t"] == pytest.approx((after - before).sum() / np.linalg.norm(after - before))


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_equally_good_versions_are_seldom_told_apart(task):
    table, alarms = random_table(0, rows=400), 0
    for run in range(20):
        random = np.random.default_rng(run)
        old, new = random.standard_t(2, (2, 400))
        columns = {"old": old, "p": new} if task == "regression" else {"old": old > 0, "p": new > 0}
        found = ww.explore(
            table.assign(**columns), target="y", prediction="p", baseline="old", task=task
        )
        alarms += len(found.table("mse" if task == "regression" else "error", max_q=0.05, limit=1))
    assert alarms <= 3
