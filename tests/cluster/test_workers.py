"""A real scheduler and two worker processes, against one machine."""

import json
import os
import pickle
import signal
import socket
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from distributed import Client
from tests.cluster.machines import HOST, MEMORY_LIMIT, assert_same, write_parts
from tests.models import hostile
from tests.servers import Server, until

import whywhere as ww
from whywhere.cli import main
from whywhere.cluster import workers
from whywhere.patterns import levels

LABELS = {"target": "default", "prediction": "predicted", "min_support": 0.01}


@pytest.fixture(autouse=True)
def two_workers(cluster):
    cluster.fill()


@pytest.fixture(scope="module")
def files(loans, tmp_path_factory):
    return write_parts(loans, tmp_path_factory.mktemp("loans"))


@pytest.fixture
def wary_model(tmp_path):
    """A model file, and the file that it writes if it is ever loaded or run unconfined."""
    escaped = tmp_path / "escaped"
    action = f"try: {hostile.write_file(escaped)}\nexcept OSError: pass"
    inner = hostile.on_predict(action, features=("age",), classes=("no", "yes"))

    class Payload:
        def __reduce__(self):
            return eval, (f"exec({action!r}) or __import__('pickle').loads({inner!r})", {})

    (tmp_path / "model.pkl").write_bytes(pickle.dumps(Payload()))
    return tmp_path / "model.pkl", escaped


def test_workers_give_the_result_of_one_machine(cluster, files, loans):
    found = ww.explore(files, **LABELS, scheduler=cluster.address)
    expected = ww.explore(loans, **LABELS)
    assert_same(found, expected)
    assert found.findings().equals(expected.findings())
    rare = {"region": "south", "job": "(missing)"}
    assert found.rows(rare).equals(expected.rows(rare))
    assert found.shapley(rare).equals(expected.shapley(rare))


def test_sums_of_floats_do_not_depend_on_who_adds_them(cluster, loans, tmp_path):
    files = write_parts(
        loans[["job", "region", "income"]].sample(6_000, replace=True, random_state=0), tmp_path
    )
    spread, local = (ww.explore(files, score="income", scheduler=s) for s in (cluster.client, None))
    assert (spread.mined.tallies.moments == local.mined.tallies.moments).all()
    assert spread.table().equals(local.table())


def test_a_dataset_may_be_larger_than_all_workers_memory(cluster, tmp_path):
    random, rows, size = np.random.default_rng(0), 100_000, 0
    labels, parts = pa.array([letter * 200 for letter in "abc"]), []
    for number in range(12):
        codes = random.integers(3, size=(6, rows))
        columns = {f"c{place}": labels.take(line) for place, line in enumerate(codes)}
        table = pa.table(columns | {"score": codes[0] * codes[1] + number})
        pq.write_table(table, tmp_path / f"{number:02}.parquet")
        size += table.nbytes
        parts.append(table.to_pandas(strings_to_categorical=True))
    assert size > 2 * MEMORY_LIMIT
    found = ww.explore(tmp_path, score="score", scheduler=cluster.client)
    assert_same(found, ww.explore(pd.concat(parts), score="score"))
    assert len(cluster.alive()) == 2
    for pid in cluster.alive():
        status = Path(f"/proc/{pid}/status").read_text()
        assert int(status.split("VmHWM:")[1].split()[0]) * 1024 < MEMORY_LIMIT


def test_an_uploaded_model_stays_confined_on_the_workers(cluster, files, loans, wary_model):
    path, escaped = wary_model
    options = {"target": "default", "attributes": ["job", "owner"]}
    with ww.load_model(path) as model:
        found = ww.explore(files, model=model, **options, scheduler=cluster.client)
        assert_same(found, ww.explore(loans, model=model, **options))
        explainer = ww.Explainer(model, loans.head(100))
        assert explainer.summarize(loans.head(2), scheduler=cluster.client).counts == {"no": 2}
    assert not escaped.exists()
    # A killed host is listed until its parent has reaped it.
    until(lambda: not any(psutil.Process(pid).children() for pid in cluster.alive()))
    pickle.loads(path.read_bytes())
    assert escaped.exists()


