"""What every route needs from the running app and the request."""

from typing import cast

from flask import current_app, g, request, url_for

from whywhere.workspace.records import Job, Upload, User
from whywhere.workspace.store import ConflictError, Store

Started = tuple[Job, dict[str, str]]


def store() -> Store:
    return cast(Store, current_app.extensions["whywhere"])


def caller() -> User | None:
    """The user who is signed in. On a server without accounts there is none."""
    return cast(User | None, g.get("user"))


def caller_id() -> int | None:
    return user.id if (user := caller()) else None


def account() -> User:
    if user := caller():
        return user
    raise ConflictError("This server has no accounts. WHYWHERE_ACCOUNTS=true turns them on.")


def own_upload(upload_id: int) -> Upload:
    return store().require(Upload, upload_id, Upload.user_id == caller_id())


def address_of(path: str) -> str:
    return (store().settings.public_url or request.url_root).rstrip("/") + path


def started(job: Job) -> Started:
    return job, {"Location": url_for("jobs.show_job", job_id=job.id)}
