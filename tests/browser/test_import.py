import io
import re

import pandas as pd
from playwright.sync_api import expect
from tests.browser.steps import choose, drop


def test_a_file_that_cannot_be_read_is_corrected_in_place(page):
    lines = ["amount;day;postcode;paid"]
    lines += [f"{n + 1},250;0{n % 3 + 4}/03/2024;{1000 + n % 2};{'ny'[n % 2]}" for n in range(12)]
    drop(page, {"ledger.csv": "\n".join(lines).encode()})
    submit = page.get_by_role("button", name="Import")

    expect(page.get_by_role("alert")).to_be_visible()
    expect(submit).to_be_disabled()
    page.get_by_label("Decimal mark").select_option(",")
    page.get_by_label("Date order").select_option("dmy")
    page.get_by_label("Kind of postcode").select_option("category")
    page.get_by_label("Role of paid").select_option("target")
    submit.click()

    first = page.get_by_role("grid").get_by_role("row").nth(1).get_by_role("gridcell")
    expect(first).to_have_text(["0", "1.25", "2024-03-04", "1000", "n"])
    expect(page.get_by_role("row", name="postcode Category")).to_be_visible()
    expect(page.get_by_role("combobox", name="Target", exact=True)).to_have_value("paid")


def test_another_sheet_of_a_workbook_can_be_chosen(page, applicants):
    workbook = io.BytesIO()
    with pd.ExcelWriter(workbook) as writer:
        applicants[["region", "income"]].head().to_excel(writer, sheet_name="Old", index=False)
        applicants[["housing", "default"]].head().to_excel(writer, sheet_name="New", index=False)
    drop(page, {"book.xlsx": workbook.getvalue()})
    header = page.get_by_role("table", name="First rows").locator("th")

    expect(header).to_have_text(["region", "income"])
    page.get_by_label("Sheet").select_option("New")
    expect(header).to_have_text(["housing", "default"])


def test_markup_in_names_and_values_is_shown_as_text(page):
    names = ["<b>x</b>", "__proto__", "0", "a=b, c"]
    rows = [[f"<i>{n % 2}</i>", "{a|b}" * (n % 3 + 1), n % 5, n % 7] for n in range(60)]
    table = pd.DataFrame(rows, columns=names).assign(truth=[0, 1, 1] * 20, guess=[0, 1] * 30)
    drop(page, {"<u>odd.csv": table.to_csv(index=False).encode()})
    choose(page, "Target", "truth")
    choose(page, "Prediction", "guess")
    page.get_by_role("button", name="Import").click()

    page.get_by_role("tab", name="Subgroups").click()
    page.get_by_role("row").filter(has_text="<b>x</b> = <i>0</i>").first.click()
    bars = page.get_by_role("img", name="Shapley values")
    expect(bars).to_contain_text("<b>x</b> = <i>0</i>")
    page.get_by_role("navigation").get_by_role("link", name="Data").click()
    header = page.get_by_role("grid").get_by_role("columnheader")
    expect(header).to_have_text(["Row", "True", "Predicted", *names])
    expect(page).to_have_title(re.compile("<u>odd"))
    expect(page.locator("#root i, #root u")).to_have_count(0)
