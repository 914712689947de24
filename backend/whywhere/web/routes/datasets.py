"""Datasets."""

from collections.abc import Sequence
from typing import Any

from apiflask import APIBlueprint
from sqlalchemy import select

from whywhere.web.access import allow, destination
from whywhere.web.context import caller_id, store
from whywhere.web.schemas import datasets as shapes
from whywhere.web.schemas.common import Usage, list_of
from whywhere.workspace import editing, importing, uploads
from whywhere.workspace.datasets import meaning_of
from whywhere.workspace.options import Import, Setup
from whywhere.workspace.records import Dataset
from whywhere.workspace.team import projects

blueprint = APIBlueprint("datasets", __name__)


def _in_full(dataset: Dataset) -> dict[str, Any]:
    meaning = meaning_of(store(), dataset)
    return dict(shapes.DatasetCard.model_validate(dataset)) | {
        "role": projects.role_of(store(), caller_id(), dataset.project_id),
        "columns": dataset.columns,
        "notes": dataset.notes,
        "task": meaning.task,
        "classes": meaning.classes,
        "positive": meaning.positive,
        "has_probabilities": meaning.has_probabilities,
    }


@blueprint.get("/datasets")
@blueprint.output(list_of(shapes.DatasetCard))
@allow("user")
def list_datasets() -> Sequence[Dataset]:
    """List the datasets of your projects, newest first."""
    mine = select(Dataset).where(projects.visible(caller_id(), Dataset.project_id))
    return store().all(mine.order_by(Dataset.id.desc()))


@blueprint.post("/datasets")
@blueprint.input(shapes.DatasetForm, location="files", arg_name="form")
@blueprint.output(shapes.Dataset, 201)
@allow("user")
def create_dataset(form: shapes.DatasetForm) -> dict[str, Any]:
    """Upload and import a table in one step."""
    setup = Setup(target=form.target, prediction=form.prediction, positive=form.positive)
    request, project = Import(name=form.name, setup=setup), destination(form.project_id)
    upload = uploads.save_upload(store(), form.file.stream, form.file.filename, by=caller_id())
    try:
        return _in_full(importing.import_now(store(), upload, request, project))
    finally:
        store().remove(upload)


@blueprint.get("/datasets/<int:dataset_id>")
@blueprint.output(shapes.Dataset)
def show_dataset(dataset_id: int) -> dict[str, Any]:
    """Give a dataset with its columns and setup."""
    return _in_full(store().require(Dataset, dataset_id))


@blueprint.patch("/datasets/<int:dataset_id>")
@blueprint.input(shapes.DatasetChange, arg_name="body")
@blueprint.output(shapes.Dataset)
def change_dataset(dataset_id: int, body: shapes.DatasetChange) -> dict[str, Any]:
    """Rename a dataset, or change its setup."""
    dataset = store().require(Dataset, dataset_id)
    if body.setup is not None:
        dataset = editing.change_setup(store(), dataset, body.setup, body.based_on)
    if body.name is not None:
        dataset = store().change(dataset, name=body.name)
    return _in_full(dataset)


@blueprint.get("/datasets/<int:dataset_id>/usage")
@blueprint.output(Usage)
def show_dataset_usage(dataset_id: int) -> dict[str, Any]:
    """Say what deleting a dataset would take with it."""
    return editing.usage(store(), store().require(Dataset, dataset_id))


@blueprint.delete("/datasets/<int:dataset_id>")
@blueprint.output({}, 204)
def delete_dataset(dataset_id: int) -> str:
    """Delete a dataset with its models and results."""
    editing.delete(store(), store().require(Dataset, dataset_id), by=caller_id())
    return ""
