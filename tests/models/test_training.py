import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.naive_bayes import CategoricalNB
from tests.models.loans import notebook

from whywhere.errors import InputError
from whywhere.models import training
from whywhere.models.binding import bind
from whywhere.models.loading import load_model
from whywhere.models.scores import scores
from whywhere.models.training import LEARNERS, save_model, train
from whywhere.tables.samples import load_sample


def awkward():
    table = notebook(400)
    steps = np.arange(len(table))
    table = table.assign(
        customer_id=[f"C{step}" for step in steps],
        remark=[f"called about the loan on day {step}" for step in steps],
        country="CH",
        opened=pd.Timestamp("2020-01-01") + pd.to_timedelta(steps * 7 % 400, unit="D"),
        children=pd.array([0, 1, None, 2] * 100, dtype="Int64"),
        insured=pd.array([True, None, False, True] * 100, dtype="boolean"),
        branch=pd.Series([1, "B", None, 2.5] * 100, dtype=object),
        ratio=np.where(steps % 50, steps % 13 / 7, np.inf),
    )
    table.loc[:9, ["annual income", "opened"]] = None
    table.loc[10:12, ["default", "risk"]] = None
    table.loc[13, "default"] = "unheard of"
    return table


def held_out_scores(trained, table, target):
    rows = table.iloc[trained.explain_rows]
    return scores(rows[target], bind(trained.model, table, target=target).predict(rows))


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_classifies_an_awkward_table(learner):
    table = awkward().drop(columns="risk")
    trained = train(table, target="default", learner=learner)
    assert set(trained.set_aside) == {"customer_id", "remark", "country"}
    assert list(trained.model.classes_) == ["no", "unheard of", "yes"]
    assert held_out_scores(trained, table, "default")["accuracy"] > 0.7
    strange = table.head(3).assign(city="Lima", plan=99, age=np.nan, children=7)
    assert_allclose(bind(trained.model, table).outputs(strange).sum(axis=1), 1, rtol=1e-6)
    assert b"whywhere" not in pickle.dumps(trained.model)


@pytest.mark.parametrize("learner", [name for name in LEARNERS if name != "naive_bayes"])
def test_a_measured_target_is_regressed(learner):
    table = notebook(400).drop(columns="default").eval("risk = risk * 1e5 + 1e6")
    trained = train(table, target="risk", learner=learner)
    assert trained.task == "regression"
    assert held_out_scores(trained, table, "risk")["r2"] > 0.6


def test_the_split_is_seeded_stratified_and_complete():
    table = awkward()
    first, again, other = (
        train(table, target="default", learner="decision_tree", random_state=seed)
        for seed in (1, 1, 2)
    )
    assert_array_equal(first.training_rows, again.training_rows)
    assert set(first.training_rows) != set(other.training_rows)
    assert sorted([*first.training_rows, *first.explain_rows]) == list(range(len(table)))
    assert {10, 11, 12} <= set(first.explain_rows)
    counts = table["default"].iloc[first.training_rows].value_counts()
    assert counts["yes"] == int(0.75 * (table["default"] == "yes").sum())


def test_a_big_table_is_fitted_on_a_sample(monkeypatch):
    monkeypatch.setattr(training, "_MOST_FITTED_ROWS", 100)
    trained = train(notebook(), target="default", learner="decision_tree")
    assert 98 <= trained.model[-1].tree_.n_node_samples[0] <= 100


@pytest.mark.parametrize("seed", range(3))
def test_the_network_learns_monk_1(seed):
    monks = load_sample("monks")
    trained = train(monks, target="class", learner="neural_network", random_state=seed)
    assert_array_equal(trained.model.predict(monks), monks["class"])


def test_naive_bayes_is_the_textbook_one_on_categories():
    monks = load_sample("monks")
    trained = train(monks, target="class", learner="naive_bayes")
    codes, rows = monks[trained.features] - 1, trained.training_rows
    textbook = CategoricalNB().fit(codes.iloc[rows], monks["class"].iloc[rows])
    assert_allclose(trained.model.predict_proba(monks), textbook.predict_proba(codes), atol=1e-4)


def test_a_saved_model_reads_dates_in_any_unit_in_the_host(tmp_path):
    table = awkward().assign(late=lambda rows: rows["opened"] > "2020-06-01")
    trained = train(table, target="late", learner="logistic_regression")
    save_model(trained.model, tmp_path / "model")
    expected = bind(trained.model, table).outputs(table)
    other = table.astype({"opened": "datetime64[ns]"})
    with load_model(tmp_path / "model") as loaded:
        assert_allclose(bind(loaded, other, target="late").outputs(other), expected)
    assert held_out_scores(trained, table, "late")["accuracy"] > 0.9


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"learner": "svm"}, "no learner 'svm'"),
        ({"explain_share": 25}, "share of rows"),
        ({"target": "country"}, "holds only 'CH'"),
        ({"features": ["default"]}, "cannot be one of the features"),
        ({"features": ["country"]}, "No column is left"),
        ({"target": "risk", "learner": "naive_bayes"}, "classes, not numbers"),
        ({"task": "regression"}, "Regression needs numbers"),
    ],
)
def test_a_mistake_is_named(options, reason):
    with pytest.raises(InputError, match=reason):
        train(awkward(), **{"target": "default", **options})
