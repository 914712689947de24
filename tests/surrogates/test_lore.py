import json
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import whywhere as ww


def meets(value, label):
    """Read a condition as a person would."""
    if match := re.fullmatch(r"\((.+), (.+)]|≤(.+)|>(.+)", label):
        return float(match[1] or match[4] or "-inf") < value <= float(match[2] or match[3] or "inf")
    if label[0] in "≠∉":
        return str(value) not in label[1:].strip("{}").split(", ")
    return str(value) in label.split(" or ")


def test_a_known_rule_comes_back_merged_into_an_interval(applicants):
    def model(rows):
        return rows["income"].between(31, 60) & (rows["housing"] == "rent")

    explainer = ww.Explainer(model, applicants, features=["income", "housing", "region"])
    found = explainer.lore({"income": 40, "housing": "rent", "region": "north"})
    assert found.rule.pattern == {"income": "(30, 60]", "housing": "rent"}
    assert (found.predicted, found.fidelity, found.rule.precision) == (1, 1, 1)
    changed = {name for rule in found.counterfactual_rules for name in rule.changes}
    assert changed == {"income", "housing"}
    far = explainer.lore({"income": 90, "housing": "own", "region": "north"})
    [rule] = far.counterfactual_rules
    assert rule.example == {"income": 60, "housing": "rent"}
    assert len(found.plot(ax=Figure().subplots()).patches) == 3


def test_on_adult_the_tree_follows_the_model_and_its_rules_hold():
    adult = ww.load_sample("adult").head(2000)
    trained = ww.train(adult, target="income", learner="gradient_boosting")
    explainer = ww.Explainer(trained.model, adult)
    fidelities = []
    for row in adult[trained.features].iloc[trained.explain_rows[:4]].to_dict("records"):
        found = explainer.lore(row)
        assert found.predicted == trained.model.predict(pd.DataFrame([row]))[0]
        assert all(meets(row[name], label) for name, label in found.rule.pattern.items())
        assert found.held_out > 100
        assert found.counterfactual_rules
        for rule in found.counterfactual_rules:
            moved = row | rule.example
            assert trained.model.predict(pd.DataFrame([moved]))[0] == rule.predicted
            assert rule.predicted != found.predicted
            assert all(meets(moved[name], label) for name, label in rule.pattern.items())
            assert not any(meets(row[name], label) for name, label in rule.changes.items())
        fidelities.append(found.fidelity)
    assert np.mean(fidelities) >= 0.95


def test_awkward_rows_are_explained_repeatably(awkward):
    table, model = awkward
    row = dict(table.iloc[0]) | {"income": None, "plan": "a", "joined": "2022-01-01"}
    found, again = (ww.Explainer(model, table).lore(row) for _ in range(2))
    assert json.dumps(found.to_dict(), allow_nan=False) == json.dumps(again.to_dict())
    assert set(found.rule.pattern) == {"income", "plan", "joined"}
    assert found.rule.pattern["income"].endswith(" or (missing)")
    assert found.rule.pattern["joined"].startswith(">2021-0")
    assert {rule.predicted for rule in found.counterfactual_rules} == {0, 2}


@pytest.mark.parametrize("values", [range(50), [1] * 50])
def test_a_model_that_never_changes_needs_no_rule(values):
    found = ww.Explainer(lambda rows: [0.9] * len(rows), pd.DataFrame({"a": values})).lore({"a": 1})
    assert (found.rule.pattern, found.counterfactual_rules) == ({}, [])
    assert "needs no rule" in repr(found)


def test_a_regressor_is_explained_by_staying_near():
    table = pd.DataFrame({"a": range(100), "b": [0, 1] * 50})
    found = ww.Explainer(lambda rows: 100 * (rows["a"] > 70), table).lore({"a": 80, "b": 0})
    assert found.rule.pattern == {"a": ">70"}
    assert found.predicted.endswith("of 100")
