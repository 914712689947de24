"""A `Runner` on the workers of a Dask scheduler.

Nothing is scattered: all that a worker holds is the result of a task. So Dask can spill it to disk,
and make it again if the worker dies.
"""

import operator
import pickle
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import cloudpickle

from whywhere.cluster.runner import Result, in_groups
from whywhere.errors import InputError

CONNECT_SECONDS = 10
WORKER_SECONDS = 60


@dataclass(frozen=True, eq=False, repr=False)
class _Sealed:
    """A value that Dask neither searches for keys, nor unpickles on the scheduler, nor logs."""

    content: bytes


def _sealed(value: Any) -> _Sealed:
    return _Sealed(cloudpickle.dumps(value))


def _call(*sealed: Any) -> Any:
    function, *parts = (
        pickle.loads(one.content) if type(one) is _Sealed else one for one in sealed
    )
    return function(*parts)


def _fold(combine: Callable[[Result, Result], Result], *results: Result) -> Result:
    return reduce(combine, results)


class Workers:
    """`scheduler` is an address or a `distributed.Client`, which is then left open."""

    def __init__(self, scheduler: Any) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "A scheduler needs Dask. Install it with: pip install 'whywhere[cluster]'."
            ) from None
        self._dask: Any = distributed
        self._client: Any = scheduler
        self.close: Callable[[], object] = lambda: None
        if not isinstance(scheduler, distributed.Client):
            self._client = self._connect(scheduler)
            self.close = weakref.finalize(self, self._client.close)
        with self._reporting():
            try:
                self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
            except TimeoutError:
                raise _unavailable(f"No worker joined it in {WORKER_SECONDS} seconds.") from None

    def _connect(self, address: object) -> Any:
        # Given nothing, Dask would start a cluster of its own.
        if not isinstance(address, str) or not address.strip():
            raise InputError(
                f"scheduler={address!r} must be the address of a Dask scheduler, such as "
                "'tcp://scheduler:8786', or a distributed.Client."
            )
        try:
            return self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise _unavailable(f"No scheduler answers at {address!r}: {error}") from None

    def thread_count(self) -> int:
        """Return how many tasks the cluster runs at a time."""
        with self._reporting():
            return max(1, int(sum(self._client.nthreads().values())))

    def map(self, function: Callable[..., Result], *parts: Sequence[Any]) -> list[Result]:
        with self._reporting():
            return list(self._client.gather(self.keep(function, *parts)))

    def stream(self, function: Callable[..., Result], *parts: Sequence[Any]) -> Iterator[Result]:
        """Yield the results in order, as they arrive. Closing the iterator drops the rest."""
        with self._reporting():
            for future in self.keep(function, *parts):
                yield future.result()

    def keep(self, function: Callable[..., Any], *parts: Sequence[Any]) -> list[Any]:
        arguments = [
            [one if isinstance(one, self._dask.Future) else _sealed(one) for one in line]
            for line in parts
        ]
        with self._reporting():
            task = partial(_call, _sealed(function))
            return list(self._client.map(task, *arguments, pure=False))

    def total(
        self,
        function: Callable[..., Result],
        *parts: Sequence[Any],
        combine: Callable[[Result, Result], Result] = operator.add,
    ) -> Result:
        futures, fold = self.keep(function, *parts), _sealed(partial(_fold, combine))
        with self._reporting():
            while len(futures) > 1:
                futures = [
                    self._client.submit(_call, fold, *group, pure=False)
                    for group in in_groups(futures)
                ]
            result: Result = futures[0].result()
        return result

    def everywhere(self, function: Callable[[], None]) -> None:
        # A worker that has died, or a client that is closed, leaves nothing to do.
        if self._client.status == "running":
            with suppress(OSError):
                self._client.run(function, on_error="ignore")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        from distributed.comm.core import CommClosedError

        if self._client.status != "running":
            raise _unavailable("The connection to its scheduler is closed.")
        try:
            yield
        except self._dask.KilledWorker:
            raise _unavailable(
                "Several workers died on the same task. They may need more memory, or the files "
                "smaller row groups."
            ) from None
        except (CancelledError, CommClosedError):
            raise _unavailable("The connection to its scheduler was lost.") from None


def _unavailable(reason: str) -> InputError:
    return InputError(f"The cluster cannot be used. {reason}", code="unavailable")
