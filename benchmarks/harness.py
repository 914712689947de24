"""What the benchmarks share: how they measure, and how they report."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Result:
    case: str
    measured: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool:
        return (self.at_least is None or self.measured >= self.at_least) and (
            self.at_most is None or self.measured <= self.at_most
        )


def best_time(function: Callable[[], object], repeats: int = 3) -> float:
    """Return the shortest of several runs, in seconds: noise only ever adds time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_memory(function: Callable[..., object], *arguments: Any) -> int:
    """Return the peak resident bytes of a fresh process that calls a module's function."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_peak_after, function, *arguments).result()


def _peak_after(function: Callable[..., object], *arguments: Any) -> int:
    function(*arguments)
    # getrusage would report the parent's peak, which a child inherits across exec.
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024
