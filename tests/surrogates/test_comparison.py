import dataclasses

import pytest
from matplotlib.figure import Figure

import whywhere as ww


@pytest.fixture(scope="module")
def compared(applicants):
    explainer = ww.Explainer(
        lambda rows: (rows["income"] < 50) & (rows["housing"] == "rent"),
        applicants[["income", "housing", "region"]],
    )
    return explainer.compare({"income": 20, "housing": "rent", "region": "north"})


def test_the_methods_agree_on_a_plain_rule(compared):
    assert compared.table["agreement"].to_dict() == {"housing": "all", "income": "all"}
    assert compared.table.loc["income", "counterfactuals"] == 50
    assert repr(compared) == "LACE, LIME, LORE and counterfactuals all point to housing and income."
    assert len(compared.plot(ax=Figure().subplots()).patches) == 2


def test_disagreement_and_a_poor_fit_are_reported(compared):
    weights = compared.lime.weights.copy()
    weights[["income", "region"]] = -0.5, 0.4
    lime = dataclasses.replace(compared.lime, weights=weights, fidelity=0.1)
    changed = dataclasses.replace(compared, lime=lime)
    assert changed.table["agreement"].to_dict() == {
        "housing": "all",
        "income": "opposed",
        "region": "one",
    }
    assert changed.findings[1:] == [
        "LACE and LIME disagree on the direction of income.",
        "Only LIME points to region.",
        "LIME fits the model poorly here, so give it less weight.",
    ]
