"""Turning uploads and samples into datasets."""

import re
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
from sqlalchemy.orm import Session

from whywhere.patterns.bins import default_cuts
from whywhere.tables.export import records
from whywhere.tables.kinds import Kind
from whywhere.tables.limits import Limits
from whywhere.tables.profile import profile_column
from whywhere.tables.reading import Imported, import_table
from whywhere.tables.samples import SAMPLES, load_sample
from whywhere.workspace import attaching, jobs
from whywhere.workspace.datasets import TABLE_FILE, interpret
from whywhere.workspace.options import Import, Reading, Setup, Training, fingerprint
from whywhere.workspace.records import Dataset, Job, Project, Upload
from whywhere.workspace.store import NotFoundError, Store, publish
from whywhere.workspace.team import audit
from whywhere.workspace.uploads import default_name, upload_path

PROFILED_ROWS = 10_000
SHOWN_ROWS = 20

_ROLE_NAMES = {
    "target": re.compile(r"target|label|class|y|y.?true|truth|actual|outcome", re.IGNORECASE),
    "prediction": re.compile(r"(y.?)?pred(icted|ictions?)?([ _].*)?|y.?hat", re.IGNORECASE),
}


def preview(store: Store, upload: Upload, reading: Reading) -> dict[str, Any]:
    imported = _read(store, upload, reading, max_rows=PROFILED_ROWS)
    columns = _profile(imported.table, reading)
    return {
        "format": imported.format,
        "reading": asdict(imported.options),
        "sheets": imported.sheets,
        "notes": imported.notes,
        "columns": columns,
        "rows": [list(row.values()) for row in records(imported.table.head(SHOWN_ROWS))],
        "setup": _suggest(imported.table, columns),
    }


def _suggest(table: pd.DataFrame, columns: list[dict[str, Any]]) -> Setup:
    roles: dict[str, Any] = {
        role: next(filter(names.fullmatch, table.columns), None)
        for role, names in _ROLE_NAMES.items()
    }
    identifier = next((c["name"] for c in columns if c["kind"] == "identifier"), None)
    return Setup(identifier=identifier, **roles)


def import_now(store: Store, upload: Upload, request: Import, project: Project) -> Dataset:
    """Import within the caller's own process, for programs that would rather wait than poll."""
    with store.new_folder() as folder:
        dataset = _import(store, upload, request, folder)
        with store.transaction() as session:
            return _publish(session, dataset, project.id, upload.user_id)


def start_import(store: Store, upload: Upload, request: Import, project: Project) -> Job:
    arguments = {"upload_id": upload.id, "request": request.model_dump()}
    return jobs.submit(store, "import", arguments, by=upload.user_id, within=project)


def run_import(run: jobs.Run) -> None:
    store, arguments = run.store, run.job.arguments
    upload = store.require(Upload, arguments["upload_id"])
    run.report(f"Reading {upload.name}")
    with store.new_folder(run.job.id) as folder:
        dataset = _import(store, upload, Import.model_validate(arguments["request"]), folder)
        with run.finishing() as (session, job):
            job.dataset_id = _publish(session, dataset, job.project_id, job.user_id).id
    store.remove(upload)


def start_sample(store: Store, name: str, project: Project, *, by: int | None) -> Job:
    if name not in SAMPLES:
        raise NotFoundError(f"There is no sample {name!r}. The samples are {', '.join(SAMPLES)}.")
    key = fingerprint("sample", name, project.id)
    return jobs.submit(store, "sample", {"name": name}, key=key, by=by, within=project)


def run_sample(run: jobs.Run) -> None:
    store, sample = run.store, SAMPLES[run.job.arguments["name"]]
    table = load_sample(sample.name)
    setup = Setup.model_validate(
        {
            name: value
            for name, value in asdict(sample).items()
            if name in Setup.model_fields and value
        }
    )
    dataset = Dataset(name=sample.title, sample=sample.name, setup=setup, notes=[])
    with ExitStack() as folders:
        _write(
            store, dataset, table, Reading(), folders.enter_context(store.new_folder(run.job.id))
        )
        model = None
        if sample.learner:
            folder = folders.enter_context(store.new_folder(run.job.id))
            model = attaching.train_into(run, dataset, Training(learner=sample.learner), folder)
        with run.finishing() as (session, job):
            job.dataset_id = _publish(session, dataset, job.project_id, job.user_id).id
            if model:
                model.dataset_id = dataset.id
                job.model_id = publish(session, model).id


def _publish(session: Session, dataset: Dataset, project_id: int, by: int | None) -> Dataset:
    dataset.project_id = project_id
    action = "opened sample" if dataset.sample else "uploaded dataset"
    session.add(audit.entry(by, action, dataset.name, project_id))
    return publish(session, dataset)


def _read(store: Store, upload: Upload, reading: Reading, max_rows: int | None = None) -> Imported:
    return import_table(
        upload_path(store, upload),
        reading.for_reader(),
        name=upload.name,
        limits=Limits.from_environment(),
        max_rows=max_rows,
    )


def _import(store: Store, upload: Upload, request: Import, folder: Path) -> Dataset:
    imported = _read(store, upload, request.reading)
    name = request.name or default_name(upload)
    dataset = Dataset(name=name, setup=request.setup, notes=imported.notes)
    return _write(store, dataset, imported.table, request.reading, folder)


def _write(
    store: Store, dataset: Dataset, table: pd.DataFrame, reading: Reading, folder: Path
) -> Dataset:
    interpret(table, dataset.setup)
    table.to_parquet(folder / TABLE_FILE, index=False)
    dataset.rows, dataset.width = table.shape
    dataset.columns = _profile(table, reading)
    return store.seal(dataset, folder)


def _profile(table: pd.DataFrame, reading: Reading) -> list[dict[str, Any]]:
    kinds: dict[str, Kind] = dict(reading.kinds or {})
    profiles = [profile_column(table[name], kinds.get(name)) for name in table.columns]
    return [
        asdict(profile)
        | {"default_cuts": default_cuts(table[profile.name]) if profile.kind == "number" else None}
        for profile in profiles
    ]
