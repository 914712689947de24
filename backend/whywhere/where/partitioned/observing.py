"""Each partition's outcome, with the task, classes and positive class of the whole dataset.

Those follow from which values occur. So a few *telling rows*, which hold every such value, are put
in front of each partition, and the usual code then decides the same everywhere.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

import numpy as np
import pandas as pd

from whywhere.errors import LimitError
from whywhere.models.binding import BoundModel
from whywhere.models.predictions import Aligned
from whywhere.models.shipping import Parcel
from whywhere.models.signature import MAX_CLASSES
from whywhere.patterns.bitsets import pack
from whywhere.patterns.layout import Layout, lay_out
from whywhere.tables.kinds import Codes, holds_numbers, require_column
from whywhere.where.outcomes import Outcome, check_size
from whywhere.where.partitioned.survey import first_values
from whywhere.where.partitioned.table import Part, PartitionedTable
from whywhere.where.source import Source


@dataclass(frozen=True, eq=False)
class Seen:
    """A partition's outcome. Real values are not yet centred. `predicted` is by predictor."""

    part: Part
    layout: Layout
    labels: Aligned | None
    predicted: list[Codes]

    def __sizeof__(self) -> int:
        """Dask spills by size."""
        per_row = 12 + 2 * len(self.predicted)
        return per_row * len(self.layout.order) + self.layout.values.nbytes


def telling_rows(table: PartitionedTable, source: Source) -> pd.DataFrame:
    """Return rows that show the outcome's columns, and for a model all columns, in full."""
    for argument in ("target", "prediction", "baseline", "score"):
        if str(name := getattr(source, argument)) in source.columns:
            require_column(table.head, name, argument=argument)
    roles = list(dict.fromkeys(source.columns))
    names = list(table.head.columns) if source.models else roles
    telling: pd.DataFrame = table.runner.total(
        partial(_read_telling, names, roles), table.parts, combine=partial(_join_telling, roles)
    )
    return telling


def _read_telling(names: list[str], roles: list[str], part: Part) -> pd.DataFrame:
    return _telling(part.frame(names), roles)


def _join_telling(roles: list[str], first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    return _telling(pd.concat([first, second]), roles)


def _telling(frame: pd.DataFrame, roles: list[str]) -> pd.DataFrame:
    rows = [*frame.index[:1], *frame.index[frame[roles].notna().all(axis="columns")][:1]]
    for name, column in frame.items():
        rows.extend(first_values(column, MAX_CLASSES + 1).index)
        if name in roles and holds_numbers(column) and column.count():
            rows += [column.idxmin(), column.idxmax(), *column.index[column % 1 > 0][:1]]
    return frame.loc[np.unique(rows)]


def settled(source: Source, telling: pd.DataFrame) -> tuple[Source, pd.DataFrame]:
    """Tie the models to the dataset, and keep the columns that the outcome needs."""
    bound = {name: source.bound(model, telling) for name, model in source.models.items()}
    for model in bound.values():
        _check_categories(model, telling)
    needed = {*source.columns, *(name for model in bound.values() for name in model.features)}
    changes: dict[str, Any] = bound | {"features": None, "classes": None}
    return replace(source, **changes), telling[[name for name in telling if name in needed]]


def _check_categories(model: BoundModel, telling: pd.DataFrame) -> None:
    for name in model.categories_from_table:
        column = telling[name]
        if not isinstance(column.dtype, pd.CategoricalDtype) and column.nunique() > MAX_CLASSES:
            raise LimitError(
                f"The model does not store the categories of {name!r}, and over {MAX_CLASSES:,} "
                "cannot be gathered from partitions. Save its predictions as a column instead.",
                column=name,
            )


def outcome_of(source: Source, telling: pd.DataFrame) -> tuple[Outcome, list[list[str]]]:
    """Return the outcome, with centres of 0 if it is real, and what each predictor reads."""
    try:
        predictions = source.predictions(telling)
        if real := source.numbers(telling, predictions):
            centres, compares = dict.fromkeys(real[0], 0.0), source.baseline is not None
            return Outcome(["all"], centres=centres, subject=real[1], compares=compares), []
        outcome = source.observe_classes(telling, predictions).outcome
    except LimitError as error:
        # Its own message counts the values of the telling rows only.
        raise LimitError(
            f"{error.column!r} has more than the limit of {MAX_CLASSES:,} classes. "
            "If it is a measurement, use the task 'regression'.",
            column=error.column,
        ) from None
    return outcome, [one.features for one in predictions]


def see(parcel: Parcel, telling: pd.DataFrame, part: Part) -> Seen:
    """Observe one partition. The parcel holds the fields of the `Source`."""
    source, extra = Source(**parcel.open()), len(telling)
    frame = pd.concat([telling, part.frame(telling.columns)], ignore_index=True)
    predictions = source.predictions(frame)
    if real := source.numbers(frame, predictions):
        values = np.stack([line[extra:] for line in real[0].values()])
        check_size(values, real[1], first_row=part.partition.start)
        return Seen(part, lay_out(-np.isnan(values[0]).view(np.int8), 1, values), None, [])
    observed = source.observe_classes(frame, predictions)
    layout, labels = observed.layout, cast(Aligned, observed.labels)
    order = np.maximum(layout.order - extra, -1)

    def own(codes: Codes) -> Codes:
        return codes[extra:].astype(np.int16)

    return Seen(
        part,
        replace(layout, order=order, used=pack(order >= 0)),
        Aligned(labels.classes, own(labels.actual), own(labels.predicted)),
        [own(cast(Codes, one.codes)) for one in predictions],
    )
