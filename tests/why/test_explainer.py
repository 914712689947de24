import datetime
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import whywhere as ww
from whywhere.errors import ModelError
from whywhere.models.signature import ModelStoppedError
from whywhere.why.explanation import Explanation
from whywhere.why.summary import summarize


@pytest.fixture(scope="module")
def mixed():
    random = np.random.default_rng(0)
    count = np.arange(400)
    return pd.DataFrame(
        {
            "customer_id": count + 1_000,
            "remark": [f"a remark of some length, number {number}" for number in count],
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(count % 100, unit="D"),
            "same": "x",
            "empty": np.nan,
            "rooms": random.integers(1, 5, 400).astype("int8"),
            "age": pd.Series(random.integers(18, 70, 400), dtype="Int64").mask(count % 9 == 0),
            "rate": (count % 50 / 10).astype("float32"),
            "town": pd.Series(random.choice(["Asti", "$Bra$"], 400)).mask(count % 7 == 0),
            "grade": pd.Categorical(random.choice([*"cab"], 400), [*"cba"], ordered=True),
            "owner": random.random(400) < 0.5,
            "pet": pd.Series(random.choice(["cat", "dog", None], 400), dtype=object),
        }
    )


def lend(rows):
    return 0.1 + 0.5 * (rows["rooms"] > 2) + 0.3 * (rows["town"] == "$Bra$") + rows["rate"] / 100


@pytest.mark.parametrize(
    ("changes", "holds", "printed"),
    [
        ({"joined": "2020-03-20"}, lambda t: t["joined"] > "2020-03-01", ">2020-03-01"),
        ({"joined": datetime.date(2020, 1, 9)}, lambda t: t["joined"] < "2020-02", "≤2020-01-31"),
        (
            {"joined": pd.Timestamp("2020-03-20", tz="UTC")},
            lambda t: t["joined"] > "2020-03",
            ">2020-03-01",
        ),
        ({"age": None}, lambda t: t["age"].isna(), "(missing)"),
        ({"age": 50.5}, lambda t: t["age"].gt(40).fillna(False), ">40"),
        ({"age": "55"}, lambda t: t["age"].gt(40).fillna(False), ">40"),
        ({"rate": 0.3}, lambda t: t["rate"] <= 1.1, "≤1.1"),
        ({"rate": 900}, lambda t: t["rate"] > 100, ">850"),
        ({"rate": np.inf}, lambda t: t["rate"] > 3.7, ">3.7"),
        ({"town": np.nan}, lambda t: t["town"].isna(), "(missing)"),
        ({"town": "Alba"}, lambda t: t["town"] == "Alba", "Alba"),
        ({"rooms": 2.5}, lambda t: t["rooms"] == 2.5, "2.5"),
        ({"rooms": 1_000}, lambda t: t["rooms"] == 1_000, "1000"),
        ({"rooms": None}, lambda t: t["rooms"].isna(), "(missing)"),
        ({"grade": "a"}, lambda t: t["grade"] > "b", "a"),
        ({"owner": 1}, lambda t: t["owner"], "True"),
        ({"owner": None}, lambda t: t["owner"].isna(), "(missing)"),
        ({"pet": "dog"}, lambda t: t["pet"] == "dog", "dog"),
        ({"same": "y"}, lambda t: t["same"] == "y", "y"),
        ({"empty": 4}, lambda t: t["empty"] == 4, "4"),
        ({"remark": "late"}, lambda t: t["remark"].str.contains("late"), "late"),
    ],
)
def test_any_kind_of_value_reaches_the_model_and_names_the_rule(mixed, changes, holds, printed):
    [name] = changes
    explainer = ww.Explainer(lambda rows: holds(rows).astype(float), mixed)
    found = explainer.lace(mixed.iloc[1].to_dict() | changes)
    assert found.predicted == 1
    assert [rule.pattern for rule in found.rules] == [{name: printed}]
    assert found.differences[name] == pytest.approx(1 - holds(mixed).mean())
    assert not found.differences.drop(name).any()
    json.dumps(found.to_dict(), allow_nan=False)


def test_the_model_receives_the_backgrounds_dtypes(mixed):
    seen = []
    explainer = ww.Explainer(lambda rows: seen.append(rows.dtypes) or lend(rows), mixed)
    explainer.lace(mixed.iloc[1])
    assert len(seen) > 2
    assert all(dtypes.equals(mixed.dtypes) for dtypes in seen)


def test_a_series_a_dict_and_a_frame_are_the_same_row(mixed):
    rows = [mixed.iloc[2], mixed.iloc[2].to_dict() | {"extra": 1}, mixed.iloc[[2]]]
    first, *others = (ww.Explainer(lend, mixed).lace(row).to_dict() for row in rows)
    assert others == [first, first]


def test_a_request_gives_the_same_result_after_others_and_in_threads(mixed):
    def explain(explainer, position):
        return explainer.lace(mixed.iloc[position // 2], position % 2).to_dict()

    alone = [explain(ww.Explainer(lend, mixed), position) for position in range(8)]
    shared = ww.Explainer(lend, mixed)
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda position: explain(shared, position), range(8)[::-1]))
    assert together[::-1] == alone


def test_a_request_gives_the_same_result_in_another_process():
    code = (
        "import whywhere as ww; t = ww.load_sample('compas');"
        "m = lambda r: (r.priors / 50 + (r.age < 30) / 5 + (r.sex == 'Male') / 5).clip(0, 1);"
        "print(ascii(ww.Explainer(m, t).lace(t.iloc[9]).to_dict()))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}
        )
        for s in "12"
    )
    assert b"precision" in first
    assert first == second


