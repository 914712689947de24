"""What each route asks of its caller.

A route whose address names something in a project needs the viewer's role to read and the editor's
for anything else, unless `allow` says otherwise. Any other route is refused until it says who may.
"""

from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast

from flask import current_app, request
from sqlalchemy import Select, select

from whywhere.web.context import caller, caller_id, store
from whywhere.workspace.records import Dataset, Job, Model, Project, Search, Summary
from whywhere.workspace.store import ForbiddenError, missing
from whywhere.workspace.team import projects
from whywhere.workspace.team.records import Finding, Role

Level = Literal["anyone", "user", "admin"] | Role
View = TypeVar("View", bound=Callable[..., Any])

_DATASETS = select(Dataset.project_id)
_MODELS = _DATASETS.join(Model, Model.dataset_id == Dataset.id)
_PROJECT_OF: dict[str, tuple[Any, Select[int]]] = {
    "project_id": (Project, select(Project.id)),
    "dataset_id": (Dataset, _DATASETS),
    "model_id": (Model, _MODELS),
    "summary_id": (Summary, _MODELS.join(Summary)),
    "search_id": (Search, _DATASETS.join(Search)),
    "finding_id": (Finding, _DATASETS.join(Finding)),
    "job_id": (Job, select(Job.project_id)),
}


def allow(level: Level) -> Callable[[View], View]:
    def mark(view: View) -> View:
        vars(view)["access"] = level
        return view

    return mark


def level_needed() -> Level:
    if request.endpoint in (None, "openapi.spec", "pages.page"):
        return "user"
    default = "viewer" if request.method in ("GET", "HEAD") else "editor"
    return cast(Level, getattr(current_app.view_functions[request.endpoint], "access", default))


def authorize(level: Level) -> None:
    """Refuse a signed-in caller who lacks the level."""
    if level == "anyone" or level == "user":
        return
    if level == "admin":
        if (user := caller()) and not user.is_admin:
            raise ForbiddenError("Only an admin can do that.")
        return
    named = {name: id_ for name, id_ in (request.view_args or {}).items() if name in _PROJECT_OF}
    if not named:
        raise ForbiddenError("This route does not say who may use it.")
    for name, record_id in named.items():
        require_role(level, name, record_id)


def require_role(needed: Role, name: str, record_id: int) -> Role:
    """Return the caller's role. What they may not see is answered as if it did not exist."""
    kind, project_of = _PROJECT_OF[name]
    found = record_id < 2**31 and store().all(project_of.where(kind.id == record_id))
    role = projects.role_of(store(), caller_id(), found[0]) if found else None
    if role is None:
        raise missing(kind, record_id)
    if not projects.reaches(role, needed):
        raise ForbiddenError(f"That takes the {needed} role in this project. You are its {role}.")
    return role


def destination(project_id: int | None) -> Project:
    """The project that a new dataset goes into."""
    if project_id is None:
        return projects.private(store(), caller_id())
    require_role("editor", "project_id", project_id)
    return store().require(Project, project_id)
