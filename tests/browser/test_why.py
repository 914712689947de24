import json
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from tests.browser.loans import Loans, as_printed, bar


@pytest.fixture(scope="module")
def loans(client, applicants, applicant_model):
    return Loans(client, applicants, applicant_model)


@pytest.fixture
def risky(applicants):
    return applicants.query("housing == 'rent' and 25 < income < 35").index[0]


def verdict(page):
    return page.get_by_role("region", name="Prediction")


def test_the_first_mistake_is_explained_and_compared_with_its_true_class(page, loans):
    mistakes = loans.rows.query("predicted != default")
    row = mistakes.iloc[0]
    expected = loans.difference(row, "housing") * (1 if row.predicted == "yes" else -1)
    page.goto(loans.path("why"))
    page.get_by_label("Mistakes only").check()
    expect(page.get_by_text(f"{len(mistakes)} rows", exact=True)).to_be_visible()
    expect(verdict(page)).to_contain_text("Mistake")
    expect(verdict(page)).to_contain_text(f"{loans.probability(row):.1f}%")

    page.get_by_role("button", name="Compare with true class").click()
    predicted = page.get_by_role("group", name=f"Why “{row.predicted}”?")
    actual = page.get_by_role("group", name=f"Why not “{row.default}”?")
    assert -bar(actual, f"housing = {row.housing}") == as_printed(expected)
    assert bar(predicted, f"housing = {row.housing}") == as_printed(expected)
    page.go_back()
    expect(actual).to_be_hidden()


def test_a_user_rule_joins_the_plot_and_the_download(page, loans, risky):
    row = loans.table.loc[risky]
    page.goto(loans.path("why", row=risky))
    rule = page.get_by_role("listitem", name="Rule 1")
    expect(rule).to_contain_text(re.compile("IF .*housing = rent.* THEN default = yes"))
    assert "region" not in rule.text_content()
    region = page.locator("svg text", has_text="region =")
    colour = region.get_attribute("fill")
    rule.focus()
    expect(region).not_to_have_attribute("fill", colour)
    expect(page.locator("svg text", has_text="housing =")).to_have_attribute("fill", colour)

    page.get_by_role("button", name="Try your own rule").click()
    page.get_by_role("combobox", name="Attributes of your rule").click()
    for name in ("income", "region"):
        page.get_by_role("option", name=name).click()
    page.get_by_role("button", name="Add", exact=True).click()
    expected = loans.difference(row, "income", "region")
    assert bar(page, "Your rule 1") == as_printed(expected)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download as JSON").click()
    saved = json.loads(download.value.path().read_text())
    assert (saved["row"], saved["predicted"]) == (risky, "yes")
    assert 100 * saved["user_rules"][0]["difference"] == pytest.approx(expected)


def test_an_edit_shows_before_and_after_and_survives_a_reload(page, loans, risky):
    row = loans.table.loc[risky]
    edited = {**row, "income": 95}
    page.goto(loans.path("why", row=risky))
    page.get_by_role("tab", name="What if").click()
    income = page.get_by_role("textbox", name="income")
    income.fill("lots")
    expect(income).to_have_accessible_error_message(re.compile("cannot be 'lots'"))
    expect(page.get_by_role("img", name="Prediction differences")).to_have_count(0)

    income.fill("95")
    page.reload()
    expect(verdict(page)).to_contain_text("Predicted default: no")
    expect(verdict(page)).to_contain_text(
        f"{loans.probability(row):.1f}% →{loans.probability(edited):.1f}%"
    )
    before, after = (page.get_by_role("group", name=name) for name in ("Before", "After"))
    assert bar(before, f"income = {row.income}") == as_printed(loans.difference(row, "income"))
    assert bar(after, "income = 95") == as_printed(-loans.difference(edited, "income"))

    page.get_by_role("button", name="Reset all").click()
    expect(income).to_have_value(str(row.income))
    expect(verdict(page)).to_contain_text("Predicted default: yes")


def test_the_last_explanation_is_gone_while_the_next_is_on_its_way(page, loans):
    page.goto(loans.path("why", row=0))
    plot = page.get_by_role("img", name="Prediction differences")
    expect(plot).to_be_visible()
    held = []
    page.route("**/explanations", lambda route: held.append(route))
    page.get_by_role("gridcell", name="c0003").click()
    expect(verdict(page)).to_contain_text(f"{loans.probability(loans.table.loc[3]):.1f}%")
    expect(page.get_by_role("status", name="Explaining")).to_be_visible()
    expect(plot).to_have_count(0)
    page.unroute_all(behavior="ignoreErrors")


