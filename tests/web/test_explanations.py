import io
import pickle

import joblib
import pytest
from sklearn.linear_model import LogisticRegression

import whywhere as ww


def test_an_explanation_equals_the_librarys(client, model, applicants, applicant_model):
    expected = ww.Explainer(applicant_model, applicants).lace(applicants.iloc[7]).to_dict()
    assert client.ok("POST", f"/models/{model}/explanations", {"row": 7}) == expected
    assert client.ok("POST", f"/models/{model}/explanations", {"row": 7}) == expected


def test_a_user_rule_equals_brute_force(client, model, applicants, applicant_model):
    request = {"row": 3, "attributes": ["income", "housing"], "for_class": "yes"}
    others = applicants.assign(region=applicants["region"][3])
    chance = applicant_model.predict_proba(others)[:, 1]
    answer = client.ok("POST", f"/models/{model}/differences", request)
    assert answer["difference"] == pytest.approx(chance[3] - chance.mean())


def test_an_edited_row_and_a_typed_row_are_predicted(client, model, applicants, applicant_model):
    values = {"income": 20, "housing": "rent"}
    expected = applicant_model.predict_proba(applicants.head(1).assign(**values))[0, 1]
    edited = client.ok("POST", f"/models/{model}/predictions", {"row": 0, "values": values})
    typed = {"values": values | {"income": "20", "region": applicants["region"][0]}}
    assert edited == client.ok("POST", f"/models/{model}/predictions", typed)
    assert edited["probabilities"]["yes"] == pytest.approx(expected)


@pytest.mark.parametrize("values", [{"income": "plenty"}, {"housing": "castle"}])
def test_a_rejected_value_names_its_field(client, model, values):
    error = client.refused("POST", f"/models/{model}/predictions", {"row": 0, "values": values})
    [(column, value)] = values.items()
    assert error["column"] == column
    assert value in error["message"]


def test_a_stored_explanation_is_not_reused_after_a_change(
    client, applicants, dataset, applicant_model
):
    model = client.add_model(dataset, pickle.dumps(applicant_model))

    def explained():
        return client.ok("POST", f"/models/{model}/explanations", {"row": 1})

    first = explained()
    client.ok("PATCH", f"/models/{model}", {"threshold": 0.0001})
    assert (first["predicted"], explained()["predicted"]) == ("no", "yes")
    renters = applicants.query("housing == 'rent'")
    background = client.add_table(renters)
    client.ok("PATCH", f"/models/{model}", {"threshold": None, "background_id": background})
    assert explained()["baseline"] == pytest.approx(
        applicant_model.predict_proba(renters)[:, 0].mean()
    )
    client.refused("DELETE", f"/datasets/{background}", status=409)
    client.ok("PATCH", f"/models/{model}", {"background_id": None})
    assert explained() == first


def test_a_background_without_the_models_columns_is_refused(client, model, applicants):
    background = client.add_table(applicants.drop(columns="income"))
    error = client.refused("PATCH", f"/models/{model}", {"background_id": background})
    assert "income" in error["message"]
    assert client.ok("GET", f"/models/{model}")["background_id"] is None


def test_a_larger_summary_reuses_the_stored_explanations(client, dataset):
    model = client.finish(f"/datasets/{dataset}/trainings", {"learner": "decision_tree"})[
        "model_id"
    ]
    client.finish(f"/models/{model}/summaries", {"rows": 5})
    job = client.finish(f"/models/{model}/summaries", {"rows": 8})
    assert client.ok("GET", f"/models/{model}/usage")["explanations"] == 8
    assert [one["rows"] for one in client.ok("GET", f"/models/{model}/summaries")] == [8, 5]
    bar = client.ok("GET", f"/summaries/{job['summary_id']}")["classes"][0]["attributes"][0]
    differences = [
        one["difference"]
        for row in bar["rows"]
        for one in client.ok("POST", f"/models/{model}/explanations", {"row": row})["differences"]
        if one["attribute"] == bar["attribute"]
    ]
    assert bar["difference"] == pytest.approx(sum(differences) / len(differences))


def test_a_downloaded_model_has_the_shown_score(client, dataset, applicants):
    model = client.finish(f"/datasets/{dataset}/trainings", {"seed": 3})["model_id"]
    pipeline = joblib.load(io.BytesIO(client.get(f"/api/models/{model}/file").content))
    request = {"query": {"model_id": model}, "limit": 600}
    rows = client.ok("POST", f"/datasets/{dataset}/rows", request)["rows"]
    held_out = applicants.iloc[[row["position"] for row in rows]]
    shown = client.ok("GET", f"/datasets/{dataset}/evaluation", params={"model_id": model})
    assert shown["rows"] == len(held_out) == pytest.approx(150, abs=1)
    assert shown["scores"]["accuracy"] == pipeline.score(held_out, held_out["default"])


def test_a_model_that_lacks_a_column_is_refused_and_leaves_nothing(
    server, client, applicants, applicant_model
):
    dataset = client.add_table(applicants.drop(columns="income"), target="default")
    request = {"upload_id": client.upload("model.pkl", pickle.dumps(applicant_model))}
    before = set(server.stored_files())
    assert (
        "income" in client.ok("POST", f"/datasets/{dataset}/model-checks", request)["problems"][0]
    )
    job = client.wait(client.ok("POST", f"/datasets/{dataset}/models", request))
    assert "income" in job["error"]["message"]
    assert client.ok("GET", f"/datasets/{dataset}/models") == []
    assert set(server.stored_files()) <= before


def test_a_guessed_mapping_is_shown_and_must_be_confirmed(client, applicants):
    table = applicants[["income"]].assign(
        churn=applicants["income"].gt(50).map({True: "stay", False: "churn"})
    )
    bare = LogisticRegression().fit(table[["income"]].to_numpy(), table["churn"].eq("churn") * 1)
    dataset = client.add_table(table, target="churn")
    request = {"upload_id": client.upload("model.pkl", pickle.dumps(bare))}
    check = client.ok("POST", f"/datasets/{dataset}/model-checks", request)
    assert (check["by_position"], check["guessed_classes"]) == (True, True)
    assert check["evaluation"]["scores"]["accuracy"] < 0.05
    assert client.wait(client.ok("POST", f"/datasets/{dataset}/models", request))["error"]
    request |= {"features": ["income"], "classes": ["stay", "churn"]}
    model = client.finish(f"/datasets/{dataset}/models", request)["model_id"]
    shown = client.ok("GET", f"/datasets/{dataset}/evaluation", params={"model_id": model})
    assert shown["scores"]["accuracy"] > 0.95
    assert (
        client.ok("POST", f"/models/{model}/explanations", {"values": {"income": 90}})["predicted"]
        == "stay"
    )
