"""A team on a server with accounts, under a sub-path."""

import re

import pytest
from playwright.sync_api import expect
from tests.browser.steps import choose, drop
from tests.servers import PASSWORD, Server, free_port


@pytest.fixture
def team(tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}/tools/whywhere"
    with Server(tmp_path / "data", port=port, public_url=url, workers=1) as server:
        server.url = url
        yield server


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def submit(page, fields):
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def from_account_menu(page, item):
    press(page, "Your account")
    press(page, item, "menuitem")


def invite(admin, name):
    press(admin, "Add a user")
    submit(admin, {"Name": name})
    link = admin.get_by_label("One-time link").input_value()
    press(admin, "Done")
    return link


def test_a_link_works_for_those_it_is_shared_with(team, new_page, applicants):
    ada = new_page(team.link)
    submit(ada, {"User name": "ada", "New password": PASSWORD})
    from_account_menu(ada, "Administration")
    team.join(invite(ada, "stranger"))
    colleague = new_page(invite(ada, "vic"))
    submit(colleague, {"New password": PASSWORD})
    from_account_menu(colleague, "Sign out")

    press(ada, "whywhere", "link")
    press(ada, "New project")
    submit(ada, {"Name": "Loans"})
    press(ada, "Share")
    submit(ada, {"Add a colleague": "vic"})
    expect(ada.get_by_role("combobox", name="Role of vic")).to_have_value("Viewer")
    press(ada, "Close")
    expect(ada.get_by_role("combobox", name="Add to project")).to_have_value("My datasets (new)")
    choose(ada, "Add to project", "Loans")
    drop(ada, {"applicants.csv": applicants.to_csv(index=False).encode()})
    choose(ada, "Score", "income")
    expect(ada.get_by_text("You and vic can see it")).to_be_visible()
    press(ada, "Import")
    ada.wait_for_url(re.compile("/where"))
    link = f"{ada.url}?support=0.2"

    colleague.goto(link)
    submit(colleague, {"User name": "vic", "Password": PASSWORD})
    expect(colleague.get_by_role("button", name="Loans · 2 people")).to_be_visible()
    assert colleague.url == link
    press(colleague, "Save this subgroup")
    sentence = colleague.get_by_role("dialog").get_by_text("Among").inner_text().split(". ")[0]
    colleague.get_by_label("Note").fill("<b>Look</b> at this")
    press(colleague, "Save")
    press(colleague, "Data", "link")
    expect(colleague.get_by_role("note")).to_contain_text("You are a viewer")
    expect(colleague.get_by_role("combobox")).to_have_count(0)
    expect(colleague.get_by_role("button", name=re.compile("model|cuts|Actions"))).to_have_count(0)

    press(ada, "Saved", "link")
    for text in ("vic ·", sentence, "<b>Look</b> at this"):
        expect(ada.get_by_role("article")).to_contain_text(text)
    press(ada, "Open", "link")
    expect(ada.get_by_role("region", name="Selected subgroup")).to_contain_text(sentence)
    assert "support=0.2" in ada.url

    # The session ends under an open page, and someone else signs in there.
    colleague.context.clear_cookies()
    press(colleague, "Saved", "link")
    expect(colleague.get_by_text("Your session has ended")).to_be_visible()
    submit(colleague, {"User name": "stranger", "Password": PASSWORD})
    expect(colleague.get_by_text("You cannot open this dataset")).to_be_visible()
    expect(colleague.locator("body")).not_to_contain_text(re.compile("applicants|Loans"))


def test_without_accounts_a_saved_explanation_keeps_its_model_and_row(page, open_sample):
    job = open_sample("zoo")
    expect(page.get_by_role("heading", name="Try a sample")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Your account|New project"))).to_have_count(0)

    page.goto(f"/datasets/{job['dataset_id']}/why")
    name = page.get_by_role("region", name="Prediction").get_by_role("heading").inner_text()
    press(page, "Save this explanation")
    press(page, "Save")
    press(page, "Saved", "link")
    expect(page.get_by_role("article")).to_contain_text(re.compile(f"{name} is predicted .*%"))
    press(page, "Open", "link")
    expect(page).to_have_url(re.compile(rf"/why\?row=\d+&model={job['model_id']}$"))
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()
