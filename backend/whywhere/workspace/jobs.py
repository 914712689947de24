"""The job queue, which lives in SQL so that it outlasts any process."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, func, or_, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session, aliased

from whywhere.errors import InputError
from whywhere.workspace import logs
from whywhere.workspace.records import Dataset, Job, Project, now
from whywhere.workspace.store import ConflictError, Store

MAX_ATTEMPTS = 3
MAX_WAITING = 100
SILENT_FOR = timedelta(seconds=10)
UNFINISHED = Job.status.in_(["queued", "running"])
REPORT_SECONDS = 0.2

_QUEUED = select(Job.id).where(Job.status == "queued").limit(1)


class JobLostError(Exception):
    """The job was cancelled, deleted or handed to another worker."""


def submit(
    store: Store,
    kind: str,
    arguments: dict[str, Any],
    *,
    by: int | None,
    within: Dataset | Project,
    key: str | None = None,
    model_id: int | None = None,
) -> Job:
    """Queue a job, or give the one with the same key that is under way or done."""
    same = select(Job).where(Job.key == key, Job.key.is_not(None))
    if found := store.all(same):
        return found[0]
    if store.all(select(func.count()).where(Job.user_id == by, UNFINISHED))[0] >= MAX_WAITING:
        message = f"You have {MAX_WAITING} unfinished jobs. Wait for them, or cancel some."
        raise InputError(message, code="too_many_requests")
    job = Job(kind=kind, arguments=arguments, key=key, user_id=by, model_id=model_id)
    if isinstance(within, Dataset):
        job.project_id, job.dataset_id = within.project_id, within.id
    else:
        job.project_id = within.id
    try:
        with store.transaction() as session:
            session.add(job)
    except IntegrityError:
        if found := store.all(same):
            return found[0]
        raise ConflictError("The dataset or model was deleted just now.") from None
    return job


def unfinished(store: Store, dataset_id: int) -> Sequence[Job]:
    return store.all(select(Job).where(Job.dataset_id == dataset_id, UNFINISHED).order_by(Job.id))


def cancel(store: Store, job: Job) -> Job:
    """Mark a job as cancelled. The pool then kills the worker that has it."""
    cancel_all(store, Job.id == job.id)
    return store.require(Job, job.id)


def cancel_all(store: Store, which: ColumnElement[bool]) -> None:
    _update(store, which & UNFINISHED, status="cancelled", message="Cancelled", key=None)


def counts(store: Store) -> dict[str, int]:
    with store.transaction() as session:
        found = session.execute(select(Job.status, func.count()).group_by(Job.status)).all()
    return {"queued": 0, "running": 0} | {row[0]: row[1] for row in found}


def longest_wait(store: Store) -> timedelta:
    """How long ago the oldest queued job was submitted."""
    oldest = store.all(select(func.min(Job.created)).where(Job.status == "queued"))[0]
    return now() - oldest if oldest else timedelta()


def any_queued(store: Store) -> bool:
    """An idle pool asks this all day, so it goes without a session."""
    with store.engine.connect() as connection:
        return connection.scalar(_QUEUED) is not None


def claim(store: Store) -> Job | None:
    """Take the oldest job of the user served longest ago who has not had their fill."""
    other = aliased(Job)
    theirs = other.user_id == Job.user_id
    running = select(func.count()).where(theirs, other.status == "running").scalar_subquery()
    served = select(func.max(other.heartbeat)).where(theirs).scalar_subquery()
    # By default one worker is always left for somebody else.
    fill = store.settings.jobs_per_user or max(1, store.settings.workers - 1)
    first = _QUEUED.where(or_(Job.user_id.is_(None), running < fill))
    # Look first: a waiting pool should not take SQLite's write lock many times a second.
    if not store.all(first):
        return None
    first = first.order_by(served.nulls_first(), Job.id)
    return _update(
        store,
        Job.id == first.with_for_update(skip_locked=True).scalar_subquery(),
        status="running",
        message="Starting",
        attempt=Job.attempt + 1,
        heartbeat=now(),
    )


def is_lost(store: Store, job: Job) -> bool:
    alive = Job.status.in_(["running", "done", "failed"])
    return not store.all(select(Job.id).where(Job.id == job.id, Job.attempt == job.attempt, alive))


def beat(store: Store, job: Job) -> None:
    _update(store, _held(job), heartbeat=now())


def silent(store: Store) -> Sequence[Job]:
    """The running jobs whose pool has died."""
    return store.all(select(Job).where(Job.status == "running", Job.heartbeat < now() - SILENT_FOR))


def release(store: Store, job: Job, *, blame: bool = True) -> None:
    """Queue a job again after its worker has ended, unless it keeps killing workers."""
    if blame and job.attempt >= MAX_ATTEMPTS:
        reason = (
            f"Its worker died {MAX_ATTEMPTS} times. The job may need more memory or disk space "
            "than there is."
        )
        fail(store, job, {"code": "worker_died", "message": reason})
    else:
        attempt = job.attempt if blame else job.attempt - 1
        _update(store, _held(job), status="queued", message="Waiting to resume", attempt=attempt)


def fail(store: Store, job: Job, error: dict[str, Any]) -> None:
    _update(store, _held(job), status="failed", message="Failed", error=error, key=None)
    logs.event("job failed", job_id=job.id, kind=job.kind, code=error["code"])


@dataclass
class Run:
    """One attempt at a job, as its task sees it."""

    store: Store
    job: Job
    _reported: float = 0.0

    def report(self, message: str, progress: float | None = None) -> None:
        if progress is None or time.monotonic() - self._reported > REPORT_SECONDS:
            self._reported = time.monotonic()
            if not _update(self.store, _held(self.job), message=message, progress=progress):
                raise JobLostError

    @contextmanager
    def finishing(self) -> Iterator[tuple[Session, Job]]:
        """Store the results in the transaction that marks the job done, if it is still ours."""
        done = update(Job).where(_held(self.job)).values(status="done", message="Done", progress=1)
        with self.store.transaction() as session:
            job = session.scalar(done.returning(Job))
            if job is None:
                raise JobLostError
            yield session, job


def _held(job: Job) -> ColumnElement[bool]:
    return (Job.id == job.id) & (Job.attempt == job.attempt) & (Job.status == "running")


def _update(store: Store, which: ColumnElement[bool], **values: object) -> Job | None:
    with store.transaction() as session:
        return session.scalar(update(Job).where(which).values(**values).returning(Job))
