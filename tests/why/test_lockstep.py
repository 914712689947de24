"""A batch must give exactly what single calls give."""

import threading
import time

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import whywhere as ww
from whywhere.errors import InputError, ModelError
from whywhere.models.binding import BoundModel


def make(handle_unknown):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "income": random.normal(50, 15, 260).round(1),
            "age": random.integers(0, 400, 260),
            "city": random.choice(["Oslo", "Rome", "Bern"], 260),
        }
    )
    labels = (table["income"] + table["age"] / 10 > 65) ^ (table["city"] == "Oslo")
    encoder = OneHotEncoder(handle_unknown=handle_unknown, sparse_output=False)
    model = make_pipeline(
        make_column_transformer((encoder, ["city"]), remainder="passthrough"),
        RandomForestClassifier(5, random_state=0),
    ).fit(table, labels)
    return ww.Explainer(model, table[:200]), table[200:].to_dict("records")


def test_a_batch_equals_single_calls_and_merges_their_model_calls(monkeypatch):
    explainer, rows = make("ignore")
    odd = [{"city": "Lima"}, {"city": None}, {"age": 2.5}, {"age": None}, {"income": None}]
    rows = [*(rows[0] | change for change in odd), *rows]
    calls, outputs = [], BoundModel.outputs
    monkeypatch.setattr(BoundModel, "outputs", lambda *given: calls.append(1) or outputs(*given))
    singly = [explainer.lace(row).to_dict() for row in rows]
    single_calls = len(calls)
    assert [one.to_dict() for one in explainer.lace_each(rows)] == singly
    assert len(calls) - single_calls < single_calls / 3
    assert not list(explainer.lace_each([]))


@pytest.mark.parametrize("change", [{"city": "Lima"}, {"income": np.inf}, {"age": [1]}])
def test_a_bad_row_raises_its_own_error_in_its_turn_and_leaves_no_thread(change):
    explainer, rows = make("error")
    rows[2] |= change
    with pytest.raises((InputError, ModelError)) as alone:
        explainer.lace(rows[2])
    before = set(threading.enumerate())
    batch = explainer.lace_each(rows[:20])
    assert [next(batch).values["age"] for _ in range(2)] == [row["age"] for row in rows[:2]]
    with pytest.raises(alone.type) as together:
        next(batch)
    assert str(together.value) == str(alone.value)
    assert together.value.column == alone.value.column == next(iter(change))
    deadline = time.monotonic() + 30
    while set(threading.enumerate()) - before and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not set(threading.enumerate()) - before


def test_any_other_model_is_called_row_by_row_in_the_callers_thread():
    threads = set()

    def model(rows):
        threads.add(threading.current_thread())
        return (rows["a"] > 4).astype(float)

    table = pd.DataFrame({"a": range(10), "b": [0, 1] * 5})
    assert len(list(ww.Explainer(model, table).lace_each(table))) == 10
    assert threads == {threading.current_thread()}
