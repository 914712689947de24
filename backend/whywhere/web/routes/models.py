"""Models."""

from collections.abc import Sequence
from typing import Any

from apiflask import APIBlueprint
from flask import Response, send_file
from werkzeug.utils import secure_filename

from whywhere.web.context import Started, caller_id, own_upload, started, store
from whywhere.web.downloads import FILE_REPLY
from whywhere.web.schemas import models as shapes
from whywhere.web.schemas.common import Job, Usage, list_of
from whywhere.workspace import attaching, editing
from whywhere.workspace.hosts import MODEL_FILE
from whywhere.workspace.options import Attachment, Training
from whywhere.workspace.records import Dataset, Model

blueprint = APIBlueprint("models", __name__)


@blueprint.get("/datasets/<int:dataset_id>/models")
@blueprint.output(list_of(shapes.Model))
def list_models(dataset_id: int) -> Sequence[Model]:
    """List a dataset's models, oldest first."""
    return editing.models_of(store(), store().require(Dataset, dataset_id))


@blueprint.post("/datasets/<int:dataset_id>/model-checks")
@blueprint.input(Attachment, arg_name="body")
@blueprint.output(shapes.ModelCheck)
def check_model(dataset_id: int, body: Attachment) -> dict[str, Any]:
    """Show how an uploaded model would map to the table. Nothing is stored."""
    return attaching.check(
        store(), store().require(Dataset, dataset_id), own_upload(body.upload_id), body
    )


@blueprint.post("/datasets/<int:dataset_id>/models")
@blueprint.input(Attachment, arg_name="body")
@blueprint.output(Job, 202)
def attach_model(dataset_id: int, body: Attachment) -> Started:
    """Attach an uploaded model, and predict every row with it."""
    own_upload(body.upload_id)
    return started(
        attaching.start(store(), store().require(Dataset, dataset_id), body, by=caller_id())
    )


@blueprint.post("/datasets/<int:dataset_id>/trainings")
@blueprint.input(Training, arg_name="body")
@blueprint.output(Job, 202)
def train_model(dataset_id: int, body: Training) -> Started:
    """Train a model on a part of the rows."""
    return started(
        attaching.start(store(), store().require(Dataset, dataset_id), body, by=caller_id())
    )


@blueprint.get("/models/<int:model_id>")
@blueprint.output(shapes.Model)
def show_model(model_id: int) -> Model:
    """Give a model."""
    return store().require(Model, model_id)


@blueprint.patch("/models/<int:model_id>")
@blueprint.input(shapes.ModelChange, arg_name="body")
@blueprint.output(shapes.Model)
def change_model(model_id: int, body: shapes.ModelChange) -> Model:
    """Rename a model, or set its threshold or background."""
    changes = body.model_dump(exclude_unset=True)
    return editing.change_model(store(), store().require(Model, model_id), changes)


@blueprint.get("/models/<int:model_id>/file")
@blueprint.doc(responses=FILE_REPLY)
def download_model(model_id: int) -> Response:
    """Give the model's file."""
    model = store().require(Model, model_id)
    response = send_file(
        store().path(model.folder) / MODEL_FILE,
        "application/octet-stream",
        as_attachment=True,
        download_name=secure_filename(f"{model.name}.{model.format.lower()}"),
    )
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.get("/models/<int:model_id>/usage")
@blueprint.output(Usage)
def show_model_usage(model_id: int) -> dict[str, Any]:
    """Say what deleting a model would take with it."""
    return editing.usage(store(), store().require(Model, model_id))


@blueprint.delete("/models/<int:model_id>")
@blueprint.output({}, 204)
def delete_model(model_id: int) -> str:
    """Delete a model with its results."""
    editing.delete(store(), store().require(Model, model_id), by=caller_id())
    return ""
