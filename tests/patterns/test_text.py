import numpy as np
import pandas as pd
import pytest

from whywhere.patterns.text import factorize_quickly

# Each size around a word's edge, and values that differ in their middle only.
TRICKY = [
    *("x" * size for size in range(35)),
    *("x" * place + "y" + "x" * (32 - place) for place in range(33)),
    *("\0", "\0\0", "x\0", "≤24", "naïve", None),
]


def decoded(column):
    codes, values = factorize_quickly(column)
    assert len(set(values)) == len(values)
    assert set(codes[codes >= 0]) == set(range(len(values)))
    return [None if code < 0 else values[code] for code in codes]


@pytest.mark.parametrize("values", [TRICKY, [""], [None], ["a"], [str(n) for n in range(300)]])
def test_codes_lead_back_to_the_text(values):
    cells = [values[at] for at in np.random.default_rng(0).integers(len(values), size=3000)]
    column = pd.Series(cells, dtype="str")
    assert decoded(column) == cells
    assert decoded(column.iloc[13:-5]) == cells[13:-5]
    assert decoded(pd.concat([column.iloc[5:99], column])) == cells[5:99] + cells
    assert decoded(column.astype(object)) == cells
    assert decoded(column.astype("string[pyarrow]")) == cells


@pytest.mark.parametrize("cells", [["a", "b", "a"], ["abcdefg", "", "g", "fg", "g", ""]])
def test_the_last_bytes_of_a_buffer_are_read_like_any_others(cells):
    assert decoded(pd.Series(cells, dtype="str")) == cells
