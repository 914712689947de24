"""Signing in through a provider on loopback, to a server under a sub-path."""

import pytest
from tests.servers import Server, free_port
from tests.team.provider import CLIENT_ID, CLIENT_SECRET, running_provider

KNOWN = {"sub": "2", "email": "two@example.org", "email_verified": True}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    port = free_port()
    settings = {
        "port": port,
        "public_url": f"http://127.0.0.1:{port}/tools/whywhere",
        "oidc_client_id": CLIENT_ID,
        "oidc_client_secret": CLIENT_SECRET,
        "workers": 0,
    }
    data_dir = tmp_path_factory.mktemp("oidc") / "data"
    with running_provider() as issuer, Server(data_dir, oidc_issuer=issuer, **settings) as server:
        server.url = settings["public_url"]
        server.admin = server.join(server.link, "admin")
        for name in ("one@example.org", "two@example.org"):
            server.admin.ok("POST", "/users", {"name": name})
        yield server


def approve(app, claims):
    """Return a browser, and the address that the provider sends it back to."""
    browser = app.new_client()
    asking = browser.get("/api/oidc/login", params={"next": "/datasets/1"}).headers["location"]
    return browser, browser.post(asking, json=claims).headers["location"]


def test_an_added_user_signs_in_and_keeps_the_account_when_the_address_changes(app):
    for email in ("One@example.org", "renamed@example.org"):
        browser, callback = approve(app, KNOWN | {"sub": "1", "email": email})
        assert browser.get(callback).headers["location"] == f"{app.url}/datasets/1"
        assert browser.ok("GET", "/session")["user"]["name"] == "one@example.org"


@pytest.mark.parametrize(
    ("claims", "reason"),
    [
        ({"email_verified": False}, "unverified_email"),
        ({"email": "stranger@example.org"}, "no_account"),
        ({"forged": True}, "provider"),
        ({"aud": "another-app"}, "provider"),
        ({"aud": "another-app", "azp": CLIENT_ID}, "provider"),
        ({"iss": "https://elsewhere.example"}, "provider"),
        ({"nonce": "replayed"}, "provider"),
        ({"exp": 1}, "provider"),
    ],
)
def test_a_doubtful_identity_is_turned_away(app, claims, reason):
    browser, callback = approve(app, KNOWN | claims)
    assert browser.get(callback).headers["location"].endswith(f"sign_in_error={reason}")
    assert browser.ok("GET", "/session")["user"] is None


def test_a_callback_signs_in_only_the_browser_that_asked(app):
    victim = app.new_client()
    assert victim.get(approve(app, KNOWN)[1]).headers["location"].endswith("error=provider")
    assert victim.ok("GET", "/session")["user"] is None


def test_pages_links_and_cookies_keep_to_the_sub_path(app):
    assert '<base href="/tools/whywhere/"' in app.admin.get("/datasets/1/where").text
    assert [cookie.path for cookie in app.admin.cookies.jar] == ["/tools/whywhere"]
    job = app.admin.post("/api/samples/monks")
    assert job.headers["location"].startswith("/tools/whywhere/api/jobs/")
