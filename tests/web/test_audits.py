import numpy as np
import pytest


@pytest.fixture(scope="module")
def trained(client, applicants):
    dataset = client.add_table(applicants, target="default")
    model = client.finish(f"/datasets/{dataset}/trainings", {"learner": "decision_tree"})
    options = {"model_id": model["model_id"]}
    return dataset, options, client.finish(f"/datasets/{dataset}/searches", options)["search_id"]


@pytest.fixture(scope="module")
def scored(client, applicants):
    """A column of probabilities that is wrong for every owner in the north."""
    wrong = (applicants["housing"] == "own") & (applicants["region"] == "north")
    table = applicants.assign(risk=np.where((applicants["default"] == "yes") ^ wrong, 0.7, 0.2))
    return table, client.add_table(table, target="default", prediction="risk")


def test_why_here_explains_the_held_out_mistakes_once(client, trained):
    dataset, options, search = trained
    body = {"metric": "error", "pattern": {"housing": "rent"}}
    client.refused("POST", f"/searches/{search}/why-here", body, status=409)
    job = client.finish(f"/searches/{search}/why-here-jobs", body)
    answer = client.ok("POST", f"/searches/{search}/why-here", body)
    query = options | {"mistakes": True, "search_id": search, "pattern": body["pattern"]}
    mistakes = client.ok("POST", f"/datasets/{dataset}/rows", {"query": query})["total"]
    assert answer["inside"] == {"mistakes": mistakes, "explained": mistakes}
    assert mistakes > 0
    # Another subgroup's mistakes are the same rows, so nothing more is explained.
    body["pattern"] = {"region": "north"}
    assert client.ok("POST", f"/searches/{search}/why-here-jobs", body)["id"] == job["id"]


def test_fairness_keeps_to_held_out_rows_and_to_its_own_models(client, trained, scored):
    dataset, options, _ = trained
    body = options | {"sensitive": ["region"]}
    path = f"/datasets/{dataset}/fairness"
    held_out = client.ok("GET", f"/models/{options['model_id']}")["explain_rows"]
    assert client.ok("POST", path, body)["rows_used"] == held_out < 600
    assert client.ok("POST", path, body | {"subset": "all"})["rows_used"] == 600
    client.refused("POST", f"/datasets/{scored[1]}/fairness", body, status=404)


def test_marks_and_the_threshold_reach_fairness_and_the_report(client, scored):
    table, dataset = scored
    path = f"/datasets/{dataset}"
    setup = client.ok("GET", path)["setup"]
    search = client.finish(f"{path}/searches", {})["search_id"]
    client.refused("PATCH", path, {"setup": setup | {"sensitive": ["regoin"]}})
    client.ok("PATCH", path, {"setup": setup | {"sensitive": ["region"]}})
    assert client.finish(f"{path}/searches", {})["search_id"] == search
    client.ok("PATCH", path, {"setup": setup | {"sensitive": ["region"], "threshold": 0.9}})
    assert client.ok("POST", f"{path}/fairness", {})["levels"][0]["criteria"][0]["overall"] == 0
    # The report is of the search, which was made before the threshold changed.
    report = client.post(f"/api/searches/{search}/report", json={"metric": "error"})
    assert report.headers["Content-Disposition"].startswith("attachment")
    assert f"is {(table['risk'] > 0.5).mean():.1%}" in report.text
    client.ok("PATCH", path, {"setup": setup})


def test_a_row_is_told_its_divergent_subgroups(client, scored):
    table, dataset = scored
    search = client.finish(f"/datasets/{dataset}/searches", {})["search_id"]
    path = f"/searches/{search}/row-subgroups"
    row = int(table.query("housing == 'own' and region == 'north'").index[0])
    subgroups = client.ok("POST", path, {"metric": "error", "row": row})["subgroups"]
    assert [one["pattern"] for one in subgroups] == [{"housing": "own", "region": "north"}]
    client.refused("POST", path, {"metric": "error", "row": 600})


def test_a_check_takes_a_search_without_a_minimum_support(client, scored):
    searches, body = f"/datasets/{scored[1]}/searches", {"metric": "error", "limit": 0.5}
    search = client.finish(searches, {})["search_id"]
    assert "every size" in client.refused("POST", f"/searches/{search}/check", body)["message"]
    search = client.finish(searches, {"min_support": 1e-12})["search_id"]
    result = client.ok("POST", f"/searches/{search}/check", body)
    assert not result["passed"]
    assert result["groups"][0]["pattern"] == {"housing": "own", "region": "north"}
