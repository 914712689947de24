"""What is lost when processes are killed during uploads and jobs, or when the disk fills."""

import io
import math
import random
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import psutil
from sqlalchemy import select
from tests.servers import Client, Server, until

import whywhere as ww
from benchmarks.harness import Result
from whywhere.workspace import jobs
from whywhere.workspace.backups import owned_folders
from whywhere.workspace.records import Job, LooseFolder
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import Store

VICTIMS = ["everything", "worker", "web", "worker", "pool"]
ROWS = 20_000
SETTLE_SECONDS = 180


@dataclass
class Acknowledged:
    datasets: list[int] = field(default_factory=list)
    jobs: list[int] = field(default_factory=list)
    cut_requests: int = 0


def table_for(seed: int, rows: int = ROWS) -> pd.DataFrame:
    values = np.random.default_rng(seed).integers(4, size=(rows, 10))
    return pd.DataFrame(values, columns=list("abcdefghiy"))


def work(client: Client, seed: int, acknowledged: Acknowledged) -> None:
    """Import a table both ways, search it and train on it, until the connection is cut."""
    table, name = table_for(seed), str(seed)
    try:
        dataset = client.add_table(table, name=name, target="y")
        acknowledged.datasets.append(dataset)
        for path, body in (
            (f"/datasets/{dataset}/searches", {"score": "y", "min_support": 0.01}),
            (f"/datasets/{dataset}/trainings", {"learner": "decision_tree"}),
        ):
            acknowledged.jobs.append(client.ok("POST", path, body)["id"])
        upload = client.upload("table.csv", table.to_csv(index=False).encode())
        job = client.ok("POST", f"/uploads/{upload}/dataset", {"name": name})
        acknowledged.jobs.append(job["id"])
    except httpx.TransportError:
        acknowledged.cut_requests += 1


def kill_during_work(server: Server, store: Store, number: int, acknowledged: Acknowledged) -> None:
    chance, victim = random.Random(number), VICTIMS[number % len(VICTIMS)]
    running = select(Job.id).where(Job.status == "running")
    until(lambda: len(server.processes()["worker"]) == 2 and not jobs.counts(store)["queued"])
    targets, orphans = server.processes().get(victim), set(store.all(running))
    with ThreadPoolExecutor(2) as threads:
        users = [
            threads.submit(work, server.client, 2 * number + user, acknowledged) for user in (0, 1)
        ]
        # The server is hit at any point of an upload, and the others once a job has begun.
        if victim in ("everything", "web"):
            time.sleep(chance.uniform(0.05, 0.6))
        else:
            until(lambda: set(store.all(running)) - orphans or all(one.done() for one in users))
            time.sleep(chance.uniform(0, 0.1))
        if targets is None:
            server.kill()
        else:
            with suppress(psutil.NoSuchProcess):
                chance.choice(targets).kill()
        for user in users:
            user.result()
    if targets is None:
        server.start()


def is_intact(client: Client, dataset: dict) -> bool:
    """Compare a dataset with the table that its name stands for."""
    stored = client.post(f"/api/datasets/{dataset['id']}/rows/export", json={})
    expected = table_for(int(dataset["name"]))
    return stored.is_success and pd.read_csv(io.BytesIO(stored.content)).equals(expected)


def has_result(client: Client, job: Job, names: dict[int, str]) -> bool:
    if job.dataset_id not in names:
        return False
    if job.kind == "search":
        expected = ww.explore(table_for(int(names[job.dataset_id])), score="y", min_support=0.01)
        return client.get(f"/api/searches/{job.search_id}").json().get("patterns") == len(expected)
    scores = f"/api/datasets/{job.dataset_id}/evaluation?model_id={job.model_id}"
    return job.kind == "import" or client.get(scores).is_success


def broken_folders(store: Store) -> int:
    """Count the records whose files are not whole, and the folders that nothing knows of."""
    with store.engine.connect() as connection:
        owned = {folder: size for _, folder, size in owned_folders(connection)}
    found = {
        folder.name: sum(file.stat().st_size for file in folder.iterdir())
        for folder in store.path("").iterdir()
    }
    strays = found.keys() - owned.keys() - set(store.all(select(LooseFolder.name)))
    return len(strays) + sum(found.get(folder) != size for folder, size in owned.items())


