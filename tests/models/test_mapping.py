import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier
from tests.models.loans import FEATURES, notebook, pipeline, uploaded

from whywhere.errors import InputError
from whywhere.models.binding import bind
from whywhere.models.mapping import propose

TABLE = uploaded(notebook())
MODEL = pipeline(LogisticRegression()).fit(notebook()[FEATURES], TABLE["default"])
NUMBERS = ["age", "annual income"]
BARE = LogisticRegression().fit(TABLE[NUMBERS].to_numpy(), TABLE["default"])


def columns(mapping):
    return [one.column for one in mapping.inputs]


def test_a_table_that_fits_has_nothing_to_report():
    mapping = propose(MODEL, TABLE, target="default")
    assert columns(mapping) == FEATURES
    assert (mapping.problems, mapping.notes, mapping.by_position) == ([], [], False)


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (TABLE.drop(columns=["age", "city"]), "needs 'age', 'city', which the table lacks"),
        (TABLE.assign(age="old"), "needs numbers in 'age', but it holds 'old'"),
        (TABLE.assign(grade=3), r"never seen '3' in 'grade' \(100% of rows\). It knows 'high'"),
        (TABLE.assign(default=TABLE["risk"]), "classes are 'no', 'yes', but 'default' holds"),
    ],
    ids=["absent", "text", "codes", "target"],
)
def test_a_mismatch_is_a_problem_that_binding_raises(table, reason):
    (problem,) = propose(MODEL, table, target="default").problems
    with pytest.raises(InputError, match=reason) as caught:
        bind(MODEL, table, target="default")
    assert str(caught.value) == problem


def test_a_few_unseen_categories_are_a_note():
    table = TABLE.copy()
    table.loc[:29, "city"] = "Lima"
    (note,) = bind(MODEL, table).notes
    assert "never seen 'Lima' in 'city' (10% of rows)" in note


def test_unseen_categories_behind_the_users_own_step_are_a_note():
    model = make_pipeline(FunctionTransformer(lambda rows: rows), pipeline(LogisticRegression()))
    model.fit(notebook()[FEATURES], TABLE["default"])
    assert bind(model, TABLE).notes == []
    (note,) = bind(model, TABLE.assign(grade=TABLE["grade"].str.upper())).notes
    assert "own steps recodes them, the model has never seen" in note


def test_a_renamed_column_can_be_chosen():
    table = TABLE.rename(columns={"age": "years"})
    features = [name.replace("age", "years") for name in FEATURES]
    assert (
        bind(MODEL, table, features=features).outputs(table)
        == MODEL.predict_proba(TABLE.assign(owner=TABLE["owner"] == "True"))
    ).all()


def test_the_models_own_names_in_another_order_are_matched_by_name():
    assert bind(MODEL, TABLE, features=[*FEATURES[::-1], "risk"]).features == FEATURES


def test_a_bare_array_model_needs_its_columns_confirmed():
    table = TABLE[[*NUMBERS, "default"]]
    mapping = propose(BARE, table, target="default")
    assert (columns(mapping), mapping.by_position) == (NUMBERS, True)
    with pytest.raises(InputError, match="2 columns without names") as caught:
        bind(BARE, table, target="default")
    assert caught.value.code == "confirm_features"
    assert bind(BARE, table, target="default", features=NUMBERS).features == NUMBERS
    assert bind(BARE, table[NUMBERS]).features == NUMBERS


@pytest.mark.parametrize(
    ("features", "reason"),
    [
        (["age"], "takes 2 columns, but got 1"),
        ([*NUMBERS, "risk"], "takes 2 columns, but got 3"),
        (["age", "age"], "More than one input is taken from 'age'"),
        (["age", "height"], "needs 'height'"),
        (["age", "default"], "cannot be the target"),
    ],
)
def test_a_wrong_choice_of_columns_is_refused(features, reason):
    with pytest.raises(InputError, match=reason):
        bind(BARE, TABLE, target="default", features=features)


def fitted_to(classes, labels):
    model = DecisionTreeClassifier().fit(pd.DataFrame({"x": range(len(classes))}), classes)
    return model, pd.DataFrame({"x": 0, "y": labels})


@pytest.mark.parametrize(
    ("classes", "labels", "expected", "guessed"),
    [
        ([0, 1], [1.0, 0.0], ["0", "1"], False),
        ([0, 1], ["True", "False"], ["False", "True"], False),
        ([0, 1], ["Yes", "no"], ["no", "Yes"], False),
        ([0, 1], [1], ["0", "1"], False),
        (["a", "b"], ["a", "b", "c"], ["a", "b"], False),
        ([0, 1], ["stay", "churn"], ["churn", "stay"], True),
        ([0, 1], [2, 1], ["1", "2"], True),
        ([0, 1, 2], [3, 2, 1], ["1", "2", "3"], True),
        (["bad", "good"], ["good", "poor"], ["poor", "good"], True),
    ],
)
def test_classes_are_matched_as_a_person_would(classes, labels, expected, guessed):
    mapping = propose(*fitted_to(classes, labels), target="y")
    assert [one.label for one in mapping.classes] == expected
    assert (mapping.guessed_classes, mapping.problems) == (guessed, [])


def test_a_guess_at_the_classes_needs_confirming():
    model, table = fitted_to([0, 1], ["stay", "churn"])
    with pytest.raises(InputError, match="may stand for 'churn', 'stay'") as caught:
        bind(model, table, target="y")
    assert caught.value.code == "confirm_classes"
    assert bind(model, table, target="y", classes=["Stay", "churn"]).classes == ["stay", "churn"]
    for classes, reason in [(["stay"], "1 were named"), (["stay", "stay"], "label of its own")]:
        with pytest.raises(InputError, match=reason):
            bind(model, table, target="y", classes=classes)


def test_a_regressor_needs_a_numeric_target():
    model = Ridge().fit(TABLE[NUMBERS], TABLE["risk"])
    with pytest.raises(InputError, match="'default' does not hold numbers"):
        bind(model, TABLE, target="default")
