"""Uploading a file, previewing it and importing it; and the samples."""

from typing import Any

from apiflask import APIBlueprint

from whywhere.tables.samples import SAMPLES, Sample
from whywhere.web.access import allow, destination
from whywhere.web.context import Started, caller_id, own_upload, started, store
from whywhere.web.schemas import datasets as shapes
from whywhere.web.schemas.common import Job, list_of
from whywhere.workspace import importing, uploads
from whywhere.workspace.options import Destination, Import, Reading
from whywhere.workspace.records import Upload

blueprint = APIBlueprint("uploads", __name__)


@blueprint.post("/uploads")
@blueprint.input(shapes.FileForm, location="files", arg_name="form")
@blueprint.output(shapes.Upload, 201)
@allow("user")
def create_upload(form: shapes.FileForm) -> Upload:
    """Hold a table or a model for a day, until it is imported or attached."""
    return uploads.save_upload(store(), form.file.stream, form.file.filename, by=caller_id())


@blueprint.get("/uploads/<int:upload_id>")
@blueprint.output(shapes.Upload)
@allow("user")
def show_upload(upload_id: int) -> Upload:
    """Give an upload's name and size."""
    return own_upload(upload_id)


@blueprint.delete("/uploads/<int:upload_id>")
@blueprint.output({}, 204)
@allow("user")
def delete_upload(upload_id: int) -> str:
    """Discard an upload."""
    store().remove(own_upload(upload_id))
    return ""


@blueprint.post("/uploads/<int:upload_id>/preview")
@blueprint.input(Reading, arg_name="body")
@blueprint.output(shapes.Preview)
@allow("user")
def preview_upload(upload_id: int, body: Reading) -> dict[str, Any]:
    """Read the first rows of an uploaded table."""
    return importing.preview(store(), own_upload(upload_id), body)


@blueprint.post("/uploads/<int:upload_id>/dataset")
@blueprint.input(Import, arg_name="body")
@blueprint.output(Job, 202)
@allow("user")
def import_upload(upload_id: int, body: Import) -> Started:
    """Import an uploaded table as a dataset."""
    upload = own_upload(upload_id)
    return started(importing.start_import(store(), upload, body, destination(body.project_id)))


@blueprint.get("/samples")
@blueprint.output(list_of(shapes.Sample))
@allow("user")
def list_samples() -> list[Sample]:
    """List the samples."""
    return list(SAMPLES.values())


@blueprint.post("/samples/<name>")
@blueprint.input(Destination, location="query", arg_name="query")
@blueprint.output(Job, 202)
@allow("user")
def open_sample(name: str, query: Destination) -> Started:
    """Import a sample, with a trained model if it has no predictions."""
    project = destination(query.project_id)
    return started(importing.start_sample(store(), name, project, by=caller_id()))
