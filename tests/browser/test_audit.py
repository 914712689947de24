import pickle
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import whywhere as ww

HOSTILE = '</style><img src=x onerror="document.title=1"><script>document.title=1</script>{{ 7*7 }}'


def biased_study():
    """Section 6.4.6 of Pastor (2021): in the training rows, one subgroup always offends again."""
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    table = ww.load_sample("compas").drop(columns="predicted")
    for name, cuts, labels in (
        ("age", [24, 44], ["<25", "25-44", "≥45"]),
        ("priors", [0, 3], ["none", "1-3", ">3"]),
        ("stay", [7, 93], ["days", "weeks", "months"]),
    ):
        table[name] = pd.cut(table[name], [-np.inf, *cuts, np.inf], labels=labels).astype(str)
    training = table.sample(frac=0.7, random_state=0)
    injected = training.pop("recidivism").mask(
        (training["age"] == "≥45") & (training["charge"] == "M"), 1
    )
    network = MLPClassifier((16,), learning_rate_init=0.01, random_state=0)
    model = make_pipeline(OneHotEncoder(sparse_output=False), network).fit(training, injected)
    return table.drop(index=training.index), model


def test_injected_bias_is_on_the_first_screen_and_why_here_names_it(page, client):
    table, model = biased_study()
    dataset = client.add_table(table, target="recidivism")
    client.add_model(dataset, pickle.dumps(model))
    page.goto(f"/datasets/{dataset}/where")
    expect(page.get_by_role("button", name="rows with age≥45, charge=M")).to_be_in_viewport()

    # The study compares false positive rates, and then no further item adds anything.
    page.goto(f"/datasets/{dataset}/where?metric=fpr")
    subgroup = "rows with age≥45, charge=M, the false positive rate is 100.0%"
    expect(page.get_by_role("button", name=subgroup)).to_be_in_viewport()
    panel = page.get_by_role("region", name="Selected subgroup")
    expect(panel).to_contain_text(subgroup)
    panel.get_by_role("tab", name="Why here?").click()
    named = re.compile("Here, (age and charge|charge and age) push")
    # The job loads the model and explains a hundred rows.
    expect(panel).to_contain_text(named, timeout=180_000)

    row = table.reset_index(drop=True).query("age == '≥45' and charge == 'M'").index[0]
    page.goto(f"/datasets/{dataset}/why?row={row}&metric=fpr")
    memberships = page.get_by_role("region", name="How the model does on rows like this")
    memberships.get_by_role("link", name="Open age ≥45, charge = M in Where").click()
    expect(panel).to_contain_text(subgroup)


@pytest.fixture
def hostile(client):
    truth, flagged = np.arange(400) % 2, np.arange(400) < 100
    table = pd.DataFrame({HOSTILE: np.where(flagged, HOSTILE, "other"), "y": truth})
    table.loc[398:, HOSTILE] = "rare"
    return client.add_table(table.assign(p=truth | flagged), target="y", prediction="p")


def test_marked_attributes_reach_a_report_that_opens_offline_as_text(
    page, browser, hostile, tmp_path
):
    page.goto(f"/datasets/{hostile}/fairness")
    page.get_by_role("combobox", name="Sensitive attributes").click()
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        page.get_by_role("option", name=HOSTILE).click()
    page.keyboard.press("Escape")
    groups = page.get_by_role("table", name="Demographic parity").get_by_role("row")
    expect(groups.filter(has_text="Higher")).to_contain_text("+50.0")
    expect(groups.filter(has_text="rare")).to_contain_text("Too small to judge")

    page.get_by_role("link", name="Where", exact=True).click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Report").click()
    saved.value.save_as(path := tmp_path / "report.html")

    with browser.new_context(offline=True) as context:
        report, requests = context.new_page(), []
        report.on("request", lambda request: requests.append(request.url))
        report.goto(path.as_uri())
        expect(report.get_by_role("article")).to_contain_text(f"100 rows with {HOSTILE}")
        expect(report.get_by_role("rowheader")).to_have_text(HOSTILE)
        assert report.locator("script, img, link, a").count() == 0
        assert report.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert requests == [path.as_uri()]
