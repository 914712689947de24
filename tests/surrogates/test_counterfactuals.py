import itertools
import json

import numpy as np
import pandas as pd
import pytest

import whywhere as ww


@pytest.mark.parametrize("seed", range(25))
def test_the_changes_are_the_fewest_that_brute_force_finds(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(2, 5, 6)
    table = pd.DataFrame(itertools.product(*map(range, sizes)), columns=list("abcdef"))
    classes = random.choice(3, sizes, p=[0.9, 0.09, 0.01])
    classes.flat[0] = 0
    row = table.iloc[0]
    fixed = list(random.choice(list("abcde"), seed % 3, replace=False))
    low = seed % 2  # The row's own value is then out of bounds.
    explainer = ww.Explainer(lambda rows: np.eye(3)[classes[tuple(rows.to_numpy().T)]], table)
    found = explainer.counterfactuals(row, 2, fixed, bounds={"f": (low, 2)})
    allowed = (table[fixed] == row[fixed]).all(axis=1) & table["f"].between(low, 2)
    valid = table[allowed & (classes.ravel() == 2)]
    assert found.attrs["proven"]
    assert found.empty == valid.empty
    assert len(found.merge(valid)) == len(found.drop_duplicates()) == len(found)
    assert set((found != row).sum(axis=1)) == set((valid != row).sum(axis=1).nsmallest(1))


@pytest.fixture(scope="module")
def lender():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "income": random.integers(0, 100_000, 5000),
            "debt": random.uniform(0, 1, 5000),
            "housing": random.choice(["rent", "own", "free"], 5000),
        }
    )

    def model(rows):
        return (rows["income"] > 61_234) | ((rows["housing"] == "own") & (rows["debt"] < 0.2))

    return table, ww.Explainer(model, table), {"income": 20_000, "debt": 0.5, "housing": "rent"}


def test_the_step_is_the_smallest_that_the_column_offers(lender):
    table, explainer, row = lender
    found = explainer.counterfactuals(row)
    least = table["income"][table["income"] > 61_234].min()
    assert found.to_dict("records") == [row | {"income": least}]
    assert found.dtypes.equals(table.dtypes)


def test_a_lock_a_bound_or_an_extra_change_opens_another_way(lender):
    table, explainer, row = lender
    other = row | {"housing": "own", "debt": table["debt"][table["debt"] < 0.2].max()}
    for options in ({"fixed": ["income"]}, {"bounds": {"income": (None, "50000")}}):
        assert explainer.counterfactuals(row, **options).to_dict("records") == [other]
    assert explainer.counterfactuals(row, extra_changes=1).to_dict("records")[1:] == [other]


def test_none_found_is_an_answer(lender):
    table, explainer, row = lender
    found = explainer.counterfactuals(row, fixed=["income"], bounds={"housing": ["rent", "free"]})
    assert (len(found), list(found)) == (0, list(table))
    assert found.attrs["notes"][0].startswith("None found")
    locked = explainer.counterfactuals(row, fixed=list(table))
    assert locked.attrs["notes"][0].startswith("None exists")


def test_a_goal_behind_a_plateau_is_reached_and_stripped_of_needless_changes():
    table = pd.DataFrame(np.random.default_rng(0).random((3000, 30))).add_prefix("x")
    needed = ["x3", "x7", "x11", "x20", "x29"]
    explainer = ww.Explainer(lambda rows: (rows[needed] > 0.5).all(axis=1), table)
    found = explainer.counterfactuals(dict.fromkeys(table, 0.1))
    assert list(found.columns[found.iloc[0] != 0.1]) == needed
    assert ((found[needed] > 0.5) & (found[needed] < 0.51)).all(axis=None)
    assert found.attrs["tried"] < 100_000


def test_awkward_rows_get_valid_values(awkward):
    table, model = awkward
    row = dict(table.iloc[0]) | {"income": None, "plan": None, "joined": "2020-02-01"}
    explainer = ww.Explainer(model, table)
    for wanted, changed in ((1, ["plan", "joined"]), (2, ["income"])):
        found = explainer.counterfactuals(row, wanted, bounds={"joined": (None, "2021-12-31")})
        assert list(model(found).argmax(axis=1)) == [wanted]
        [described] = json.loads(json.dumps(found.attrs, allow_nan=False))["counterfactuals"]
        assert [change["attribute"] for change in described["changes"]] == changed
        assert all(found[name].isin(table[name].dropna()).all() for name in changed)


def test_a_regressor_reaches_a_range():
    table = pd.DataFrame({"rooms": [3, 1, 5, 2, 4] * 4})
    explainer = ww.Explainer(lambda rows: 100 * rows["rooms"], table)
    assert list(explainer.counterfactuals({"rooms": 1}, (350, None))["rooms"]) == [4]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"to": 0}, "already predicts 0"),
        ({"to": "maybe"}, "no class 'maybe'"),
        ({"fixed": ["incme"]}, "does not read 'incme'"),
        ({"bounds": {"income": (9, 1)}}, "above the high"),
        ({"bounds": {"income": 9}}, "a low and a high end"),
        ({"bounds": {"housing": ["castle"]}}, "no value 'castle'"),
        ({"bounds": {"debt": (0.6, 1)}, "fixed": ["debt"]}, "it is locked"),
        ({"count": 0}, "count=0"),
    ],
)
def test_a_mistake_is_named(lender, options, message):
    _, explainer, row = lender
    with pytest.raises(ww.InputError, match=message):
        explainer.counterfactuals(row, **options)
