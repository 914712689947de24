import numpy as np
import pandas as pd
import pytest
from benchmarks.quality.measures import meets
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import CategoricalNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import whywhere as ww
from whywhere.why.neighbourhood import sizes

MONK = {"a": 3, "b": 3, "c": 2, "d": 2, "e": 1, "f": 1}


def patterns(explanation):
    return [dict(rule.pattern) for rule in explanation.rules]


def uniform(rows, names, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).random((rows, len(names))), columns=list(names))


@pytest.fixture(scope="module")
def monks():
    table = ww.load_sample("monks")
    rows, labels = table.drop(columns="class"), table["class"]
    network = make_pipeline(OneHotEncoder(), MLPClassifier(solver="lbfgs", random_state=0))
    assert network.fit(rows, labels).score(rows, labels) == 1
    return network, rows, labels


@pytest.mark.parametrize("seed", range(5))
def test_a_network_that_knows_monk_1_has_its_two_rules(monks, seed):
    network, rows, _ = monks
    found = ww.Explainer(network, rows.sample(frac=0.8, random_state=seed)).lace(MONK)
    assert patterns(found) == [{"e": "1"}, {"a": "3", "b": "3"}]
    assert found.union.pattern == {"a": "3", "b": "3", "e": "1"}
    assert found.union.difference == pytest.approx(0.5, abs=0.05)


def test_naive_bayes_knows_only_half_of_monk_1(monks):
    _, rows, labels = monks
    found = ww.Explainer(CategoricalNB().fit(rows, labels), rows).lace(MONK)
    assert patterns(found) == [{"e": "1"}]
    assert found.union is None


def test_unchecked_rules_keep_what_the_neighbours_merely_share():
    table = pd.DataFrame({"cause": [0, 1] * 100, "noise": np.arange(200) // 2 % 5})
    table["twin"] = table["cause"]
    explainer = ww.Explainer(lambda rows: rows["cause"].astype(float), table)
    row = table.iloc[1]
    assert patterns(explainer.lace(row, check=False, k=200)) == [{"cause": "1", "twin": "1"}]
    assert patterns(explainer.lace(row, k=200)) == [{"cause": "1"}]


def test_automatic_k_grows_until_the_rules_account_for_the_prediction():
    table = pd.DataFrame(np.random.default_rng(0).integers(2, size=(2_500, 4)), columns=[*"wxyz"])
    explainer = ww.Explainer(lambda rows: (rows["x"] ^ rows["y"]).astype(float), table)
    found = explainer.lace(table.iloc[0], check=False)
    # The nearest 150 or so rows equal the row, and a rule that is the whole row is discarded.
    assert explainer.lace(table.iloc[0], check=False, k=50).rules == []
    assert found.k > 150
    assert found.k % 50 == 0
    assert found.approximation < 0.02


def test_k_runs_in_steps_of_the_square_root():
    assert list(sizes(100)) == list(range(10, 101, 10))
    assert list(sizes(400)) == list(range(20, 201, 20))
    assert list(sizes(10_000)) == list(range(100, 2_001, 100))


def test_the_rule_of_a_decision_tree_is_its_path():
    table = ww.load_sample("compas")
    rows = table[["age", "priors", "stay"]].assign(noise=np.arange(len(table)) % 3)
    tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit(rows, table["recidivism"])
    explainer = ww.Explainer(tree, rows)
    for position in range(12):
        path = tree.decision_path(rows.iloc[[position]]).indices[:-1]
        expected = set(rows.columns[tree.tree_.feature[path]])
        assert [set(rule) for rule in patterns(explainer.lace(rows.iloc[position]))] == [expected]


def test_intervals_end_at_the_models_own_thresholds():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"age": random.integers(18, 80, 2_000), "pay": random.random(2_000) * 9e4})

    def model(rows):
        return (rows["age"].between(31, 57) & (rows["pay"] > 50_000)).astype(float)

    found = ww.Explainer(model, table).lace({"age": 40, "pay": 70_000})
    assert patterns(found) == [{"age": "(30, 57]", "pay": ">50000"}]
    binned = ww.Explainer(model, table, bins={"age": [24, 44]}).lace({"age": 40, "pay": 70_000})
    assert binned.rules[0].pattern["age"] == "(24, 44]"
    expected = table["age"][table["age"].between(25, 44)].ge(31).mean()
    assert binned.rules[0].precision == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    "model",
    [
        lambda rows: np.eye(3)[((rows["x"] * 3).astype(int) + (rows["y"] * 3).astype(int)) % 3],
        lambda rows: 1 / (1 + np.exp(-20 * (rows["x"] + rows["y"] + 0.2 * rows["z"] - 1.1))),
        lambda rows: ((rows["x"] - 0.5) ** 2 + (rows["y"] - 0.5) ** 2 < 0.12).astype(float),
    ],
    ids=["grid", "slope", "disc"],
)
def test_rules_hold_as_printed_with_the_reported_precision(model):
    explainer, fresh = ww.Explainer(model, uniform(2_000, "xyz")), uniform(100_000, "xyz", seed=1)
    outputs = np.asarray(model(fresh))
    predicted = outputs.argmax(axis=1) if outputs.ndim == 2 else outputs > 0.5
    held = []
    for position in range(12):
        found = explainer.lace(fresh.iloc[position])
        for rule in found.rules:
            inside = np.all([meets(fresh, *item) for item in rule.pattern.items()], axis=0)
            assert inside[position]
            held.append(np.mean(predicted[inside] == found.predicted))
            assert rule.precision == pytest.approx(held[-1], abs=0.08)
    assert len(held) >= 12
    assert np.mean(held) > 0.9


