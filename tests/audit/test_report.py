import pandas as pd
import pytest
from click.testing import CliRunner

import whywhere as ww
from whywhere.audit.report import fingerprint
from whywhere.cli import main

COMPAS = ["sample:compas", "--target", "recidivism", "--prediction", "predicted"]


def test_the_command_writes_the_findings_fairness_and_fingerprint(tmp_path):
    path, compas = tmp_path / "report.html", ww.load_sample("compas")
    options = ["--metric", "fpr", "--sensitive", "sex", "-o", str(path)]
    result = CliRunner().invoke(main, ["report", *COMPAS, *options])
    assert result.exit_code == 0, result.output
    page = path.read_text(encoding="utf-8").replace("&gt;", ">")
    found = ww.explore(compas, target="recidivism", prediction="predicted")
    assert found.findings("fpr")["sentence"][0] in page
    assert f"{compas['predicted'][compas['sex'] == 'Female'].mean():.1%}" in page
    assert fingerprint(compas) in page


def test_a_report_never_overwrites_a_table(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("kept")
    assert CliRunner().invoke(main, ["report", *COMPAS, "-o", str(path)]).exit_code == 2
    assert path.read_text() == "kept"


def test_the_fairness_command_lists_every_group():
    result = CliRunner().invoke(
        main, ["fairness", *COMPAS, "--sensitive", "race", "--format", "csv"]
    )
    assert len(result.stdout.splitlines()) == 1 + 3 * 6


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({"score": "stay"}, "Overall mean stay"),
        ({"target": "stay", "prediction": "priors", "task": "regression"}, "mean absolute error"),
        ({"target": "recidivism", "prediction": "predicted", "baseline": "never"}, "Change in"),
        ({"target": "recidivism", "prediction": "never", "metric": "ppv"}, "none of the rows"),
        ({"target": "recidivism", "prediction": "predicted", "min_support": 1}, "Nothing stands"),
    ],
)
def test_every_kind_of_outcome_can_be_reported(options, text):
    page = ww.report(ww.explore(ww.load_sample("compas").assign(never=0), **options))
    assert text in page
    assert "nan" not in page.lower()


def test_the_fingerprint_follows_names_cells_and_order_but_not_the_index():
    table = pd.DataFrame({"a": [1, 2], "b": ["x", "y"]})
    changed = [table.rename(columns={"a": "c"}), table.replace("y", "z"), table[::-1]]
    assert len({fingerprint(one) for one in [table, *changed]}) == 4
    assert fingerprint(table.set_axis([7, 8]).astype({"b": "category"})) == fingerprint(table)
