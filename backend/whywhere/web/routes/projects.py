"""Projects and their members."""

from typing import Any

from apiflask import APIBlueprint

from whywhere.web.access import allow
from whywhere.web.context import account, caller_id, store
from whywhere.web.schemas import team as shapes
from whywhere.web.schemas.common import Paging, list_of
from whywhere.workspace.records import Project
from whywhere.workspace.team import audit, projects, users

blueprint = APIBlueprint("projects", __name__)


def _in_full(project: Project) -> dict[str, Any]:
    return {
        "id": project.id,
        "name": project.name,
        "role": projects.role_of(store(), caller_id(), project.id),
        "members": projects.members(store(), project.id),
    }


@blueprint.get("/projects")
@blueprint.output(list_of(shapes.Project))
@allow("user")
def list_projects() -> list[dict[str, Any]]:
    """List your projects."""
    return [_in_full(project) for project in projects.listed(store(), caller_id())]


@blueprint.post("/projects")
@blueprint.input(shapes.Naming, arg_name="body")
@blueprint.output(shapes.Project, 201)
@allow("user")
def create_project(body: shapes.Naming) -> dict[str, Any]:
    """Make a project that only you can see."""
    return _in_full(projects.create(store(), caller_id(), body.name))


@blueprint.patch("/projects/<int:project_id>")
@blueprint.input(shapes.Naming, arg_name="body")
@blueprint.output(shapes.Project)
@allow("owner")
def rename_project(project_id: int, body: shapes.Naming) -> dict[str, Any]:
    """Rename a project."""
    return _in_full(store().change(store().require(Project, project_id), name=body.name))


@blueprint.delete("/projects/<int:project_id>")
@blueprint.output({}, 204)
@allow("owner")
def delete_project(project_id: int) -> str:
    """Delete a project that has no datasets."""
    projects.delete(store(), store().require(Project, project_id), by=caller_id())
    return ""


@blueprint.put("/projects/<int:project_id>/members")
@blueprint.input(shapes.Sharing, arg_name="body")
@blueprint.output({}, 204)
@allow("owner")
def share_project(project_id: int, body: shapes.Sharing) -> str:
    """Give a user a role in a project, or remove them."""
    project, by = store().require(Project, project_id), account().id
    projects.share(store(), project, users.named(store(), body.name), body.role, by=by)
    return ""


@blueprint.get("/projects/<int:project_id>/audit")
@blueprint.input(Paging, location="query", arg_name="query")
@blueprint.output(shapes.AuditPage)
@allow("owner")
def list_project_audit(project_id: int, query: Paging) -> dict[str, Any]:
    """Give a page of a project's audit log, newest first."""
    return audit.page(store(), project_id, offset=query.offset, limit=query.limit)