def test_support_and_confidence_count_the_neighbours_that_meet_the_printed_rule():
    table = uniform(900, "xyz")

    def model(rows):
        return 1 / (1 + np.exp(-30 * (rows["x"] + 0.1 * rows["y"] - 0.6)))

    row = pd.Series({"x": 0.62, "y": 0.5, "z": 0.5})
    found = ww.Explainer(model, table).lace(row, k=300)
    distances = ((table - row).abs() / (table.max() - table.min())).mean(axis=1)
    neighbours = table.loc[distances.nsmallest(300).index]
    rule = found.rules[0]
    inside = np.all([meets(neighbours, *item) for item in rule.pattern.items()], axis=0)
    right = inside & (model(neighbours) > 0.5)
    assert 0 < right.sum() < 300
    assert rule.support == pytest.approx(right.mean())
    assert rule.confidence == pytest.approx(right.sum() / inside.sum())


def test_another_class_keeps_the_rules_and_mirrors_the_differences(monks):
    explainer = ww.Explainer(*monks[:2])
    one, zero = explainer.lace(MONK), explainer.lace(MONK, "0")
    assert (zero.predicted, zero.for_class) == (1, 0)
    assert patterns(zero) == patterns(one)
    assert zero.union.difference == pytest.approx(-one.union.difference)
    assert "those of the predicted class, 1" in zero.notes[-1]


def test_a_threshold_decides_the_class_and_the_rule():
    table = pd.DataFrame({"score": range(100), "noise": [0, 1] * 50})
    options = {"classes": ["no", "yes"], "threshold": 0.8}
    explainer = ww.Explainer(lambda rows: rows["score"] / 100, table, **options)
    found = explainer.lace({"score": 70, "noise": 0})
    assert (found.predicted, found.probability) == ("no", pytest.approx(0.3))
    assert patterns(found) == [{"score": "≤79"}]
    assert explainer.predict({"score": 80, "noise": 0}).predicted == "yes"


def test_a_regressor_is_explained_in_the_targets_units():
    table = uniform(800, "xyz")
    model = LinearRegression().fit(table, 1_000 * table["x"] + 10 * table["y"])
    found = ww.Explainer(model, table).lace({"x": 0.5, "y": 0.9, "z": 0.9})
    assert (found.predicted, found.for_class) == (pytest.approx(509), None)
    assert found.differences["x"] == pytest.approx(1_000 * (0.5 - table["x"].mean()))
    assert found.differences["z"] == 0
    [rule] = found.rules
    near = model.predict(table[meets(table, "x", rule.pattern["x"])]) - 509
    assert list(rule.pattern) == ["x"]
    assert abs(near).max() == pytest.approx(model.predict(table).std() / 2, rel=0.15)


def test_a_row_like_nearly_all_others_gets_a_note_and_a_rare_one_a_rule():
    table = pd.DataFrame({"amount": np.arange(1_000), "noise": [0, 1] * 500})
    explainer = ww.Explainer(lambda rows: (rows["amount"] >= 990).astype(float), table)
    common = explainer.lace(table.iloc[5])
    assert (common.rules, common.approximation) == ([], None)
    assert common.notes[0].startswith("No rule stands out")
    assert [list(rule) for rule in patterns(explainer.lace(table.iloc[995]))] == [["amount"]]