def kills(folder: Path, count: int) -> Iterator[Result]:
    acknowledged, store = Acknowledged(), Store(Settings(data_dir=folder / "data"))
    with (folder / "log").open("w") as log, Server(folder / "data", log=log) as server:
        for number in range(count):
            kill_during_work(server, store, number, acknowledged)
        deadline = time.monotonic() + SETTLE_SECONDS
        while store.all(select(Job.id).where(jobs.UNFINISHED)) and time.monotonic() < deadline:
            time.sleep(0.5)
        client, every = server.client, store.all(select(Job))
        datasets = client.ok("GET", "/datasets")
        intact = {one["id"]: one["name"] for one in datasets if is_intact(client, one)}
        done = {job.id for job in every if job.status == "done" and has_result(client, job, intact)}
    # A job that is killed three times fails and says so, which loses nothing in silence.
    given_up = {job.id for job in every if job.error and job.error["code"] == "worker_died"}
    lost = len(set(acknowledged.datasets) - set(intact))
    lost += len(set(acknowledged.jobs) - done - given_up)
    statuses = Counter(job.status for job in every)
    yield Result(
        f"{count} kills: acknowledged and lost",
        lost,
        "objects",
        at_most=0,
        detail=f"of {len(acknowledged.datasets)} datasets and {len(acknowledged.jobs)} jobs",
    )
    broken = len(datasets) - len(intact) + broken_folders(store)
    yield Result("half-written", broken, "objects", at_most=0)
    stuck = statuses["queued"] + statuses["running"]
    yield Result("stuck", stuck, "jobs", at_most=0, detail=f"{len(given_up)} were given up")
    yield Result("cut short by a kill", acknowledged.cut_requests, "requests", at_least=1)
    yield Result("tried again", sum(job.attempt > 1 for job in every), "jobs", at_least=1)


def full_disk(disk: Path) -> Result:
    case = "a full disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", str(disk)]
    mounted = subprocess.run(mount, capture_output=True, text=True)
    if mounted.returncode:
        reason = " ".join(mounted.stderr.split())
        return Result(case, math.nan, "faults", detail=f"skipped, as there is no tmpfs: {reason}")
    try:
        with Server(disk / "data", workers=1) as server:
            faults = faults_when_full(server.client, disk / "filler")
    finally:
        subprocess.run(["umount", "--lazy", str(disk)], check=True)
    return Result(case, len(faults), "faults", at_most=0, detail="; ".join(faults))


def faults_when_full(client: Client, filler: Path) -> list[str]:
    dataset = client.add_table(table_for(0), name="0")
    searches, search = f"/datasets/{dataset}/searches", {"score": "y", "min_support": 0.0002}
    large = {"file": ("large.csv", bytes(32 * 2**20))}
    errors = {"a large upload": client.post("/api/uploads", files=large).json().get("error")}
    filler.write_bytes(bytes(psutil.disk_usage(str(filler.parent)).free - 2**20))
    errors["a large result"] = client.wait(client.ok("POST", searches, search))["error"]
    with suppress(OSError), filler.open("ab", buffering=0) as file:
        while file.write(bytes(4096)):
            pass
    errors["a record"] = client.post("/api/projects", json={"name": "New"}).json().get("error")
    readable = is_intact(client, {"id": dataset, "name": "0"})
    filler.unlink()
    client.finish(searches, {"score": "y"})
    unclear = {
        what: error for what, error in errors.items() if (error or {}).get("code") != "disk_full"
    }
    faults = [f"{what} gave {error}" for what, error in unclear.items()]
    return faults if readable else [*faults, "stored data could not be read"]


def run(quick: bool) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        yield full_disk(Path(folder, "disk"))
        yield from kills(Path(folder), len(VICTIMS) if quick else 50)