def test_a_workers_refusal_arrives_as_it_is(cluster, applicants):
    explainer = ww.Explainer(lambda rows: rows["income"] / 100, applicants[["income"]])
    with pytest.raises(ww.InputError, match="The row lacks 'income'") as refusal:
        explainer.summarize([{"age": 3}], scheduler=cluster.client)
    assert refusal.value.code == "unknown_column"


def test_the_commands_take_a_scheduler(cluster, applicants, applicant_model, tmp_path):
    table, model = tmp_path / "table.parquet", tmp_path / "model.pkl"
    applicants.to_parquet(table, row_group_size=300)
    model.write_bytes(pickle.dumps(applicant_model))
    log = cluster.client.get_task_stream
    for command in (["explore", "--limit", "9"], ["summarize", "--rows", "3"]):
        command += [str(table), "--model", str(model), "--target", "default", "--format", "json"]
        before = len(log())
        runs = [
            CliRunner().invoke(main, command + more)
            for more in ([], ["--scheduler", cluster.address])
        ]
        assert json.loads(runs[0].stdout) == json.loads(runs[1].stdout)
        assert len(log()) > before


def test_the_server_spreads_a_summary(cluster, applicants, tmp_path):
    with Server(tmp_path / "data", scheduler=cluster.address, workers=1) as server:
        client = server.client
        dataset = client.add_table(applicants, target="default")
        training = client.finish(f"/datasets/{dataset}/trainings", {"learner": "decision_tree"})
        model, before = f"/models/{training['model_id']}", len(cluster.client.get_task_stream())
        job = client.finish(f"{model}/summaries", {"rows": 4})
        assert len(cluster.client.get_task_stream()) > before
        assert client.ok("GET", f"{model}/usage")["explanations"] == 4
        bar = client.ok("GET", f"/summaries/{job['summary_id']}")["classes"][0]["attributes"][0]
        # A row with a value typed in is explained anew, by the server itself.
        same = (
            {"row": row, "values": {"region": applicants["region"][row]}} for row in bar["rows"]
        )
        differences = [
            one["difference"]
            for choice in same
            for one in client.ok("POST", f"{model}/explanations", choice)["differences"]
            if one["attribute"] == bar["attribute"]
        ]
        assert bar["difference"] == pytest.approx(np.mean(differences))


def test_an_unusable_scheduler_is_named(cluster, files, loans, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.2)
    closed = Client(cluster.address, set_as_default=False)
    closed.close()
    with socket.socket() as silent:
        silent.bind((HOST, 0))
        for table, scheduler, message in (
            (files, f"tcp://{HOST}:{silent.getsockname()[1]}", "No scheduler answers at"),
            (files, "", "must be the address"),
            (files, closed, "is closed"),
            (loans, cluster.address, "Give the path"),
        ):
            with pytest.raises(ww.InputError, match=message):
                ww.explore(table, **LABELS, scheduler=scheduler)


def test_a_search_survives_a_worker_killed_halfway(cluster, files, loans, monkeypatch):
    request, killed = levels.branches_to, []

    def kill_before_triples(tree, nodes):
        if tree.length.max() == 3 and not killed:
            held = cluster.client.has_what()
            killed.append(cluster.client.run(os.getpid)[max(held, key=lambda one: len(held[one]))])
            cluster.kill(killed[0])
        return request(tree, nodes)

    monkeypatch.setattr(levels, "branches_to", kill_before_triples)
    assert_same(ww.explore(files, **LABELS, scheduler=cluster.client), ww.explore(loans, **LABELS))
    assert len(cluster.alive()) == 1


def test_a_summary_survives_a_worker_that_dies_in_a_call(cluster, applicants, tmp_path):
    here, died = os.getpid(), tmp_path / "died"

    def lend(rows):
        if os.getpid() != here and (rows["income"] == 1_000).any() and not died.exists():
            died.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return ((rows["income"] < 50) & (rows["housing"] == "rent")) * 0.9

    explainer = ww.Explainer(lend, applicants[["income", "housing"]], bins={"income": [49]})
    rows = applicants.head(12).assign(income=[*range(20, 80, 10), 1_000, *range(25, 75, 10)])
    spread = explainer.summarize(rows, scheduler=cluster.address)
    assert spread.to_dict() == explainer.summarize(rows).to_dict()
    assert len(cluster.alive()) == 1
