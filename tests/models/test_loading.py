"""The confined host gives the numbers that the model gives in its notebook."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import cloudpickle
import joblib
import lightgbm
import numpy as np
import pytest
import skops.io
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from tests.models.loans import FEATURES, notebook, pipeline, uploaded

from whywhere.errors import InputError, ModelError
from whywhere.models.binding import bind
from whywhere.models.loading import load_model

TABLE = notebook()
ROWS, LABELS, CODES = TABLE[FEATURES], TABLE["default"], TABLE["default"] == "yes"


def forest():
    model = pipeline(RandomForestClassifier(8, n_jobs=-1, random_state=0))
    return model.set_params(columntransformer__n_jobs=-1)


def histogram():
    return HistGradientBoostingClassifier(max_iter=8)


def with_lambda():
    double = FunctionTransformer(lambda rows: rows[["age", "owner"]].astype(int) * 2)
    return make_pipeline(double, LogisticRegression())


def xgb():
    return xgboost.XGBClassifier(n_estimators=8, enable_categorical=True, n_jobs=2)


def lgbm():
    return lightgbm.LGBMClassifier(n_estimators=8, min_data_per_group=5, n_jobs=-1, verbose=-1)


def pickled(module):
    return lambda model, path: path.write_bytes(module.dumps(model))


def xgboost_file(raw_format):
    return lambda model, path: path.write_bytes(model.get_booster().save_raw(raw_format))


CASES = {
    "joblib": (forest, lambda model, path: joblib.dump(model, path, compress=3)),
    "pickle": (histogram, pickled(pickle)),
    "pickle cloudpickle": (with_lambda, pickled(cloudpickle)),
    "pickle xgboost": (xgb, pickled(pickle)),
    "pickle lightgbm": (lgbm, pickled(pickle)),
    "skops": (lambda: pipeline(LogisticRegression()), skops.io.dump),
    "xgboost json": (xgb, xgboost_file("json")),
    "xgboost ubj": (xgb, xgboost_file("ubj")),
    "lightgbm": (lgbm, lambda model, path: model.booster_.save_model(path)),
}


@pytest.mark.parametrize("case", CASES)
def test_the_host_agrees_with_the_notebook(case, tmp_path):
    build, save = CASES[case]
    with joblib.parallel_config(backend="sequential"):
        model = build().fit(ROWS, CODES.astype(int))
        expected = model.predict_proba(ROWS)
    save(model, tmp_path / "model")
    table = uploaded(TABLE)
    with load_model(tmp_path / "model") as loaded:
        bound = bind(loaded, table, target="default")
        assert (loaded.format, bound.classes) == (case.split()[0], ["no", "yes"])
        assert_allclose(bound.predict(table).outputs, expected, atol=1e-7)
        # A batch that lacks some categories must not renumber the others.
        part = table.head(2).astype({"grade": "category", "owner": "category"})
        assert_allclose(bound.outputs(part), expected[:2], atol=1e-7)


def test_a_loaded_model_acts_as_an_estimator_from_any_thread(tmp_path):
    model = pipeline(LogisticRegression()).fit(ROWS, LABELS)
    joblib.dump(model, tmp_path / "model")
    with load_model(tmp_path / "model") as loaded:
        assert loaded.description == "Pipeline ending in LogisticRegression"
        assert_array_equal(loaded.classes_, model.classes_)
        assert_array_equal(loaded.predict(TABLE), model.predict(ROWS))
        with ThreadPoolExecutor(4) as pool:
            parts = pool.map(lambda at: loaded.predict_proba(ROWS[at : at + 30]), range(0, 300, 30))
        assert_allclose(np.vstack(list(parts)), model.predict_proba(ROWS))
        with pytest.raises(InputError, match="needs 'age'"):
            loaded.predict(ROWS.drop(columns="age"))
        with pytest.raises(ModelError, match="numbers in 'age', but found 'old'") as caught:
            loaded.predict(ROWS.head(2).assign(age=[30, "old"]))
        assert caught.value.column == "age"
    with pytest.raises(ModelError, match="closed"):
        loaded.predict(ROWS)


def test_a_regressor_fitted_on_an_array_takes_an_array(tmp_path):
    numbers = TABLE[["age", "annual income"]].to_numpy()
    model = Ridge().fit(numbers, TABLE["risk"])
    joblib.dump(model, tmp_path / "model")
    with load_model(tmp_path / "model") as loaded:
        assert_allclose(loaded.predict(numbers), model.predict(numbers))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no readable file '.*absent\.pkl'"):
        load_model(tmp_path / "absent.pkl")
