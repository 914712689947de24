"""Where: subgroup searches and the views of their results."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import pandas as pd
from apiflask import APIBlueprint
from flask import Response
from pydantic import TypeAdapter

from whywhere.errors import InputError
from whywhere.tables.export import plain, records
from whywhere.web.access import allow, require_role
from whywhere.web.context import Started, caller_id, started, store
from whywhere.web.downloads import FILE_REPLY, download
from whywhere.web.schemas import searches as shapes
from whywhere.web.schemas.common import Job, list_of
from whywhere.where.query import Page, Query
from whywhere.where.subgroups import Subgroups
from whywhere.workspace import searches
from whywhere.workspace.options import SearchOptions
from whywhere.workspace.records import Dataset, Search

blueprint = APIBlueprint("searches", __name__)

SCATTER_POINTS = 2000
EXPORT_PATTERNS = 50_000
_POINTS = TypeAdapter(list[shapes.Subgroup])


def _found(search_id: int) -> Subgroups:
    return searches.subgroups_of(store(), store().require(Search, search_id))


def _query(body: shapes.PatternQuery) -> Query:
    return Query(**body.model_dump())


def _shapley(found: Subgroups, pattern: dict[str, str], metric: str) -> pd.DataFrame:
    shares = found.shapley(pattern, metric)
    values = [pattern[attribute] for attribute in shares.index]
    return pd.DataFrame(
        {"attribute": shares.index, "value": values, "contribution": shares.to_numpy()}
    )


@blueprint.post("/datasets/<int:dataset_id>/searches")
@blueprint.input(SearchOptions, arg_name="body")
@blueprint.output(Job, 202)
@allow("viewer")
def start_search(dataset_id: int, body: SearchOptions) -> Started:
    """Mine the frequent subgroups. The same request gives the same job."""
    return started(
        searches.start(store(), store().require(Dataset, dataset_id), body, by=caller_id())
    )


@blueprint.get("/searches/<int:search_id>")
@blueprint.output(shapes.Search)
def show_search(search_id: int) -> dict[str, Any]:
    """Give a search's metrics, items and size."""
    search = store().require(Search, search_id)
    found = searches.subgroups_of(store(), search)
    return {
        "id": search.id,
        "dataset_id": search.dataset_id,
        "options": search.options,
        "set_aside": search.set_aside,
        "patterns": len(found),
        "rows_used": found.rows_used,
        "rows_left_out": found.rows_left_out,
        "positive": found.positive,
        "compares": found.compares,
        "cuts": found.cuts,
        "metrics": found.metrics,
        "default_metric": found.default_metric,
        "overall": {metric: plain(found.overall(metric)) for metric in found.metrics},
        "attributes": found.attributes,
        "items": records(found.items()),
    }


@blueprint.get("/searches/<int:search_id>/findings")
@blueprint.input(shapes.FindingsChoice, location="query", arg_name="query")
@blueprint.output(shapes.Findings)
def show_findings(search_id: int, query: shapes.FindingsChoice) -> dict[str, Any]:
    """Give a few significant subgroups that overlap little, or say that none stands out."""
    found = _found(search_id)
    rows = records(found.findings(query.metric, sign=query.sign))
    return {"verdict": found.verdict(query.metric, sign=query.sign), "rows": rows}


@blueprint.post("/searches/<int:search_id>/remeasure")
@blueprint.input(shapes.RemeasureRequest, arg_name="body")
@blueprint.output(list_of(shapes.Remeasured))
@allow("viewer")
def remeasure(search_id: int, body: shapes.RemeasureRequest) -> list[dict[str, Any]]:
    """Measure subgroups on another dataset, with the same cuts and the same model or columns."""
    require_role("viewer", "dataset_id", body.dataset_id)
    search, other = store().require(Search, search_id), store().require(Dataset, body.dataset_id)
    return records(searches.remeasure(store(), search, other, body.metric, body.patterns))


@blueprint.get("/searches/<int:search_id>/hierarchy")
@blueprint.input(shapes.AttributeChoice, location="query", arg_name="query")
@blueprint.output(list_of(shapes.Interval))
def list_intervals(search_id: int, query: shapes.AttributeChoice) -> list[dict[str, Any]]:
    """Give the intervals of a numeric attribute, each before those within it."""
    return records(_found(search_id).hierarchy(query.attribute, query.metric))


