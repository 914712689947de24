import re

import numpy as np
import pandas as pd
import pytest
from tests.where.reference import explore, random_table

import whywhere as ww
from whywhere.errors import LimitError
from whywhere.where.valuations import power, top_k

TABLE = random_table(0)


def test_a_count_exactly_at_the_support_is_frequent():
    table = pd.DataFrame({"a": ["x"] * 7 + ["y"] * 6 + ["z"] * 87, "score": range(100)})
    assert list(ww.explore(table, score="score", min_support=0.07).items()["value"]) == ["z", "x"]


def test_missing_values_are_items_but_rows_without_an_outcome_are_left_out():
    table = pd.DataFrame(
        {"a": ["x", None, None, None, "x"], "y": [0, 1, None, 0, 1], "p": [0, 1, 1, 1, None]},
        index=list("vwxyz"),
    )
    before = table.copy()
    found = explore(table)
    pd.testing.assert_frame_equal(table, before)
    table.loc["w", "a"] = "edited later"
    assert (found.rows_used, found.rows_left_out) == (3, 2)
    pd.testing.assert_frame_equal(found.rows({"a": None}), before.loc[["w", "y"]])
    assert found.describe({"a": "(missing)"})["support"] == pytest.approx(2 / 3)


def test_unusable_columns_and_the_models_own_score_are_set_aside():
    random = np.random.default_rng(0)
    table = TABLE.assign(
        customer_id=range(120),
        zero=0,
        decile=random.integers(1, 6, 120) + 5 * TABLE["p"],
        day=pd.date_range("2020-01-01", periods=120),
        amount=pd.Series(random.random(120), dtype=object),
    )
    found = explore(table)
    assert list(found.set_aside) == ["customer_id", "zero", "decile"]
    assert "own score" in repr(found)
    assert len(found.cuts["amount"]) == 3
    assert found.describe({"day": "2020-02"})["count"] == 29
    assert explore(table, attributes=["decile", "z"]).attributes == ["z", "decile"]


def test_a_threshold_applies_alike_to_a_model_and_to_a_column():
    chance = np.random.default_rng(0).random(120)
    table = TABLE.drop(columns="p").assign(chance=chance)
    options = {"target": "y", "threshold": 0.8}
    by_column = ww.explore(table, prediction="chance", **options)
    by_model = ww.explore(
        table,
        model=lambda rows: np.column_stack([1 - rows["chance"], rows["chance"]]),
        features=["chance"],
        **options,
    )
    assert by_column.overall("predicted_rate") == (chance >= 0.8).mean()
    assert by_column.confusion({"z": "p"}) == by_model.confusion({"z": "p"})
    assert "chance" in by_model.attributes


def test_a_rate_asks_for_the_positive_class_but_the_error_does_not():
    table = TABLE.replace({0: "stay", 1: "churn"})
    found = ww.explore(table, target="y", prediction="p")
    assert found.metrics == ["error", "accuracy"]
    pd.testing.assert_frame_equal(found.table(), explore(TABLE).table("error"))
    with pytest.raises(ww.InputError, match="which of 'churn', 'stay' is positive"):
        found.table("fpr")


def test_tied_rows_share_their_ranks():
    table = pd.DataFrame({"a": list("xyzzx"), "grade": [9, 5, 5, 1, None]})

    def means(**options):
        found = ww.explore(table, rank_by="grade", **options)
        return [found.describe({"a": value})["rate"] for value in "xyz"]

    assert means(rank_value=top_k(2)) == [1, 0.5, 0.25]
    assert means(rank_value=lambda rank: 1 if rank == 1 else 0, ascending=True) == [0, 0, 0.5]
    assert ww.explore(table, rank_by="grade", rank_value=top_k(2)).sentence({"a": "z"}) == (
        "Among 2 rows with a=z, the share in the top 2 by grade is 25.0%, against 50.0% overall."
    )
    assert means() == [1, 2.5, 3.25]


