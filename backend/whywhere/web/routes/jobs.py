"""Following and cancelling slow work."""

from collections.abc import Sequence

from apiflask import APIBlueprint

from whywhere.web.access import allow, require_role
from whywhere.web.context import caller_id, store
from whywhere.web.schemas import common as shapes
from whywhere.web.schemas.common import list_of
from whywhere.workspace import jobs
from whywhere.workspace.records import Dataset, Job

blueprint = APIBlueprint("jobs", __name__)


@blueprint.get("/datasets/<int:dataset_id>/jobs")
@blueprint.output(list_of(shapes.Job))
def list_jobs(dataset_id: int) -> Sequence[Job]:
    """List a dataset's queued and running jobs."""
    return jobs.unfinished(store(), store().require(Dataset, dataset_id).id)


@blueprint.get("/jobs/<int:job_id>")
@blueprint.output(shapes.Job)
def show_job(job_id: int) -> Job:
    """Give a job's status and progress."""
    return store().require(Job, job_id)


@blueprint.post("/jobs/<int:job_id>/cancel")
@blueprint.output(shapes.Job)
@allow("viewer")
def cancel_job(job_id: int) -> Job:
    """Stop your own job or, as an editor, anyone's. One that has ended stays as it is."""
    job = store().require(Job, job_id)
    if job.user_id != caller_id():
        require_role("editor", "job_id", job_id)
    return jobs.cancel(store(), job)
