"""What is asked of a counterfactual: the prediction to reach, and the locks and bounds."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from whywhere.errors import InputError
from whywhere.tables.labels import value_label
from whywhere.why.arguments import class_index
from whywhere.why.axes import Axis
from whywhere.why.columns import Flags, Floats
from whywhere.why.hybrids import Hybrids
from whywhere.why.outcome import Outcome, rounded

Bounds = Mapping[str, Sequence[Any]]


class Goal:
    """A class, a range for a regressor or, by default, any other prediction."""

    def __init__(self, hybrids: Hybrids, to: Any) -> None:
        self._model = model = hybrids.background.model
        own = hybrids.own_output()
        self._outcome = outcome = Outcome(hybrids.background, own)
        self._range = _range(to) if outcome.regression and to is not None else None
        self._index = None if outcome.regression else class_index(to, model.classes)
        if to is None and len(model.classes) == 2:
            self._index = 1 - outcome.index
        if self.met(own[None])[0]:
            raise InputError(f"The model already predicts {self} for this row.", code="goal_met")

    def met(self, outputs: Floats) -> Flags:
        if self._range is not None:
            return self.progress(outputs) >= 0
        if self._index is None:
            return ~self._outcome.holds(outputs)
        return np.asarray(self._model.decide(outputs) == self._index)

    def progress(self, outputs: Floats) -> Floats:
        """Score rows by how near they come to the goal; higher is nearer."""
        if self._range is not None:
            return np.minimum(outputs[:, 0] - self._range[0], self._range[1] - outputs[:, 0])
        if self._index is not None:
            return outputs[:, self._index]
        if self._outcome.regression:
            return self._outcome.gaps(outputs)
        return -outputs[:, self._outcome.index]

    def __str__(self) -> str:
        outcome = self._outcome
        if self._index is not None:
            return value_label(self._model.classes[self._index])
        if self._range is None:
            away = f"more than {rounded(outcome.near, 3)} away from {rounded(outcome.value, 6)}"
            return f"a value {away}" if outcome.regression else "another class"
        low, high = (rounded(end, 12) for end in self._range)
        if self._range[1] == math.inf:
            return f"at least {low}"
        return f"at most {high}" if self._range[0] == -math.inf else f"{low} to {high}"


def _range(to: Any) -> tuple[float, float]:
    if isinstance(to, tuple | list) and len(to) == 2:
        low, high = (-math.inf if to[0] is None else to[0]), (math.inf if to[1] is None else to[1])
        if isinstance(low, Real) and isinstance(high, Real) and float(low) <= float(high):
            return float(low), float(high)
    raise InputError(
        f"This model predicts a number, so the goal is a range from low to high, not {to!r}. "
        "Either end may be left open."
    )


def constrained(
    hybrids: Hybrids, axes: Sequence[Axis], fixed: Sequence[str], bounds: Bounds
) -> tuple[list[Axis], list[Axis]]:
    """Return the attributes that may change, and those that must, being out of bounds now.

    Their axes hold only the new values that are allowed.
    """
    if not isinstance(bounds, Mapping):
        raise InputError("bounds must be given by attribute, as in {'age': (18, 65)}.")
    locked = hybrids.background.attributes(fixed)
    limits = {a: bounds[name] for name in bounds for a in hybrids.background.attributes([name])}
    free: list[Axis] = []
    forced: list[Axis] = []
    for axis in axes:
        may_stay = True
        if axis.attribute in limits:
            axis, may_stay = _within(axis, limits[axis.attribute])
        axis = axis.only((axis.codes != axis.cell.code) & (axis.attribute not in locked))
        if len(axis.codes):
            (free if may_stay else forced).append(axis)
        elif not may_stay:
            reason = "it is locked" if axis.attribute in locked else "no known value is within them"
            raise InputError(
                f"{axis.name!r} is outside its bounds, and {reason}.", column=axis.name
            )
    return free, forced


def _within(axis: Axis, limit: Any) -> tuple[Axis, bool]:
    """Keep the values that a bound allows, and tell whether the row's own is one of them."""
    column = axis.cell.column
    listed = isinstance(limit, tuple | list | set)
    if axis.numbers is None:
        cells = [column.cell(value) for value in (limit if listed else [limit])]
        own = value_label(axis.cell.value)
        for cell in cells:
            if cell.unseen and value_label(cell.value) != own:
                raise InputError(
                    f"{axis.name!r} has no value {value_label(cell.value)!r}.", column=axis.name
                )
        kept = np.isin(axis.codes, [cell.code for cell in cells])
        return axis.only(kept), any(cell.code == axis.cell.code for cell in cells)
    if not isinstance(limit, tuple | list) or len(limit) != 2:
        raise InputError(
            f"The bounds of {axis.name!r} must be a low and a high end, not {limit!r}.",
            column=axis.name,
        )
    low, high = (axis.number_of(column.cell(end)) for end in limit)
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    if low > high:
        raise InputError(f"The low bound of {axis.name!r} is above the high one.", column=axis.name)
    number = axis.number_of(axis.cell)
    may_stay = number is None or low <= number <= high
    return axis.only((axis.numbers >= low) & (axis.numbers <= high)), may_stay
