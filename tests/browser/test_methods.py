import pickle
import re

import pandas as pd
from playwright.sync_api import expect
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from tests.browser.loans import Loans


def test_a_counterfactual_keeps_its_limits_and_loads_into_the_editor(
    page, client, applicants, applicant_model
):
    loans = Loans(client, applicants, applicant_model)
    row = applicants.query("housing == 'rent' and 25 < income < 35").index[0]
    page.goto(loans.path("why", row=row, method="all"))
    housing = page.get_by_role("table", name="Agreement").locator("tr", has_text="housing")
    expect(housing).to_contain_text("All agree")

    page.get_by_role("tab", name="Counterfactuals").click()
    page.get_by_role("button", name="Lock housing").first.click()
    page.get_by_label("Add a bound").first.click()
    page.get_by_role("option", name="income").click()
    highest = page.get_by_label("Highest income")
    highest.fill("36")
    highest.press("Enter")
    expect(page.get_by_text("There is no way")).to_be_visible()
    page.go_back()
    ways = page.get_by_role("list", name="Counterfactuals")
    income = re.search(r"to (\d+)", ways.text_content())[1]
    ways.get_by_role("button", name="Try in What if").click()
    expect(page.get_by_role("textbox", name="income")).to_have_value(income)
    expect(page.get_by_role("region", name="Prediction")).to_contain_text("Predicted default: no")


def test_the_deciding_word_is_highlighted_and_markup_stays_text(page, client):
    texts = [f"<b>room</b> {n} was {'filthy' if n % 2 else 'lovely'} today" for n in range(40)]
    table = pd.DataFrame({"review": texts, "mood": ["good", "bad"] * 20})
    model = make_pipeline(CountVectorizer(token_pattern="[a-z]+"), MultinomialNB())
    dataset = client.add_table(table, target="mood")
    client.add_model(dataset, pickle.dumps(model.fit(texts, table["mood"])), features=["review"])
    page.goto(f"/datasets/{dataset}/why?row=1")
    words = page.get_by_role("region", name="The words that matter in review")
    expect(words.locator("mark")).to_have_text(["filthy"])
    expect(words).to_contain_text("<b>room</b> 1 was filthy today")
    expect(words).to_contain_text("fidelity 100%")
