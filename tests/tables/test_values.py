import csv
import dataclasses
import io
import json
import math

import numpy as np
import pandas as pd
import pytest

from whywhere.errors import InputError
from whywhere.tables.cells import parse_cell
from whywhere.tables.export import csv_text, records
from whywhere.tables.kinds import checked_table, column_kind, factorize, require_column
from whywhere.tables.labels import find_label, infer_positive
from whywhere.tables.profile import profile_column


def test_labels_match_as_a_person_would():
    assert find_label("1.0", [0, 1]) == find_label(True, ["0", "1"]) == 1
    assert find_label("yes", ["Yes", "yes"]) == find_label(" YES", ["no", "yes"]) == 1
    assert find_label("9007199254740993", [9007199254740992]) is None
    assert find_label(10, [1, 100]) is None


def test_the_positive_class_is_inferred_only_where_it_is_plain():
    classes = [[1.0, 0.0], [False, True], ["No", "Yes"], ["churn", "stay"], [0, 1, 2], [1, 2]]
    assert [infer_positive(labels) for labels in classes] == [0, 1, 1, None, None, None]


@pytest.mark.parametrize("dtype", ["str", "object", "category", "string[python]"])
def test_codes_lead_back_to_the_values(dtype):
    whole = pd.Series(["unused", "b", None, "a", "b"], dtype=dtype)
    codes, values = factorize(pd.concat([whole[3:], whole[1:]]))
    assert sorted(values) == ["a", "b"]
    assert [values[c] if c >= 0 else None for c in codes] == ["a", "b", "b", None, "a", "b"]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("customer_id", range(100), "identifier"),
        ("PassengerId", range(100), "identifier"),
        ("Unnamed: 0", range(10), "identifier"),
        ("counter", range(1, 1001), "identifier"),
        ("email", [f"{i}@example.org" for i in range(100)], "identifier"),
        ("paid", range(0, 700, 7), "number"),
        ("store_id", [1, 2, 3] * 30, "number"),
        ("gain", [0] * 92 + [*range(1, 9)], "number"),
        ("remark", [f"called back on day {i}" for i in range(100)], "text"),
        ("state", [f"S{i % 50}" for i in range(200)], "category"),
        ("flag", [True, False], "category"),
        ("marked", ["x", None], "category"),
        ("day", pd.date_range("2024-01-01", periods=50), "date"),
        ("zero", [0] * 10, "constant"),
        ("blank", [math.nan] * 10, "constant"),
    ],
)
def test_a_column_gets_its_kind(name, cells, kind):
    column = pd.Series(cells, name=name)
    assert column_kind(column) == column_kind(column, factorize(column)[1]) == kind


def test_a_table_gets_text_names_and_is_not_modified():
    table = pd.DataFrame([[1, 2, 3]], columns=[0, "income", "income"])
    checked = checked_table(table, argument="table")
    assert (list(checked), list(table)) == (["0", "income", "income.1"], [0, "income", "income"])
    with pytest.raises(InputError, match="Did you mean 'income'"):
        require_column(checked, "Incme", argument="target")


def test_exports_hold_no_formula_and_no_nan():
    table = pd.DataFrame({"=a": ["=1+1", " @x", "a;=b", None], "n": [-1.5, np.inf, np.nan, 2]})
    cells = list(csv.reader(io.StringIO(csv_text(table))))
    assert [row[0] for row in cells] == ["'=a", "'=1+1", "' @x", "a;'=b", ""]
    assert [row[1] for row in cells] == ["n", "-1.5", "inf", "", "2.0"]
    assert [row["n"] for row in records(table)] == [-1.5, None, None, 2]


@pytest.mark.parametrize(
    "cells",
    [
        range(137),
        np.random.default_rng(0).normal(size=500),
        [*np.linspace(-1.7, 1.7, 50) * 1e308, None],
        [2**62 + i for i in range(50)],
        [0, 0, 0],
        [math.nan],
        ["a", "b", "a", None],
        pd.date_range("2024-01-01", periods=50),
    ],
)
def test_a_profile_counts_every_value_once_and_is_strict_json(cells):
    column = pd.Series(cells, name="x")
    profile = profile_column(column)
    assert sum(profile.counts) == column.count()
    assert len(profile.counts) == (len(profile.edges) - 1 if profile.edges else len(profile.values))
    assert (profile.distinct, profile.missing) == (column.nunique(), column.isna().mean())
    assert json.loads(json.dumps(dataclasses.asdict(profile), allow_nan=False))["name"] == "x"


@pytest.mark.parametrize(
    ("typed", "cells", "expected"),
    [
        (" 42 ", [1], 42),
        ("2,5", [1], 2.5),
        ("1.250", [1.5], 1.25),
        ("05", [1], 5),
        (3, [1.5], 3.0),
        ("yes", ["No", "Yes"], "Yes"),
        (1, ["0", "1"], "1"),
        ("1234", ["01234"], "1234"),
        ("NA", ["EU"], "NA"),
        ("false", [True], False),
        ("2", pd.Categorical([1, 2]), 2),
        ("31/01/2024", pd.to_datetime(["2020-01-01"]), pd.Timestamp("2024-01-31")),
    ],
)
def test_a_typed_value_takes_the_type_of_its_column(typed, cells, expected):
    value = parse_cell(typed, pd.Series(cells, name="x"))
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    "typed", ["many", "5k", "1,234", "inf", "1e9999999", 10**400, [1]], ids=range(7)
)
def test_a_value_that_is_no_number_names_its_column(typed):
    with pytest.raises(InputError, match="age cannot be") as raised:
        parse_cell(typed, pd.Series([1], name="age"))
    assert raised.value.column == "age"
