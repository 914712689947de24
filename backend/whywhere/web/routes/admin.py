"""Managing users. An admin sees no project that they are not a member of."""

from collections.abc import Sequence
from typing import Any

from apiflask import APIBlueprint
from flask import Response, current_app
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from whywhere.web.access import allow
from whywhere.web.context import account, address_of, store
from whywhere.web.downloads import file_reply
from whywhere.web.schemas import team as shapes
from whywhere.web.schemas.common import Paging, list_of
from whywhere.workspace.records import User
from whywhere.workspace.team import audit, users

blueprint = APIBlueprint("admin", __name__)


def _invitation(user: User) -> dict[str, Any]:
    return {"user": user, "link": address_of(users.invite(store(), user, by=account().id))}


@blueprint.get("/users")
@blueprint.output(list_of(shapes.User))
@allow("admin")
def list_users() -> Sequence[User]:
    """List the users."""
    return users.listed(store())


@blueprint.post("/users")
@blueprint.input(shapes.NewUser, arg_name="body")
@blueprint.output(shapes.Invitation, 201)
@allow("admin")
def create_user(body: shapes.NewUser) -> dict[str, Any]:
    """Add a user, and give the link with which they set a password."""
    return _invitation(users.create(store(), body.name, is_admin=body.is_admin, by=account().id))


@blueprint.patch("/users/<int:user_id>")
@blueprint.input(shapes.UserChange, arg_name="body")
@blueprint.output(shapes.User)
@allow("admin")
def change_user(user_id: int, body: shapes.UserChange) -> User:
    """Promote or demote a user, or disable them, which ends their sessions and tokens."""
    changes = body.model_dump(exclude_none=True)
    return users.change(store(), store().require(User, user_id), changes, by=account().id)


@blueprint.post("/users/<int:user_id>/invitation")
@blueprint.output(shapes.Invitation, 201)
@allow("admin")
def invite_user(user_id: int) -> dict[str, Any]:
    """Give a new link with which a user sets a password."""
    return _invitation(store().require(User, user_id))


@blueprint.get("/audit")
@blueprint.input(Paging, location="query", arg_name="query")
@blueprint.output(shapes.AuditPage)
@allow("admin")
def list_audit(query: Paging) -> dict[str, Any]:
    """Give a page of the audit log, newest first."""
    return audit.page(store(), None, offset=query.offset, limit=query.limit)


@blueprint.get("/metrics")
@blueprint.doc(responses=file_reply("text/plain"))
@allow("admin")
def show_metrics() -> Response:
    """Give Prometheus metrics."""
    metrics = generate_latest(current_app.extensions["metrics"])
    return Response(metrics, content_type=CONTENT_TYPE_LATEST)
