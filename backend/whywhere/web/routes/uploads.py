"""Uploading a file, previewing it and importing it; and the samples."""

from typing import Any

from apiflask import APIBlueprint

from whywhere.tables.samples import SAMPLES, Sample
from whywhere.web.context import Started, started, store
from whywhere.web.schemas import datasets as shapes
from whywhere.web.schemas.common import Job, list_of
from whywhere.workspace import importing, uploads
from whywhere.workspace.options import Import, Reading
from whywhere.workspace.records import Upload

blueprint = APIBlueprint("uploads", __name__)


@blueprint.post("/uploads")
@blueprint.input(shapes.FileForm, location="files", arg_name="form")
@blueprint.output(shapes.Upload, 201)
def create_upload(form: shapes.FileForm) -> Upload:
    """Hold a table or a model for a day, until it is imported or attached."""
    return uploads.save_upload(store(), form.file.stream, form.file.filename)


@blueprint.get("/uploads/<int:upload_id>")
@blueprint.output(shapes.Upload)
def show_upload(upload_id: int) -> Upload:
    """Give an upload's name and size."""
    return store().require(Upload, upload_id)


@blueprint.delete("/uploads/<int:upload_id>")
@blueprint.output({}, 204)
def delete_upload(upload_id: int) -> str:
    """Discard an upload."""
    store().remove(store().require(Upload, upload_id))
    return ""


@blueprint.post("/uploads/<int:upload_id>/preview")
@blueprint.input(Reading, arg_name="body")
@blueprint.output(shapes.Preview)
def preview_upload(upload_id: int, body: Reading) -> dict[str, Any]:
    """Read the first rows of an uploaded table."""
    return importing.preview(store(), store().require(Upload, upload_id), body)


@blueprint.post("/uploads/<int:upload_id>/dataset")
@blueprint.input(Import, arg_name="body")
@blueprint.output(Job, 202)
def import_upload(upload_id: int, body: Import) -> Started:
    """Import an uploaded table as a dataset."""
    return started(importing.start_import(store(), store().require(Upload, upload_id), body))


@blueprint.get("/samples")
@blueprint.output(list_of(shapes.Sample))
def list_samples() -> list[Sample]:
    """List the samples."""
    return list(SAMPLES.values())


@blueprint.post("/samples/<name>")
@blueprint.output(Job, 202)
def open_sample(name: str) -> Started:
    """Import a sample, with a trained model if it has no predictions."""
    return started(importing.start_sample(store(), name))
