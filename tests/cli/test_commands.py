import io
import json
import pickle
import socket
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

import whywhere as ww
from whywhere.cli import main

COMPAS = "explore sample:compas --target recidivism --prediction predicted --metric fpr"
CUTS = "--bins age=24,44 --bins priors=0,3 --bins stay=7,93 --min-support 0.1"


def run(command, exit_code=0):
    result = CliRunner().invoke(main, command, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.stderr if exit_code else result.stdout


@pytest.fixture
def files(tmp_path, monkeypatch, applicants, applicant_model):
    monkeypatch.chdir(tmp_path)
    applicants.to_csv("loans.csv", index=False, sep=";")
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(applicant_model))


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "whywhere", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "explore" in result.stdout
    assert "numpy" not in result.stderr


def test_explore_prints_the_compas_table_in_each_format():
    assert "0.2197" in run(f"{COMPAS} {CUTS}").splitlines()[3]
    as_json = json.loads(run(f"{COMPAS} {CUTS} --format json"))
    as_csv = pd.read_csv(io.StringIO(run(f"{COMPAS} {CUTS} --format csv")))
    assert len(as_json) == len(as_csv) == 154
    assert as_json[0]["pattern"]["priors"] == ">3"
    assert as_json[0]["count"] == as_csv["count"][0] == 794


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--show influence", "0.0126"),
        ("--show corrective --item race=African-American --item sex=Male", "0.0094"),
        ("--show lattice --item race=African-American --item sex=Male", "0.0624"),
        (
            "--show shapley --item 'age=(24, 44]' --item 'priors=>3' --item sex=Male "
            "--item race=African-American",
            "0.1423",
        ),
        ("--also fnr --sort fnr_divergence --limit 1", "0.2364"),
    ],
)
def test_explore_shows_each_view(options, expected):
    assert expected in run(f"{COMPAS} {CUTS} {options}")


def test_explore_ranks():
    cuts = "--bins LSAT=33,41 --bins UGPA=3,3.5 --min-support 0.005"
    assert "-0.0283" in run(f"explore sample:law --rank-by ZFYA --power -0.1 {cuts} --lowest")


@pytest.mark.usefixtures("files")
def test_explore_takes_predictions_from_a_model(applicants, applicant_model):
    error = (applicant_model.predict(applicants) != applicants["default"]).mean()
    assert f"{error:.4g}" in run(
        "explore loans.csv --target default --model model.pkl --metric error"
    )


@pytest.mark.usefixtures("files")
def test_explain_equals_the_library(applicants, applicant_model):
    explainer = ww.Explainer(applicant_model, applicants)
    row = dict(applicants.iloc[4]) | {"income": 12}
    command = "explain loans.csv --model model.pkl --row c0004 --set income=12"
    lines = run(f"{command} --for-class no --for-class yes --format json").splitlines()
    assert [json.loads(line) for line in lines] == [
        explainer.lace(row, label).to_dict() for label in ("no", "yes")
    ]
    joint = explainer.difference(row, ["income", "housing"])
    assert f"{joint:.4f}" in run(f"{command} --omit income --omit housing")


@pytest.mark.usefixtures("files")
def test_a_trained_model_is_summarized():
    assert "accuracy" in run("train sample:monks --target class --learner decision_tree --output m")
    command = "summarize m/explain.parquet --model m/model.joblib --background m/training.parquet"
    assert "e=1" in run(f"{command} --rows 20").replace(" ", "")


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("explore loans.csv --target defualt --prediction region", "Did you mean 'default'"),
        ("explore absent.csv --target a --prediction b", "absent.csv"),
        (f"{COMPAS} --min-support 10", "share"),
        (f"{COMPAS} --bins age=young", "takes numbers"),
        ("explain loans.csv --model model.pkl --row 600", "from 0 to 599"),
        ("explain loans.csv --model loans.csv --row 0", "loans.csv"),
        ("explain sample:compas --model model.pkl --row 0", "income"),
    ],
)
def test_a_mistake_gets_a_sentence_and_exit_code_two(command, message):
    assert message in run(command, exit_code=2)


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = f"serve --port {taken.getsockname()[1]} --data-dir {tmp_path}"
        assert "--port" in run(command, exit_code=2)
