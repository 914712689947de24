"""What can be done with partitions, and how this machine's threads do it."""

import operator
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")

#: Results are combined so many at a time, in the order of the parts. Sums of floats then come out
#: the same to the last bit, whatever the number of threads or machines.
FAN_IN = 8


class Runner(Protocol):
    """Calls a function once for each part. Like the built-in `map`, it takes several lists."""

    def map(self, function: Callable[..., Result], *parts: Sequence[Any]) -> list[Result]:
        """Return the results in order."""

    def keep(self, function: Callable[..., Any], *parts: Sequence[Any]) -> list[Any]:
        """Leave the results where they are made, and return parts that stand for them."""

    def total(
        self,
        function: Callable[..., Result],
        *parts: Sequence[Any],
        combine: Callable[[Result, Result], Result] = operator.add,
    ) -> Result:
        """Return the results combined into one."""

    def everywhere(self, function: Callable[[], None]) -> None:
        """Call a function once in each process."""


def in_groups(values: Sequence[Result], size: int = FAN_IN) -> list[Sequence[Result]]:
    """Split a list into runs.

    >>> in_groups([1, 2, 3], 2)
    [[1, 2], [3]]
    """
    return [values[start : start + size] for start in range(0, len(values), size)]


class Threads:
    """A `Runner` that works on so many parts at a time, in this process."""

    def __init__(self, count: int) -> None:
        self._pool = ThreadPoolExecutor(count)

    def map(self, function: Callable[..., Result], *parts: Sequence[Any]) -> list[Result]:
        return list(self._pool.map(function, *parts))

    def keep(self, function: Callable[..., Any], *parts: Sequence[Any]) -> list[Any]:
        return self.map(function, *parts)

    def total(
        self,
        function: Callable[..., Result],
        *parts: Sequence[Any],
        combine: Callable[[Result, Result], Result] = operator.add,
    ) -> Result:
        groups = zip(*map(in_groups, parts), strict=True)
        totals = [reduce(combine, self._pool.map(function, *group)) for group in groups]
        while len(totals) > 1:
            totals = [reduce(combine, group) for group in in_groups(totals)]
        return totals[0]

    def everywhere(self, function: Callable[[], None]) -> None:
        function()
