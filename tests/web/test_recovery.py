"""Models and jobs that misbehave, and servers that stop."""

import pickle
import socket

import pytest
from tests.models import hostile
from tests.servers import Server

SLOW = "import time; time.sleep(0.1)"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("own") / "data", workers=1, model_timeout=5) as running:
        yield running


@pytest.fixture
def dataset(server, applicants):
    return server.client.add_table(applicants, target="default")


def start_attaching(server, dataset, content):
    request = {"upload_id": server.client.upload("model.pkl", content)}
    return server.client.ok("POST", f"/datasets/{dataset}/models", request)


def test_hostile_models_fail_with_a_reason_and_the_server_carries_on(
    server, dataset, applicant_model, tmp_path
):
    secret = tmp_path / "secret"
    secret.write_text("the-password")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            hostile.read_file(secret): "not permitted|denied",
            hostile.write_file(tmp_path / "written"): "not permitted|denied",
            hostile.connect(listener.getsockname()[1]): "not permitted",
            hostile.LOOP_FOREVER: "time limit",
        }
        for action, reasons in attempts.items():
            job = server.client.wait(start_attaching(server, dataset, hostile.on_load(action)))
            assert any(reason in job["error"]["message"] for reason in reasons.split("|"))
            assert "the-password" not in job["error"]["message"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not (tmp_path / "written").exists()
    model = server.client.add_model(dataset, pickle.dumps(applicant_model))
    assert [one["id"] for one in server.client.ok("GET", f"/datasets/{dataset}/models")] == [model]


def test_cancelling_frees_the_worker_and_leaves_nothing(server, dataset):
    client = server.client
    stuck = hostile.on_predict(hostile.LOOP_FOREVER, ["income"], ["no", "yes"])
    job = start_attaching(server, dataset, stuck)
    before = set(server.stored_files())
    client.wait(job, until=lambda _: set(server.stored_files()) - before)
    assert [one["id"] for one in client.ok("GET", f"/datasets/{dataset}/jobs")] == [job["id"]]
    assert client.ok("POST", f"/jobs/{job['id']}/cancel")["status"] == "cancelled"
    client.finish(f"/datasets/{dataset}/searches", {"score": "income"})
    assert client.ok("GET", f"/jobs/{job['id']}")["status"] == "cancelled"
    assert "model" not in {path.name for path in set(server.stored_files()) - before}


@pytest.mark.parametrize("ending", [Server.stop, Server.kill])
def test_a_restart_keeps_results_and_resumes_a_job(server, dataset, ending):
    model = server.client.add_model(dataset, hostile.on_predict(SLOW, ["income"], ["no", "yes"]))
    search = server.client.finish(f"/datasets/{dataset}/searches", {"model_id": model})
    views = [
        ("GET", f"/datasets/{dataset}", None),
        ("POST", f"/searches/{search['search_id']}/patterns", {"query": {"metric": "error"}}),
        ("POST", f"/models/{model}/explanations", {"row": 0}),
    ]
    before = [server.client.ok(*view) for view in views]
    job = server.client.ok("POST", f"/models/{model}/summaries", {"rows": 12})
    assert server.client.wait(job, until=lambda job: job["progress"])["status"] == "running"
    ending(server)
    server.start()
    assert [server.client.ok(*view) for view in views] == before
    assert server.client.ok("POST", f"/datasets/{dataset}/searches", {"model_id": model}) == search
    assert server.client.wait(job)["status"] == "done"