def test_an_outlier_does_not_blur_the_other_subgroups():
    table = pd.DataFrame({"a": list("xxxyyyz"), "score": [0.1, 0.2, 0.3, 0.4, 0.4, 0.4, 1e18]})
    assert list(ww.explore(table, score="score").table()["rate"]) == pytest.approx([1e18, 0.4, 0.2])


def test_a_constant_score_diverges_nowhere():
    table = ww.explore(TABLE.assign(score=0.1), score="score").table()
    assert (table[["divergence", "t"]] == 0).all(axis=None)


def nearly_constant(columns):
    cells = np.random.default_rng(0).random((2000, columns)) < 0.002
    cells[0] = True
    return pd.DataFrame(cells).assign(score=range(2000))


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (nearly_constant(30), {}),
        (nearly_constant(200), {}),
        (random_table(0, columns=8).assign(score=1), {"max_patterns": 500}),
    ],
)
def test_the_refusal_of_too_many_patterns_names_settings_that_work(table, options):
    with pytest.raises(LimitError, match=r"More than [\d,]+ patterns") as refusal:
        ww.explore(table, score="score", **options)
    ways = re.findall(
        r"(support|length) of ([\d.]+) \S* ?for ([\d,]+) patterns", str(refusal.value)
    )
    assert ways
    for kind, value, count in ways:
        setting = {"min_support": float(value)} if kind == "support" else {"max_length": int(value)}
        assert f"{len(ww.explore(table, score='score', **options, **setting)):,}" == count


def test_the_limit_is_exact():
    count = len(explore(TABLE))
    assert len(explore(TABLE, max_patterns=count)) == count
    with pytest.raises(LimitError):
        explore(TABLE, max_patterns=count - 1)


CLASSES = {"target": "y", "prediction": "p"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "exactly one of"),
        ({**CLASSES, "score": "y"}, "prediction and score were given"),
        ({"prediction": "p"}, "needs a target"),
        ({"target": "y", "prediction": "pp"}, "no column 'pp'"),
        ({"target": "y", "prediction": TABLE["p"]}, "name of a column"),
        ({**CLASSES, "min_support": 10}, "share of the rows.*such as 0.1"),
        ({**CLASSES, "min_support": float("nan")}, "share of the rows"),
        ({**CLASSES, "max_length": 0}, "max_length=0"),
        ({**CLASSES, "algorithm": "eclat"}, "bitset, apriori, fpgrowth"),
        ({**CLASSES, "attributes": ["nope"]}, "no column 'nope'"),
        ({**CLASSES, "attributes": []}, "No column is left"),
        ({**CLASSES, "bins": {"z": [1]}}, "cannot be cut"),
        ({**CLASSES, "positive": "maybe"}, "'maybe' is not one of"),
        ({"target": "one", "prediction": "p"}, "one class only"),
        ({"score": "z"}, "must hold numbers"),
        ({"score": "endless"}, "infinite.*row 0"),
        ({"score": "empty"}, "No row has a number"),
        ({"rank_by": "empty"}, "No row has a number"),
        ({"score": "y", "threshold": 0.5}, "threshold does not apply"),
        ({"rank_by": "y", "rank_value": 10}, "function of the rank"),
        ({"rank_by": "y", "rank_value": power(1000)}, "could not be valued"),
    ],
)
def test_a_mistake_gets_a_message_that_names_it(options, message):
    with pytest.raises(ww.InputError, match=message):
        ww.explore(TABLE.assign(one=1, endless=np.inf, empty=np.nan), **options)


@pytest.mark.parametrize("unit", [1e-60, 0.1, 1e60])
def test_the_unit_of_a_score_changes_neither_order_nor_pruning(unit):
    table = TABLE.drop(columns="p")
    scaled = ww.explore(table.assign(y=table["y"] * unit), score="y").table(prune=0.05 * unit)
    plain = ww.explore(table, score="y").table(prune=0.05)
    assert len(plain) > 10
    assert list(scaled["pattern"]) == list(plain["pattern"])
    assert list(scaled["t"]) == pytest.approx(list(plain["t"]))
