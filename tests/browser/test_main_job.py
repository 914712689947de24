import pickle
import re

from playwright.sync_api import expect
from tests.browser.steps import choose, drop


def test_a_table_and_a_pipeline_lead_to_an_explanation_and_a_subgroup(
    page, applicants, applicant_model
):
    table = applicants.to_csv(index=False).encode()
    drop(page, {"forest.pkl": pickle.dumps(applicant_model), "applicants.csv": table})
    choose(page, "Target", "default")
    page.get_by_role("button", name="Import").click()

    predicted = applicant_model.predict(applicants[["region", "housing", "income"]])
    accuracy = (predicted == applicants["default"]).mean()
    check = page.get_by_role("dialog")
    expect(check.get_by_role("group", name="Accuracy")).to_contain_text(f"{accuracy:.1%}")
    check.get_by_role("button", name="Add the model").click()

    page.get_by_role("link", name="Explain a prediction").click()
    name = applicants.query("housing == 'rent' and income < 30")["customer_id"].iloc[1]
    page.get_by_role("searchbox", name="Search rows").fill(name)
    page.get_by_role("gridcell", name=name).click()
    expect(page.get_by_role("list", name="Rules")).to_contain_text("housing = rent")
    expect(page.get_by_role("img", name="Prediction differences")).to_contain_text("income")

    page.get_by_role("navigation").get_by_role("link", name="Where").click()
    page.get_by_role("tab", name="Subgroups").click()
    page.get_by_role("row").filter(has_text=re.compile("housing = own")).first.click()
    subgroup = page.get_by_role("region", name="Selected subgroup")
    expect(subgroup.get_by_role("img", name="Shapley values")).to_contain_text("housing = own")


def test_a_sample_opens_a_finished_analysis_in_one_click(page):
    page.get_by_role("button", name="COMPAS recidivism ").filter(has_text="ProPublica").click()
    expect(page.get_by_role("list", name="Findings")).to_contain_text("100 of 383")
    page.get_by_role("tab", name="Subgroups").click()
    expect(page.get_by_role("row").filter(has_text="30.8%").first).to_contain_text("794")


def test_without_the_token_the_page_asks_for_the_launch_link(page):
    page.context.clear_cookies()
    page.goto("/datasets/1/where")
    expect(page.get_by_role("heading", name="Open the launch link")).to_be_visible()
