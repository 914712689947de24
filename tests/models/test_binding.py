"""A bound model gives the notebook's numbers, although the table has lost its dtypes."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import (
    ExtraTreesClassifier,
    RandomForestClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    FixedThresholdClassifier,
    GridSearchCV,
    TunedThresholdClassifierCV,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    OrdinalEncoder,
    StandardScaler,
    TargetEncoder,
)
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from tests.models.loans import FEATURES, notebook, pipeline, uploaded

from whywhere.errors import InputError, ModelError
from whywhere.models.binding import bind

TABLE = notebook()
UPLOADED = uploaded(TABLE)
ROWS, LABELS, CODES = TABLE[FEATURES], TABLE["default"], (TABLE["default"] == "yes").astype(int)
THIRDS = pd.qcut(TABLE["risk"], 3, labels=False)
TEXT = ["grade", "city"]


def linear():
    return pipeline(LogisticRegression())


def xgb(**options):
    return xgboost.XGBClassifier(n_estimators=8, enable_categorical=True, n_jobs=1, **options)


def lgbm():
    return lightgbm.LGBMClassifier(n_estimators=8, min_data_per_group=5, n_jobs=1, verbose=-1)


def scaled(estimator):
    columns = make_column_transformer((StandardScaler(), ["age"]), remainder="passthrough")
    return make_pipeline(columns.set_output(transform="pandas"), estimator)


def encoded(*steps, columns=TEXT):
    branch = make_column_transformer((make_pipeline(*steps), columns), ("passthrough", ["age"]))
    return make_pipeline(branch, DecisionTreeClassifier(max_depth=5, random_state=0))


def older(rows):
    return rows.assign(age=rows["age"] + 1)


MODELS = {
    "pipeline": linear,
    "grid search": lambda: GridSearchCV(linear(), {"logisticregression__C": [0.1, 1]}, cv=2),
    "calibrated": lambda: CalibratedClassifierCV(pipeline(LinearSVC()), cv=2),
    "voting": lambda: VotingClassifier([("a", linear()), ("b", linear())], voting="soft"),
    "stacking": lambda: StackingClassifier([("a", linear()), ("b", xgb())], cv=2),
    "xgboost": xgb,
    "lightgbm": lgbm,
    "xgboost in a pipeline": lambda: scaled(xgb()),
    "lightgbm in a pipeline": lambda: scaled(lgbm()),
    "lightgbm after own code": lambda: make_pipeline(FunctionTransformer(older), lgbm()),
    "xgboost after an encoder": lambda: pipeline(xgb()),
    "lightgbm after an encoder": lambda: pipeline(lgbm()),
    "imputed text": lambda: encoded(SimpleImputer(strategy="most_frequent"), OrdinalEncoder()),
    "target encoder": lambda: encoded(TargetEncoder(), columns=[*TEXT, "plan", "owner"]),
    "chosen by dtype": lambda: encoded(
        OneHotEncoder(), columns=make_column_selector(dtype_include=["category", "bool"])
    ),
    "chosen by position": lambda: encoded(OneHotEncoder(), columns=[1, 3, 4]),
}


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("name", MODELS)
def test_the_probabilities_are_the_notebooks(name):
    model = MODELS[name]().fit(ROWS, CODES)
    bound = bind(model, UPLOADED, target="default")
    assert bound.classes == ["no", "yes"]
    assert_allclose(bound.predict(UPLOADED).outputs, model.predict_proba(ROWS), atol=1e-7)
    one = UPLOADED.tail(1).astype({"grade": "category"})
    assert_allclose(bound.outputs(one), model.predict_proba(ROWS.tail(1)), atol=1e-7)


@pytest.mark.parametrize("kind", [RandomForestClassifier, ExtraTreesClassifier])
@pytest.mark.parametrize("sparse", [False, True])
def test_a_forest_gives_the_same_digits_as_its_own_predict_proba(kind, sparse):
    trees = kind(7, min_samples_leaf=3, class_weight="balanced", random_state=0)
    if sparse:
        rows, model = ROWS[TEXT], make_pipeline(OneHotEncoder(), "passthrough", trees)
    else:
        rows, model = ROWS[["age", "annual income"]].mask(ROWS["age"] < 25), trees
    model.fit(rows, THIRDS)
    assert_array_equal(bind(model, rows).outputs(rows), model.predict_proba(rows))


@pytest.mark.parametrize("ordered", [["grade"], ["grade", "city"]])
def test_lightgbm_takes_ordered_categories(ordered):
    rows = ROWS.assign(**{name: ROWS[name].cat.as_ordered() for name in ordered})
    model = lgbm().fit(rows, CODES)
    assert_allclose(bind(model, UPLOADED).outputs(UPLOADED), model.predict_proba(rows))


@pytest.mark.parametrize(
    ("fitted", "read"),
    [
        ([1, 2, 3], ["1", "2", "3"]),
        (["1", "2", "3"], [1, 2, 3]),
        (["1", "2", np.nan], [1.0, 2.0, np.nan]),
        ([1234, 2345, 99], ["01234", "02345", "00099"]),
        (["01234", "02345", "00099"], [1234, 2345, 99]),
        ([" Male", " Female", " ?"], ["Male", "Female", "?"]),
        (["a", "A", "b"], ["a", "A", "b"]),
        (["a", "b", None], ["a", "b", np.nan]),
        (["a", "b", np.nan], ["a", "b", None]),
        (["EU", "AS", np.nan], ["EU", "AS", "NA"]),
        (["EU", "NA", np.nan], ["EU", "NA", None]),
        ([True, False, np.nan], ["TRUE", "FALSE", None]),
        (["2024-01-05", "2024-02-05", np.nan], pd.to_datetime(["2024-01-05", "2024-02-05", None])),
    ],
)
def test_an_encoder_gets_its_own_spelling(fitted, read):
    dtype = None if isinstance(fitted[2], int) else object
    rows = pd.DataFrame({"x": pd.Series(fitted, dtype=dtype)})
    model = make_pipeline(OneHotEncoder(), DecisionTreeClassifier()).fit(rows, [0, 1, 2])
    table = pd.DataFrame({"x": read})
    assert bind(model, table).predict(table).codes.tolist() == [0, 1, 2]


def test_an_imputer_gets_its_own_mark_for_missing():
    rows = pd.DataFrame({"x": ["a", "b", "?"]})
    imputer = SimpleImputer(missing_values="?", strategy="constant")
    model = make_pipeline(imputer, OneHotEncoder(), DecisionTreeClassifier()).fit(rows, [0, 1, 2])
    assert bind(model, rows).predict(rows).codes.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    "names", [["北京", "上海", "广州", "呼和浩特"], ["Genève", "Bern", "Zürich"], ["é", "a"]]
)
def test_xgboost_categories_outside_ascii_are_recovered(names):
    table = pd.DataFrame({"city": names * 30})
    rows = table.astype("category")
    model = xgb().fit(rows, list(range(len(names))) * 30)
    assert_allclose(bind(model, table).outputs(table), model.predict_proba(rows))
    with pytest.raises(InputError, match="cut short the categories of 'city'"):
        bind(model, table[table["city"] != max(names)])


def test_xgboost_without_stored_categories_takes_the_tables_and_says_so():
    rows = ROWS[["city", "age"]]
    codes = rows.assign(city=rows["city"].cat.codes.replace(-1, np.nan))
    matrix = xgboost.DMatrix(codes, CODES, feature_types=["c", "int"], enable_categorical=True)
    booster = xgboost.train({"objective": "binary:logistic", "nthread": 1}, matrix, 5)
    bound = bind(booster, UPLOADED)
    assert "sorted order" in bound.notes[0]
    assert_allclose(bound.outputs(UPLOADED.tail(2))[:, 1], booster.predict(matrix)[-2:])


@pytest.mark.parametrize("options", [{}, {"drop_first": True}, {"dummy_na": True}])
@pytest.mark.parametrize("build", [lambda: DecisionTreeClassifier(max_depth=6), lgbm])
def test_a_model_fitted_on_dummies_reads_the_raw_columns(build, options):
    grades = {"low": "very low", "mid": "<50", "high": ">50"}
    raw = ROWS.assign(grade=ROWS["grade"].map(grades))
    rows = pd.get_dummies(raw.rename(columns={"city": "home city"}), **options)
    table = uploaded(raw).rename(columns={"city": "home city"})
    model = build().fit(rows, CODES)
    bound = bind(model, table)
    assert bound.features == ["annual income", "age", "owner", "grade", "home city", "plan"]
    assert any("All are 0 for '<50'" in note for note in bound.notes) == ("drop_first" in options)
    for again in (
        bound,
        bind(model, table, features=bound.features),
        bind(bound, table, positive=0),
    ):
        assert_array_equal(again.outputs(table), model.predict_proba(rows))


def test_a_derived_input_is_not_taken_for_a_dummy():
    model = LogisticRegression().fit(ROWS[["age"]].add_suffix("_squared") ** 2, CODES)
    with pytest.raises(InputError, match="needs 'age_squared'"):
        bind(model, UPLOADED)


def test_dropped_inputs_are_not_needed_even_the_target():
    model = encoded(OneHotEncoder()).fit(TABLE, LABELS)
    table = UPLOADED[["age", "city", "grade", "default"]]
    bound = bind(model, table, target="default")
    assert bound.features == ["grade", "age", "city"]
    assert_array_equal(bound.outputs(table), model.predict_proba(TABLE))


@pytest.mark.parametrize("estimator", [LogisticRegression(), xgb(), lgbm()])
def test_integer_column_names_need_no_confirmation(estimator):
    rows = ROWS[["age", "annual income"]].set_axis([0, 1], axis=1)
    model = estimator.fit(rows, CODES)
    table = rows[[1, 0]].assign(default=CODES)
    predictions = bind(model, table, target="default").predict(table)
    assert_allclose(predictions.outputs, model.predict_proba(rows))


@pytest.mark.parametrize(
    ("estimator", "truth"), [(LinearSVC(), CODES), (LinearSVC(), THIRDS), (SVC(), THIRDS)]
)
def test_a_model_without_probabilities_keeps_its_decisions(estimator, truth):
    model = pipeline(estimator).fit(ROWS, truth)
    bound = bind(model, UPLOADED)
    assert bound.output != "probability"
    assert_array_equal(bound.predict(UPLOADED).codes, model.predict(ROWS))


@pytest.mark.parametrize(
    ("objective", "truth"),
    [("binary:logitraw", CODES), ("binary:hinge", CODES), ("multi:softmax", THIRDS)],
)
def test_an_xgboost_booster_follows_its_objective(objective, truth):
    matrix = xgboost.DMatrix(ROWS, truth, enable_categorical=True)
    options = {"objective": objective, "nthread": 1} | ({"num_class": 3} if truth is THIRDS else {})
    booster = xgboost.train(options, matrix, 5)
    answers = booster.predict(matrix)
    expected = answers > 0 if objective == "binary:logitraw" else answers
    assert_array_equal(bind(booster, UPLOADED).predict(UPLOADED).codes, expected)


def test_an_xgboost_file_stops_early_as_its_classifier_did(tmp_path):
    model = xgb(early_stopping_rounds=2)
    model.fit(ROWS, CODES, eval_set=[(ROWS, 1 - CODES)], verbose=False)
    model.save_model(tmp_path / "model.json")
    booster = xgboost.Booster(model_file=tmp_path / "model.json")
    assert model.best_iteration + 1 < booster.num_boosted_rounds()
    assert_allclose(bind(booster, UPLOADED).outputs(UPLOADED), model.predict_proba(ROWS), atol=1e-7)


def forest():
    return pipeline(RandomForestClassifier(10, random_state=0))


@pytest.mark.parametrize("positive", [None, "no", "yes"])
@pytest.mark.parametrize(
    "build",
    [
        lambda: FixedThresholdClassifier(forest(), threshold=0.3),
        lambda: FixedThresholdClassifier(forest(), threshold=0.9, pos_label="no"),
        lambda: FixedThresholdClassifier(FrozenEstimator(forest().fit(ROWS, LABELS))),
        lambda: pipeline(FixedThresholdClassifier(LinearSVC(), threshold=-0.7, pos_label="no")),
        lambda: TunedThresholdClassifierCV(linear(), cv=2, thresholds=4),
    ],
)
def test_a_models_own_threshold_is_followed(build, positive):
    model = build().fit(ROWS, LABELS)
    codes = bind(model, UPLOADED, positive=positive).predict(UPLOADED).codes
    assert_array_equal(model.classes_[codes], model.predict(ROWS))


def test_a_threshold_decides_for_the_positive_class():
    model = linear().fit(ROWS, LABELS)
    bound = bind(model, UPLOADED)
    assert bind(bound, UPLOADED) is bound
    strict = bind(bound, UPLOADED, threshold=0.8)
    assert_array_equal(strict.predict(UPLOADED).codes, model.predict_proba(ROWS)[:, 1] >= 0.8)
    with pytest.raises(InputError, match=r"use 0\.8 for 80%"):
        bind(model, UPLOADED, threshold=80)
    with pytest.raises(InputError, match="which of 'stay', 'go' is the positive"):
        bind(model, UPLOADED, classes=["stay", "go"], threshold=0.8)


def test_a_regressor_has_one_output():
    model = pipeline(Ridge()).fit(ROWS, TABLE["risk"])
    bound = bind(model, UPLOADED, target="risk")
    assert (bound.task, bound.classes) == ("regression", [])
    assert_allclose(bound.predict(UPLOADED).outputs[:, 0], model.predict(ROWS))


def test_a_function_gets_the_tables_dtypes_and_may_give_one_probability():
    seen = []

    def function(rows):
        seen.append(rows.dtypes.to_dict())
        return rows["age"] / 100

    bound = bind(function, UPLOADED, features=["grade", "age"], classes=["young", "old"])
    rows = UPLOADED.astype({"grade": "category"})
    assert_allclose(bound.outputs(rows)[:, 1], UPLOADED["age"] / 100)
    assert seen[-1] == UPLOADED[["grade", "age"]].dtypes.to_dict()
    assert rows["grade"].dtype == "category"
    assert bind(lambda rows: rows["age"], UPLOADED).task == "regression"


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda rows: (rows["age"] / 100).where(rows["age"] > 20), "NaN or infinity for"),
        (lambda rows: rows["grade"], "must answer with probabilities"),
        (lambda rows: np.full((3, 2), 0.5), r"shape \(3, 2\)"),
        (lambda rows: rows[["age", "age"]], "lie between 0 and 1"),
        (lambda rows: rows["height"], "KeyError: 'height'"),
    ],
)
def test_a_senseless_answer_is_refused(function, reason):
    with pytest.raises(ModelError, match=reason):
        bind(function, UPLOADED).predict(UPLOADED)
