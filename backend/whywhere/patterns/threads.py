"""Plain threads for work that releases the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Result = TypeVar("Result")

# Every mining thread has scratch space of its own, and the largest task bounds the gain.
MAX_THREADS = 8


def thread_count() -> int:
    """Follow NUMBA_NUM_THREADS, which defaults to the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(int(os.environ.get("NUMBA_NUM_THREADS") or cores or 1), MAX_THREADS)


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """Threads are kept, since starting one takes as long as a small task. A fork gets its own."""
    return ThreadPoolExecutor(MAX_THREADS - 1)


def in_threads(tasks: Sequence[Callable[[], Result]], *, worthwhile: bool = True) -> list[Result]:
    """Run the tasks and return their results in order. After a failure no more are started.

    The calling thread works too, and the first task is always its own.
    """
    results: dict[int, Result] = {}
    failures: dict[int, BaseException] = {}
    waiting = iter(range(1, len(tasks)))

    def work(index: int | None) -> None:
        while index is not None and not failures:
            try:
                results[index] = tasks[index]()
            except BaseException as error:  # noqa: BLE001 - raised again below
                failures[index] = error
            index = next(waiting, None)

    extra = min(thread_count(), len(tasks)) - 1 if worthwhile else 0
    helpers = [_pool(os.getpid()).submit(lambda: work(next(waiting, None))) for _ in range(extra)]
    work(0 if tasks else None)
    for helper in helpers:
        # One that has not started may be queued behind another caller's work.
        if not helper.cancel():
            helper.result()
    if failures:
        try:
            raise failures[min(failures)]
        finally:
            # A traceback leads back here, and the cycle would keep the tasks' memory alive.
            failures.clear()
    return [results[index] for index in range(len(tasks))]
