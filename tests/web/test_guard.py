import re
import stat

import httpx
import pytest


@pytest.fixture
def stranger(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        yield client


def test_every_route_but_health_needs_the_token(client, stranger):
    paths = client.ok("GET", "/openapi.json")["paths"] | {"/api/openapi.json": ["get"]}
    answers = {
        (method, path): stranger.request(method, re.sub(r"{\w+}", "1", path)).status_code
        for path, methods in paths.items()
        for method in methods
    }
    assert answers.pop(("get", "/api/health")) == answers.pop(("get", "/api/health/ready")) == 200
    assert len(answers) > 30
    assert set(answers.values()) == {401}


@pytest.mark.parametrize("path", ["//api/datasets", "/api//datasets", "/%61pi/datasets"])
def test_other_spellings_of_a_path_need_the_token_too(server, stranger, path):
    response = stranger.get(server.url + path, follow_redirects=True)
    assert response.status_code != 200 or response.headers["content-type"].startswith("text/html")


def test_a_wrong_token_is_refused(stranger):
    assert stranger.get("/api/datasets", headers={"Authorization": "Bearer x"}).status_code == 401
    stranger.get("/?token=x")
    assert not stranger.cookies


def test_the_link_moves_the_token_into_a_cookie(server, stranger):
    response = stranger.get(server.link)
    assert response.headers["location"] == "/"
    assert "HttpOnly" in response.headers["set-cookie"]
    assert "SameSite=Strict" in response.headers["set-cookie"]
    assert stranger.get("/api/datasets").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(client, headers):
    assert client.refused("GET", "/datasets", headers=headers, status=403)["code"] == "forbidden"


def test_the_data_directory_is_private(server):
    assert stat.S_IMODE(server.data_dir.stat().st_mode) == 0o700


@pytest.mark.parametrize("body", ["[" * 100_000, '{"name": "\\ud800"}'], ids=["deep", "surrogate"])
def test_json_that_no_program_means_is_refused(client, body):
    headers = {"Content-Type": "application/json"}
    client.refused("POST", "/projects", content=body, headers=headers, status=400)


@pytest.mark.parametrize("host", ["127.0.0.1:99999", "127.0.0.1:x", "[", "[1.2]"])
def test_a_malformed_host_is_refused(stranger, host):
    assert stranger.get("/api/datasets", headers={"Host": host}).is_client_error
