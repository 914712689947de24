import json
import pickle

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from PIL import Image
from sklearn.linear_model import LogisticRegression
from tests.cli.test_commands import run

import whywhere as ww


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_methods_are_compared_under_locks_and_bounds(tmp_path, applicants, applicant_model):
    applicants.to_csv("loans.csv", index=False)
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(applicant_model))
    command = (
        "explain loans.csv --model model.pkl --row 0 --set income=20 --set housing=rent "
        "--method lace --method lime --method lore --method counterfactuals "
        "--lock income --bound housing=rent --bound housing=own --bound income=..30"
    )
    row = dict(applicants.iloc[0]) | {"income": 20, "housing": "rent"}
    found = json.loads(run(f"{command} --format json"))
    assert found["lore"] == ww.Explainer(applicant_model, applicants).lore(row).to_dict()
    printed = run(command)
    assert "housing: rent → own" in printed
    assert "LACE, LIME, LORE and counterfactuals all point to housing" in printed
    assert "needs --method" in run("explain loans.csv --model model.pkl --lock income", 2)


def test_a_bare_text_pipeline_is_explained_by_words(tmp_path, reviews, review_model):
    reviews.to_csv("reviews.csv", index=False)
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(review_model))
    command = "explain reviews.csv --model model.pkl --feature review --row 0 --format json"
    found = json.loads(run(f"{command} --method lime --words review"))
    expected = ww.lime_text(review_model, reviews["review"][0])
    assert found == expected.to_dict()
    assert expected.weights.index[0] in ("filthy", "fine")


def flat_model(patch):
    images = np.random.default_rng(0).random((2, *patch.shape)) * 0.1
    images[1] += patch
    return pickle.dumps(LogisticRegression().fit(images.reshape(2, -1), ["plain", "marked"]))


def onnx_model(patch):
    weights = np.outer(patch.transpose(2, 0, 1), [0, 0.03]).astype(np.float32)
    nodes = [
        helper.make_node("Flatten", ["image"], ["flat"]),
        helper.make_node("MatMul", ["flat", "weights"], ["scores"]),
        helper.make_node("Softmax", ["scores"], ["chances"]),
    ]
    ends = (("image", [1, 3, 24, 24]), ("chances", [1, 2]))
    inputs, outputs = ([helper.make_tensor_value_info(n, TensorProto.FLOAT, s)] for n, s in ends)
    graph = helper.make_graph(
        nodes, "g", inputs, outputs, [numpy_helper.from_array(weights, "weights")]
    )
    opsets = [helper.make_opsetid("", 17)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()


@pytest.mark.parametrize("model", [flat_model, onnx_model])
def test_an_image_is_explained_by_a_confined_model(tmp_path, model):
    patch = np.zeros((24, 24, 3))
    patch[2:8, 14:20] = 1
    Image.fromarray((255 * patch).astype(np.uint8)).save("image.png")
    (tmp_path / "model").write_bytes(model(patch))
    command = "explain-image image.png --model model --white 1 --samples 200 --segments 16"
    found = json.loads(run(f"{command} --format json --plot overlay.png"))
    assert found["predicted"] in ("marked", "1")
    assert found["weights"][0]["feature"] == str(found["segments"][5][17])
    assert Image.open("overlay.png").width > 500
    assert "as an image" in run("explain-image model --model model", 2)
