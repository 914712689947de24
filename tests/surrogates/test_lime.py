import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline

import whywhere as ww
from whywhere.why.lime.core import fit, proximity


def test_the_fit_equals_weighted_least_squares_on_the_best_features():
    random = np.random.default_rng(0)
    on = random.random((2000, 8)) > 0.3
    answers = on @ [0, 3, 0, -2, 0, 0, 1, 0] + random.normal(0, 0.5, 2000)
    found = fit(on, answers, 3)
    assert found.features == [1, 3, 6]
    peer = LinearRegression().fit(on[:, [1, 3, 6]], answers, proximity(on))
    assert [*found.weights, found.intercept] == pytest.approx([*peer.coef_, peer.intercept_])
    score = peer.score(on[:, [1, 3, 6]], answers, proximity(on))
    assert score - 0.001 < found.fidelity < score


def test_an_additive_model_of_switches_is_recovered_exactly():
    table = pd.DataFrame(np.random.default_rng(0).integers(2, size=(200, 4)), columns=list("abcd"))
    explainer = ww.Explainer(lambda rows: 0.4 + rows @ [0.1, -0.3, 0.2, 0], table)
    found = explainer.lime({"a": 1, "b": 1, "c": 0, "d": 1}, 1)
    assert list(found.weights.index) == ["b", "c", "a", "d"]
    assert list(found.weights) == pytest.approx([-0.3, -0.2, 0.1, 0])
    assert found.fidelity == pytest.approx(1)
    assert explainer.lime(table.iloc[0], 0).weights["b"] == pytest.approx(
        -explainer.lime(table.iloc[0], 1).weights["b"]
    )


def test_a_regressor_of_numbers_gives_its_signs_and_order():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(500, 4)), columns=list("abcd"))
    explainer = ww.Explainer(lambda rows: rows @ [2, -8, 4, -1], table)
    found = explainer.lime(dict.fromkeys("abcd", 1.5))
    assert list(found.weights.index) == ["b", "c", "a", "d"]
    assert list(np.sign(found.weights)) == [-1, 1, 1, -1]
    assert found.for_class is None


def test_a_poor_fit_is_said_plainly():
    table = pd.DataFrame(np.random.default_rng(0).integers(2, size=(200, 12)))
    found = ww.Explainer(lambda rows: rows.sum(axis=1) % 2, table).lime(table.iloc[0])
    assert not found.fits
    assert "does not fit" in repr(found)


def test_awkward_rows_are_explained_repeatably(awkward):
    table, model = awkward
    row = dict(table.iloc[0]) | {"income": None, "plan": "b"}
    first, again, other = (
        ww.Explainer(model, table, random_state=seed).lime(row, 2) for seed in (1, 1, 2)
    )
    assert json.dumps(first.to_dict(), allow_nan=False) == json.dumps(again.to_dict())
    assert first.to_dict() != other.to_dict()
    assert first.weights.index[0] == "income"
    assert first.weights["income"] == pytest.approx(
        -(table["income"].dropna() > 60).mean(), abs=0.02
    )
    assert first.weights["country"] == 0
    assert len(first.plot(ax=Figure().subplots()).patches) == 6


def test_the_planted_word_is_found_wherever_it_occurs():
    text = "Refund, please! The café wasn't open, so: refund."

    def angry(texts):
        return [0.9 if "refund" in one.lower() else 0.2 for one in texts]

    found = ww.lime_text(angry, text, classes=["calm", "angry"])
    assert (found.predicted, found.weights.index[0]) == ("angry", "Refund")
    assert list(found.weights) == pytest.approx([0.7, 0, 0, 0, 0, 0, 0])
    assert "".join(piece for piece, _ in found.pieces) == text
    assert [piece for piece, weight in found.pieces if weight] == ["Refund", "refund"]


def test_a_text_that_the_model_ignores_says_so():
    found = ww.lime_text(lambda texts: [0.3] * len(texts), "one")
    assert list(found.weights) == [0]
    assert "nothing matters" in found.notes[0]


def test_a_text_column_is_explained_beside_other_attributes(reviews):
    encoder = make_column_transformer((TfidfVectorizer(), "review"), remainder="passthrough")
    model = make_pipeline(encoder, LogisticRegression())
    model.fit(reviews[["nights", "review"]], reviews["mood"])
    row = {"nights": 3, "review": "the bed was filthy"}
    explainer = ww.Explainer(model, reviews)
    found = explainer.lime(row, "bad", words="review")
    assert found.weights.index[0] == "filthy"
    assert found.probability == pytest.approx(model.predict_proba(pd.DataFrame([row]))[0, 0])
    assert "review" in explainer.counterfactuals(row).attrs["notes"][0]


@pytest.mark.parametrize("channels", [(), (3,)])
def test_the_planted_patch_is_found(channels):
    image = np.random.default_rng(0).integers(0, 60, (48, 48, *channels), dtype=np.uint8)
    image[8:18, 28:38] = 250

    def bright(images):
        assert (images.dtype, images.shape[1:]) == (image.dtype, image.shape)
        return images[:, 8:18, 28:38].reshape(len(images), -1).mean(axis=1) / 255

    found = ww.lime_image(bright, image, samples=300, segments=25)
    assert (found.segments[8:18, 28:38] == found.weights.index[0]).mean() > 0.5
    assert found.weights.iloc[0] > 0.3
    assert found.fidelity > 0.99
    assert len(found.plot(ax=Figure().subplots()).images) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ww.lime_text(len, "..."), "no words"),
        (lambda: ww.lime_text(len, "a b", samples=10**9), "samples="),
        (lambda: ww.lime_text(len, "a b"), "a row for each"),
        (lambda: ww.lime_text(len, "a " * 30_000), "50,000 characters"),
        (lambda: ww.lime_image(len, np.zeros((3, 20, 20))), "height by width"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ww.InputError, match=message):
        call()
