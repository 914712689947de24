"""Cuts by divergence, and groups of categories."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import whywhere as ww
from whywhere.where.subgroups import Subgroups

COMPAS = {"target": "recidivism", "prediction": "predicted"}
OTHERS = {"race": {"others": ["Asian", "Hispanic", "Other"], "not white": ["Hispanic", "Asian"]}}


@pytest.fixture(scope="module")
def table():
    return ww.load_sample("compas")


@pytest.fixture(scope="module")
def fitted(table):
    return ww.explore(table, **COMPAS, bins="divergence", metric="fpr", groups=OTHERS)


@pytest.mark.parametrize(("support", "largest"), [(0.05, 0.378), (0.025, 0.621), (0.01, 0.745)])
def test_compas_cuts_by_divergence_give_the_published_gaps(table, support, largest):
    found = ww.explore(table, **COMPAS, bins="divergence", metric="fpr", min_support=support)
    assert round(found.table(limit=1)["divergence"][0], 3) == largest


def test_compas_fixed_cuts_give_the_smaller_published_gaps(table):
    # The authors' prepared file has the stays of exactly 8 days in the longest bin.
    prepared = table.assign(stay=table["stay"].replace(8, 100))
    bins = {"age": [24, 44], "priors": [0, 3], "stay": [7, 93]}
    found = ww.explore(prepared, **COMPAS, bins=bins, min_support=0.01)
    tops = [found.table("fpr", min_support=support, limit=1) for support in (0.05, 0.025, 0.01)]
    assert [round(top["divergence"][0], 3) for top in tops] == [0.22, 0.292, 0.618]


def best_intervals(rows, fewest, above=-np.inf, up_to=np.inf):
    def gain(cut):
        sides = [rows["value"][rows["x"] <= cut], rows["value"][rows["x"] > cut]]
        big = min(map(len, sides)) >= fewest
        return big and sum(len(side) * abs(side.mean() - rows["value"].mean()) for side in sides)

    cut = max(sorted(set(rows["x"])), key=gain)
    if not gain(cut):
        return []
    left = best_intervals(rows[rows["x"] <= cut], fewest, above, cut)
    right = best_intervals(rows[rows["x"] > cut], fewest, cut, up_to)
    return [(above, cut), *left, (cut, up_to), *right]


def test_the_tree_equals_a_brute_force_one_and_missing_values_stay_apart():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": random.integers(30, size=200), "value": random.normal(size=200)})
    rows["x"] = rows["x"].mask(rows.index < 20)
    found = ww.explore(rows, score="value", bins="divergence")
    intervals = found.hierarchy("x").fillna({"above": -np.inf, "up_to": np.inf})
    ends = list(zip(intervals["above"], intervals["up_to"], strict=True))
    assert ends == best_intervals(rows.dropna(), fewest=20)
    assert list(intervals["count"]) == [rows["x"].between(*pair, "right").sum() for pair in ends]
    assert found.describe({"x": None})["count"] == 20


def test_patterns_are_all_frequent_choices_of_one_item_an_attribute(table):
    found = ww.explore(
        table, **COMPAS, bins="divergence", attributes=["age", "race"], groups=OTHERS
    )
    ages = {
        row.pattern["age"]: ~(table["age"] <= row.above) & ~(table["age"] > row.up_to)
        for row in found.hierarchy("age").itertuples()
    }
    members = {race: [race] for race in table["race"]} | OTHERS["race"]
    races = {name: table["race"].isin(values) for name, values in members.items()}
    expected = {}
    for age, race in product([None, *ages], [None, *races]):
        pattern = ww.Pattern({k: v for k, v in {"age": age, "race": race}.items() if v})
        count = np.sum(ages.get(age, True) & races.get(race, True))
        if pattern and count >= 0.05 * len(table):
            expected[pattern] = count
    assert found.table().set_index("pattern")["count"].to_dict() == expected


def test_shapley_values_the_lattice_and_pruning_work_on_overlapping_items(fitted):
    table = fitted.table()
    divergence = dict(zip(table["pattern"], table["divergence"], strict=True)) | {ww.Pattern(): 0}
    for pattern in (table["pattern"][0], ww.Pattern({"age": "≤32", "race": "others"})):
        assert fitted.shapley(pattern).sum() == pytest.approx(divergence[pattern])
        nodes = fitted.lattice(pattern).nodes
        assert list(nodes["divergence"]) == [divergence[one] for one in nodes["pattern"]]

    def least_change(pattern):
        shorter = (ww.Pattern(set(pattern.items()) - {item}) for item in pattern.items())
        return min(abs(divergence[pattern] - divergence[one]) for one in shorter)

    kept = [pattern for pattern in table["pattern"] if least_change(pattern) > 0.02]
    assert list(fitted.table(prune=0.02)["pattern"]) == kept
    assert fitted.global_divergence()["attribute"][0] == "priors"


def test_fitted_cuts_raise_q_and_survive_saving(fitted, table, tmp_path):
    assert fitted.mined.inflation > 1
    fitted.save(tmp_path)
    loaded = Subgroups.load(tmp_path, table)
    pd.testing.assert_frame_equal(loaded.table(row=3), fitted.table(row=3))
    pd.testing.assert_frame_equal(loaded.hierarchy("stay"), fitted.hierarchy("stay"))
    assert list(loaded.remeasure(table)["count"]) == list(fitted.findings()["count"])


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"race": {"few": ["Asain"]}}, "has 'Asain', but the values are"),
        ({"race": {"Other": ["Asian"]}}, "name of one of the column's values"),
        ({"age": {"young": [18]}}, "cut into intervals"),
        ({"race": ["Asian"]}, "names lists of values by column"),
    ],
)
def test_groups_that_make_no_sense_are_refused(table, groups, message):
    with pytest.raises(ww.InputError, match=message):
        ww.explore(table, **COMPAS, groups=groups)
