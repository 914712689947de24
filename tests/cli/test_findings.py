"""The options of `whywhere explore` for findings, cuts by divergence, groups and baselines."""

import json

import pytest
from tests.cli.test_commands import COMPAS, CUTS, run

import whywhere as ww


def test_findings_are_sentences_and_can_be_remeasured(tmp_path):
    assert "1. Among 1,214 rows with race=African-American" in run(
        f"{COMPAS} {CUTS} --show findings"
    )
    later = ww.load_sample("compas")[:2000]
    later.to_csv(tmp_path / "later.csv", index=False)
    again = run(f"{COMPAS} {CUTS} --show findings --remeasure {tmp_path}/later.csv --format json")
    first = json.loads(again)[0]
    assert first["count"] == len(later.query("race == 'African-American' and priors > 3"))
    assert first["holds"]


def test_cuts_by_divergence_and_groups():
    assert "0.3784" in run(f"{COMPAS} --bins divergence --limit 1")
    assert "age=(24, 32]" in run(f"{COMPAS} --bins divergence --show intervals")
    group = "--group race=rest=Asian,Hispanic --item race=rest --max-length 1 --format json"
    [row] = json.loads(run(f"{COMPAS} {group}"))
    assert row["count"] == ww.load_sample("compas")["race"].isin(["Asian", "Hispanic"]).sum()


def test_predictions_against_themselves_show_no_change():
    assert "Nothing stands out" in run(f"{COMPAS} --baseline predicted --show findings")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--bins divergence --bins age=30", "takes no other cuts"),
        ("--group race=Asian", "COLUMN=NAME=VALUE,VALUE"),
        ("--baseline older", "older"),
    ],
)
def test_mistakes_get_a_sentence(options, message):
    assert message in run(f"{COMPAS} {options}", exit_code=2)