@blueprint.post("/searches/<int:search_id>/patterns")
@blueprint.input(shapes.PatternRequest, arg_name="body")
@blueprint.output(shapes.PatternPage)
@allow("viewer")
def list_patterns(search_id: int, body: shapes.PatternRequest) -> dict[str, Any]:
    """Give a page of patterns, pruned, filtered and sorted."""
    page = _found(search_id).page(_query(body.query), offset=body.offset, limit=body.limit)
    rows = records(page.table)
    for row in rows:
        row["also"] = {
            metric: {name: row[f"{metric}_{name}"] for name in shapes.Measure.model_fields}
            for metric in body.query.also
        }
    return {"total": page.total, "rows": rows}


@blueprint.post("/searches/<int:search_id>/points")
@blueprint.input(shapes.PatternQuery, arg_name="body")
@blueprint.output(list_of(shapes.Subgroup))
@allow("viewer")
def list_points(search_id: int, body: shapes.PatternQuery) -> Response:
    """Give up to 2,000 patterns for a scatter: the extremes and an even spread of the rest."""
    points = records(_found(search_id).points(_query(body), limit=SCATTER_POINTS))
    # APIFlask would check and write them one by one, which holds up every other request.
    return Response(_POINTS.dump_json(_POINTS.validate_python(points)), mimetype="application/json")


@blueprint.post("/searches/<int:search_id>/subgroup")
@blueprint.input(shapes.PatternChoice, arg_name="body")
@blueprint.output(shapes.SubgroupDetail)
@allow("viewer")
def show_subgroup(search_id: int, body: shapes.PatternChoice) -> dict[str, Any]:
    """Give one subgroup with its sentence, Shapley values and confusion matrix."""
    found = _found(search_id)
    return {
        **plain(found.describe(body.pattern, body.metric)),
        "sentence": found.sentence(body.pattern, body.metric),
        "shapley": records(_shapley(found, body.pattern, body.metric)),
        "confusion": found.confusion(body.pattern),
    }


@blueprint.post("/searches/<int:search_id>/lattice")
@blueprint.input(shapes.PatternChoice, arg_name="body")
@blueprint.output(shapes.Lattice)
@allow("viewer")
def show_lattice(search_id: int, body: shapes.PatternChoice) -> dict[str, Any]:
    """Give every subset of a pattern."""
    lattice = _found(search_id).lattice(body.pattern, body.metric)
    return {"nodes": records(lattice.nodes), "edges": records(lattice.edges)}


@blueprint.get("/searches/<int:search_id>/influence")
@blueprint.input(shapes.MetricChoice, location="query", arg_name="query")
@blueprint.output(list_of(shapes.Influence))
def list_influence(search_id: int, query: shapes.MetricChoice) -> list[dict[str, Any]]:
    """Give each item's global and individual divergence."""
    return records(_found(search_id).global_divergence(query.metric))


@blueprint.post("/searches/<int:search_id>/corrective-items")
@blueprint.input(shapes.CorrectiveRequest, arg_name="body")
@blueprint.output(shapes.CorrectivePage)
@allow("viewer")
def list_corrective_items(search_id: int, body: shapes.CorrectiveRequest) -> dict[str, Any]:
    """Give a page of corrective items, largest factor first."""
    page = _found(search_id).corrective_page(
        body.metric, pattern=body.pattern, offset=body.offset, limit=body.limit
    )
    return {"total": page.total, "rows": records(page.table)}


@blueprint.post("/searches/<int:search_id>/export")
@blueprint.input(shapes.SearchExport, arg_name="body")
@blueprint.doc(responses=FILE_REPLY)
@allow("viewer")
def export_table(search_id: int, body: shapes.SearchExport) -> Response:
    """Give a whole table as a file."""
    frames = _frames(_found(search_id), body)
    return download(frames, f"{body.table}-{body.query.metric}", body.format)


def _frames(found: Subgroups, body: shapes.SearchExport) -> Iterator[pd.DataFrame]:
    metric, pattern, limit = body.query.metric, body.pattern, EXPORT_PATTERNS
    if body.table == "patterns":
        yield from _pages(lambda at: found.page(_query(body.query), offset=at, limit=limit))
    elif body.table == "corrective":
        yield from _pages(
            lambda at: found.corrective_page(metric, pattern=pattern, offset=at, limit=limit)
        )
    elif body.table == "findings":
        yield found.findings(metric, sign=body.query.sign)
    elif body.table == "influence":
        yield found.global_divergence(metric)
    elif pattern is None:
        raise InputError(f"The {body.table} table is that of one pattern. Say which.")
    elif body.table == "shapley":
        yield _shapley(found, pattern, metric)
    else:
        yield found.lattice(pattern, metric).nodes


def _pages(page_at: Callable[[int], Page]) -> Iterator[pd.DataFrame]:
    for offset in count(0, EXPORT_PATTERNS):
        page = page_at(offset)
        yield page.table
        if offset + EXPORT_PATTERNS >= page.total:
            return
