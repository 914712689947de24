import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from tests.where.reference import explore, listed, random_table

import whywhere as ww
from whywhere.patterns import counting, search, text, tree
from whywhere.patterns.kernels import compiled
from whywhere.where import marginals
from whywhere.where.query import Query
from whywhere.where.subgroups import Subgroups
from whywhere.where.warmup import warm_up

RARE = {"race": "Asian", "sex": "Male", "priors": ">3"}


@pytest.mark.parametrize(
    ("options", "condition"),
    [
        ({"min_length": 2, "max_length": 3}, "2 <= length <= 3"),
        ({"max_length": 1000}, "length > 0"),
        ({"min_support": 0.3}, "support >= 0.3"),
        ({"sign": "positive"}, "divergence > 0"),
        ({"sign": "negative", "min_length": 3}, "divergence < 0 and length >= 3"),
    ],
)
def test_filters_keep_the_order(compas, options, condition):
    assert listed(compas.table("fpr", **options)) == listed(compas.table("fpr").query(condition))


@pytest.mark.parametrize("wanted", [{}, {"sex": "Male"}, {"stay": "≤7", "charge": "F"}, RARE])
def test_containing_finds_the_supersets(compas, wanted):
    expected = [one for one in listed(compas.table()) if set(wanted.items()) <= set(one)]
    assert listed(compas.table(containing=wanted)) == expected


@pytest.mark.parametrize("descending", [True, False])
@pytest.mark.parametrize("sort", ["length", "support", "denominator", "rate", "t", "fnr_t"])
def test_any_column_sorts_with_undefined_values_last(sort, descending):
    found = explore(random_table(0), min_support=0.01)
    table = found.table("fpr", sort=sort, descending=descending, also=["fnr"])
    expected = table.sort_values(
        [sort, "denominator", "length"], ascending=[not descending, False, True]
    )
    assert list(expected.index) == list(table.index)
    other = found.table("fnr").set_index("pattern")["divergence"].to_dict()
    np.testing.assert_array_equal(table["fnr_divergence"], [other[one] for one in table["pattern"]])


def test_points_include_the_extremes(compas):
    table = listed(compas.table("fpr"))
    assert listed(compas.points(Query("fpr"), limit=200)) == table
    points = listed(compas.points(Query("fpr"), limit=40))
    assert (len(set(points)), points[:5], points[-5:]) == (40, table[:5], table[-5:])
    assert (("sex", "Male"),) in points


def test_a_pattern_need_not_be_frequent(compas):
    rows = ww.load_sample("compas").query("race == 'Asian' and sex == 'Male' and priors > 3")
    pd.testing.assert_frame_equal(compas.rows(RARE), rows)
    divergence = (rows["recidivism"] != rows["predicted"]).mean() - compas.overall()
    assert compas.shapley(RARE).sum() == pytest.approx(divergence)
    assert compas.lattice(RARE).nodes["divergence"].iloc[-1] == pytest.approx(divergence)
    assert (
        np.trace(compas.confusion(RARE).counts) == (rows["recidivism"] == rows["predicted"]).sum()
    )
    assert compas.corrective_items(pattern=RARE).empty


def test_the_empty_pattern_is_the_whole_table(compas):
    assert len(compas.rows({})) == 6172
    assert compas.shapley({}).empty
    assert len(compas.lattice({}).nodes) == 1
    assert compas.sentence({}, "fpr") == "Among all 6,172 rows, the false positive rate is 8.8%."


def test_an_undefined_rate_is_never_zero():
    table = pd.DataFrame(
        {"a": list("xxyy"), "b": list("uvuu"), "y": [0, 0, 1, 1], "p": [1, 0, 1, 0]}
    )
    found = explore(table)
    assert "undefined" in found.sentence({"a": "y"}, "fpr")
    assert found.sentence({"a": "y", "b": "v"}) == "No row has a=y, b=v."
    np.testing.assert_array_equal(found.shapley({"a": "y", "b": "u"}, "fpr"), [np.nan, 0.25])
    last = found.global_divergence("fpr").iloc[-1]
    assert (last["value"], np.isnan(last["global"])) == ("y", True)


