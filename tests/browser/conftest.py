"""A real Chromium, signed in to a real server."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from tests.servers import find_chromium

# Generous, since a first job may compile its kernels on a busy machine.
TIMEOUT_MS = 60_000


@pytest.fixture(scope="session")
def browser():
    if (path := find_chromium()) is None:
        pytest.skip("Chromium is not on PATH, and WHYWHERE_CHROMIUM does not name it.")
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def new_page(browser):
    """A function that opens a page with no cookies. An error in its console fails the test."""
    errors = []

    def note(message):
        # Chromium logs every refusal of the API, and showing those is part of the UI's job.
        refusal = "/api/" in message.location["url"] and "status of 4" in message.text
        if message.type == "error" and not refusal:
            errors.append(f"{message.text} ({message.location['url']})")

    def open_page(link):
        context = browser.new_context(
            base_url=link, viewport={"width": 1280, "height": 900}, reduced_motion="reduce"
        )
        contexts.enter_context(context).set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(link)
        return page

    with ExitStack() as contexts:
        yield open_page
    assert errors == []


@pytest.fixture
def page(new_page, server):
    """A signed-in page at the home screen."""
    return new_page(server.link)


@pytest.fixture
def open_sample(client):
    """Import a sample, and give the job that holds its `dataset_id` and `model_id`."""
    return lambda name: client.finish(f"/samples/{name}")
