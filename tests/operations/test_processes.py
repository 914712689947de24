"""Workers, pools and databases that stop, and servers that are asked to."""

import http.client
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import psutil
import pytest
from tests.models import hostile
from tests.postgres import running
from tests.servers import TOKEN, Server, command_line, until

MAX_FILE_BYTES = 2**20


def slow_model(seconds):
    return hostile.on_predict(f"import time; time.sleep({seconds})", ["income"], ["no", "yes"])


@pytest.fixture(scope="module")
def database(postgres):
    """Not the one that the other tests share, since it is stopped."""
    with running(postgres.programs) as own:
        yield own


@pytest.fixture(scope="module")
def server(tmp_path_factory, database):
    settings = {"workers": 1, "model_hosts": 1, "max_file_bytes": MAX_FILE_BYTES}
    data_dir = tmp_path_factory.mktemp("processes") / "data"
    with Server(data_dir, database_url=database.new_database(), **settings) as started:
        yield started


@pytest.fixture
def dataset(server, applicants):
    return server.client.add_table(applicants, target="default")


def start_predicting(client, dataset, server):
    """Start a job, and give it once it has written a part of its files."""
    request = {"upload_id": client.upload("model.pkl", slow_model(0.7))}
    before = set(server.stored_files())
    job = client.ok("POST", f"/datasets/{dataset}/models", request)
    [partial] = until(lambda: set(server.stored_files()) - before)
    return job, partial


def announced(server, path, content_type, length):
    """Send a request's headers, and leave its body to the caller."""
    headers = {"Content-Type": content_type, "Content-Length": str(length)}
    sender = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    sender.request("POST", path, headers=headers | {"Authorization": f"Bearer {TOKEN}"})
    return closing(sender)


def test_a_killed_workers_job_is_tried_again_from_a_clean_start(server, dataset):
    job, partial = start_predicting(server.client, dataset, server)
    [worker] = server.processes()["worker"]
    worker.kill()
    assert server.client.wait(job)["status"] == "done"
    assert not partial.exists()
    assert len(server.client.ok("GET", f"/datasets/{dataset}/models")) == 1


def test_a_killed_pool_is_replaced(server, dataset):
    [pool], [worker] = (until(lambda k=k: server.processes()[k]) for k in ("pool", "worker"))
    pool.kill()
    until(lambda: not command_line(worker))
    server.client.finish(f"/datasets/{dataset}/searches", {"score": "income"})


def test_readiness_follows_the_database_and_work_goes_on_after_it(server, database, dataset):
    client = server.client
    database.stop()
    try:
        client.ok("GET", "/health")
        client.refused("GET", "/health/ready", status=503)
        assert client.refused("GET", "/datasets", status=503)["code"] == "unavailable"
    finally:
        database.start()
    client.ok("GET", "/health/ready")
    client.finish(f"/datasets/{dataset}/searches", {"score": "income"})


def test_models_take_turns_in_the_hosts_that_are_allowed(server, dataset):
    client, counts = server.client, set()
    uploads = [client.upload("model.pkl", slow_model(seconds)) for seconds in (0.2, 0.3)]
    with ThreadPoolExecutor(2) as threads:
        path = f"/datasets/{dataset}/model-checks"
        checks = [threads.submit(client.ok, "POST", path, {"upload_id": one}) for one in uploads]

        def count_hosts():
            counts.add(len(server.processes()["host"]))
            return all(check.done() for check in checks)

        until(count_hosts)
    assert [check.result()["problems"] for check in checks] == [[], []]
    assert max(counts) == 1


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(server):
    before = server.stored_files()
    with announced(server, "/api/uploads", "multipart/form-data; boundary=x", 2**40) as sender:
        reply = sender.getresponse()
        assert reply.status == 413
        assert "limit of 1 MB" in reply.read().decode()
    assert server.stored_files() == before


def test_a_separate_worker_runs_the_jobs_and_stops_gracefully(tmp_path, applicants):
    with Server(tmp_path / "data", workers=0) as server:
        client = server.client
        dataset = client.add_table(applicants, target="default")
        waiting = client.ok("POST", f"/datasets/{dataset}/searches", {"score": "income"})
        assert server.processes()["pool"] == []
        command = [*server.command, "worker", "--workers", "1"]
        with subprocess.Popen(command, env=server.environment) as worker:
            try:
                assert client.wait(waiting)["status"] == "done"
                job, _ = start_predicting(client, dataset, server)
            finally:
                worker.terminate()
        assert worker.returncode == 0
        # On a slow machine the grace may end first. The job is then handed back, not abandoned.
        assert client.ok("GET", f"/jobs/{job['id']}")["status"] in ("done", "queued")


def test_a_stopping_server_answers_the_request_in_hand_and_leaves_no_process(server):
    """The last test to use this server."""
    started = psutil.Process(server.process.pid).children(recursive=True)
    body = b'{"name": "Sent in two parts"}'
    with announced(server, "/api/projects", "application/json", len(body)) as sender:
        sender.send(body[:5])
        # Connections are accepted in order, so after this the first is in hand.
        server.new_client().ok("GET", "/health")
        server.process.terminate()
        time.sleep(0.5)
        sender.send(body[5:])
        assert sender.getresponse().status == 201
    assert server.process.wait(30) == 0
    until(lambda: not any(map(command_line, started)))
