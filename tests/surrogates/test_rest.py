import pickle

import pytest

import whywhere as ww

EDITS = {"income": 20, "housing": "rent"}


@pytest.fixture(scope="module")
def model(client, applicants, applicant_model):
    dataset = client.add_table(applicants, target="default")
    return f"/models/{client.add_model(dataset, pickle.dumps(applicant_model))}"


def test_each_method_equals_the_librarys(client, model, applicants, applicant_model):
    row = dict(applicants.iloc[0]) | EDITS
    expected = ww.Explainer(applicant_model, applicants).compare(row).to_dict()
    expected["lime"]["pieces"] = None
    request = {"row": 0, "values": EDITS}
    assert client.ok("POST", f"{model}/comparisons", request) == expected
    for method in ("lime", "lore", "counterfactuals"):
        assert client.ok("POST", f"{model}/{method}", request) == expected[method]


def test_locks_and_bounds_are_kept(client, model):
    request = {"row": 0, "values": EDITS, "fixed": ["housing"], "bounds": {"income": [70, None]}}
    [found] = client.ok("POST", f"{model}/counterfactuals", request)["counterfactuals"]
    assert found["changes"] == [{"attribute": "income", "before": 20, "after": 70}]


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("lime", {"samples": 10**6}, "samples"),
        ("lime", {"words": "income"}, "holds no text"),
        ("counterfactuals", {"count": 1000}, "count"),
        ("counterfactuals", {"to": {"low": 1}}, "no class"),
        ("counterfactuals", {"bounds": {"income": ["low", 3]}}, "Enter a finite number"),
        ("comparisons", {"methods": []}, "methods"),
    ],
)
def test_a_mistake_is_refused(client, model, method, options, message):
    assert message in client.refused("POST", f"{model}/{method}", {"row": 0} | options)["message"]


def test_a_text_pipeline_is_explained_by_words(client, reviews, review_model):
    dataset = client.add_table(reviews, target="mood")
    model = client.add_model(dataset, pickle.dumps(review_model), features=["review"])
    found = client.ok("POST", f"/models/{model}/lime", {"row": 1, "words": "review"})
    assert found == ww.lime_text(review_model, reviews["review"][1]).to_dict()
