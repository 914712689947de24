"""Values from Pastor's thesis, recomputed from the public data, and the divexplorer package."""

import numpy as np
import pytest
from divexplorer import DivergenceExplorer, DivergencePatternProcessor
from tests.where.reference import explore, random_table

import whywhere as ww
from whywhere.where.valuations import power

BLACK_MEN = {"race": "African-American", "sex": "Male"}
WORST = {"age": "(24, 44]", "priors": ">3", **BLACK_MEN}


def test_compas_overall(compas):
    assert (len(compas), compas.rows_used) == (154, 6172)
    assert [round(compas.overall(metric), 4) for metric in ("fpr", "fnr")] == [0.0883, 0.6985]


@pytest.mark.parametrize(
    ("metric", "pattern", "expected"),
    [
        ("fpr", WORST, (794, 0.2197, 7.12)),
        ("fnr", {"age": "(24, 44]", "priors": "≤0", "stay": "≤7"}, (915, 0.2364, 12.09)),
        ("error", {"age": "≤24", "race": "African-American", "stay": "≤7"}, (625, 0.098, 4.71)),
        ("accuracy", {"priors": "≤0", "race": "Caucasian", "stay": "≤7"}, (732, 0.1406, 8.43)),
    ],
)
def test_compas_leading_patterns(compas, metric, pattern, expected):
    top = compas.table(metric, limit=1).iloc[0]
    assert top["pattern"] == pattern
    assert (top["count"], round(top["divergence"], 4), round(top["t"], 2)) == expected
    assert compas.describe(pattern, metric) == top.to_dict()


def test_compas_item_contributions(compas):
    shapley = compas.shapley(WORST, "fpr").round(4).to_dict()
    assert shapley == {"priors": 0.1423, "race": 0.0512, "age": 0.0191, "sex": 0.0072}
    influence = compas.global_divergence("fpr").set_index("value")["global"].round(5)
    assert list(influence[[">3", "African-American", "Caucasian"]]) == [0.01262, 0.00869, -0.00607]
    first = compas.corrective_items("fpr").iloc[0]
    assert (first["pattern"], first["attribute"], first["value"]) == (BLACK_MEN, "priors", "≤0")
    assert (round(first["before"], 4), round(first["after"], 4)) == (0.0624, 0.0094)
    assert round(first["t"], 1) == 2.8


def test_compas_pruning(explore_compas):
    found = explore_compas(min_support=0.05)
    assert (len(found), len(found.table("fpr", prune=0.02))) == (318, 53)


def test_law_school_scores_and_ranks():
    law = ww.load_sample("law")
    options = {"bins": {"LSAT": [33, 41], "UGPA": [3.0, 3.5]}, "min_support": 0.005}
    scores = ww.explore(law, score="ZFYA", **options).table()
    assert (len(law), len(scores)) == (21_791, 163)
    assert list(scores["divergence"].iloc[[0, -1]].round(4)) == [0.4115, -1.0257]
    assert list(scores["t"].iloc[[0, -1]].round(2)) == [11.09, 21.14]
    ranks = ww.explore(law, rank_by="ZFYA", rank_value=power(-0.1), **options).table()
    assert list(ranks["divergence"].iloc[[0, -1]].round(4)) == [0.0206, -0.0283]


def test_artificial_errors_are_traced_to_a_b_and_c():
    table = ww.load_sample("artificial")
    found = ww.explore(table, target="class", prediction="predicted", min_support=0.01)
    assert set(found.table("fpr", limit=2)["pattern"]) == {
        ww.Pattern(dict.fromkeys("abc", value)) for value in "01"
    }
    influence = found.global_divergence("fpr")
    assert sorted(influence["attribute"][:6]) == list("aabbcc")
    assert influence["global"][:6].min() > 2 * influence["global"][6:].abs().max()


def itemset(pattern):
    return frozenset(f"{name}={value}" for name, value in pattern.items())


@pytest.mark.filterwarnings("ignore:The inplace keyword")
@pytest.mark.parametrize("seed", range(3))
def test_agreement_with_the_divexplorer_package(seed):
    table = random_table(seed, rows=997, columns=5)
    found = explore(table, min_support=0.03)
    outcome = table.drop(columns=["y", "p"]).assign(fp=table["p"].where(table["y"] == 0))
    theirs = DivergenceExplorer(outcome).get_pattern_divergence(0.03, boolean_outcomes=["fp"])
    ours = found.table("fpr")
    assert len(ours) == len(theirs) - 1
    matched = theirs.set_index("itemset").loc[list(map(itemset, ours["pattern"]))]
    np.testing.assert_allclose(
        ours[["count", "rate", "divergence", "t"]],
        matched[["support_count", "fp", "fp_div", "fp_t"]].astype(float),
        atol=1e-12,
    )
    processor = DivergencePatternProcessor(theirs, "fp")
    for pattern in ours["pattern"][:10]:
        values = found.shapley(pattern, "fpr").rename(
            lambda name, of=pattern: itemset({name: of[name]})
        )
        assert values.to_dict() == pytest.approx(processor.shapley_value(itemset(pattern)))
    influence = found.global_divergence("fpr").itertuples(index=False)
    assert {itemset({name: value}): total for name, value, total, _ in influence} == pytest.approx(
        processor.global_shapley_value()
    )
    kept = set(processor.redundancy_pruning(0.0213)["itemset"]) - {frozenset()}
    assert set(map(itemset, found.table("fpr", prune=0.0213)["pattern"])) == kept
