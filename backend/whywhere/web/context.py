"""What every route needs from the running app."""

from typing import cast

from flask import current_app, url_for

from whywhere.workspace.records import Job
from whywhere.workspace.store import Store

Started = tuple[Job, dict[str, str]]


def store() -> Store:
    return cast(Store, current_app.extensions["whywhere"])


def started(job: Job) -> Started:
    return job, {"Location": url_for("jobs.show_job", job_id=job.id)}
