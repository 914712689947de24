"""Datasets."""

from collections.abc import Sequence
from typing import Any

from apiflask import APIBlueprint
from sqlalchemy import select

from whywhere.web.context import store
from whywhere.web.schemas import datasets as shapes
from whywhere.web.schemas.common import Usage, list_of
from whywhere.workspace import editing, importing, uploads
from whywhere.workspace.datasets import meaning_of
from whywhere.workspace.options import Import, Setup
from whywhere.workspace.records import Dataset

blueprint = APIBlueprint("datasets", __name__)


def _in_full(dataset: Dataset) -> dict[str, Any]:
    meaning = meaning_of(store(), dataset)
    return {
        name: getattr(dataset if hasattr(dataset, name) else meaning, name)
        for name in shapes.Dataset.model_fields
    }


@blueprint.get("/datasets")
@blueprint.output(list_of(shapes.DatasetCard))
def list_datasets() -> Sequence[Dataset]:
    """List the datasets, newest first."""
    return store().all(select(Dataset).order_by(Dataset.id.desc()))


@blueprint.post("/datasets")
@blueprint.input(shapes.DatasetForm, location="files", arg_name="form")
@blueprint.output(shapes.Dataset, 201)
def create_dataset(form: shapes.DatasetForm) -> dict[str, Any]:
    """Upload and import a table in one step."""
    setup = Setup(target=form.target, prediction=form.prediction, positive=form.positive)
    upload = uploads.save_upload(store(), form.file.stream, form.file.filename)
    try:
        return _in_full(importing.import_now(store(), upload, Import(name=form.name, setup=setup)))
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
        dataset = editing.change_setup(store(), dataset, body.setup)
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
    editing.delete(store(), store().require(Dataset, dataset_id))
    return ""
