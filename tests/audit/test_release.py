import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import whywhere as ww
from whywhere.cli import main

ROLES = {"target": "y", "prediction": "p"}


def decisions(rare_rows, rare_errors):
    """2,000 rows with an error rate of 10% in each region, and one rare region."""
    region = ["north", "south"] * 1000 + ["isle"] * rare_rows
    wrong = np.r_[np.arange(2000) < 200, np.arange(rare_rows) < rare_errors]
    truth = np.arange(len(region)) // 2 % 2
    return pd.DataFrame({"region": region, "y": truth, "p": truth ^ wrong})


def verdicts(result):
    return {one["region"]: verdict for one, verdict in result.groups[["pattern", "verdict"]].values}


@pytest.mark.parametrize(
    ("rows", "errors", "verdict", "said"),
    [
        (8, 8, "failed", "1 of 3"),
        (3, 1, "too_small", "Too small to judge"),
        (3, 0, "too_small", "Too small to judge"),
        (32, 7, "unconfirmed", "could be chance"),
        (300, 57, "within", "0 of 3"),
    ],
)
def test_a_group_of_any_size_gets_a_verdict_that_is_said_aloud(rows, errors, verdict, said):
    table = decisions(rows, errors)
    result = ww.check(table, "error", limit=0.1, **ROLES)
    assert verdicts(result) == {"isle": verdict, "north": "within", "south": "within"}
    assert bool(result) == (verdict != "failed")
    assert said in repr(result)
    assert bool(ww.check(table, "error", limit=0.1, strict=True, **ROLES)) == (verdict == "within")


def test_only_the_worse_side_fails():
    for metric in ("error", "accuracy"):
        assert ww.check(decisions(400, 0), metric, limit=0.05, **ROLES)
        assert not ww.check(decisions(400, 200), metric, limit=0.05, **ROLES)


def test_an_intersection_fails_where_neither_attribute_does():
    table = pd.DataFrame({"a": [0, 0, 1, 1] * 200, "b": [0, 1] * 400, "y": [0] * 400 + [1] * 400})
    table["p"] = table["y"] ^ table["a"] ^ table["b"]
    assert not ww.check(table, limit=0.1, **ROLES)
    shallow = ww.check(table, limit=0.1, max_length=1, **ROLES)
    assert shallow
    assert "Not examined: intersections of more than 1" in repr(shallow)


def test_an_undefined_rate_and_unpredicted_rows_are_reported():
    table = decisions(40, 0)
    table.loc[table["region"] == "isle", ["y", "p"]] = 1
    table.loc[:4, "p"] = None
    result = ww.check(table, "fpr", limit=0.1, **ROLES)
    assert verdicts(result)["isle"] == "undefined"
    assert "applies to none of the rows: 1." in repr(result)
    assert "lack of an outcome: 5." in repr(result)


def test_a_model_that_is_worse_everywhere_fails_against_its_baseline():
    table = decisions(0, 0).assign(old=lambda table: table["y"])
    assert not ww.check(table, "error", limit=0.05, baseline="old", **ROLES)
    assert ww.check(table, "error", limit=0.05, target="y", prediction="old", baseline="p")


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (decisions(0, 0).head(20), {}, "Nothing was checked"),
        (decisions(0, 0).assign(p=0), {"metric": "ppv"}, "Nothing was checked"),
        (decisions(0, 0).assign(region="a"), {"attributes": ["region"]}, "Nothing was checked"),
        (decisions(0, 0), {"limit": 10}, "0.1 for 10 points"),
        (decisions(0, 0), {"limit": float("nan")}, "must be a number"),
        (decisions(0, 0), {"min_support": 0.1}, "every size"),
    ],
)
def test_a_check_that_could_not_fail_is_refused(table, options, message):
    with pytest.raises(ww.InputError, match=message):
        ww.check(table, **{"limit": 0.1} | ROLES | options)


def test_the_exit_status_tells_a_failure_from_a_mistake(tmp_path):
    decisions(8, 8).to_csv(tmp_path / "table.csv", index=False)

    def run(*more):
        roles = ["--target", "y", "--prediction", "p"]
        return CliRunner().invoke(main, ["check", str(tmp_path / "table.csv"), *roles, *more])

    failed = run("--limit", "0.1", "--format", "json")
    assert failed.exit_code == 1
    assert json.loads(failed.stdout)["groups"][0]["pattern"] == {"region": "isle"}
    passed = run("--limit", "0.95")
    assert passed.exit_code == 0
    assert "too_small" in passed.stdout
    assert run("--limit", "0.95", "--strict").exit_code == 1
    assert run("--limit", "0.1", "--attribute", "regoin").exit_code == 2
