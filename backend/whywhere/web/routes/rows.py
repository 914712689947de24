"""A dataset's rows, and how well they are predicted."""

from typing import Any

from apiflask import APIBlueprint
from flask import Response

from whywhere.web.access import allow
from whywhere.web.context import store
from whywhere.web.downloads import FILE_REPLY, download
from whywhere.web.schemas import datasets as shapes
from whywhere.workspace import predictors
from whywhere.workspace.records import Dataset
from whywhere.workspace.rows import Rows

blueprint = APIBlueprint("rows", __name__)


@blueprint.post("/datasets/<int:dataset_id>/rows")
@blueprint.input(shapes.RowRequest, arg_name="body")
@blueprint.output(shapes.RowPage)
@allow("viewer")
def list_rows(dataset_id: int, body: shapes.RowRequest) -> dict[str, Any]:
    """Give a page of rows, filtered and sorted."""
    rows = Rows(store(), store().require(Dataset, dataset_id), body.query)
    return {"total": len(rows.positions), "rows": rows.page(body.offset, body.limit)}


@blueprint.post("/datasets/<int:dataset_id>/rows/export")
@blueprint.input(shapes.RowExport, arg_name="body")
@blueprint.doc(responses=FILE_REPLY)
@allow("viewer")
def export_rows(dataset_id: int, body: shapes.RowExport) -> Response:
    """Give all the rows that match, as a file."""
    rows = Rows(store(), store().require(Dataset, dataset_id), body.query)
    return download(rows.frames(), "rows", body.format)


@blueprint.get("/datasets/<int:dataset_id>/evaluation")
@blueprint.input(shapes.EvaluationRequest, location="query", arg_name="query")
@blueprint.output(shapes.Evaluation)
def show_evaluation(dataset_id: int, query: shapes.EvaluationRequest) -> dict[str, Any]:
    """Score a model on its explain rows, or the prediction column on all rows."""
    dataset = store().require(Dataset, dataset_id)
    model = predictors.model_of(store(), dataset, query.model_id)
    return predictors.evaluate(store(), dataset, model)
