"""Findings, intervals, groups, baselines and re-measuring over HTTP."""

import pickle

import pytest

import whywhere as ww

FPR = {"metric": "fpr"}


def mine(client, dataset, **options):
    return f"/searches/{client.finish(f'/datasets/{dataset}/searches', options)['search_id']}"


def test_cuts_by_divergence_give_the_librarys_findings_and_intervals(client, compas):
    search = mine(client, compas, cut_by="fpr")
    roles = {"target": "recidivism", "prediction": "predicted"}
    found = ww.explore(ww.load_sample("compas"), **roles, bins="divergence", metric="fpr")
    findings = client.ok("GET", f"{search}/findings", params=FPR)
    assert findings["verdict"] == found.verdict()
    assert [row["sentence"] for row in findings["rows"]] == list(found.findings()["sentence"])
    ages = client.ok("GET", f"{search}/hierarchy", params=FPR | {"attribute": "age"})
    assert [(one["above"], one["up_to"]) for one in ages[:2]] == [(None, 32), (None, 24)]
    page = client.ok("POST", f"{search}/patterns", {"query": FPR | {"max_q": 0.05}})
    assert page["total"] == len(found.table(max_q=0.05))
    client.refused("GET", f"{search}/hierarchy", params=FPR | {"attribute": "sex"})


def test_a_model_is_run_on_the_other_dataset(client, applicants, applicant_model):
    dataset, later = client.add_table(applicants[:400], target="default"), applicants[400:]
    search = mine(
        client, dataset, model_id=client.add_model(dataset, pickle.dumps(applicant_model))
    )
    request = {"metric": "error", "patterns": [{"housing": "rent"}]}
    [again] = client.ok(
        "POST", f"{search}/remeasure", request | {"dataset_id": client.add_table(later)}
    )
    renters = later.query("housing == 'rent'")
    predicted = applicant_model.predict(renters[["region", "housing", "income"]])
    assert again["count"] == len(renters)
    assert again["rate"] == pytest.approx((predicted != renters["default"]).mean())
    lacking = {"dataset_id": client.add_table(later.drop(columns="default"))}
    assert "default" in client.refused("POST", f"{search}/remeasure", request | lacking)["message"]


def test_two_models_are_compared_on_the_rows_held_out_from_both(
    client, applicants, applicant_model
):
    dataset = client.add_table(applicants, target="default")
    new = client.add_model(dataset, pickle.dumps(applicant_model))
    old = client.finish(f"/datasets/{dataset}/trainings", {"learner": "decision_tree"})["model_id"]
    search = mine(client, dataset, model_id=new, baseline_model_id=old)
    scores = client.ok("GET", f"/datasets/{dataset}/evaluation", params={"model_id": old})
    client.ok("DELETE", f"/models/{old}")
    whole = client.ok("POST", f"{search}/subgroup", {"metric": "accuracy", "pattern": {}})
    assert whole["count"] == scores["rows"] < len(applicants)
    assert whole["old"] == pytest.approx(scores["scores"]["accuracy"])


def test_groups_are_checked_and_become_items(client, applicants):
    dataset = client.add_table(applicants)

    def grouped(*values):
        return {"setup": {"groups": {"housing": {"no rent": values}}}}

    assert "'owned'" in client.refused("PATCH", f"/datasets/{dataset}", grouped("owned"))["message"]
    client.ok("PATCH", f"/datasets/{dataset}", grouped("own", "free"))
    items = client.ok("GET", mine(client, dataset, score="income"))["items"]
    count = (applicants["housing"] != "rent").sum()
    assert {"attribute": "housing", "value": "no rent", "count": count} in items
