"""The worker pool: hands out jobs, and stops those that are cancelled.

It computes nothing itself, so it can vouch for a job however busy that job's worker is.
"""

import multiprocessing
import os
import signal
import sys
import time
from datetime import timedelta
from multiprocessing.connection import wait
from threading import Event

from sqlalchemy import delete, select
from sqlalchemy.exc import SQLAlchemyError

from whywhere.errors import InputError
from whywhere.workspace import jobs, logs, worker
from whywhere.workspace.logs import log
from whywhere.workspace.records import Job, LooseFolder, Upload, now
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import Store

POLL_SECONDS = 0.05
UPKEEP_SECONDS = 2.0
GRACE_SECONDS = 5
KEEP_LEFTOVERS = timedelta(days=1)

# Workers are forked from a process that has done the imports, so a killed one is replaced at once.
_PROCESSES = multiprocessing.get_context("forkserver")


class Slot:
    """One worker process and the job that it has."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.job: Job | None = None
        self._start()

    def _start(self) -> None:
        self.pipe, theirs = _PROCESSES.Pipe()
        self.process = _PROCESSES.Process(target=worker.work, args=(self.store.settings, theirs))
        self.process.start()
        theirs.close()
        self.ready = False

    def tend(self, *, claim: bool) -> None:
        try:
            if self.pipe.poll():
                self.pipe.recv()
                self.job, self.ready = None, True
            if claim and self.ready and (job := jobs.claim(self.store)):
                self.job, self.ready = job, False
                self.pipe.send(job)
            elif self.job and jobs.is_lost(self.store, self.job):
                self._replace()
        except (EOFError, ConnectionError):
            log.warning("A worker died. Starting another.")
            self._replace()

    def _replace(self) -> None:
        try:
            self.stop(blame=True)
        finally:
            self._start()

    def stop(self, *, blame: bool) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()
        job, self.job = self.job, None
        if job:
            _take_back(self.store, job, blame=blame)


def _take_back(store: Store, job: Job, *, blame: bool) -> None:
    # After a stall, another pool may be writing the job's folders by now.
    retried = select(Job.id).where(Job.id == job.id, Job.attempt > job.attempt).exists()
    theirs = store.all(select(LooseFolder.name).where(LooseFolder.job_id == job.id, ~retried))
    # Release first: the old worker, if it still lives, can then publish nothing that is swept.
    jobs.release(store, job, blame=blame)
    store.sweep(LooseFolder.name.in_(theirs))


def _upkeep(store: Store, slots: list[Slot]) -> None:
    for slot in slots:
        if slot.job:
            jobs.beat(store, slot.job)
    for job in jobs.silent(store):
        _take_back(store, job, blame=True)
    long_ago = now() - KEEP_LEFTOVERS
    store.remove(*store.all(select(Upload).where(Upload.created < long_ago)))
    with store.transaction() as session:
        session.execute(
            delete(Job).where(Job.key.is_(None), ~jobs.UNFINISHED, Job.created < long_ago)
        )


def run_pool(store: Store, *, parent: int | None = None) -> None:
    """Run jobs until told to stop, or until `parent` ends. Then give them a moment to finish."""
    if not store.settings.workers:
        raise InputError("WHYWHERE_WORKERS is 0, so no job would run. Give --workers.")
    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    # Workers share the cores, and OpenMP's threads would spin while waiting for each other.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    _PROCESSES.set_forkserver_preload([worker.__name__, "numba"])
    slots = [Slot(store) for _ in range(store.settings.workers)]
    next_upkeep = deadline = 0.0
    try:
        while True:
            going_on = not stopping.is_set() and parent in (None, os.getppid())
            if going_on:
                deadline = time.monotonic() + GRACE_SECONDS
            elif time.monotonic() > deadline or not any(slot.job for slot in slots):
                return
            try:
                claim = going_on and jobs.any_queued(store)
                for slot in slots:
                    slot.tend(claim=claim)
                if time.monotonic() > next_upkeep:
                    _upkeep(store, slots)
                    next_upkeep = time.monotonic() + UPKEEP_SECONDS
            except SQLAlchemyError:
                log.warning("The database is unavailable", exc_info=True)
                time.sleep(1)
            wait([slot.pipe for slot in slots], POLL_SECONDS)
    finally:
        for slot in slots:
            slot.process.kill()
        for slot in slots:
            slot.stop(blame=False)


if __name__ == "__main__":
    logs.configure(settings := Settings.from_environment())
    run_pool(Store(settings), parent=int(sys.argv[1]))
