"""Partitions on local threads, against the same rows in one table."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tests.cluster.machines import assert_same, assert_same_frames, write_parts

import whywhere as ww
from whywhere.cluster import parquet
from whywhere.cluster.runner import Threads
from whywhere.patterns import levels
from whywhere.patterns.bins import default_cuts, quartile_cuts
from whywhere.where.partitioned import shards, survey
from whywhere.where.partitioned.order import Ordered
from whywhere.where.subgroups import Subgroups

LABELS = {"target": "default", "prediction": "predicted"}
PEOPLE = ["region", "job", "age", "income", "owner"]


def lend(rows):
    return np.where(rows["job"] == "cook", 0.9, rows["age"] / 100)


@pytest.fixture(scope="module")
def files(loans, tmp_path_factory):
    return write_parts(loans, tmp_path_factory.mktemp("loans"))


@pytest.fixture
def both(files, loans):
    return [ww.explore(one, **LABELS, min_support=0.01) for one in (files, loans)]


@pytest.mark.parametrize(
    "options",
    [
        LABELS,
        LABELS | {"positive": "no", "bins": {"age": [30], "income": []}, "max_length": 2},
        LABELS | {"groups": {"job": {"ground": ["clerk", "cook"]}}},
        LABELS | {"baseline": "chance", "attributes": PEOPLE},
        {"target": "default", "prediction": "chance", "threshold": 0.7},
        {"target": "job", "prediction": "job", "positive": "cook"},
        {"target": "default", "model": lend, "features": ["job", "age"], "classes": ["no", "yes"]},
        {"score": "income"},
        {"score": "age"},
        {"score": "owner"},
        {"target": "price", "prediction": "estimate"},
        {"target": "price", "prediction": "estimate", "baseline": "older"},
    ],
    ids=lambda options: "+".join(options),
)
def test_sorted_files_give_the_result_of_one_table(files, loans, options):
    assert_same(*(ww.explore(one, **options, min_support=0.04) for one in (files, loans)))


def test_deep_trees_in_small_batches_give_the_same_sums(tmp_path, monkeypatch):
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.random((9_000, 9)) < 0.4).add_prefix("c")
    table["score"] = random.integers(100, size=len(table))
    monkeypatch.setattr(levels, "BATCH", 700)
    # Partitions this long are projected.
    files = write_parts(table.sort_values(["c0", "c1"]), tmp_path, 4_500)
    found, expected = (ww.explore(one, score="score", min_support=0.01) for one in (files, table))
    columns = ["pattern", "count", "denominator"]
    assert len(found) > 5_000
    assert found.table(sort="count")[columns].equals(expected.table(sort="count")[columns])
    assert_same_frames(found.table(sort="count"), expected.table(sort="count"))


def test_patterns_that_are_frequent_in_one_file_only_cost_nothing(tmp_path):
    # Each file alone has 2^30 frequent patterns.
    table = pd.DataFrame({f"c{n}": np.repeat(list("abcdef"), 500) for n in range(30)})
    table = table.assign(kind=["x", "y"] * 1_500, score=np.arange(3_000) % 7)
    found = ww.explore(write_parts(table, tmp_path), score="score", min_support=0.2)
    assert sorted(map(str, found.table()["pattern"])) == ["kind=x", "kind=y"]


def test_every_view_is_that_of_one_table(both, loans):
    found, expected = both
    assert found.set_aside.keys() == {"chance"}
    assert len(expected.findings()) > 1
    for view in (
        lambda one: one.findings(),
        lambda one: one.items(),
        lambda one: one.table("fpr", prune=0.02, containing={"job": "pilot"}),
        lambda one: one.table(row=loans.iloc[7], max_q=0.5),
        lambda one: one.global_divergence(),
        lambda one: one.corrective_items(limit=30),
        lambda one: one.remeasure(loans.iloc[::2]),
    ):
        assert_same_frames(view(found), view(expected))
    frequent, rare = {"job": "pilot", "owner": True}, {"region": "south", "job": "(missing)"}
    for pattern in (frequent, rare, {}):
        assert found.sentence(pattern) == expected.sentence(pattern)
        assert found.confusion(pattern) == expected.confusion(pattern)
        assert found.positions(pattern).tolist() == expected.positions(pattern).tolist()
        assert_same_frames(found.rows(pattern), expected.rows(pattern))
        assert found.shapley(pattern).equals(expected.shapley(pattern))
        assert_same_frames(found.lattice(pattern).nodes, expected.lattice(pattern).nodes)


def test_a_saved_or_pickled_result_keeps_all_that_needs_no_rows(both, tmp_path):
    found, expected = both
    found.save(tmp_path)
    pattern = {"job": "pilot", "owner": True}
    for copy in (Subgroups.load(tmp_path), pickle.loads(pickle.dumps(found))):
        assert_same(copy, expected)
        assert copy.shapley(pattern).equals(expected.shapley(pattern))
        assert copy.verdict() == expected.verdict()
        with pytest.raises(ww.InputError, match="Explore the dataset again"):
            copy.rows(pattern)


def test_what_needs_all_rows_at_once_says_so(both, monkeypatch):
    found = both[0]
    with pytest.raises(ww.InputError, match="found in partitions"):
        found.hierarchy("age")
    with pytest.raises(ww.InputError, match="not by its position"):
        found.table(row=3)
    with pytest.raises(ww.InputError, match="no value 'diver'"):
        found.describe({"job": "diver"})
    monkeypatch.setattr(shards, "MAX_FETCHED", 100)
    with pytest.raises(ww.InputError, match="at most 9 are fetched"):
        found.rows({"job": "cook"})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rank_by": "age"}, "A ranking needs all rows"),
        (LABELS | {"bins": "divergence"}, "Cutting by divergence needs"),
        (LABELS | {"algorithm": "apriori"}, "'apriori' needs"),
        (LABELS | {"target": "defualt"}, "Did you mean 'default'"),
        (LABELS | {"positive": "maybe"}, "'maybe' is not one of"),
        (LABELS | {"target": "price"}, "more than the limit of 1,000 classes"),
        (LABELS | {"groups": {"job": {"wet": ["diver"]}}}, "has 'diver'"),
        ({"score": "job"}, "must hold numbers"),
    ],
)
def test_unusable_options_are_refused(files, options, message):
    with pytest.raises(ww.InputError, match=message):
        ww.explore(files, **options)


def test_the_pattern_limit_is_that_of_one_table(files, loans):
    size, messages = len(ww.explore(loans, **LABELS)), set()
    assert len(ww.explore(files, **LABELS, max_patterns=size)) == size
    for one in (files, loans):
        with pytest.raises(ww.InputError, match="a maximum length of") as refusal:
            ww.explore(one, **LABELS, max_patterns=size - 1)
        messages.add(str(refusal.value))
    assert len(messages) == 1


def test_kinds_come_from_the_whole_dataset(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "SKETCH_HASHES", 256)
    monkeypatch.setattr(survey, "COUNTED_HASHES", 700)
    monkeypatch.setattr(survey, "DOUBT", 0.3)
    at = np.arange(2_000)
    table = pd.DataFrame(
        {
            "counter": at + 1,
            "restarts": at % 500,
            "order_no": at * 3,
            "ticket_no": np.minimum(at, 1_998) * 3,
            "store_id": at % 100,
            "user_id": at % 101,
            "half": [f"v{n % 1_000}" for n in at],
            "over_half": [f"v{n % 1_001}" for n in at],
            "remark": [f"a b c d {n}" for n in at],
            "same": "x",
            "same_in_each": at // 500,
            "eleven": at // 182,
            "empty": np.nan,
            "flag": pd.array([True] * 1_999 + [None], "boolean"),
            "huge": pd.array([None, *[1] * 1_000, *[2**60 + 1] * 999], "Int64"),
            "day": pd.Timestamp("2020-01-01", tz="Europe/Rome") + pd.to_timedelta(at * 9, "h"),
            "score": np.sin(at),
        }
    )
    table.to_parquet(tmp_path / "whole.parquet")
    expected = ww.explore(ww.read_table(tmp_path / "whole.parquet"), score="score", max_length=2)
    aside = {"counter", "order_no", "user_id", "over_half", "remark", "same", "empty"}
    assert expected.set_aside.keys() == aside
    files = write_parts(table, tmp_path / "parts")
    assert_same(ww.explore(files, score="score", max_length=2), expected)


def test_hive_columns_and_files_that_differ_make_one_table(tmp_path, monkeypatch):
    parts = {
        "year=2023/zip=01234": {
            "n": pa.array([1, 2], pa.int8()),
            "job": pd.Categorical(["a", "b"]),
        },
        "year=2024/zip=__HIVE_DEFAULT_PARTITION__": {"n": [2.5, 1.0], "job": pa.nulls(2)},
        "year=2024/zip=a%2Fb": {"job": ["c", "a"]},
    }
    for place, (folder, columns) in enumerate(parts.items()):
        (tmp_path / folder).mkdir(parents=True)
        rows = pa.table(columns | {"score": [place, 7]})
        pq.write_table(rows, tmp_path / folder / "data.parquet")
        pq.write_table(rows[:0], tmp_path / folder / "empty.parquet")
    (tmp_path / "_SUCCESS").touch()
    table = pd.DataFrame(
        {
            "n": [1, 2, 2.5, 1, None, None],
            "job": pd.Categorical(["a", "b", None, None, "c", "a"]),
            "score": [0, 7, 1, 7, 2, 7],
            "year": [2023] * 2 + [2024] * 4,
            "zip": ["01234", "01234", None, None, "a/b", "a/b"],
        }
    )
    for rows in (2, 500):
        monkeypatch.setattr(parquet, "PARTITION_ROWS", rows)
        found = ww.explore(tmp_path, score="score")
        assert_same(found, ww.explore(table, score="score"))
        assert_same_frames(found.rows({}), table)


def test_a_model_gets_the_categories_of_all_files_in_their_order(loans, tmp_path):
    def rate(rows):
        return (rows["region"] > "east") * 0.3 + rows["region"].cat.codes * 0.3

    table = loans[["region", "job", "default"]].astype({"region": "category"})
    table["region"] = table["region"].cat.as_ordered()
    for place, part in enumerate((table[:1_000], table[1_000:])):
        part = part.assign(region=part["region"].cat.remove_unused_categories())
        part.to_parquet(tmp_path / f"{place}.parquet", row_group_size=500)
    options = {"target": "default", "model": rate, "features": ["region"]}
    assert_same(ww.explore(tmp_path, **options), ww.explore(table, **options))


def test_unreadable_datasets_are_refused(tmp_path, loans):
    def refused(message):
        with pytest.raises(ww.InputError, match=message):
            ww.explore(tmp_path, score="price")

    refused("no such Parquet file")
    loans.assign(price=loans["price"].mask(loans.index == 2_345, np.inf)).pipe(
        write_parts, tmp_path
    )
    refused("in row 2345 ")
    found = ww.explore(tmp_path, score="age", max_length=1)
    loans.head(9).astype({"age": str}).to_parquet(tmp_path / "000000000.parquet")
    with pytest.raises(ww.InputError, match="has changed since"):
        found.rows({})
    refused("do not make one table")
    (tmp_path / "notes.txt").write_text("no table")
    refused("notes.txt. It is not Parquet")


@pytest.mark.parametrize("seed", range(8))
def test_order_statistics_and_cuts_are_exact(seed):
    random = np.random.default_rng(seed)
    numbers = random.standard_cauchy(900).round(seed % 4) * 10.0 ** random.integers(-9, 9)
    numbers[random.random(900) < seed / 12] = random.choice([0.0, -0.0, 7.25])
    numbers[:3] = np.nan, np.inf, -np.inf
    ordered = Ordered(Threads(1), np.asarray, np.split(np.sort(numbers), [0, 10, 700]))
    expected, ranks = np.sort(numbers[3:]), [0, 896, *random.integers(897, size=5)]
    assert ordered.take(ranks).tolist() == expected[ranks].tolist()
    assert quartile_cuts(ordered) == default_cuts(pd.Series(numbers))
