import pandas as pd
import pytest
from datasets import generated

from whywhere.errors import InputError
from whywhere.tables.kinds import column_kind
from whywhere.tables.samples import SAMPLES, load_sample, sample_path


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_a_sample_matches_its_card_and_can_open_an_analysis(sample):
    table = load_sample(sample.name)
    pd.testing.assert_frame_equal(table, pd.read_csv(sample_path(sample.name)))
    assert len(table) == sample.rows
    roles = {sample.target, sample.prediction, sample.score, sample.identifier, *sample.bins}
    assert roles - {None} <= set(table)
    assert sample.score or (sample.target and (sample.prediction or sample.learner))
    assert sample.positive is None or sample.positive in set(table[sample.target].astype(str))
    unusable = [name for name in table if column_kind(table[name]) not in ("number", "category")]
    assert unusable == ([sample.identifier] if sample.identifier else [])


def test_compas_has_the_published_error_rates():
    compas = load_sample("compas")
    flagged = compas.groupby("recidivism")["predicted"].mean()
    assert (flagged[0], 1 - flagged[1]) == pytest.approx((0.0883, 0.6985), abs=5e-5)
    subgroup = "24 < age <= 44 and priors > 3 and race == 'African-American' and sex == 'Male'"
    assert len(compas.query(subgroup)) == 794


def test_adult_has_the_published_share_of_high_incomes():
    assert (load_sample("adult")["income"] == ">50K").mean() == pytest.approx(0.2478, abs=5e-5)


@pytest.mark.parametrize("name", ["chess", "cross", "groups", "groups_10"])
def test_the_cuts_of_a_board_determine_its_class(name):
    table = load_sample(name)
    cells = [pd.cut(table[axis], [0, *cuts, 1]) for axis, cuts in SAMPLES[name].bins.items()]
    assert set(table.groupby(cells)["class"].nunique()) == {1}


def test_the_stored_samples_are_those_that_the_script_generates():
    assert load_sample("monks").equals(generated.monks())
    assert load_sample("artificial").equals(generated.artificial())


def test_an_unknown_sample_lists_the_others():
    with pytest.raises(InputError, match="compas, adult"):
        load_sample("../compas")
