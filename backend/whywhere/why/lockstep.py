"""Many rows' searches in step, so that their model calls merge, and run beside other searches.

Each search has a thread, only to be paused at its model calls: one of them runs at a time.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from queue import SimpleQueue
from threading import Thread
from typing import Any, Generic, TypeVar

import numpy as np

from whywhere.errors import ModelError
from whywhere.models.signature import ModelStoppedError
from whywhere.why.background import EXACT_COMBINATIONS, Background, Row
from whywhere.why.columns import MISSING_CODE, Cell, Floats, Ints
from whywhere.why.hybrids import CELLS_PER_CALL, Hybrids, answer, values_of

T = TypeVar("T")

# While one team of searches runs, the model answers the other.
_TEAMS, _LARGEST_TEAM = 2, 32
_CELLS_PER_TEAM = 3 * CELLS_PER_CALL
# So many attributes decide the order of a call's rows, those with the fewest values first.
_SORTED_BY = 12


class _Search(Generic[T]):
    """Work on one row. While it is paused, `codes` are the hybrids that it waits for."""

    def __init__(self, background: Background, row: Row, work: Callable[[Hybrids], T]) -> None:
        self.result: Future[T] = Future()
        self.reply: Floats | BaseException = GeneratorExit()
        self._paused: SimpleQueue[None] = SimpleQueue()
        self._replies: SimpleQueue[Floats | BaseException] = SimpleQueue()
        Thread(target=self._run, args=(background, row, work), daemon=True).start()

    def resume(self) -> None:
        self._replies.put(self.reply)
        self.wait()

    def wait(self) -> None:
        self._paused.get()

    def abandon(self) -> None:
        self._replies.put(GeneratorExit())

    def _run(self, background: Background, row: Row, work: Callable[[Hybrids], T]) -> None:
        try:
            self.cells = background.cells(row)
            self.mixes = all(map(_keeps_dtype, self.cells))
            self.result.set_result(work(Hybrids(background, self.cells, self._ask)))
        except BaseException as error:  # noqa: BLE001
            self.result.set_exception(error)
        self._paused.put(None)

    def _ask(self, codes: Ints) -> Floats:
        self.codes = codes
        self._paused.put(None)
        reply = self._replies.get()
        if isinstance(reply, BaseException):
            raise reply
        return reply


def in_lockstep(
    background: Background, rows: Iterable[Row], work: Callable[[Hybrids], T]
) -> Iterator[T]:
    """Yield each row's result, or raise its error, in order. The model must be `rowwise`."""
    # A row's largest call omits each attribute in turn, and memory must hold a team's together.
    largest_call = EXACT_COMBINATIONS * len(background.model.features) ** 2
    size = min(_LARGEST_TEAM, 1 + _CELLS_PER_TEAM // largest_call)
    rows = iter(rows)
    started: deque[_Search[T]] = deque()
    with ThreadPoolExecutor(_TEAMS - 1) as callers:
        teams: deque[Future[list[_Search[T]]]] = deque(
            callers.submit(_answered, background, []) for _ in range(_TEAMS)
        )
        try:
            while teams:
                team = teams.popleft().result()
                for search in team:
                    search.resume()
                team = [search for search in team if not search.result.done()]
                while len(team) < size and (following := list(islice(rows, 1))):
                    started.append(search := _Search(background, following[0], work))
                    search.wait()
                    team += [] if search.result.done() else [search]
                if team:
                    teams.append(callers.submit(_answered, background, team))
                while started and started[0].result.done():
                    yield started.popleft().result.result()
        finally:
            callers.shutdown(wait=False, cancel_futures=True)
            for search in started:
                search.abandon()


def _answered(background: Background, team: list[_Search[T]]) -> list[_Search[T]]:
    """Give each search its reply: from one call, but for unusual rows and after a failure."""
    together = [search for search in team if search.mixes]
    alone = team
    if len(together) > 1:
        try:
            values, order = _merged(together)
            outputs = answer(background.model, values)
        except ModelStoppedError:
            raise
        except ModelError:
            pass
        else:
            outputs = outputs.take(_inverse(order), axis=0)
            ends = np.cumsum([len(search.codes) for search in together])
            for search, part in zip(together, np.split(outputs, ends[:-1]), strict=True):
                search.reply = part
            alone = [search for search in team if not search.mixes]
    for search in alone:
        try:
            search.reply = answer(background.model, values_of(search.cells, search.codes))
        except ModelStoppedError:
            raise
        except ModelError as error:
            search.reply = error
    return team


def _merged(searches: Sequence[_Search[T]]) -> tuple[list[Any], Ints]:
    """Return each attribute's values in all these searches' hybrids, and which hybrid each is."""
    columns = np.concatenate([search.codes.T for search in searches], axis=1)
    # Similar rows share their paths through the trees, so they are put side by side.
    leading = np.argsort(columns.max(axis=1), kind="stable")[:_SORTED_BY]
    order = np.lexsort(columns[leading[::-1]].astype(np.int16))
    columns = columns.take(order, axis=1)
    owners = np.arange(len(searches)).repeat([len(search.codes) for search in searches])[order]
    merged = []
    for codes, *cells in zip(columns, *(search.cells for search in searches), strict=True):
        unseen = [cell for cell in cells if cell.unseen]
        values = (unseen or cells)[0].take(codes)
        if len(unseen) > 1:
            # The same code stands for each row's own value.
            own = np.array([(cell if cell.unseen else unseen[0]).value for cell in cells])
            np.copyto(values, own[owners], where=codes == unseen[0].code)
        merged.append(values)
    return merged, order


def _keeps_dtype(cell: Cell) -> bool:
    """Tell whether a value leaves its column as the model gets it for any other row."""
    dtype = cell.column.values.dtype
    numbers = isinstance(dtype, np.dtype) and dtype.kind in "iuf"
    if cell.unseen:
        return numbers and cell.values.dtype == dtype
    return cell.code != MISSING_CODE or dtype.kind not in "iub"


def _inverse(order: Ints) -> Ints:
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places
