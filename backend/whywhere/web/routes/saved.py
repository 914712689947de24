"""Findings that members save, with a note."""

from collections.abc import Sequence

from apiflask import APIBlueprint
from sqlalchemy import select

from whywhere.web.access import allow, require_role
from whywhere.web.context import caller_id, store
from whywhere.web.schemas import team as shapes
from whywhere.web.schemas.common import list_of
from whywhere.workspace.store import ForbiddenError, publish
from whywhere.workspace.team.records import Finding

blueprint = APIBlueprint("saved", __name__)


@blueprint.get("/datasets/<int:dataset_id>/saved-findings")
@blueprint.output(list_of(shapes.Finding))
def list_saved_findings(dataset_id: int) -> Sequence[Finding]:
    """List a dataset's saved findings, newest first."""
    saved = select(Finding).where(Finding.dataset_id == dataset_id)
    return store().all(saved.order_by(Finding.id.desc()))


@blueprint.post("/datasets/<int:dataset_id>/saved-findings")
@blueprint.input(shapes.NewFinding, arg_name="body")
@blueprint.output(shapes.Finding, 201)
@allow("viewer")
def save_finding(dataset_id: int, body: shapes.NewFinding) -> Finding:
    """Save a subgroup or an explanation."""
    finding = Finding(dataset_id=dataset_id, user_id=caller_id(), **body.model_dump())
    with store().transaction() as session:
        publish(session, finding)
    return store().require(Finding, finding.id)


@blueprint.patch("/saved-findings/<int:finding_id>")
@blueprint.input(shapes.NoteChange, arg_name="body")
@blueprint.output(shapes.Finding)
@allow("viewer")
def change_saved_finding(finding_id: int, body: shapes.NoteChange) -> Finding:
    """Change your own note."""
    finding = store().require(Finding, finding_id)
    if finding.user_id != caller_id():
        raise ForbiddenError("Only its author can change a note.")
    return store().change(finding, note=body.note)


@blueprint.delete("/saved-findings/<int:finding_id>")
@blueprint.output({}, 204)
@allow("viewer")
def delete_saved_finding(finding_id: int) -> str:
    """Delete your own saved finding or, as an owner, anyone's."""
    finding = store().require(Finding, finding_id)
    if finding.user_id != caller_id():
        require_role("owner", "finding_id", finding_id)
    store().remove(finding)
    return ""
