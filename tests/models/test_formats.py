"""Files are read in this process here, which is quick. test_loading.py covers the host."""

import io
import pickle
import sys
import types

import joblib
import numpy as np
import pytest
import sklearn
import skops.io
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from whywhere.errors import ModelError
from whywhere.models.host.formats import recognise

ROWS = np.arange(8.0).reshape(4, 2)


def read(content):
    file = io.BytesIO(content)
    return recognise(file).load(file)


@pytest.fixture(scope="module")
def fitted():
    return LogisticRegression().fit(ROWS, ["a", "a", "b", "b"])


@pytest.mark.parametrize("protocol", range(6))
def test_every_pickle_protocol_is_recognised(fitted, protocol):
    assert read(pickle.dumps(fitted, protocol)).signature.classes == ["a", "b"]


@pytest.mark.parametrize("compress", [0, 9, "zlib", "gzip", "bz2", "lzma", "xz"])
def test_every_joblib_compression_is_recognised(fitted, compress):
    file = io.BytesIO()
    joblib.dump(fitted, file, compress=compress)
    assert read(file.getvalue()).signature.classes == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "is empty"),
        (b"customer_id,x\n1,2\n", "not a model in a known format"),
        (b'{"a": 1}', "not a model in a known format"),
        (pickle.dumps(np.zeros(3)), "ndarray, not a model"),
        (pickle.dumps(LogisticRegression()), "LogisticRegression has not been fitted"),
        (pickle.dumps(LogisticRegression())[:60], "may be damaged"),
    ],
    ids=["empty", "csv", "json", "array", "unfitted", "cut short"],
)
def test_a_file_without_a_usable_model_says_why(content, reason):
    with pytest.raises(ModelError, match=reason):
        read(content)


def test_a_model_in_a_dict_is_used_unless_a_step_lies_beside_it(fitted):
    model = read(pickle.dumps({"model": fitted, "threshold": 0.3}))
    assert model.signature.notes == ["Only 'model' in the file is used, not 'threshold'."]
    with pytest.raises(ModelError, match=r"'model', 'scaler', not one model.*Pipeline"):
        read(pickle.dumps({"model": fitted, "scaler": StandardScaler().fit(ROWS)}))


@pytest.mark.parametrize("dumps", [pickle.dumps, skops.io.dumps])
def test_another_scikit_learn_version_is_refused_naming_both(fitted, monkeypatch, dumps):
    with monkeypatch.context() as patch:
        patch.setattr(sklearn.base, "__version__", "1.2.2")
        content = dumps(fitted)
    with pytest.raises(ModelError, match=rf"1\.2\.2, but {sklearn.__version__} is installed"):
        read(content)


def test_a_version_is_named_even_if_loading_fails_before_any_estimator(fitted, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sklearn.base, "__version__", "1.2.2")
        content = pickle.dumps(fitted).replace(b"_logistic", b"_logistiq")
    with pytest.raises(ModelError, match=r"saved with scikit-learn 1\.2\.2"):
        read(content)


def test_another_patch_release_loads(fitted, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sklearn.base, "__version__", ".".join(sklearn.__version__.split(".")[:2]))
        content = pickle.dumps(fitted)
    assert read(content).signature.classes == ["a", "b"]


@pytest.mark.parametrize(
    ("module", "reason"),
    [
        ("our_features", "module 'our_features', which is not installed.*cloudpickle"),
        ("__main__", "'clean_up' from the script or notebook.*cloudpickle"),
    ],
)
def test_code_that_was_left_behind_is_named(monkeypatch, module, reason):
    home = types.ModuleType(module)
    exec("def clean_up(rows): return rows", vars(home))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, module, home)
        content = pickle.dumps(FunctionTransformer(home.clean_up))
    with pytest.raises(ModelError, match=reason):
        read(content)
