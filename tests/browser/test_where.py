"""The Where screen. The COMPAS and law school figures are those of Pastor (2021)."""

import json
import re
from urllib.parse import urlencode

import pandas as pd
import pytest
from playwright.sync_api import expect

import whywhere as ww


@pytest.fixture
def where(page):
    def visit(dataset_id, tab="subgroups", **params):
        page.goto(f"/datasets/{dataset_id}/where?{urlencode({'tab': tab, **params})}")

    return visit


@pytest.fixture
def compas(open_sample):
    return open_sample("compas")["dataset_id"]


def panel(page):
    return page.get_by_role("region", name="Selected subgroup")


def row(page, place, table="Subgroups"):
    return page.get_by_role("table", name=table).get_by_role("row").nth(place)


def expect_heading(page, name):
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def choose(page, field, option):
    page.get_by_role("combobox", name=field, exact=True).click()
    page.get_by_role("option", name=re.compile(f"^{option}")).click()


def type_in(page, field, text):
    page.get_by_role("textbox", name=field, exact=True).fill(text)
    page.keyboard.press("Enter")


def test_the_worst_subgroup_opens_with_its_reasons_lattice_and_rows(page, where, compas):
    where(compas)
    expect_heading(page, "154 subgroups")
    expect(row(page, 1)).to_contain_text(re.compile(r"794.*30\.8% of 224.*\+22\.0 pp.*<0\.001"))
    expect(panel(page)).to_contain_text("is 30.8%, against 8.8% overall")
    bars = page.get_by_role("list", name="Shapley values").get_by_role("listitem")
    expect(bars).to_contain_text(["priors >3: +14.2 pp", "+5.1 pp", "+1.9 pp", "+0.72 pp"])

    page.get_by_role("button", name="Lattice").click()
    lattice = page.get_by_role("dialog")
    expect(lattice.get_by_role("img", name=re.compile(r": \S+ pp"))).to_have_count(16)
    type_in(page, "Highlight from T", "20")
    expect(lattice.get_by_role("img", name="reaches T")).to_have_count(2)
    lattice.get_by_role("img", name="race = African-American, sex = Male: +6.2 pp").click()
    lattice.get_by_role("button", name="Select this subgroup").click()

    table = ww.load_sample("compas")
    size = len(table.query("race == 'African-American' and sex == 'Male'"))
    expect(panel(page)).to_contain_text(f"Among {size:,} rows")
    expect(row(page, 1)).to_contain_text(re.compile(f"Selected.*{size:,}"))
    panel(page).get_by_role("button", name="Rows", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{size:,} rows")
    page.go_back()
    corrections = panel(page).get_by_role("region", name="Corrective items")
    corrections.get_by_role("button", name="priors ≤0").click()
    expect(panel(page).get_by_role("group", name="Divergence")).to_contain_text("+0.94 pp")


def test_pruning_search_and_export_agree_and_survive_a_reload(page, where, compas):
    where(compas)
    type_in(page, "Minimum support", "5")
    expect_heading(page, "318 subgroups")
    type_in(page, "Prune redundant, ε", "2")
    page.reload()
    expect_heading(page, "53 of 318 subgroups")

    page.get_by_role("combobox", name="Containing").fill("sex=fem")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    expect(row(page, 1)).to_contain_text("sex = Female")
    listing = page.get_by_role("region", name="318 subgroups")
    listing.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="JSON").click()
    exported = json.loads(download.value.path().read_text())
    assert {entry["pattern"]["sex"] for entry in exported} == {"Female"}
    expect_heading(page, f"{len(exported)} of 318 subgroups")
    page.go_back()
    expect_heading(page, "53 of 318 subgroups")


def test_other_metrics_orders_and_tabs(page, where, compas):
    where(compas, also='["fnr"]')
    page.get_by_role("table").get_by_text("False negative rate").click()
    expect(row(page, 1)).to_contain_text(re.compile(r"915.*\+23\.6 pp"))
    row(page, 1).press("ArrowDown")
    page.keyboard.press("Enter")
    expect(row(page, 2)).to_have_attribute("aria-current", "true")

    page.get_by_role("tab", name="Item influence").click()
    bars = page.get_by_role("list", name="Global divergence").get_by_role("listitem")
    expect(bars).to_contain_text(["priors >3: +1.3 pp", "American: +0.87", "Caucasian: −0.61"])
    page.get_by_role("tab", name="Corrective items").click()
    expect(row(page, 1, "Corrective items")).to_contain_text("priors ≤0+6.2 pp+0.94 pp")
    page.get_by_role("tab", name="Subgroups").click()
    choose(page, "Metric", "Error rate")
    expect(page.get_by_role("row", name=re.compile(r"625.*\+9\.8 pp"))).to_be_visible()


def test_a_score_and_a_ranking(page, where, open_sample):
    where(open_sample("law")["dataset_id"])
    expect_heading(page, "163 subgroups")
    expect(row(page, 1)).to_contain_text("+0.411")
    choose(page, "Metric", "Rank to a power")
    expect(row(page, 1)).to_contain_text("+0.0206")
    page.get_by_role("table").get_by_text("Divergence").click()
    expect(row(page, 1)).to_contain_text("−0.0283")

    page.get_by_role("button", name="More").click()
    page.get_by_role("textbox", name="Maximum length").fill("1")
    page.get_by_role("group", name="Summary").click(position={"x": 1, "y": 1})
    expect(page.get_by_role("group", name="Summary")).to_contain_text("up to 1 item")


def test_several_classes_ask_for_a_positive_one_and_names_stay_text(page, where, client):
    table = pd.DataFrame(
        {
            "__proto__": ["<b>x</b>"] * 30 + ["y, z=1"] * 30,
            "animal": ["cat", "dog", "fox"] * 20,
            "guess": ["cat", "cat", "fox"] * 10 + ["cat", "dog", "fox"] * 10,
        }
    )
    where(client.add_table(table, target="animal", prediction="guess"))
    choose(page, "Metric", "False positive rate")
    choose(page, "Class", "cat")
    expect(row(page, 1)).to_contain_text(
        re.compile(r"__proto__ = <b>x</b>3050\.0% of 20.*\+25\.0 pp")
    )
    row(page, 2).click()
    expect(panel(page)).to_contain_text(re.compile(r"y, z=1.* is 0\.0%, against 25\.0%"))


def test_the_scatter_selects_and_new_cuts_apply(page, where, client):
    table = pd.DataFrame({"age": range(100), "pay": [0] * 70 + [10] * 30})
    where(client.add_table(table))
    choose(page, "Compare", "pay")
    page.get_by_role("button", name="Attributes and cuts").click()
    for _ in range(2):
        page.get_by_role("button", name="Remove cut 2").click()
    page.get_by_role("textbox", name="Cut 1").fill("69")
    page.get_by_role("button", name="Save cuts").click()
    page.get_by_role("button", name="Close").click()
    expect_heading(page, "2 subgroups")
    expect(panel(page)).to_contain_text(re.compile("Among 30 rows .* is 10, against 3 overall"))

    scatter = page.get_by_role("img", name="Support against divergence")
    scatter.locator("path[fill-opacity='0.65']").last.click()
    expect(row(page, 2)).to_have_attribute("aria-current", "true")
    expect(panel(page)).to_contain_text("Among 70 rows")
