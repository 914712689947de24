import json
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from sqlalchemy import select
from tests.servers import PASSWORD, Server

from whywhere.cli import main
from whywhere.workspace.records import Base
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import Store


def sign_in(team, name, password=PASSWORD):
    client = team.new_client(Origin=team.url)
    return client, client.post("/api/session", json={"name": name, "password": password})


def with_token(team, client):
    token = client.ok("POST", "/tokens", {"name": "script"})
    return team.new_client(Authorization=f"Bearer {token['secret']}"), token


@pytest.mark.parametrize(
    "setting", [{"host": "0.0.0.0"}, {"public_url": "https://a.example"}, {"proxies": 1}]
)
def test_a_server_that_others_can_reach_needs_accounts(setting):
    assert Settings(**setting).needs_accounts
    assert not Settings().needs_accounts


def test_a_link_works_once(team):
    request = {"code": urlsplit(team.link).fragment, "name": "second", "password": PASSWORD}
    assert team.new_client().refused("POST", "/invitations/accept", request)["code"] == "used_up"


def test_a_short_password_is_refused_without_spending_the_link(team):
    link = team.admin.ok("POST", "/users", {"name": "Short@Example.org"})["link"]
    request = {"code": urlsplit(link).fragment, "password": "short"}
    assert "12" in team.new_client().refused("POST", "/invitations/accept", request)["message"]
    assert team.join(link).user["name"] == "short@example.org"


def test_signing_out_ends_the_session_on_the_server(team):
    client, response = sign_in(team, team.add().user["name"].upper())
    assert "HttpOnly" in response.headers["set-cookie"]
    copy = team.new_client(Cookie=response.headers["set-cookie"].partition(";")[0])
    copy.ok("GET", "/datasets")
    client.ok("DELETE", "/session")
    copy.refused("GET", "/datasets", status=401)


def test_guessing_is_throttled_even_for_the_right_password(team):
    name = team.add().user["name"]
    assert sign_in(team, name, "wrong")[1].json() == sign_in(team, "nobody", "")[1].json()
    statuses = [sign_in(team, name, "wrong")[1].status_code for _ in range(10)]
    assert statuses == [403] * 9 + [429]
    assert sign_in(team, name)[1].status_code == 429
    assert sign_in(team, "admin")[1].status_code == 200


def test_a_new_password_ends_the_other_sessions(team):
    client = team.add()
    elsewhere, _ = sign_in(team, client.user["name"])
    change = {"current": "wrong", "password": "another long password"}
    client.refused("PUT", "/session/password", change, status=403)
    client.ok("PUT", "/session/password", change | {"current": PASSWORD})
    client.ok("GET", "/datasets")
    elsewhere.refused("GET", "/datasets", status=401)


def test_a_token_works_until_it_is_revoked_and_no_secret_is_stored(team):
    client = team.add()
    program, token = with_token(team, client)
    program.ok("POST", "/projects", {"name": "By token"})
    url = team.environment.get("WHYWHERE_DATABASE_URL")
    with Store(Settings(data_dir=team.data_dir, database_url=url)).engine.connect() as connection:
        stored = str([connection.execute(select(t)).all() for t in Base.metadata.sorted_tables])
    assert "$argon2id$" in stored
    assert not any(one in stored for one in (token["secret"], PASSWORD, *client.cookies.values()))
    client.ok("DELETE", f"/tokens/{token['id']}")
    program.refused("GET", "/datasets", status=401)


def test_disabling_a_user_ends_their_sessions_and_tokens_for_good(team):
    client = team.add()
    program, _ = with_token(team, client)
    team.admin.ok("PATCH", f"/users/{client.user['id']}", {"disabled": True})
    assert sign_in(team, client.user["name"])[1].status_code == 403
    team.admin.ok("PATCH", f"/users/{client.user['id']}", {"disabled": False})
    client.refused("GET", "/datasets", status=401)
    program.refused("GET", "/datasets", status=401)
    team.admin.refused("PATCH", f"/users/{team.admin.user['id']}", {"disabled": True}, status=409)


@pytest.mark.parametrize("origin", [{}, {"Origin": "https://elsewhere.example"}])
def test_a_cookie_changes_nothing_from_another_page(team, origin):
    forger = team.new_client(**origin)
    forger.cookies = team.admin.cookies
    forger.refused("POST", "/projects", {"name": "forged"}, status=403)


def test_new_data_never_lands_in_a_shared_project_by_default(team, applicants):
    owner, colleague = team.add(), team.add()
    first = owner.add_table(applicants)
    [project] = owner.ok("GET", "/projects")
    members = f"/projects/{project['id']}/members"
    owner.ok("PUT", members, {"name": colleague.user["name"], "role": "viewer"})
    owner.add_table(applicants)
    assert [one["id"] for one in colleague.ok("GET", "/datasets")] == [first]
    owner.refused("PUT", members, {"name": owner.user["name"], "role": None}, status=409)
    owner.ok("PUT", members, {"name": colleague.user["name"], "role": None})
    colleague.refused("GET", f"/datasets/{first}", status=404)
    owner.refused("DELETE", f"/projects/{project['id']}", status=409)
    owner.ok("DELETE", f"/datasets/{first}")
    log = owner.ok("GET", f"/projects/{project['id']}/audit")["rows"]
    assert [entry["action"] for entry in log] == [
        *("deleted dataset", "removed member", "shared as viewer"),
        *("uploaded dataset", "created project"),
    ]
    assert {entry["user"]["name"] for entry in log} == {owner.user["name"]}
    owner.ok("DELETE", f"/projects/{project['id']}")


def test_a_member_saves_a_finding_that_the_others_see(shared):
    saved = f"/datasets/{shared.dataset_id}/saved-findings"
    request = {"kind": "explanation", "title": "Row 3", "view": "row=3"}
    finding = f"/saved-findings/{shared.viewer.ok('POST', saved, request)['id']}"
    shared.viewer.ok("PATCH", finding, {"note": "<b>odd</b>"})
    newest = shared.editor.ok("GET", saved)[0]
    assert (newest["note"], newest["user"]) == ("<b>odd</b>", shared.viewer.user)
    shared.editor.refused("DELETE", finding, status=403)
    shared.owner.ok("DELETE", finding)


def test_the_log_is_json_without_cell_values_and_metrics_count_requests(team, shared):
    request = {"row": 0, "values": {"housing": "a-private-value"}}
    shared.viewer.refused("POST", f"/models/{shared.model_id}/predictions", request)
    shared.viewer.get("/datasets/1/why?edits=a-private-value")
    text = (team.data_dir.parent / "log").read_text()
    assert "a-private-value" not in text
    line = [json.loads(line) for line in text.splitlines() if "predict_row" in line][-1]
    assert (line["status"], line["user"]) == (422, shared.viewer.user["id"])
    metrics = team.admin.get("/api/metrics").text
    assert 'seconds_count{endpoint="explanations.predict_row",status="422"}' in metrics
    assert 'whywhere_jobs{status="done"}' in metrics


def test_a_single_users_data_goes_to_the_first_admin(tmp_path, applicants):
    with Server(tmp_path / "data", workers=0) as server:
        dataset = server.client.add_table(applicants)
    command = f"user --data-dir {server.data_dir} add admin --admin"
    code = urlsplit(CliRunner().invoke(main, command).stdout.strip()).fragment
    with server:
        server.client.refused("GET", "/datasets", status=401)
        admin = server.join(f"{server.url}/welcome#{code}")
        assert admin.ok("GET", f"/datasets/{dataset}")["role"] == "owner"
