"""Probes, which need no credentials."""

from apiflask import APIBlueprint
from flask import abort
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from whywhere.web.context import store
from whywhere.web.schemas.common import Health
from whywhere.workspace.records import Project

blueprint = APIBlueprint("health", __name__)


@blueprint.get("/health")
@blueprint.output(Health)
def health() -> Health:
    """Say that the server is up."""
    return Health(status="ok")


@blueprint.get("/health/ready")
@blueprint.output(Health)
def readiness() -> Health:
    """Say that the server can reach its database."""
    try:
        store().all(select(Project.id).limit(1))
    except SQLAlchemyError:
        abort(503, "The database is unavailable.")
    return Health(status="ok")