def test_no_hybrid_is_predicted_twice_and_another_class_is_free(mixed):
    calls = []
    table = mixed[["rooms", "town", "rate", "owner"]]
    explainer = ww.Explainer(lambda rows: calls.append(rows) or lend(rows), table)
    explainer.lace(table.iloc[0])
    calls.clear()
    explainer.lace(table.iloc[1], 0)
    made = len(calls)
    explainer.lace(table.iloc[1], 1)
    assert len(calls) == made <= 12
    assert not pd.concat(calls).duplicated().any()


@pytest.mark.parametrize(("width", "most_rows"), [(60, 140_000), (1_000, 50_000)])
def test_a_wide_table_stays_bounded_and_yields_the_rule(width, most_rows):
    table = pd.DataFrame(np.random.default_rng(0).random((2_100, width)))
    asked = []

    def model(rows):
        asked.append(len(rows))
        return ((rows["7"] > 0.5) & (rows["55"] <= 0.5)).astype(float)

    row = table.iloc[0].to_dict() | {7: 0.9, 55: 0.2}
    found = ww.Explainer(model, table).lace(row)
    assert [set(rule.pattern) for rule in found.rules] == [{"7", "55"}]
    assert np.count_nonzero(found.differences) == 2
    assert sum(asked) < most_rows
    assert max(asked) * width < 8e6


def test_a_background_of_one_row_is_enough(mixed):
    found = ww.Explainer(lend, mixed[:1]).lace(mixed.iloc[0].to_dict() | {"rooms": 1})
    assert found.differences["rooms"] == pytest.approx(0.5)


def test_a_rejected_value_names_its_column(mixed):
    def model(rows):
        if (rows["rate"] < 0).any():
            raise ValueError("negative rate")
        return lend(rows)

    with pytest.raises(ModelError, match="negative rate") as caught:
        ww.Explainer(model, mixed).predict(mixed.iloc[1].to_dict() | {"rate": -1, "town": "Alba"})
    assert caught.value.column == "rate"


def test_a_model_that_hung_is_not_asked_which_column_was_at_fault(mixed):
    hangs = []

    def model(rows):
        if (rows["rate"] < 0).any():
            hangs.append(len(rows))
            raise ModelStoppedError("The model took too long.")
        return lend(rows)

    with pytest.raises(ModelError, match="too long"):
        ww.Explainer(model, mixed).predict(mixed.iloc[1].to_dict() | {"rate": -1})
    assert hangs == [1]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda e, row: e.lace(row.drop("age")), "The row lacks 'age'"),
        (lambda e, row: e.lace(list(row)), "Series or a dict, not list"),
        (lambda e, row: e.lace(dict(row) | {"rate": "high"}), "rate cannot be 'high'"),
        (lambda e, row: e.lace(dict(row) | {"rate": [1]}), "one value"),
        (lambda e, row: e.lace(dict(row) | {"age": 10**400}), "a finite number"),
        (lambda e, row: e.lace(row, "maybe"), "no class 'maybe'"),
        (lambda e, row: e.lace(row, k=401), "from 1 to 400"),
        (lambda e, row: e.difference(row, ["agee"]), "does not read 'agee'"),
    ],
)
def test_a_mistake_is_named(mixed, request_, message):
    with pytest.raises(ww.InputError, match=message):
        request_(ww.Explainer(lend, mixed), mixed.iloc[0])


def test_an_explanation_survives_json_and_plots_its_bars(mixed):
    explainer = ww.Explainer(lambda t: ((t["rooms"] > 3) | (t["town"] == "$Bra$")) * 1.0, mixed)
    found = explainer.lace(mixed.iloc[1].to_dict() | {"rooms": 4, "town": "$Bra$"})
    stored = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    assert Explanation.from_dict(stored).to_dict() == stored
    ax = Explanation.from_dict(stored).plot(max_attributes=2, ax=Figure().subplots())
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names[2:] == ["Rule 1: rooms=4", "Rule 2: town=$Bra$", "All rules"]
    assert ax.patches[-1].get_width() == found.union.difference


def test_a_summary_averages_by_predicted_class():
    table = pd.DataFrame(
        {"colour": ["red", "red", "pink", "blue"] * 10, "size": [1] * 20 + [2] * 20}
    )
    explainer = ww.Explainer(lambda rows: (rows["colour"] != "blue") * 1.0, table)
    summary = explainer.summarize(table[:4])
    warm, blue = summary.to_dict()["classes"]
    assert (warm["label"], warm["count"], blue["label"], blue["count"]) == ("1", 3, "0", 1)
    assert [(bar["attribute"], bar["difference"]) for bar in blue["attributes"]] == [
        ("colour", 0.75),
        ("size", 0),
    ]
    red = {"pattern": {"colour": "red"}, "count": 2, "members": [0, 1]}
    assert warm["items"][0] == red | {"attribute": "colour", "difference": 0.25 * 2 / 3}
    assert warm["rules"][0] == red | {"attribute": None, "difference": 0.25}
    stored = [Explanation.from_dict(explainer.lace(table.iloc[p]).to_dict()) for p in range(4)]
    assert summarize(stored).to_dict() == summary.to_dict()
    ax = summary.plot("0", view="items", ax=Figure().subplots())
    assert [bar.get_width() for bar in ax.patches] == [0.75, 0]
    assert summarize([]).to_dict() == {"classes": []}
