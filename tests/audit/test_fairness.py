import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import whywhere as ww
from whywhere.audit import gaps

ROLES = {"target": "recidivism", "prediction": "predicted"}


@pytest.fixture(scope="module")
def compas():
    return ww.load_sample("compas")


@pytest.fixture(scope="module")
def result(compas):
    return ww.fairness(compas, ["race", "sex"], **ROLES)


def part(frame, names, criterion):
    return frame[frame["attributes"].isin([names]) & (frame["criterion"] == criterion)]


@pytest.mark.parametrize("names", [("race",), ("sex",), ("race", "sex")])
def test_rates_gaps_and_ratios_equal_those_of_fairlearn(compas, result, names):
    from fairlearn.metrics import MetricFrame, selection_rate, true_positive_rate
    from sklearn.metrics import precision_score

    metrics = {
        "demographic_parity": selection_rate,
        "equal_opportunity": true_positive_rate,
        "predictive_parity": lambda y, p: precision_score(y, p, zero_division=np.nan),
    }
    peer = MetricFrame(
        metrics=metrics,
        y_true=compas["recidivism"],
        y_pred=compas["predicted"],
        sensitive_features=compas[list(names)],
    )
    for criterion in metrics:
        groups = part(result.groups, names, criterion)
        keys = [
            tuple(one.values()) if len(names) > 1 else one[names[0]] for one in groups["pattern"]
        ]
        assert len(keys) == len(peer.by_group)
        expected = peer.by_group[criterion].loc[keys].to_numpy()
        np.testing.assert_allclose(groups["rate"], expected)
        spread = part(result.spread(), names, criterion).iloc[0]
        assert spread["gap"] == pytest.approx(peer.difference()[criterion])
        assert spread["ratio"] == pytest.approx(peer.ratio()[criterion])
        assert result.overall[criterion] == pytest.approx(peer.overall[criterion])


def test_each_group_is_tested_against_the_other_rows(compas, result):
    groups = result.groups[result.groups["criterion"] == "demographic_parity"]
    p = []
    for group in groups.itertuples():
        inside = (compas[list(group.pattern)] == list(group.pattern.values())).all(axis="columns")
        own, others = compas["predicted"][inside].mean(), compas["predicted"][~inside].mean()
        assert (group.gap, group.ratio) == pytest.approx((own - others, own / others))
        p.append(stats.fisher_exact(pd.crosstab(inside, compas["predicted"])).pvalue)
    np.testing.assert_allclose(groups["q"], stats.false_discovery_control(p), rtol=1e-6)


def test_small_and_empty_intersections_are_listed_and_marked(compas):
    result = ww.fairness(compas, ["race", "sex", "age"], **ROLES, bins={"age": [24, 44]})
    groups = part(result.groups, ("race", "sex", "age"), "demographic_parity")
    assert len(groups) == 6 * 2 * 3
    assert groups["count"].sum() == len(compas)
    assert groups["count"].min() == 0
    small = groups[(groups["count"] < 30) & ~(groups["q"] < 0.05)]
    assert set(small["verdict"]) == {"too_small"}
    assert "too_small" not in set(groups["verdict"][groups["count"] >= 30])
    judged = part(result.spread(small=False), ("race", "sex", "age"), "demographic_parity")
    assert judged["groups"].item() == (groups["count"] >= 30).sum()
    json.dumps(result.to_dict(), allow_nan=False)


def test_it_follows_the_threshold_and_leaves_out_rows_without_an_outcome():
    table = pd.DataFrame(
        {"g": list("aaabbb"), "y": [1, 0, None, 1, 1, 0], "p": [0.9, 0.6, 0.9, 0.6, 0.3, 0.1]}
    )
    for threshold, rates in ((0.5, [1, 1 / 3]), (0.8, [0.5, 0])):
        result = ww.fairness(table, ["g"], target="y", prediction="p", threshold=threshold)
        assert part(result.groups, ("g",), "demographic_parity")["rate"].tolist() == rates
        assert result.rows_left_out == 1


def test_the_gap_interval_is_newcombes():
    # Table II of Newcombe (1998), method 10.
    first, second = gaps.rate(np.array([56, 9]), np.array([70, 10])), np.array([48, 3])
    gap = gaps.gap(first, gaps.rate(second, np.array([80, 10])))
    assert np.round([gap.low, gap.high], 4).T.tolist() == [[0.0524, 0.3339], [0.1705, 0.809]]


@pytest.mark.parametrize(
    ("rates", "sizes"),
    [
        ((0.3, 0.3), (30, 900)),
        ((0.05, 0.2), (40, 300)),
        ((0.9, 0.5), (12, 2000)),
        ((0.4, 0.1), (500, 60)),
    ],
)
def test_intervals_cover_the_true_gap_and_ratio(rates, sizes):
    random = np.random.default_rng(0)
    first, second = (
        gaps.rate(random.binomial(size, rate, 5000), np.full(5000, size))
        for rate, size in zip(rates, sizes, strict=True)
    )
    for how, truth in ((gaps.gap, rates[0] - rates[1]), (gaps.ratio, rates[0] / rates[1])):
        found = how(first, second)
        assert 0.93 <= np.mean((found.low <= truth) & (truth <= found.high)) <= 0.98


@pytest.mark.parametrize("rates", [[0.05] * 8, [0.4] * 8, [0.2, 0.5, 0.3, 0.3, 0.1, 0.3, 0.4, 0.3]])
def test_the_spread_allows_for_picking_the_extremes(rates):
    random, sizes = np.random.default_rng(0), np.array([2, 5, 30, 30, 80, 200, 200, 1000])
    truths = max(rates) - min(rates), min(rates) / max(rates)
    covered = [
        [
            one.low <= truth <= one.high
            for one, truth in zip(gaps.spread(hits, sizes), truths, strict=True)
        ]
        for hits in random.binomial(sizes, rates, (400, 8))
    ]
    assert np.mean(covered, axis=0).min() >= 0.95


def test_a_model_that_never_says_yes_has_no_predictive_parity_to_judge(compas):
    result = ww.fairness(compas.assign(predicted=0), ["sex"], **ROLES)
    groups = part(result.groups, ("sex",), "predictive_parity")
    assert groups["rate"].isna().all()
    assert set(groups["verdict"]) == {"too_small"}
    json.dumps(result.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    ("sensitive", "options", "message"),
    [
        ([], {}, "at least one"),
        (["rase"], {}, "rase"),
        (["age", "stay"], {"bins": {"age": [], "stay": []}}, "limit is 5,000"),
        (["sex"], {"target": "stay", "prediction": "priors"}, "numbers"),
        (["sex"], {"target": "charge", "prediction": "charge"}, "positive"),
        (["sex"], {"prediction": None}, "either"),
    ],
)
def test_what_cannot_be_measured_is_refused(compas, sensitive, options, message):
    with pytest.raises(ww.InputError, match=message):
        ww.fairness(compas, sensitive, **ROLES | options)