def test_a_row_typed_from_scratch_is_explained(page, loans):
    row = {"income": 20, "housing": "rent", "region": "south"}
    page.goto(loans.path("why"))
    page.get_by_role("button", name="New row").click()
    page.get_by_role("textbox", name="income").fill("20")
    page.get_by_role("radiogroup", name="housing").get_by_text("rent").click()
    expect(page.get_by_text("1 value to go")).to_be_visible()
    page.get_by_role("radiogroup", name="region").get_by_text("south").click()
    assert bar(page, "income = 20") == as_printed(loans.difference(row, "income"))


def test_models_that_read_different_attributes_stand_side_by_side(page, client, loans):
    training = {"learner": "decision_tree", "name": "Small", "features": ["housing"]}
    small = client.finish(f"/datasets/{loans.dataset_id}/trainings", training)["model_id"]
    page_of_rows = {"query": {"model_id": small}, "limit": 1000}
    held_out = client.ok("POST", f"/datasets/{loans.dataset_id}/rows", page_of_rows)["rows"]
    position = loans.rows.query("predicted == 'yes'").index.difference(
        [r["position"] for r in held_out]
    )[0]
    row = loans.table.loc[position]
    page.goto(loans.path("why", row=position))
    page.get_by_role("button", name="Compare", exact=True).click()
    page.get_by_role("menuitem", name="Small").click()
    other = page.get_by_role("group", name="Small")
    expect(other).to_contain_text("income (not read)")
    expect(other).to_contain_text("Trained on this row")
    assert bar(page, f"income = {row.income}") == as_printed(loans.difference(row, "income"))


def test_a_subgroup_link_lists_the_rows_of_that_subgroup(page, client, loans):
    search = client.finish(f"/datasets/{loans.dataset_id}/searches", {"model_id": loans.model_id})
    owners = loans.table.query("housing == 'own'")
    page.goto(loans.path("why", search=search["search_id"], pattern={"housing": "own"}))
    expect(page.get_by_text(f"{len(owners)} rows", exact=True)).to_be_visible()
    expect(verdict(page)).to_contain_text(f"{loans.probability(owners.iloc[0]):.1f}%")
    page.get_by_role("button", name="Clear").click()
    expect(page.get_by_text("600 rows", exact=True)).to_be_visible()


def test_the_porpoise_is_found_by_name_and_owes_its_class_to_milk(page, open_sample):
    page.goto("/datasets/{dataset_id}/why?model={model_id}".format(**open_sample("zoo")))
    page.get_by_text("All rows", exact=True).click()
    page.get_by_role("searchbox", name="Search rows").fill("porpoise")
    expect(page.get_by_role("heading", name="porpoise")).to_be_visible()
    expect(verdict(page)).to_contain_text("Predicted type: mammal")
    assert bar(page, "milk = 1") > 0 > bar(page, "fins = 1")


def test_a_regressor_is_explained_in_its_units_whatever_the_names(page, client):
    kinds = np.tile(["constructor", "a"], 200)
    table = pd.DataFrame({"__proto__": kinds, "<b>x</b>": np.repeat(np.arange(25), 16)})
    table["price"] = 1000 * (kinds == "a") + table["<b>x</b>"] / 100
    dataset_id = client.add_table(table, target="price")
    page.goto(f"/datasets/{dataset_id}/why")
    expect(page.get_by_role("link", name="Add a model")).to_be_visible()

    client.finish(f"/datasets/{dataset_id}/trainings", {"learner": "decision_tree"})
    page.goto(f"/datasets/{dataset_id}/why?row=0&panel=edit")
    page.get_by_role("radiogroup", name="__proto__").get_by_text("a", exact=True).click()
    expect(verdict(page)).to_contain_text("Change+1,000")
    before, after = bar(page, "__proto__ = constructor"), bar(page, "__proto__ = a")
    assert after - before == pytest.approx(1000, abs=0.2)
    assert abs(bar(page.get_by_role("group", name="After"), "<b>x</b> = 0")) < 0.25
