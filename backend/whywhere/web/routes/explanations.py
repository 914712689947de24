"""Why: predictions, explanations and their summaries."""

from collections.abc import Sequence
from typing import Any

from apiflask import APIBlueprint

from whywhere.tables.export import plain
from whywhere.tables.labels import value_label
from whywhere.web.access import allow
from whywhere.web.context import Started, caller_id, started, store
from whywhere.web.schemas import models as shapes
from whywhere.web.schemas.common import Job, list_of
from whywhere.workspace import summaries
from whywhere.workspace.explanations import explain, explainer_of, row_of
from whywhere.workspace.options import RowChoice
from whywhere.workspace.records import Dataset, Model, Summary
from whywhere.workspace.store import Store

blueprint = APIBlueprint("explanations", __name__)


def subject_of(model_id: int) -> tuple[Store, Dataset, Model]:
    model = store().require(Model, model_id)
    return store(), store().require(Dataset, model.dataset_id), model


@blueprint.post("/models/<int:model_id>/predictions")
@blueprint.input(RowChoice, arg_name="body")
@blueprint.output(shapes.Prediction)
@allow("viewer")
def predict_row(model_id: int, body: RowChoice) -> dict[str, Any]:
    """Predict one row."""
    subject = subject_of(model_id)
    found = explainer_of(*subject).predict(row_of(*subject, body))
    predicted = value_label(found.predicted) if len(found.probabilities) else found.predicted
    return {"predicted": predicted, "probabilities": plain(found.probabilities.to_dict())}


@blueprint.post("/models/<int:model_id>/explanations")
@blueprint.input(shapes.ExplanationRequest, arg_name="body")
@blueprint.output(shapes.Explanation)
@allow("viewer")
def explain_row(model_id: int, body: shapes.ExplanationRequest) -> dict[str, Any]:
    """Explain one row with LACE."""
    return explain(*subject_of(model_id), body, body.for_class)


@blueprint.post("/models/<int:model_id>/differences")
@blueprint.input(shapes.DifferenceRequest, arg_name="body")
@blueprint.output(shapes.Difference)
@allow("viewer")
def measure_difference(model_id: int, body: shapes.DifferenceRequest) -> shapes.Difference:
    """Give the joint prediction difference of some attributes: a user rule."""
    subject = subject_of(model_id)
    row = row_of(*subject, body)
    difference = explainer_of(*subject).difference(row, body.attributes, body.for_class)
    return shapes.Difference(difference=difference)


@blueprint.post("/models/<int:model_id>/summaries")
@blueprint.input(shapes.SummaryRequest, arg_name="body")
@blueprint.output(Job, 202)
@allow("viewer")
def start_summary(model_id: int, body: shapes.SummaryRequest) -> Started:
    """Explain many rows, and average the explanations per class."""
    return started(summaries.start(*subject_of(model_id), body.rows, by=caller_id()))


@blueprint.get("/models/<int:model_id>/summaries")
@blueprint.output(list_of(shapes.SummaryCard))
def list_summaries(model_id: int) -> Sequence[Summary]:
    """List the summaries that hold under the model's present settings, largest first."""
    return summaries.current(*subject_of(model_id))


@blueprint.get("/summaries/<int:summary_id>")
@blueprint.output(shapes.Summary)
def show_summary(summary_id: int) -> Summary:
    """Give the attribute, item and rule views per class."""
    return store().require(Summary, summary_id)
