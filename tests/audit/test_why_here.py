import json
import pickle

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import whywhere as ww
from whywhere.audit.mistakes import sample_mistakes
from whywhere.cli import main

HERE = {"job": "driver", "town": "east"}


def flag(table):
    """Sensible on debt, but it also flags every driver in the east."""
    planted = (table["job"] == "driver") & (table["town"] == "east")
    return ((table["debt"] == "high") | planted).astype(float)


@pytest.fixture(scope="module")
def loans():
    random = np.random.default_rng(0)
    values = {
        "job": ["driver", "cook", "nurse"],
        "town": ["east", "west"],
        "debt": ["high", "low", "low"],
    }
    table = pd.DataFrame({name: random.choice(some, 900) for name, some in values.items()})
    return table.assign(default=((table["debt"] == "high") ^ (random.random(900) < 0.2)) * 1)


@pytest.fixture(scope="module")
def found(loans):
    return ww.explore(loans.assign(p=flag(loans)), target="default", prediction="p")


@pytest.fixture(scope="module")
def explainer(loans):
    return ww.Explainer(flag, loans.drop(columns="default"))


def test_it_names_the_planted_attributes_and_their_rule(found, explainer):
    result = ww.why_here(found, HERE, explainer, "fpr", rows=15)
    assert set(result.standing_out) == {"job", "town"}
    assert "false positives" in result.sentence
    assert result.rules["pattern"][0] == HERE
    assert result.rules["outside"][0] == 0
    assert result.rules.nlargest(1, "outside")["pattern"].item() == {"debt": "high"}
    json.dumps(result.to_dict(), allow_nan=False)


def test_a_push_is_the_mean_prediction_difference(loans, found, explainer):
    result = ww.why_here(found, HERE, explainer, "fpr", rows=6)
    pushes = result.attributes.set_index("attribute")
    for side in ("inside", "outside"):
        rows = loans.iloc[getattr(result.mistakes, side)].to_dict("records")
        for name in pushes.index:
            by_hand = [1 - flag(pd.DataFrame(row | {name: loans[name]})).mean() for row in rows]
            assert pushes[side][name] == pytest.approx(np.mean(by_hand))


@pytest.mark.parametrize(
    ("metrics", "wrong"),
    [
        ("fpr tnr fdr ppv predicted_rate", [1]),
        ("fnr tpr for npv actual_rate", [-1]),
        ("error accuracy", [1, -1]),
    ],
)
def test_only_the_mistakes_that_count_for_the_metric_are_drawn(loans, found, metrics, wrong):
    counted, east = (flag(loans) - loans["default"]).isin(wrong), loans["town"] == "east"
    for metric in metrics.split():
        drawn = sample_mistakes(found, {"town": "east"}, metric, rows=1000)
        assert sorted(drawn.inside) == loans.index[counted & east].tolist()
        assert sorted(drawn.outside) == loans.index[counted & ~east].tolist()


def test_nothing_is_named_without_grounds(found, explainer):
    none = ww.why_here(found, HERE, explainer, "fnr")
    assert none.sentence == "This subgroup has no false negatives to explain."
    assert none.to_dict()["attributes"] == []
    few = ww.why_here(found, HERE, explainer, "fpr", rows=2)
    assert "too few" in few.sentence
    assert few.standing_out == []


def test_for_a_regressor_a_push_points_toward_the_error(loans):
    def estimate(table):
        return 100.0 - 50 * (table["job"] == "cook") + 5 * (table["debt"] == "high")

    noise = np.random.default_rng(0).normal(0, 20, len(loans))
    table = loans.drop(columns="default").assign(pay=100 + noise)
    found = ww.explore(table.assign(p=estimate(table)), target="pay", prediction="p")
    explainer = ww.Explainer(estimate, table[["job", "debt"]])
    result = ww.why_here(found, {"job": "cook", "town": "east"}, explainer, "bias", rows=25)
    assert result.mistakes.kind == "underestimates"
    push = result.attributes.set_index("attribute")["inside"]["job"]
    assert push == pytest.approx(50 * (table["job"] != "cook").mean())
    assert "does not read town" in result.notes[0]


def test_another_model_or_a_score_is_refused(loans, found, explainer):
    other = ww.Explainer(lambda table: 1 - flag(table), loans.drop(columns="default"))
    with pytest.raises(ww.InputError, match="same model and threshold"):
        ww.why_here(found, HERE, other, "fpr")
    with pytest.raises(ww.InputError, match="no mistakes"):
        ww.why_here(ww.explore(loans, score="default"), HERE, explainer)


def test_the_command_explains_a_saved_model(tmp_path, applicants, applicant_model):
    applicants.to_csv(tmp_path / "table.csv", index=False)
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(applicant_model))
    files = [str(tmp_path / "table.csv"), "--model", str(tmp_path / "model.pkl")]
    options = ["--target", "default", "--item", "housing=rent", "--rows", "3", "--format", "json"]
    result = CliRunner().invoke(main, ["why-here", *files, *options])
    assert result.exit_code == 0, result.output
    wrong = applicant_model.predict(applicants) != applicants["default"]
    mistakes = int((wrong & (applicants["housing"] == "rent")).sum())
    assert json.loads(result.stdout)["inside"] == {"mistakes": mistakes, "explained": 3}


def test_the_command_lists_only_the_subgroups_of_a_row(tmp_path, loans):
    loans.assign(p=flag(loans)).to_csv(path := tmp_path / "table.csv", index=False)

    def findings(query):
        row = ["--row", str(loans.query(query).index[0]), "--show", "findings", "--format", "json"]
        roles = ["--target", "default", "--prediction", "p", "--metric", "error"]
        result = CliRunner().invoke(main, ["explore", str(path), *roles, *row])
        return [finding["pattern"] for finding in json.loads(result.stdout)]

    planted = "job == 'driver' and town == 'east' and debt == 'low'"
    assert findings(planted) == [HERE | {"debt": "low"}]
    assert findings("job == 'cook' and town == 'west' and debt == 'high'") == []
