"""Following and cancelling slow work."""

from collections.abc import Sequence

from apiflask import APIBlueprint

from whywhere.web.context import store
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
def cancel_job(job_id: int) -> Job:
    """Stop a job. One that has ended stays as it is."""
    return jobs.cancel(store(), store().require(Job, job_id))
