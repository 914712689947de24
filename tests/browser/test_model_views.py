import pickle
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from tests.browser.loans import Loans, as_printed, bar


@pytest.fixture(scope="module")
def loans(client, applicants, applicant_model):
    return Loans(client, applicants, applicant_model)


def test_the_views_average_the_rows_behind_them(page, client, applicants, applicant_model):
    few = Loans(client, applicants.head(24), applicant_model)
    safe = few.rows.query("predicted == 'no'")
    differences = np.array([-few.difference(row, "housing") for _, row in safe.iterrows()])
    owners = (safe["housing"] == "own").to_numpy()
    page.goto(few.path("model", **{"class": "no"}))
    page.get_by_role("button", name="Explain 24 rows").click()
    assert bar(page, "housing") == as_printed(differences.mean())

    page.reload()
    page.get_by_text("Items", exact=True).click()
    assert bar(page, "housing = own") == as_printed(differences[owners].sum() / len(safe))
    item = page.get_by_role("button", name="housing = own")
    expect(item).to_contain_text(f"{owners.sum()} rows")
    item.press("Enter")
    rows = page.get_by_role("dialog")
    expect(rows.get_by_text(f"{owners.sum()} rows", exact=True)).to_be_visible()
    rows.get_by_role("gridcell", name=safe[owners]["customer_id"].iloc[0]).click()
    assert bar(page.get_by_role("region", name="Why “no”?"), "housing = own") == as_printed(
        differences[owners][0]
    )

    page.go_back()
    page.get_by_role("button", name="Close").click()
    page.get_by_text("Rules", exact=True).click()
    expect(page.get_by_role("list", name="by rule")).to_contain_text(re.compile("housing|income"))


def test_a_reloaded_page_finds_the_running_job_and_can_cancel_it(page, client, loans):
    page.goto(loans.path("model"))
    page.get_by_role("textbox", name="Rows to explain").fill("600")
    with page.expect_response(lambda response: response.status == 202) as started:
        page.get_by_role("button", name="Explain 600 rows").click()
    job = started.value.json()
    page.reload()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    assert client.wait(job)["status"] == "cancelled"


def test_the_matrix_follows_the_threshold_and_leads_to_its_rows(page, loans):
    inputs = loans.table[loans.features]
    flagged = loans.model.predict_proba(inputs)[:, 1] >= 0.2
    alarms = (flagged & (loans.table["default"] == "no")).sum()
    assert alarms > len(loans.rows.query("predicted == 'yes' and default == 'no'"))
    page.goto(loans.path("model"))
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    saved = pickle.loads(download.value.path().read_bytes())
    assert list(saved.predict(inputs)) == list(loans.rows["predicted"])

    page.get_by_label("Decision threshold").fill("0.2")
    page.keyboard.press("Enter")
    page.get_by_role("button", name=f"True no, predicted yes: {alarms} rows").click()
    expect(page.get_by_text(f"{alarms} rows", exact=True)).to_be_visible()
    verdict = page.get_by_role("region", name="Prediction")
    expect(verdict).to_contain_text("Predicted default: yes")
    expect(verdict).to_contain_text("True class: no")
