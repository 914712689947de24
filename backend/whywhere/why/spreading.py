"""A batch of explanations, spread over the workers of a Dask cluster."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from whywhere.cluster.runner import in_groups
from whywhere.cluster.workers import Workers
from whywhere.models.shipping import Parcel, shipped
from whywhere.why.background import Row
from whywhere.why.explanation import Explanation

# Every task carries the model and the background, so tasks are few. Several for each thread
# even out slow rows, and bound what a dead worker takes with it.
TASKS_PER_THREAD = 4


def explain_on_workers(
    explainer: Any, rows: Sequence[Row], scheduler: Any
) -> Generator[Explanation, None, None]:
    """Yield each row's LACE explanation, in order. Each worker makes its explainer once."""
    with closing(Workers(scheduler)) as workers, shipped(explainer, workers) as parcel:
        size = 1 + len(rows) // (TASKS_PER_THREAD * workers.thread_count())
        for batch in workers.stream(partial(_explain, parcel), in_groups(rows, size)):
            yield from batch


def _explain(parcel: Parcel, rows: Sequence[Row]) -> list[Explanation]:
    return list(parcel.open().lace_each(rows))
