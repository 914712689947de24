"""The audit log. An entry is added in the transaction that does the deed."""

from typing import Any

from sqlalchemy import func, select, true

from whywhere.workspace.store import Store
from whywhere.workspace.team.records import AuditEntry


def entry(by: int | None, action: str, subject: str, project_id: int | None = None) -> AuditEntry:
    """`by` is None for the holder of the launch token, and on the command line."""
    return AuditEntry(user_id=by, action=action, subject=subject, project_id=project_id)


def page(store: Store, project_id: int | None, *, offset: int, limit: int) -> dict[str, Any]:
    which = true() if project_id is None else AuditEntry.project_id == project_id
    newest = select(AuditEntry).where(which).order_by(AuditEntry.id.desc())
    return {
        "total": store.all(select(func.count(AuditEntry.id)).where(which))[0],
        "rows": store.all(newest.offset(offset).limit(limit)),
    }
