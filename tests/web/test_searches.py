import io

import numpy as np
import pandas as pd
import pytest

import whywhere as ww

WORST = {"age": "(24, 44]", "race": "African-American", "sex": "Male", "priors": ">3"}
FPR = {"metric": "fpr"}


def mine(client, dataset, **options):
    return f"/searches/{client.finish(f'/datasets/{dataset}/searches', options)['search_id']}"


@pytest.fixture(scope="module")
def search(client, compas):
    return mine(client, compas, min_support=0.1)


def test_compas_gives_the_published_table_and_shapley_values(client, search):
    page = client.ok("POST", f"{search}/patterns", {"query": FPR, "limit": 3})
    top = page["rows"][0]
    assert (page["total"], top["pattern"], top["count"]) == (154, WORST, 794)
    assert top["divergence"] == pytest.approx(0.2197, abs=5e-5)
    detail = client.ok("POST", f"{search}/subgroup", FPR | {"pattern": WORST})
    shares = {one["attribute"]: round(one["contribution"], 4) for one in detail["shapley"]}
    assert shares == {"priors": 0.1423, "race": 0.0512, "age": 0.0191, "sex": 0.0072}
    assert "30.8%" in detail["sentence"]
    assert np.sum(detail["confusion"]["counts"]) == 794


def test_the_same_request_finds_the_same_search(client, compas, search):
    assert mine(client, compas, min_support=0.1) == search


def test_pruning_influence_and_corrective_items_match_the_published_values(client, compas, search):
    pruned = {"query": FPR | {"prune": 0.02}}
    assert client.ok("POST", f"{mine(client, compas)}/patterns", pruned)["total"] == 53
    top = client.ok("GET", f"{search}/influence", params=FPR)[0]
    assert (top["attribute"], round(top["global"], 5)) == ("priors", 0.01262)
    request = FPR | {"pattern": {"race": "African-American", "sex": "Male"}}
    items = client.ok("POST", f"{search}/corrective-items", request)["rows"]
    no_priors = next(
        item for item in items if (item["attribute"], item["value"]) == ("priors", "≤0")
    )
    assert (round(no_priors["before"], 4), round(no_priors["after"], 4)) == (0.0624, 0.0094)


def test_a_lattice_holds_every_subset(client, search):
    lattice = client.ok("POST", f"{search}/lattice", FPR | {"pattern": WORST})
    assert (len(lattice["nodes"]), len(lattice["edges"])) == (16, 32)


def test_patterns_sort_by_a_second_metric(client, search):
    query = FPR | {"also": ["fnr"], "sort": "fnr_divergence"}
    top = client.ok("POST", f"{search}/patterns", {"query": query})["rows"][0]
    assert (top["count"], round(top["also"]["fnr"]["divergence"], 4)) == (915, 0.2364)
    points = client.ok("POST", f"{search}/points", FPR)
    first = client.ok("POST", f"{search}/patterns", {"query": FPR})["rows"][0]
    assert len(points) == 154
    assert points[0].items() <= first.items()


@pytest.mark.parametrize(
    ("table", "length"), [("patterns", 154), ("shapley", 4), ("lattice", 16), ("influence", 14)]
)
def test_a_table_exports_the_same_in_both_formats(client, search, table, length):
    request = {"table": table, "query": FPR, "pattern": WORST}
    as_csv = pd.read_csv(io.BytesIO(client.post(f"/api{search}/export", json=request).content))
    as_json = pd.DataFrame(client.ok("POST", f"{search}/export", request | {"format": "json"}))
    assert len(as_csv) == length
    pd.testing.assert_frame_equal(as_csv.select_dtypes("float"), as_json.select_dtypes("float"))


def test_a_trained_models_subgroups_are_of_its_held_out_rows(client, dataset):
    model = client.finish(f"/datasets/{dataset}/trainings", {"learner": "decision_tree"})[
        "model_id"
    ]
    search = client.ok("GET", mine(client, dataset, model_id=model))
    assert search["rows_used"] == client.ok("GET", f"/models/{model}")["explain_rows"] < 160
    assert "customer_id" in search["set_aside"]
    pattern = {"housing": "rent"}
    detail = client.ok(
        "POST", f"/searches/{search['id']}/subgroup", {"metric": "error", "pattern": pattern}
    )
    query = {"model_id": model, "search_id": search["id"], "pattern": pattern}
    rows = client.ok("POST", f"/datasets/{dataset}/rows", {"query": query, "limit": 600})["rows"]
    assert {row["cells"][2] for row in rows} == {"rent"}
    assert np.mean([row["mistake"] for row in rows]) == pytest.approx(detail["rate"])


def test_subgroups_follow_the_threshold(client, dataset, model, applicants, applicant_model):
    chance = applicant_model.predict_proba(applicants)[:, 1]
    for threshold in (0.8, 0.2):
        client.ok("PATCH", f"/models/{model}", {"threshold": threshold})
        overall = client.ok("GET", mine(client, dataset, model_id=model))["overall"]
        assert overall["predicted_rate"] == pytest.approx((chance >= threshold).mean())


def test_a_ranking_is_valued_as_asked(client):
    law = client.finish("/samples/law")["dataset_id"]
    search = mine(client, law, score="ZFYA", ranking={"valuation": "power"}, min_support=0.005)
    page = client.ok("POST", f"{search}/patterns", {"query": {"metric": "mean"}})
    assert (page["total"], round(page["rows"][0]["divergence"], 4)) == (163, 0.0206)


def test_a_regressors_errors_are_compared(client):
    table = ww.load_sample("law").head(2000).assign(estimate=lambda law: law["UGPA"] - 3)
    dataset = client.add_table(table, target="ZFYA", prediction="estimate")
    overall = client.ok("GET", mine(client, dataset))["overall"]
    assert overall["mae"] == pytest.approx((table["estimate"] - table["ZFYA"]).abs().mean())


def test_a_support_of_ten_fails_with_the_reason(client, compas):
    job = client.wait(client.ok("POST", f"/datasets/{compas}/searches", {"min_support": 10}))
    assert job["status"] == "failed"
    assert "share" in job["error"]["message"]
