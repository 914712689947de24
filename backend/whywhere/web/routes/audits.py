"""Acting on subgroups: why here, a row's subgroups, fairness, reports and release checks."""

from typing import Any

from apiflask import APIBlueprint
from flask import Response

from whywhere.tables.export import plain, records
from whywhere.web.access import allow
from whywhere.web.context import Started, caller_id, started, store
from whywhere.web.downloads import file_reply
from whywhere.web.schemas import audits as shapes
from whywhere.web.schemas.common import Job
from whywhere.web.schemas.searches import MetricChoice, PatternChoice
from whywhere.where.metrics import METRICS
from whywhere.workspace import audits, searches, why_here
from whywhere.workspace.options import FairnessOptions
from whywhere.workspace.records import Dataset, Search

blueprint = APIBlueprint("audits", __name__)

CHECKED_GROUPS = 1000


@blueprint.post("/searches/<int:search_id>/why-here-jobs")
@blueprint.input(PatternChoice, arg_name="body")
@blueprint.output(Job, 202)
@allow("viewer")
def start_why_here(search_id: int, body: PatternChoice) -> Started:
    """Explain a subgroup's mistakes and those of the other rows, and store the explanations."""
    search = store().require(Search, search_id)
    return started(why_here.start(store(), search, body.pattern, body.metric, by=caller_id()))


@blueprint.post("/searches/<int:search_id>/why-here")
@blueprint.input(PatternChoice, arg_name="body")
@blueprint.output(shapes.WhyHere)
@allow("viewer")
def show_why_here(search_id: int, body: PatternChoice) -> dict[str, Any]:
    """Give the attributes and rules behind a subgroup's mistakes, once its job is done."""
    search = store().require(Search, search_id)
    return why_here.result(store(), search, body.pattern, body.metric).to_dict()


@blueprint.post("/searches/<int:search_id>/row-subgroups")
@blueprint.input(shapes.RowSubgroupsRequest, arg_name="body")
@blueprint.output(shapes.RowSubgroups)
@allow("viewer")
def list_row_subgroups(search_id: int, body: shapes.RowSubgroupsRequest) -> dict[str, Any]:
    """Give the significantly divergent subgroups that a row belongs to."""
    search = store().require(Search, search_id)
    return {
        "subgroups": records(audits.row_subgroups(store(), search, body.row, body.metric)),
        "overall": plain(searches.subgroups_of(store(), search).overall(body.metric)),
        "title": METRICS[body.metric].title,
    }


@blueprint.post("/searches/<int:search_id>/report")
@blueprint.input(MetricChoice, arg_name="body")
@blueprint.doc(responses=file_reply("text/html"))
@allow("viewer")
def download_report(search_id: int, body: MetricChoice) -> Response:
    """Give the findings, fairness and settings as one self-contained HTML file."""
    page = audits.report_of(store(), store().require(Search, search_id), body.metric)
    response = Response(page, mimetype="text/html")
    response.headers.set("Content-Disposition", "attachment", filename=f"report-{body.metric}.html")
    return response


@blueprint.post("/searches/<int:search_id>/check")
@blueprint.input(shapes.CheckRequest, arg_name="body")
@blueprint.output(shapes.Check)
@allow("viewer")
def check_search(search_id: int, body: shapes.CheckRequest) -> dict[str, Any]:
    """Test every subgroup against a limit. The search must have had a `min_support` of 1e-12."""
    search = store().require(Search, search_id)
    return audits.check_of(store(), search, **body.model_dump()).to_dict(limit=CHECKED_GROUPS)


@blueprint.post("/datasets/<int:dataset_id>/fairness")
@blueprint.input(FairnessOptions, arg_name="body")
@blueprint.output(shapes.Fairness)
@allow("viewer")
def show_fairness(dataset_id: int, body: FairnessOptions) -> dict[str, Any]:
    """Give three criteria of fairness for every intersection of the sensitive attributes."""
    return audits.fairness_of(store(), store().require(Dataset, dataset_id), body).to_dict()
