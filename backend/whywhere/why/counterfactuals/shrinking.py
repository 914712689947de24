"""Taking back whatever a counterfactual does not need, and choosing a varied few."""

from collections.abc import Mapping, Sequence

import numpy as np

from whywhere.why.axes import Axis
from whywhere.why.columns import Floats, Ints
from whywhere.why.counterfactuals.request import Goal
from whywhere.why.hybrids import Hybrids

_ROUNDS, _STEPS = 12, 48


class Shrinker:
    """Every row that goes in reaches the goal, and so does every row that comes out."""

    def __init__(
        self, hybrids: Hybrids, goal: Goal, free: Sequence[Axis], forced: Sequence[Axis]
    ) -> None:
        self._hybrids, self._goal, self._own = hybrids, goal, hybrids.codes
        self._axes: Mapping[int, Axis] = {axis.attribute: axis for axis in (*free, *forced)}
        self._optional = np.isin(np.arange(len(self._own)), [axis.attribute for axis in free])
        self._gaps = {}
        for attribute, axis in self._axes.items():
            self._gaps[attribute] = np.zeros(len(axis.cell.values) + 1)  # The last is for missing.
            self._gaps[attribute][axis.codes] = axis.gaps

    def distances(self, rows: Ints) -> Floats:
        total = sum((gaps[rows[:, a]] for a, gaps in self._gaps.items()), np.zeros(len(rows)))
        return total / len(self._own)

    def varied(self, rows: Ints, count: int) -> Ints:
        """Return the best rows: first those that change other attributes, then other categories.

        A row that only adds changes to a better one is left out.
        """
        rows = self._ranked(rows)
        changed = rows != self._own
        numeric = [a for a, axis in self._axes.items() if axis.numbers is not None]
        outline = rows.copy()
        outline[:, numeric] = changed[:, numeric]
        chosen: list[int] = []
        left = np.ones(len(rows), dtype=bool)
        fresh = left.copy()
        while left.any() and len(chosen) < count:
            best = int((left & fresh if (left & fresh).any() else left).argmax())
            chosen.append(best)
            covers = changed[:, changed[best]].all(axis=1)
            fresh &= ~covers
            left &= (outline != outline[best])[:, changed[best]].any(axis=1)
        return rows[sorted(chosen)]

    def shrunk(self, rows: Ints) -> Ints:
        """Drop changes and shorten steps, for all the rows at once, until nothing gives."""
        for _ in range(_ROUNDS):
            trials = [self._trials(row) for row in rows]
            answers = self._hybrids.outputs(trials)
            valid = [t[self._goal.met(a)] for t, a in zip(trials, answers, strict=True)]
            # Changes that can go one at a time may also be able to go together.
            joint = [self._accumulated(*pair) for pair in zip(rows, valid, strict=True)]
            answers = self._hybrids.outputs(joint)
            better = np.array(
                [
                    self._ranked(np.concatenate([alone, together[self._goal.met(outputs)]]))[0]
                    for alone, together, outputs in zip(valid, joint, answers, strict=True)
                ]
            )
            if (better == rows).all():
                break
            rows = better
        return rows

    def _ranked(self, rows: Ints) -> Ints:
        return rows[np.lexsort((self.distances(rows), (rows != self._own).sum(axis=1)))]

    def _trials(self, row: Ints) -> Ints:
        """Return the row, and the rows in which one of its changes is undone or smaller."""
        blocks = [row[None]]
        changed = np.flatnonzero(row != self._own)
        steps = max(4, min(_STEPS, 10 * _STEPS // len(changed)))
        for attribute in changed.tolist():
            axis = self._axes[attribute]
            nearer = axis.codes[axis.gaps < self._gaps[attribute][row[attribute]]]
            nearer = nearer[self._gaps[attribute][nearer].argsort(kind="stable")]
            # Steps crowd towards the present value, so a few rounds find the exact boundary.
            if len(nearer) > steps:
                back = np.linspace(0, 1, steps) ** 2 * (len(nearer) - 1)
                nearer = nearer[-1 - np.unique(np.append(back.astype(int), [1, 2, 3]))]
            codes = np.append(nearer, [self._own[attribute]] * int(self._optional[attribute]))
            blocks.append(np.tile(row, (len(codes), 1)))
            blocks[-1][:, attribute] = codes
        return np.concatenate(blocks)

    def _accumulated(self, row: Ints, valid: Ints) -> Ints:
        spare = np.flatnonzero(((valid == self._own) & (row != self._own)).any(axis=0))
        rows = np.tile(row, (len(spare) + 1, 1))
        for place, attribute in enumerate(spare, start=1):
            rows[place:, attribute] = self._own[attribute]
        return rows
