import pickle
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier
from tests.browser.steps import choose, drop


@pytest.fixture
def dataset(page, client, applicants):
    """The applicants, open in the browser."""
    dataset_id = client.add_table(applicants, target="default")
    page.goto(f"/datasets/{dataset_id}")
    return f"/datasets/{dataset_id}"


def act_on(page, name, action):
    page.get_by_role("button", name=f"Actions for {name}", exact=True).click()
    page.get_by_role("menuitem", name=action).click()
    return page.get_by_role("dialog")


def test_a_guessed_mapping_is_corrected_and_confirmed(page, client):
    table = pd.DataFrame({"noise": np.arange(100) % 2, "tenure": np.arange(100)})
    stays = table["tenure"] >= 50
    dataset_id = client.add_table(table.assign(y=np.where(stays, "stay", "churn")), target="y")
    model = DecisionTreeClassifier().fit(table[["tenure"]].to_numpy(), (~stays).astype(int))
    page.goto(f"/datasets/{dataset_id}")
    page.get_by_role("button", name="Upload a model").click()
    drop(page, {"bare.pkl": pickle.dumps(model)})

    check = page.get_by_role("dialog")
    accuracy = check.get_by_role("group", name="Accuracy")
    expect(accuracy).to_contain_text("50.0%")
    check.get_by_role("combobox", name="Column for").click()
    page.get_by_role("listbox").get_by_role("option", name="tenure").click()
    choose(page, "Label for 1", "churn")
    expect(accuracy).to_contain_text("100.0%")

    add = check.get_by_role("button", name="Add the model")
    expect(add).to_be_disabled()
    check.get_by_role("checkbox").check()
    add.click()
    expect(page.get_by_role("region", name="bare", exact=True)).to_contain_text("100.0%")


def test_a_trained_model_follows_its_threshold_and_leads_to_its_mistakes(page, dataset):
    page.get_by_role("button", name="Train a model").click()
    page.get_by_label("Kind of model").select_option("logistic_regression")
    page.get_by_role("button", name="Train", exact=True).click()
    card = page.get_by_role("region", name="Logistic regression")
    expect(card).to_contain_text("held-out rows")

    expect(card.get_by_role("button", name="True yes, predicted yes")).to_be_visible()
    card.get_by_label("Decision threshold").fill("0.999")
    page.keyboard.press("Enter")
    expect(card.get_by_role("button", name="predicted yes")).to_have_count(0)

    missed = card.get_by_role("button", name="True yes, predicted no")
    count = int(missed.inner_text())
    missed.click()
    expect(page).to_have_url(re.compile(rf"{dataset}/why\?"))
    expect(page.get_by_role("grid")).to_have_attribute("aria-rowcount", str(count + 1))


def test_cuts_are_dragged_nudged_and_typed(page, client, dataset):
    page.get_by_role("button", name="Edit the cuts of income").click()
    editor = page.get_by_role("dialog")
    editor.get_by_label("Cut 1", exact=True).fill("20")
    editor.get_by_role("slider", name="Move cut 1").press("ArrowRight")
    editor.get_by_label("Remove cut 3").click()
    editor.get_by_role("slider", name="Move cut 2").drag_to(editor.get_by_text("99", exact=True))
    editor.get_by_role("button", name="Save cuts").click()

    expect(editor).to_be_hidden()
    nudged, dragged = client.ok("GET", dataset)["setup"]["bins"]["income"]
    assert nudged == 21
    assert 95 <= dragged <= 100


def test_a_setting_changed_in_one_tab_reaches_the_others(page, dataset):
    positive = page.get_by_role("combobox", name="Positive class", exact=True)
    expect(positive).to_have_value("yes")
    other = page.context.new_page()
    other.goto(dataset)
    choose(other, "Positive class", "no")
    expect(positive).to_have_value("no")


def test_deleting_says_what_goes_and_asks_first(page, client, dataset):
    client.finish(f"{dataset}/trainings", {"learner": "decision_tree", "name": "Small tree"})
    act_on(page, "table", "Rename").get_by_label("Name", exact=True).fill("Doomed")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Doomed")).to_be_visible()

    question = act_on(page, "Doomed", "Delete")
    expect(question).to_contain_text("1 model: Small tree")
    question.get_by_role("button", name="Keep it").click()
    assert client.ok("GET", dataset)["name"] == "Doomed"

    act_on(page, "Doomed", "Delete").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("heading", name="Try a sample")).to_be_visible()
    expect(page.get_by_role("link", name="Doomed")).to_have_count(0)
    client.refused("GET", dataset, status=404)


def test_the_far_corner_of_a_large_table_is_reached_with_few_cells_drawn(page, client):
    table = pd.DataFrame({f"c{n}": np.arange(20_000) + n for n in range(50)})
    page.goto(f"/datasets/{client.add_table(table)}")
    grid = page.get_by_role("grid")
    grid.evaluate("grid => grid.scrollTo(grid.scrollWidth, grid.scrollHeight)")
    expect(grid.get_by_role("gridcell").last).to_have_text("20048")
    assert grid.get_by_role("gridcell").count() < 1000

    for _ in ("ascending", "descending"):
        grid.get_by_role("button", name="c49").click()
    expect(grid.get_by_role("gridcell").first).to_have_text("19999")
