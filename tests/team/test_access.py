"""Every route of the OpenAPI document is refused to a caller, unless it is listed here for them."""

import re

import pytest

ANYONE = {
    "get /health",
    "get /health/ready",
    "get /session",
    "post /session",
    "post /invitations/check",
    "post /invitations/accept",
    "get /oidc/login",
    "get /oidc/callback",
}
USER = ANYONE | {
    "get /about",
    "get /samples",
    "post /samples/{name}",
    "post /uploads",
    "get /datasets",
    "post /datasets",
    "get /projects",
    "post /projects",
    "get /tokens",
    "post /tokens",
    "put /session/password",
    "delete /session",
}
ADMIN = USER | {
    "get /users",
    "post /users",
    "patch /users/{user_id}",
    "post /users/{user_id}/invitation",
    "get /audit",
    "get /metrics",
}
# Reading, and asking questions whose answers change nothing for the other members.
VIEWING = re.compile(
    r"get /(datasets|models|searches|summaries|jobs)/.*"
    r"|post /datasets/{dataset_id}/(rows|rows/export|searches|saved-findings)"
    r"|post /models/{model_id}/(predictions|explanations|differences|summaries)"
    r"|post /models/{model_id}/(lime|lore|counterfactuals|comparisons)"
    r"|post /searches/{search_id}/(patterns|points|remeasure|subgroup|lattice|corrective-items)"
    r"|post /searches/{search_id}/(export|why-here-jobs|why-here|row-subgroups|report|check)"
    r"|post /datasets/{dataset_id}/fairness"
)
EDITING = re.compile(r"\w+ /(datasets|models|searches|summaries|jobs)/.*")
# Valid bodies, for the routes that decide by who owns the thing.
BODIES = {"patch /saved-findings/{finding_id}": {"note": "mine now"}}


@pytest.fixture(scope="module")
def operations(team):
    paths = team.admin.ok("GET", "/openapi.json")["paths"]
    return [f"{method} {path.removeprefix('/api')}" for path in paths for method in paths[path]]


def walk(client, operations, shared):
    """Call each operation on the project's things. An id of a new kind raises a KeyError."""
    answers = {}
    for operation in operations:
        method, path = operation.split()
        url = "/api" + path.format(name="monks", **shared.ids)
        body = None if method == "get" else BODIES.get(operation, {})
        answers[operation] = client.request(method, url, json=body).status_code
    assert answers
    return answers


def beyond(answers, refusals):
    return {operation: status for operation, status in answers.items() if status not in refusals}


def test_an_anonymous_caller_reaches_only_the_sign_in(team, operations, shared):
    closed = [one for one in operations if one not in ANYONE]
    for client in (team.new_client(), team.client):
        assert beyond(walk(client, closed, shared), {401}) == {}


def test_a_stranger_finds_nothing(team, operations, shared):
    stranger = team.add()
    answers = walk(stranger, [one for one in operations if one not in USER], shared)
    assert beyond(answers, {404}) == dict.fromkeys(ADMIN - USER, 403)
    assert stranger.ok("GET", "/datasets") == stranger.ok("GET", "/projects") == []


def test_an_admin_is_a_stranger_to_a_project(team, operations, shared):
    answers = walk(team.admin, [one for one in operations if one not in ADMIN], shared)
    assert beyond(answers, {404}) == {}


def test_a_viewer_reads_everything_and_changes_nothing(operations, shared):
    viewing = [one for one in operations if VIEWING.fullmatch(one)]
    closed = [one for one in operations if one not in USER and one not in viewing]
    assert beyond(walk(shared.viewer, closed, shared), {403, 404}) == {}
    assert beyond(walk(shared.viewer, viewing, shared), {200, 202, 422}) == {}


def test_an_editor_neither_shares_nor_manages(operations, shared):
    closed = [one for one in operations if one not in USER and not EDITING.fullmatch(one)]
    assert beyond(walk(shared.editor, closed, shared), {403, 404}) == {}


def test_ids_inside_a_request_are_checked_too(team, shared, applicants):
    stranger = team.add()
    own = stranger.add_table(applicants, target="default")
    model = stranger.finish(f"/datasets/{own}/trainings", {"learner": "decision_tree"})["model_id"]
    search = stranger.finish(f"/datasets/{own}/searches", {"model_id": model})["search_id"]
    elsewhere = {"metric": "error", "dataset_id": shared.dataset_id}
    upload = stranger.upload("table.csv", b"a,b\n1,2\n")
    attempts = [
        ("POST", f"/searches/{search}/remeasure", elsewhere),
        ("POST", f"/datasets/{own}/searches", {"baseline_model_id": shared.model_id}),
        ("POST", f"/datasets/{own}/rows", {"query": {"model_id": shared.model_id}}),
        ("POST", f"/datasets/{own}/rows", {"query": {"search_id": shared.search_id}}),
        ("GET", f"/datasets/{own}/evaluation?model_id={shared.model_id}", None),
        ("POST", f"/datasets/{own}/searches", {"model_id": shared.model_id}),
        ("POST", f"/datasets/{own}/model-checks", {"upload_id": shared.upload_id}),
        ("POST", f"/datasets/{own}/models", {"upload_id": shared.upload_id}),
        ("PATCH", f"/models/{model}", {"background_id": shared.dataset_id}),
        ("POST", f"/uploads/{upload}/dataset", {"project_id": shared.project_id}),
        ("POST", f"/samples/monks?project_id={shared.project_id}", None),
    ]
    for attempt in attempts:
        stranger.refused(*attempt, status=404)
    shared.viewer.refused("POST", f"/samples/monks?project_id={shared.project_id}", status=403)


def test_nobody_can_trust_a_model_on_a_team_server(shared):
    request = {"upload_id": shared.upload_id, "trust": True}
    shared.owner.refused("POST", f"/datasets/{shared.dataset_id}/model-checks", request, status=403)
