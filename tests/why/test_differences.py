from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import whywhere as ww
from whywhere.why import background


def brute_force(predict, table, row, omitted):
    kept = {name: row[name] for name in table if name not in omitted}
    return predict(pd.DataFrame([row])[table.columns])[0] - predict(table.assign(**kept)).mean(0)


def smooth(table):
    return 1 / (1 + np.exp(-(table["x"] * table["y"] + table["z"]).to_numpy(float)))


@pytest.fixture(scope="module")
def forest():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "age": random.integers(18, 70, 300),
            "income": np.where(random.random(300) < 0.1, np.nan, random.normal(50, 10, 300)),
            "town": random.choice(["Asti", "Bra", "Cuneo"], 300),
            "owner": random.random(300) < 0.4,
        }
    )
    labels = np.where(table["age"] > 50, "old", np.where(table["town"] == "Bra", "bra", "rest"))
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["town"]), remainder="passthrough"
    )
    model = make_pipeline(encoder, RandomForestClassifier(5, max_features=1, random_state=0))
    return model.fit(table, labels), table


@pytest.mark.parametrize(
    "changes", [{}, {"age": 33.5}, {"town": "Alba"}, {"income": np.nan, "age": 200}]
)
def test_every_set_of_attributes_has_the_brute_force_difference(forest, changes):
    model, table = forest
    row = table.iloc[3].to_dict() | changes
    explainer = ww.Explainer(model, table)
    for length in range(5):
        for omitted in combinations(table.columns, length):
            expected = brute_force(model.predict_proba, table, row, omitted)[1]
            assert explainer.difference(row, omitted, "old") == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("position", range(4))
def test_an_explanation_holds_the_brute_force_differences_of_each_class(forest, position):
    model, table = forest
    explainer, row = ww.Explainer(model, table), table.iloc[position]
    for index, label in enumerate(model.classes_):
        found = explainer.lace(row, label)
        bars = {(name,): found.differences[name] for name in table}
        bars |= {tuple(bar.pattern): bar.difference for bar in [*found.rules, found.union] if bar}
        for omitted, difference in bars.items():
            expected = brute_force(model.predict_proba, table, row.to_dict(), omitted)[index]
            assert difference == pytest.approx(expected, abs=1e-12)
        assert found.baseline == pytest.approx(model.predict_proba(table)[:, index].mean())
        joint = (found.union or found.rules[0]).difference
        assert found.approximation == pytest.approx(abs(found.probability - found.baseline - joint))
        assert not found.standard_errors.any()


@pytest.mark.parametrize(("distinct", "exact"), [(2_048, True), (2_049, False)])
def test_differences_are_exact_up_to_2048_combinations(distinct, exact):
    table = pd.DataFrame({"x": np.arange(9_000) % distinct / 500, "y": 1.0, "z": -2.0})
    row = {"x": 3.0, "y": 1.0, "z": -2.0}
    found = ww.Explainer(smooth, table).lace(row, 1)
    error = abs(found.differences["x"] - brute_force(smooth, table, row, ["x"]))
    assert (error < 1e-12) == exact
    assert (found.standard_errors["x"] == 0) == exact


def test_the_standard_error_is_the_spread_over_seeds():
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(5_000, 3)), columns=["x", "y", "z"])
    row = {"x": 1.0, "y": 2.0, "z": 0.0}
    estimates = [
        ww.Explainer(smooth, table, random_state=seed).difference(row, ["x"]) for seed in range(60)
    ]
    error = ww.Explainer(smooth, table).lace(row).standard_errors["x"]
    assert np.std(estimates) == pytest.approx(error, rel=0.25)
    assert np.mean(estimates) == pytest.approx(
        brute_force(smooth, table, row, ["x"]), abs=error / 2
    )


def test_an_attribute_that_the_model_ignores_has_a_difference_of_exactly_zero():
    random = np.random.default_rng(2)
    table = pd.DataFrame(random.normal(size=(3_000, 4)), columns=["x", "y", "z", "noise"])
    table["colour"] = random.choice(["red", "green", "blue"], 3_000)
    found = ww.Explainer(smooth, table).lace(table.iloc[0])
    assert found.differences[["noise", "colour"]].tolist() == [0, 0]
    assert found.standard_errors["noise"] == 0
    assert found.differences[["x", "y", "z"]].all()
    assert not any({"noise", "colour"} & set(rule.pattern) for rule in found.rules)


def test_a_huge_background_is_predicted_in_part_but_omitted_in_full(monkeypatch):
    monkeypatch.setattr(background, "_POOL_ROWS", 3_000)
    table = pd.DataFrame(
        np.random.default_rng(3).integers(-2, 3, (100_000, 3)), columns=["x", "y", "z"]
    )
    asked = []
    explainer = ww.Explainer(lambda rows: asked.append(len(rows)) or smooth(rows), table)
    row = {"x": 2, "y": 1, "z": 0}
    found = explainer.lace(row)
    assert sum(asked) < 4_000
    assert found.differences["x"] == pytest.approx(brute_force(smooth, table, row, ["x"]))
    everything = explainer.difference(row, list(table))
    assert everything == pytest.approx(brute_force(smooth, table, row, list(table)))
