"""Findings, re-measuring, cuts by divergence, groups and baselines on the Where screen."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

ROLES = {"target": "actual", "prediction": "new"}


def customers(seed):
    """The new model errs in the north from the age of 61. The old one errs evenly."""
    random, rows = np.random.default_rng(seed), 3000
    table = pd.DataFrame(
        {
            "region": random.choice(["north", "south", "west"], rows),
            "age": random.integers(20, 80, rows),
            "actual": random.integers(2, size=rows),
        }
    )
    weak = (table["region"] == "north") & (table["age"] > 60)
    rates = {"old": 0.1, "new": np.where(weak, 0.8, 0.1)}
    wrong = {name: random.random(rows) < rate for name, rate in rates.items()}
    return table.assign(**{name: table["actual"] ^ errs for name, errs in wrong.items()})


@pytest.fixture
def first(page):
    return page.get_by_role("list", name="Findings").get_by_role("listitem").first


def test_a_finding_is_sharpened_by_cuts_confirmed_and_set_against_the_old_model(
    page, client, first
):
    table = customers(0)
    client.add_table(customers(1), name="Next month")
    page.goto(f"/datasets/{client.add_table(table, **ROLES)}/where")
    expect(first).to_contain_text(re.compile(r"region = north.* extra errors"))

    page.get_by_role("tab", name="Intervals").click()
    page.get_by_text("Cuts by divergence", exact=True).click()
    page.get_by_role("region", name="Intervals of age").get_by_role("button", name=">60 ").click()
    expect(page.get_by_role("region", name="Selected subgroup")).to_contain_text("with age>60,")

    page.get_by_role("tab", name="Findings").click()
    weak = table.query("region == 'north' and age > 60")
    errors = {name: (weak[name] != weak["actual"]).sum() for name in ("old", "new")}
    expect(first).to_contain_text(f"{errors['new']} of {len(weak)}")
    page.get_by_role("button", name="Re-measure").click()
    page.get_by_role("menuitem", name="Next month").first.click()
    expect(first).to_contain_text(re.compile(r"Holds\s*in Next month"))

    page.get_by_role("combobox", name="Baseline").click()
    page.get_by_role("option", name="old").click()
    expect(first).to_contain_text(re.compile(r"region=north.* went from .* extra errors.*Holds"))


def test_noise_has_no_findings_and_its_groups_are_marked_as_chance(page, client):
    table = customers(0).drop(columns=["age", "new"])
    page.goto(f"/datasets/{client.add_table(table, target='actual', prediction='old')}/where")
    expect(page.get_by_text("Nothing stands out", exact=True)).to_be_visible()

    page.get_by_role("button", name="Attributes and cuts").click()
    page.get_by_role("button", name="Add a group").click()
    page.get_by_role("textbox", name="Name of group 1").fill("mild")
    page.get_by_role("combobox", name="Values of group 1").click()
    for value in ("south", "west"):
        page.get_by_role("option", name=value).click()
    page.get_by_role("textbox", name="Name of group 1").click()
    page.get_by_role("button", name="Save groups").click()
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="See all 4 subgroups").click()
    size = (table["region"] != "north").sum()
    expect(page.get_by_role("row", name="mild")).to_contain_text(re.compile(f"{size:,}.*chance"))
