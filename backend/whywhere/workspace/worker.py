"""A worker process: runs one job after another, and stays warm between them."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Thread

from sqlalchemy.exc import SQLAlchemyError

from whywhere.where.warmup import warm_up
from whywhere.workspace import (
    attaching,
    failures,
    importing,
    jobs,
    logs,
    searches,
    summaries,
    why_here,
)
from whywhere.workspace.records import Job
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import Store

TASKS: dict[str, Callable[[jobs.Run], None]] = {
    "import": importing.run_import,
    "sample": importing.run_sample,
    "attach": attaching.run_attach,
    "train": attaching.run_training,
    "search": searches.run_search,
    "summary": summaries.run_summary,
    "why_here": why_here.run_why_here,
}


def run_job(store: Store, job: Job) -> None:
    try:
        TASKS[job.kind](jobs.Run(store, job))
        logs.event("job done", job_id=job.id, kind=job.kind)
    except jobs.JobLostError:
        pass
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the job must end
        # A job that is left running falls silent, and is tried again.
        if (problem := failures.describe(error))["code"] != "unavailable":
            with suppress(SQLAlchemyError):
                jobs.fail(store, job, problem)
    finally:
        # An idle worker should hold no model's memory, nor the file of one that gets deleted.
        store.hosts.clear()


def work(settings: Settings, pool: Connection) -> None:
    # Ctrl-C and service managers signal every process, and only the pool should act on it.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    Thread(target=_end_with_the_pool, daemon=True).start()
    # Pages that people are waiting for come before jobs.
    os.nice(19)
    logs.configure(settings)
    store = Store(settings)
    Thread(target=warm_up, daemon=True).start()
    while True:
        pool.send("ready")
        run_job(store, pool.recv())


def _end_with_the_pool() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