def test_the_lattice_joins_each_subset_to_those_one_item_longer(compas):
    lattice = compas.lattice({"race": "African-American", "sex": "Male", "priors": "≤0"}, "fpr")
    nodes = lattice.nodes.set_index("id")
    assert (len(nodes), len(lattice.edges)) == (8, 12)
    for edge in lattice.edges.itertuples():
        before, after = nodes.loc[edge.source], nodes.loc[edge.target]
        assert after["pattern"] == {**before["pattern"], edge.attribute: edge.value}
        assert after.drop("corrective").to_dict() == compas.describe(after["pattern"], "fpr")
        assert edge.change == pytest.approx(after["divergence"] - before["divergence"])
        assert edge.corrective == (abs(after["divergence"]) < abs(before["divergence"]))
    assert nodes["corrective"].iloc[-1]
    assert not nodes["corrective"][:4].any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda found: found.shapley({"age": 30}), "no value '30'. Its values are '≤24'"),
        (lambda found: found.rows({"sx": "Male"}), "Did you mean 'sex'"),
        (lambda found: found.lattice({"predicted": 1}), "not an attribute"),
        (lambda found: found.rows("sex=Male"), "maps columns to values"),
        (lambda found: found.table(containing={"sex": "male"}), "no value 'male'"),
        (lambda found: found.table("mae"), "no metric 'mae'"),
        (lambda found: found.table(also=["f1"]), "no metric 'f1'"),
        (lambda found: found.table(prune=-1), "pruning threshold"),
        (lambda found: found.table(sort="fnr_t"), "Cannot sort by"),
        (lambda found: found.table(limit=-1), "limit=-1"),
    ],
)
def test_a_mistake_gets_a_message_that_names_it(compas, call, message):
    with pytest.raises(ww.InputError, match=message):
        call(compas)


def test_a_lattice_has_a_length_limit():
    table = pd.DataFrame(np.eye(13, dtype=int)).assign(score=range(13))
    with pytest.raises(ww.InputError, match="limit for a lattice is 12"):
        ww.explore(table, score="score", max_length=1).lattice(dict.fromkeys(range(13), 0))


@pytest.mark.parametrize("outcome", [{"target": "y", "prediction": "p"}, {"score": "y"}])
@pytest.mark.parametrize("support", [0.05, 1])
def test_a_saved_copied_or_pickled_result_answers_alike(tmp_path, outcome, support):
    table = random_table(3)
    found = ww.explore(table, **outcome, min_support=support)
    found.save(tmp_path)
    loaded = Subgroups.load(tmp_path, table)
    for other in (loaded, copy.deepcopy(found), pickle.loads(pickle.dumps(loaded))):
        assert json.dumps(other.to_dict(), allow_nan=False) == json.dumps(found.to_dict())
        assert other.confusion({"z": "p"}) == found.confusion({"z": "p"})
        for metric in found.metrics[:4]:
            query = Query(metric, prune=0.01, containing={"z": "p"})
            assert other.page(query, limit=9).table.equals(found.page(query, limit=9).table)
            assert other.global_divergence(metric).equals(found.global_divergence(metric))
            assert other.corrective_items(metric).equals(found.corrective_items(metric))
    warm_up()
    kernels = (search.search, counting._count_paths, text._encode, tree._find, marginals._walk)
    assert [len(compiled(kernel).signatures) for kernel in kernels] == [1] * len(kernels)


def test_saving_and_loading_refuse_what_would_go_wrong(tmp_path, compas):
    table = ww.load_sample("compas")
    with pytest.raises(ww.InputError, match="no complete saved subgroups"):
        Subgroups.load(tmp_path, table)
    compas.save(tmp_path)
    with pytest.raises(ww.InputError, match="already holds"):
        compas.save(tmp_path)
    with pytest.raises(ww.InputError, match="this one has 10"):
        Subgroups.load(tmp_path, table.head(10))
    (tmp_path / "subgroups.json").write_text('{"format_version": 99}')
    with pytest.raises(ww.InputError, match="format 99"):
        Subgroups.load(tmp_path, table)


def test_plots_show_users_text_as_it_is():
    name = r"$\nope{$"
    found = explore(random_table(0).rename(columns={"z": name}))
    pattern, figure = {name: "p", "b": "q"}, Figure()
    bars, shapley, lattice = figure.subplots(3)
    found.plot(limit=3, ax=bars)
    found.plot(pattern=pattern, ax=shapley)
    found.lattice(pattern).plot(threshold=0.01, ax=lattice)
    figure.draw_without_rendering()
    assert [bar.get_width() for bar in bars.patches] == list(found.table(limit=3)["divergence"])
    assert {label.get_text() for label in shapley.get_yticklabels()} == set(pattern)
    assert len(lattice.texts) == 4
