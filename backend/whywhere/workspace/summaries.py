"""Explanation metadata: a job explains many rows and averages the explanations."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import select

from whywhere.why.explanation import Explanation
from whywhere.why.summary import summarize
from whywhere.workspace import jobs
from whywhere.workspace.explanations import explain_rows, explainer_key
from whywhere.workspace.options import fingerprint
from whywhere.workspace.predictors import restore, snapshot, subset_rows
from whywhere.workspace.records import Dataset, Job, Model, Summary
from whywhere.workspace.store import Store, publish


def current(store: Store, dataset: Dataset, model: Model) -> Sequence[Summary]:
    """The summaries that hold under today's settings, largest first."""
    valid = (Summary.model_id == model.id) & (
        Summary.explainer_key == explainer_key(dataset, model)
    )
    return store.all(select(Summary).where(valid).order_by(Summary.rows.desc()))


def start(store: Store, dataset: Dataset, model: Model, rows: int, *, by: int | None) -> Job:
    rows = min(rows, model.explain_rows)
    return jobs.submit(
        store,
        "summary",
        snapshot(dataset, model) | {"rows": rows},
        key=fingerprint("summary", explainer_key(dataset, model), rows),
        by=by,
        within=dataset,
        model_id=model.id,
    )


def explain_each(
    run: jobs.Run, dataset: Dataset, model: Model, rows: list[int]
) -> list[Explanation]:
    bodies = explain_rows(run.store, dataset, model, rows)
    explained = []
    for done in range(len(rows)):
        run.report(f"Explained {done:,} of {len(rows):,} rows", done / len(rows))
        explained.append(Explanation.from_dict(next(bodies)))
    return explained


def run_summary(run: jobs.Run) -> None:
    store, count = run.store, run.job.arguments["rows"]
    dataset, model = restore(store, run.job)
    if model is None:
        raise jobs.JobLostError
    # One fixed shuffle, so that a larger summary starts with the rows of a smaller one.
    candidates = subset_rows(store, dataset, model, "explain")
    rows = np.random.default_rng(0).permutation(candidates)[:count].tolist()
    classes = summarize(explain_each(run, dataset, model, rows)).to_dict()["classes"]
    for views in classes:
        for bar in (*views["attributes"], *views["items"], *views["rules"]):
            bar["rows"] = [rows[member] for member in bar.pop("members")]
    key = explainer_key(dataset, model)
    with run.finishing() as (session, job):
        summary = Summary(model_id=model.id, explainer_key=key, rows=count, classes=classes)
        job.summary_id = publish(session, summary).id
