import csv
import io
import math

import pandas as pd
import pytest

from whywhere.errors import InputError
from whywhere.tables.kinds import column_kind
from whywhere.tables.reading import read_table

NAN = math.nan


def column(cells, *, beside="k", separator=",", kind=None, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("x", "y"), *((c, beside) for c in cells)])
    file = io.BytesIO(text.getvalue().encode())
    return read_table(file, kinds=kind and {"x": kind}, **options)["x"]


@pytest.mark.filterwarnings("error", "ignore:.*percentages")
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "-2", "+3"], [1, -2, 3]),
        (["1", "", "?", "NA", "#DIV/0!", "2"], [1, NAN, NAN, NAN, NAN, 2]),
        (["1"] * 3000 + ["2.5"], [1] * 3000 + [2.5]),
        (["NA"] * 3000 + ["2"], [NAN] * 3000 + [2]),
        (["", "", ""], [NAN] * 3),
        (["1.125", "2.500"], [1.125, 2.5]),
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "12"], [1234.5, 12]),
        (["0,5", "1,234"] * 150 + ["1.000"], [0.5, 1.234] * 150 + [1000]),
        (["1,234", "12"], [1234, 12]),
        (["1.234.567", "1.200"], [1234567, 1200]),
        (["1\u202f234,5", "1 000", "2'000"], [1234.5, 1000, 2000]),
        (["12,34,567"], [1234567]),
        (["$1,200", "-$3,000", "($4,000)"], [1200, -3000, -4000]),
        (["1,50 €", "2 €"], [1.5, 2]),
        (["12.3%", "7 %", "0"], [0.123, 0.07, 0]),
        (["−1.5", "2-", ".5", "1E3"], [-1.5, -2, 0.5, 1000]),
        (["1.5", "inf", "-Infinity"], [1.5, math.inf, -math.inf]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["True", "FALSE"], [True, False]),
    ],
)
def test_numbers_are_read_as_a_person_would(cells, expected):
    pd.testing.assert_series_equal(column(cells), pd.Series(expected, name="x"), check_exact=True)


@pytest.mark.filterwarnings("ignore:In line")
@pytest.mark.parametrize(
    "cells",
    [
        ["NA", "EU", "None", "?"],
        ["NA", "NA"],
        ["F", "F"],
        ["01234", "98765"],
        ["98765"] * 3000 + ["01234"],
        ["1"] * 3000 + ["0x1F"],
        ["12345678901234567890123", "1"],
        ["9007199254740993", "NA"],
        ["$5", "€5"],
        ["5%", "0.05"],
        ["1-5", "6-10", "<3"],
        ["1.2.10", "1.3.11"],
        ["36 months", "60 months"],
        ["Nan", "Inf"],
    ],
)
def test_words_and_codes_are_kept_as_written(cells):
    assert column(cells).tolist() == cells


@pytest.mark.parametrize(
    ("cells", "separator", "with_point", "with_comma"),
    [
        (["1.234", "5.678"], ";", 1.234, 1234),
        (["1,234", "5,678"], ";", 1234, 1.234),
        (["1,234", "5,678"], ",", 1234, 1.234),
        (["1.200", "950"], ",", 1.2, 1200),
    ],
)
def test_an_ambiguous_mark_asks_for_the_decimal(cells, separator, with_point, with_comma):
    with pytest.raises(InputError, match=f"line 2, column 'x' has '{cells[0]}'.*decimal"):
        column(cells, separator=separator)
    assert column(cells, separator=separator, decimal=".")[0] == with_point
    assert column(cells, separator=separator, decimal=",")[0] == with_comma


def test_other_columns_settle_an_ambiguous_one():
    assert column(["1.234"], separator=";", beside="0,5")[0] == 1234
    assert column(["1.234"], separator=";", beside="0.5")[0] == 1.234
    assert column(["01/02/2024"], beside="12/31/2024")[0] == pd.Timestamp("2024-01-02")


def test_a_stray_word_is_pointed_out_and_a_kind_settles_it():
    cells = [*map(str, range(20)), "twenty"]
    with pytest.warns(UserWarning, match="line 22, column 'x' has 'twenty'.*kept as text"):
        assert column(cells).tolist() == cells
    with pytest.warns(UserWarning, match="read as missing"):
        assert column(cells, kind="number").isna().tolist() == [False] * 20 + [True]


def test_a_kind_overrides_the_cells():
    assert column(["007", "12"], kind="number").tolist() == [7, 12]
    assert column(["36 months", "60 months"], kind="number").tolist() == [36, 60]
    assert column(["20240131"], kind="date")[0] == pd.Timestamp("2024-01-31")
    assert column(["1.50", "2"], kind="text").tolist() == ["1.50", "2"]
    assert column_kind(column([*map(str, range(50)), "1"], kind="category")) == "category"
    with pytest.raises(InputError, match="cannot be number"):
        column(["a", "b"], kind="number")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-03-25", "2024-03-25"),
        ("2024/3/5", "2024-03-05"),
        ("25/03/2024", "2024-03-25"),
        ("3/25/24", "2024-03-25"),
        ("05.03.2024", "2024-03-05"),
        ("5-Mar-98", "1998-03-05"),
        ("March 5th, 2024", "2024-03-05"),
        ("Tue, 5 Mar 2024 08:00:00 GMT", "2024-03-05 08:00Z"),
        ("2024-03-25T10:30:15.250", "2024-03-25 10:30:15.25"),
        ("3/25/2024 12:05 AM", "2024-03-25 00:05"),
        ("3/25/2024 1:05:09 PM", "2024-03-25 13:05:09"),
        ("2024-03-25 10:00:00+05:30", "2024-03-25 04:30Z"),
    ],
)
def test_dates_are_read_in_the_usual_spellings(cell, expected):
    dates = column([cell, "NA"])
    assert dates[0] == pd.Timestamp(expected)
    assert dates[1] is pd.NaT


def test_an_ambiguous_date_asks_for_the_order():
    cells = ["01/01/2024", "01/02/2024"]
    with pytest.raises(InputError, match=r"line 3, column 'x' has '01/02/2024'.*date_order"):
        column(cells)
    assert column(cells, date_order="dmy")[1] == pd.Timestamp("2024-02-01")
    assert column(cells, date_order="mdy")[1] == pd.Timestamp("2024-01-02")
    assert column([*cells, "13/01/2024"])[1] == pd.Timestamp("2024-02-01")
