import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from skl2onnx import to_onnx
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from tests.models.loans import notebook, uploaded

from whywhere.errors import ModelError
from whywhere.models.binding import bind
from whywhere.models.host.onnx_model import OnnxModel
from whywhere.models.loading import load_model
from whywhere.models.mapping import propose

TABLE = notebook()
TYPES = {"annual income": "float32", "age": "float32", "grade": object, "city": object, "plan": int}
ROWS = TABLE[list(TYPES)].astype(TYPES)
NUMBERS = ["annual income", "age"]


def exported(estimator, truth, rows=ROWS, encoder=OneHotEncoder, **options):
    columns = make_column_transformer(
        (StandardScaler(), NUMBERS), (encoder(), ["grade", "city"]), (encoder(), ["plan"])
    )
    model = make_pipeline(columns, estimator).fit(rows, truth)
    graph = to_onnx(model, rows.head(1), options=options or None)
    return model, graph.SerializeToString()


def test_the_host_agrees_with_the_pipeline(tmp_path):
    model, content = exported(LogisticRegression(), TABLE["default"])
    (tmp_path / "model").write_bytes(content)
    table = uploaded(TABLE)
    with load_model(tmp_path / "model") as loaded:
        bound = bind(loaded, table, target="default")
        assert (loaded.format, bound.features, bound.classes) == ("onnx", [*TYPES], ["no", "yes"])
        assert_allclose(bound.outputs(table), model.predict_proba(ROWS), atol=1e-5)


@pytest.mark.parametrize("zipmap", [True, False])
@pytest.mark.parametrize(
    "estimator", [RandomForestClassifier(5, max_depth=2, random_state=0), GaussianNB()]
)
def test_classes_are_read_from_the_graph(estimator, zipmap):
    rows = ROWS.fillna({"city": "Oslo"})
    truth = pd.qcut(TABLE["risk"], 3, labels=["c", "a", "b"]).astype(str)
    model, content = exported(estimator, truth, rows, OrdinalEncoder, zipmap=zipmap)
    bound = bind(OnnxModel(content), rows)
    assert bound.classes == ["a", "b", "c"]
    assert_allclose(bound.outputs(rows), model.predict_proba(rows), atol=1e-4)


@pytest.mark.parametrize("estimator", [LinearSVC(), SVC()])
def test_margins_are_not_taken_for_probabilities(estimator):
    numbers = (ROWS[NUMBERS] - 50).to_numpy()
    model = estimator.fit(numbers, TABLE["default"])
    table = pd.DataFrame(numbers)
    bound = bind(OnnxModel(to_onnx(model, numbers[:1]).SerializeToString()), table)
    assert bound.output.startswith("predicted class")
    assert_array_equal(model.classes_[bound.predict(table).codes], model.predict(numbers))


def test_one_wide_input_is_filled_by_position():
    numbers = ROWS[NUMBERS].to_numpy(copy=True)
    numbers[0, 0] = np.nan
    model = make_pipeline(SimpleImputer(), Ridge()).fit(numbers, TABLE["risk"])
    graph = OnnxModel(to_onnx(model, numbers[:1]).SerializeToString())
    table = pd.DataFrame(numbers, columns=NUMBERS)
    assert propose(graph, table, target=None).by_position
    assert_allclose(bind(graph, table).outputs(table)[:, 0], model.predict(numbers), atol=1e-4)


def test_values_that_do_not_fit_the_graph_are_reported():
    graph = OnnxModel(exported(LogisticRegression(), TABLE["default"])[1])
    (problem,) = propose(graph, ROWS.assign(grade="A"), target=None).problems
    assert "never seen 'A' in 'grade'" in problem
    with pytest.raises(ModelError, match="whole number in every row of 'plan'"):
        bind(graph, ROWS).outputs(ROWS.assign(plan=10.5))
