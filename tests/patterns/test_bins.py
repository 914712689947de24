import pickle
import re

import numpy as np
import pandas as pd
import pytest

from whywhere import InputError, Pattern
from whywhere.patterns.bins import check_bins, code_column, default_cuts

RANDOM = np.random.default_rng(0)
NORMAL = RANDOM.normal(size=2000)
COLUMNS = {
    "normal": NORMAL,
    "tiny": NORMAL * 1e-12,
    "offset": NORMAL + 1e12,
    "float32": NORMAL.round(1).astype(np.float32),
    "nullable": pd.array([*range(100), None], "Int64"),
    "infinite": [*NORMAL, np.inf, -np.inf, np.nan],
    "zeros": np.where(RANDOM.random(2000) < 0.92, 0, np.abs(NORMAL)),
    "middle": np.where(RANDOM.random(2000) < 0.6, 0.123456789, NORMAL),
    "capped": np.minimum(NORMAL, -1),
}


def holds(label, text):
    """Read a label as a person would, against a cell as it is printed."""
    if label == "(missing)":
        return text in ("nan", "<NA>")
    if label[0] in "≤>":
        return (float(text) > float(label[1:])) == (label[0] == ">")
    low, high = map(float, re.fullmatch(r"\((.+), (.+)\]", label).groups())
    return low < float(text) <= high


@pytest.mark.parametrize("name", COLUMNS)
def test_default_bins_are_true_as_printed_and_none_is_empty(name):
    column = pd.Series(COLUMNS[name])
    coded = code_column(column)
    assert len(coded.labels) > 1
    assert set(coded.codes) == set(range(len(coded.labels)))
    for cell, code in zip(column.array, coded.codes, strict=True):
        assert holds(coded.labels[code], str(cell))
        assert coded.code_of(cell) == code


def test_quartiles_hold_a_quarter_each():
    shares = np.bincount(code_column(pd.Series(NORMAL)).codes) / len(NORMAL)
    assert shares == pytest.approx([0.25] * 4, abs=0.01)


@pytest.mark.parametrize("name", ["zeros", "middle", "capped"])
def test_a_dominant_value_has_a_bin_of_its_own(name):
    column = pd.Series(COLUMNS[name])
    coded, mode = code_column(column), column.mode()[0]
    assert list(coded.codes == coded.code_of(mode)) == list(column == mode)


@pytest.mark.parametrize("cells", [[0, 0], [1.0, 2.0, None], [np.nan], list("abc"), [True, False]])
def test_few_values_stay_categories(cells):
    assert default_cuts(pd.Series(cells)) is None


def test_values_that_read_the_same_are_one_item():
    coded = code_column(pd.Series([1, "1", 2.0, None, "(missing)"], dtype=object))
    assert [coded.labels[code] for code in coded.codes] == ["1", "1", "2", *["(missing)"] * 2]
    assert (len(coded.labels), coded.code_of("unseen")) == (3, -1)


def test_dates_fall_into_periods():
    dates = pd.Series(pd.date_range("2020-01-01", "2021-12-31", tz="Europe/Rome"))
    coded = code_column(dates)
    assert (len(coded.labels), coded.labels[coded.code_of(dates[100])]) == (8, "2020Q2")


@pytest.mark.parametrize(
    ("bins", "message"),
    [
        ("equal", "Give 'quantile'"),
        ({"agee": [1]}, "Did you mean 'age'"),
        ({"age": 4}, "list of finite numbers"),
        ({"age": [np.nan]}, "list of finite numbers"),
        ({"age": range(101)}, "limit is 100"),
    ],
)
def test_bad_cuts_are_named(bins, message):
    with pytest.raises(InputError, match=message):
        check_bins(bins, pd.DataFrame({"age": [1, 2]}))


def test_a_pattern_is_a_value():
    pattern = Pattern({"a": "1", "b": ">2"})
    assert len({pattern, Pattern({"b": ">2", "a": "1"}), pickle.loads(pickle.dumps(pattern))}) == 1
    with pytest.raises(TypeError):
        pattern["a"] = "2"
