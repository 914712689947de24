"""Giving a dataset a model: by upload or by training."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whywhere.errors import InputError
from whywhere.models.binding import BoundModel, bind
from whywhere.models.loading import LoadedModel
from whywhere.models.mapping import propose
from whywhere.models.training import LEARNERS, save_model, train
from whywhere.tables.labels import value_label
from whywhere.workspace import jobs
from whywhere.workspace.datasets import meaning_of, set_aside, table_of
from whywhere.workspace.hosts import MODEL_FILE, is_own, load_upload, sha256_of
from whywhere.workspace.options import Attachment, Training
from whywhere.workspace.predictors import EXPLAIN_FILE, OUTPUTS_FILE, Predicted, restore, snapshot
from whywhere.workspace.records import Dataset, Job, Model, Upload
from whywhere.workspace.store import Store, publish
from whywhere.workspace.team import audit
from whywhere.workspace.uploads import default_name, upload_path

CHECKED_ROWS = 1000


def check(store: Store, dataset: Dataset, upload: Upload, request: Attachment) -> dict[str, Any]:
    """Show how a model would map to the table, and how it scores on the first rows."""
    loaded = load_upload(store, dataset, upload, trust=request.trust)
    table, target = table_of(store, dataset), dataset.setup.target
    mapping = propose(
        loaded, table, target=target, features=request.features, classes=request.classes
    )
    report = asdict(mapping) | {
        "description": loaded.description,
        "format": loaded.format,
        "evaluation": None,
    }
    if not mapping.problems:
        proposed = {
            "features": [match.column for match in mapping.inputs],
            "classes": [match.label for match in mapping.classes] or None,
        }
        head = table.head(CHECKED_ROWS)
        try:
            bound = _bind(store, dataset, loaded, request.model_copy(update=proposed))
            predictions = bound.predict(head)
            if target is not None:
                report["evaluation"] = Predicted(head[target], predictions).evaluation()
        except InputError as error:
            report["problems"] = [str(error)]
    return report


def start(store: Store, dataset: Dataset, request: Attachment | Training, *, by: int | None) -> Job:
    if isinstance(request, Training) and dataset.setup.target is None:
        raise InputError("Choose the dataset's target before training a model.")
    kind = "attach" if isinstance(request, Attachment) else "train"
    arguments = snapshot(dataset, None) | {"request": request.model_dump()}
    return jobs.submit(store, kind, arguments, by=by, within=dataset)


def run_attach(run: jobs.Run) -> None:
    store, request = run.store, Attachment.model_validate(run.job.arguments["request"])
    dataset, _ = restore(store, run.job)
    upload = store.require(Upload, request.upload_id)
    run.report("Loading the model")
    loaded = load_upload(store, dataset, upload, trust=request.trust)
    with store.new_folder(run.job.id) as folder:
        model = Model(
            name=request.name or default_name(upload),
            description=loaded.description,
            format=loaded.format,
            own=is_own(store, upload),
            trusted=request.trust,
            explain_rows=dataset.rows,
        )
        shutil.copyfile(upload_path(store, upload), folder / MODEL_FILE)
        _predict_all(run, dataset, model, _bind(store, dataset, loaded, request), folder)
        _finish(run, model)
    store.remove(upload)


def run_training(run: jobs.Run) -> None:
    dataset, _ = restore(run.store, run.job)
    request = Training.model_validate(run.job.arguments["request"])
    with run.store.new_folder(run.job.id) as folder:
        _finish(run, train_into(run, dataset, request, folder))


def train_into(run: jobs.Run, dataset: Dataset, request: Training, folder: Path) -> Model:
    run.report("Training")
    table, aside = table_of(run.store, dataset), set_aside(dataset)
    trained = train(
        table,
        target=str(dataset.setup.target),
        learner=request.learner,
        features=request.features or [name for name in table.columns if name not in aside],
        task=meaning_of(run.store, dataset).task,
        explain_share=request.explain_share,
        random_state=request.seed,
    )
    save_model(trained.model, folder / MODEL_FILE)
    np.save(folder / EXPLAIN_FILE, np.sort(trained.explain_rows))
    title = LEARNERS[request.learner]
    model = Model(
        name=request.name or title,
        description=f"{title}, trained on {len(trained.training_rows):,} rows",
        format="joblib",
        own=True,
        trusted=False,
        training=request,
        explain_rows=len(trained.explain_rows),
    )
    bound = bind(trained.model, table, target=dataset.setup.target)
    return _predict_all(run, dataset, model, bound, folder)


def _bind(store: Store, dataset: Dataset, loaded: LoadedModel, request: Attachment) -> BoundModel:
    return bind(
        loaded,
        table_of(store, dataset),
        target=dataset.setup.target,
        features=request.features,
        classes=request.classes,
    )


def _predict_all(
    run: jobs.Run, dataset: Dataset, model: Model, bound: BoundModel, folder: Path
) -> Model:
    """Predict every row once, so that browsing and subgroups never call the model."""
    table: pd.DataFrame = table_of(run.store, dataset)
    predictions = bound.predict(table, progress=lambda done: run.report("Predicting", done))
    np.save(folder / OUTPUTS_FILE, np.asarray(predictions.outputs))
    model.sha256 = sha256_of(folder / MODEL_FILE)
    model.task, model.output, model.features = bound.task, bound.output, bound.features
    model.classes = [value_label(label) for label in bound.classes]
    model.threshold = bound.threshold
    model.positive = None if bound.positive is None else model.classes[bound.positive]
    return run.store.seal(model, folder)


def _finish(run: jobs.Run, model: Model) -> None:
    with run.finishing() as (session, job):
        model.dataset_id = job.dataset_id or 0
        job.model_id = publish(session, model).id
        action = "trained model" if model.training else "uploaded model"
        session.add(audit.entry(job.user_id, action, model.name, job.project_id))
