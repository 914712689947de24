"""How quickly a real server answers over HTTP, on the loopback interface."""

import pickle
import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import numpy as np
from tests.servers import Client, Server
from tests.teams import running_team

import whywhere as ww
from benchmarks.harness import Result, best_time
from whywhere.tables.samples import SAMPLES

PAUSE_SECONDS = (0.5, 1.5)


def milliseconds(client: Client, path: str, body: object) -> float:
    """Time a request once: a second one could be answered from a cache."""
    return 1000 * best_time(partial(client.ok, "POST", path, body), repeats=1)


def large_result(client: Client, quick: bool) -> Iterator[Result]:
    german, support = client.finish("/samples/german"), 0.2 if quick else 0.01
    options = {"model_id": german["model_id"], "subset": "all", "min_support": support}
    job = client.finish(f"/datasets/{german['dataset_id']}/searches", options)
    search = client.ok("GET", f"/searches/{job['search_id']}")
    path, count = f"/searches/{search['id']}/patterns", search["patterns"]

    def ask(offset: int = 0, **query: object) -> float:
        return milliseconds(client, path, {"query": {"metric": "fpr", **query}, "offset": offset})

    ask()
    items = sorted(search["items"], key=lambda item: -item["count"])[:3]
    actions = {
        "sort": [ask(sort="support"), ask(sort="t"), ask(descending=False)],
        "page": [ask(offset) for offset in (50, count // 2, count - 50)],
        "search": [ask(containing={item["attribute"]: item["value"]}) for item in items],
        "prune": [ask(prune=threshold) for threshold in (0.001, 0.01, 0.05)],
    }
    for action, times in actions.items():
        case = f"German at {support}, {count:,} patterns: {action}, slowest of {len(times)}"
        yield Result(case, max(times), "ms", at_most=200)


def explanations(client: Client, quick: bool) -> Iterator[Result]:
    name = "monks" if quick else "adult"
    table, target = ww.load_sample(name), str(SAMPLES[name].target)
    forest = ww.train(table, target=target).model
    model = client.add_model(client.add_table(table, target=target), pickle.dumps(forest))
    explainer = ww.Explainer(forest, table)
    edited = client.ok("GET", f"/models/{model}")["features"][0]
    edits, extras = [], []
    for row in range(3 if quick else 21):
        edit = {"row": row, "values": {edited: str(table[edited].iloc[row + 1])}}
        edits.append(milliseconds(client, f"/models/{model}/predictions", edit))
        library = 1000 * best_time(partial(explainer.lace, table.iloc[row]), repeats=1)
        extras.append(milliseconds(client, f"/models/{model}/explanations", {"row": row}) - library)
    # The first row warmed the model.
    for case, times in (("a what-if edit", edits[1:]), ("LACE, over the library", extras[1:])):
        slowest = f"slowest {max(times):.0f} ms"
        yield Result(f"{name}, forest: {case}, median", median(times), "ms", None, 100, slowest)


def browse(client: Client, ids: dict[str, Any], seconds: float) -> list[tuple[float, bool]]:
    """Look at one view after another, with a pause to read. Give each one's time and success."""
    chance, answers = random.Random(client.user["id"]), []
    dataset, search = f"/api/datasets/{ids['dataset_id']}", f"/api/searches/{ids['search_id']}"
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        time.sleep(chance.uniform(*PAUSE_SECONDS))
        query = {"metric": chance.choice(["fpr", "fnr", "error"])}
        order = {"sort": chance.choice(["divergence", "support", "t"])}
        page, pattern = {"offset": 50 * chance.randrange(10)}, chance.choice(ids["patterns"])
        rows = {"model_id": ids["model_id"], "search_id": ids["search_id"], "pattern": pattern}
        method, path, body = chance.choice(
            [
                ("GET", dataset, None),
                ("POST", f"{search}/patterns", page | {"query": query | order}),
                ("POST", f"{search}/points", query),
                ("POST", f"{search}/subgroup", query | {"pattern": pattern}),
                ("POST", f"{dataset}/rows", {"query": rows}),
            ]
        )
        start = time.perf_counter()
        try:
            answered = client.request(method, path, json=body, timeout=30).is_success
        except httpx.TransportError:
            answered = False
        answers.append((1000 * (time.perf_counter() - start), answered))
    return answers


def many_users(team: Any, quick: bool) -> Iterator[Result]:
    users, seconds = [team.add() for _ in range(3 if quick else 50)], 3 if quick else 30
    owner, project = team.admin, team.admin.ok("POST", "/projects", {"name": "Census"})["id"]
    for user in users:
        member = {"name": user.user["name"], "role": "viewer"}
        owner.ok("PUT", f"/projects/{project}/members", member)
    ids = owner.finish(f"/samples/{'german' if quick else 'adult'}?project_id={project}")
    options = {"model_id": ids["model_id"], "min_support": 0.3 if quick else 0.05}
    ids = owner.finish(f"/datasets/{ids['dataset_id']}/searches", options)
    top = owner.ok("POST", f"/searches/{ids['search_id']}/patterns", {"query": {"metric": "fpr"}})
    ids["patterns"] = [row["pattern"] for row in top["rows"]]
    # Two jobs that outlast the browsing, each with a model of its own.
    trainings, jobs = f"/datasets/{ids['dataset_id']}/trainings", []
    models = [owner.finish(trainings, {"explain_share": 0.5})["model_id"] for _ in range(2)]
    for user, model in zip(users, models, strict=False):
        jobs.append(user.ok("POST", f"/models/{model}/summaries", {"rows": 10_000}))
    for job in jobs:
        owner.wait(job, until=lambda job: job["progress"])
    with ThreadPoolExecutor(len(users)) as threads:
        visits = threads.map(partial(browse, ids=ids, seconds=seconds), users)
        times, answered = zip(*(answer for visit in visits for answer in visit), strict=True)
    running = sum(owner.ok("GET", f"/jobs/{job['id']}")["status"] == "running" for job in jobs)
    case, detail = f"{len(users)} users", f"{len(times):,} requests, median {median(times):.0f} ms"
    yield Result(f"{case}: running throughout", running, "jobs", at_least=2)
    yield Result(f"{case}: failed", answered.count(False), "requests", at_most=0)
    yield Result(f"{case}: 95th percentile", np.percentile(times, 95), "ms", None, 300, detail)


def run(quick: bool) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        with Server(Path(folder, "single")) as server:
            yield from large_result(server.client, quick)
            yield from explanations(server.client, quick)
        with running_team(Path(folder), None, workers=2) as team:
            yield from many_users(team, quick)
