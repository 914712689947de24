import io
import pickle

import pandas as pd
import pytest


def rows(client, dataset, **query):
    return client.ok("POST", f"/datasets/{dataset}/rows", {"query": query, "limit": 1000})["rows"]


def test_an_upload_is_previewed_corrected_and_imported(client):
    content = "zip;amount;label\n1000;1,5;yes\n2000;2,5;no\n1000;4;no\n".encode("utf-16")
    upload = client.upload("C:\\exports\\März.csv", content)
    preview = client.ok("POST", f"/uploads/{upload}/preview", {})
    assert preview["reading"]["separator"] == ";"
    assert preview["rows"][0] == [1000, 1.5, "yes"]
    assert preview["setup"]["target"] == "label"
    request = {"reading": {"kinds": {"zip": "category"}}, "setup": preview["setup"]}
    job = client.finish(f"/uploads/{upload}/dataset", request)
    dataset = client.ok("GET", f"/datasets/{job['dataset_id']}")
    assert (dataset["name"], dataset["positive"]) == ("März", "yes")
    assert rows(client, dataset["id"])[1]["cells"] == ["2000", 2.5, "no"]


@pytest.mark.parametrize(
    ("content", "form", "message"),
    [
        (b"", {}, "empty"),
        (b"a,b\n1,2\n3,4\n5,6,7\n", {}, "ine 4"),
        (b"a,default\n1,no\n2,yes\n", {"target": "defualt"}, "Did you mean 'default'"),
        (b"y,p\nno,cat\nyes,dog\n", {"target": "y", "prediction": "p"}, "do not match"),
    ],
)
def test_a_bad_table_is_refused_and_leaves_nothing(server, client, content, form, message):
    before = client.ok("GET", "/datasets"), server.stored_files()
    error = client.refused("POST", "/datasets", files={"file": ("t.csv", content)}, data=form)
    assert message in error["message"]
    assert client.ok("GET", "/datasets") == before[0]
    assert set(server.stored_files()) <= set(before[1])


def test_a_malformed_request_names_the_field(client, dataset):
    assert "limit" in client.refused("POST", f"/datasets/{dataset}/rows", {"limit": 0})["message"]
    assert client.refused("GET", f"/datasets/{10**30}", status=404)["code"] == "not_found"
    assert client.refused("GET", "/nothing", status=404)["code"] == "not_found"


def test_rows_carry_the_models_predictions(client, dataset, model, applicants, applicant_model):
    shown = pd.DataFrame(rows(client, dataset, model_id=model))
    assert list(shown["actual"]) == list(applicants["default"])
    assert list(shown["predicted"]) == list(applicant_model.predict(applicants))
    assert list(shown["probability"]) == list(applicant_model.predict_proba(applicants).max(axis=1))


def test_row_filters_and_order_equal_pandas(client, dataset, model, applicants, applicant_model):
    table = applicants.assign(predicted=applicant_model.predict(applicants))
    expected = table.query("default != predicted and default == 'yes' and region == 'south'")
    expected = expected.sort_values("income", ascending=False, kind="stable")
    query = {"mistakes": True, "actual": "yes", "text": "SOU", "descending": True}
    shown = rows(client, dataset, model_id=model, sort="column", sort_column="income", **query)
    assert [row["position"] for row in shown] == list(expected.index)
    assert len(shown) > 5


def test_a_probability_column_follows_the_threshold(client, applicants, applicant_model):
    chance = applicant_model.predict_proba(applicants)[:, 1]
    dataset = client.add_table(applicants.assign(p=chance), target="default", prediction="p")
    setup = client.ok("GET", f"/datasets/{dataset}")["setup"] | {"threshold": 0.8}
    assert client.ok("PATCH", f"/datasets/{dataset}", {"setup": setup})["has_probabilities"]
    assert (
        len(rows(client, dataset, predicted="yes")) == (chance >= 0.8).sum() < (chance > 0.5).sum()
    )


def test_no_exported_cell_is_a_formula(client):
    dataset = client.add_table(pd.DataFrame({"=a": ["=1+1", "@x", "plain"], "n": [-1, 2, 3]}))
    exported = client.post(f"/api/datasets/{dataset}/rows/export", json={})
    table = pd.read_csv(io.BytesIO(exported.content))
    assert table.to_dict("list") == {"'=a": ["'=1+1", "'@x", "plain"], "n": [-1, 2, 3]}


def test_deleting_says_what_goes_and_frees_the_disk(server, client, applicants, applicant_model):
    before = set(server.stored_files())
    dataset = client.add_table(applicants, target="default")
    model = client.add_model(dataset, pickle.dumps(applicant_model), name="forest")
    search = client.finish(f"/datasets/{dataset}/searches", {"model_id": model})["search_id"]
    client.ok("POST", f"/models/{model}/explanations", {"row": 0})
    usage = client.ok("GET", f"/datasets/{dataset}/usage")
    assert (usage["models"], usage["searches"], usage["explanations"]) == (["forest"], 1, 1)
    client.ok("DELETE", f"/datasets/{dataset}")
    assert set(server.stored_files()) <= before
    for path in (f"/datasets/{dataset}", f"/models/{model}", f"/searches/{search}"):
        client.refused("GET", path, status=404)


def test_the_target_of_a_dataset_with_models_cannot_change(client, dataset, model):
    change = {"setup": {"target": "region"}}
    assert (
        "default" in client.refused("PATCH", f"/datasets/{dataset}", change, status=409)["message"]
    )
