"""Finding rows that reach the goal: by one change, then by two, and so on."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np

from whywhere.why.axes import Axis
from whywhere.why.columns import Ints
from whywhere.why.counterfactuals.request import Goal
from whywhere.why.hybrids import Hybrids

# How many numbers and categories of an attribute are tried, and in a level of how many rows.
FINE, FINE_ROWS = (128, 1_000), 20_000
COARSE, COARSE_ROWS = (12, 64), 40_000
ALL_LEVELS_ROWS, BEAM_ROWS = 150_000, 4_000
BEAM_STEPS, DONORS = 5, 2_000
_LEVEL_CELLS, _LEVEL_SETS = 4_000_000, 5_000


class Search:
    """A level is all the rows with so many changes, beyond those that the bounds force.

    Levels are tried whole while they are small. After that a beam search extends the most
    promising rows, and rows of the background lend their values.
    """

    def __init__(
        self, hybrids: Hybrids, goal: Goal, free: Sequence[Axis], forced: Sequence[Axis]
    ) -> None:
        self._hybrids, self._goal, self._free, self._forced = hybrids, goal, free, forced
        self.tried = 0
        self.whole_levels = 0  # From the first on, those tried with every allowed value.
        self._found: list[Ints] = [np.empty((0, len(hybrids.codes)), dtype=np.int32)]

    def run(self, extra_changes: int) -> Ints:
        """Return the rows found, going on for `extra_changes` levels after the first find."""
        frontier = self._hybrids.codes[None].copy()
        for axis in self._forced:
            frontier[0, axis.attribute] = axis.codes[axis.gaps.argmin()]
        beam_steps = 0
        for size in range(len(self._free) + 1):
            rows = None if beam_steps else self._level(size)
            if rows is None:
                rows = self._extended(frontier)
                beam_steps += 1
            frontier = self._try(rows)
            extra_changes -= any(map(len, self._found))
            if extra_changes < 0 or beam_steps == BEAM_STEPS or not len(frontier):
                break
        if beam_steps and not any(map(len, self._found)):
            self._try(self._borrowed())
        return np.concatenate(self._found)

    def _try(self, rows: Ints) -> Ints:
        """Keep the rows that reach the goal, and return the others, most promising first."""
        self.tried += len(rows)
        outputs = self._hybrids.outputs([rows])[0]
        met = self._goal.met(outputs)
        self._found.append(rows[met])
        return rows[~met][np.argsort(-self._goal.progress(outputs[~met]), kind="stable")]

    def _level(self, size: int) -> Ints | None:
        """Return every row of a level, with as many values as leave them few enough."""
        if math.comb(len(self._free), size) > _LEVEL_SETS:
            return None
        room = min(ALL_LEVELS_ROWS - self.tried, _LEVEL_CELLS // len(self._hybrids.codes))
        for most, rows in ((FINE, FINE_ROWS), (COARSE, COARSE_ROWS)):
            free, forced = ([a.thinned(*most) for a in axes] for axes in (self._free, self._forced))
            sets = [(*forced, *chosen) for chosen in combinations(free, size)]
            if sum(math.prod(len(axis.codes) for axis in axes) for axes in sets) > min(room, rows):
                continue
            pairs = zip((*free, *forced), (*self._free, *self._forced), strict=True)
            whole = not sets[0] or all(len(few.codes) == len(axis.codes) for few, axis in pairs)
            if whole and self.whole_levels == size:
                self.whole_levels += 1
            return np.concatenate([self._product(axes) for axes in sets])
        return None

    def _product(self, axes: Sequence[Axis]) -> Ints:
        grids = np.meshgrid(*(axis.codes for axis in axes), indexing="ij")
        rows = np.tile(self._hybrids.codes, (grids[0].size if axes else 1, 1))
        for axis, grid in zip(axes, grids, strict=True):
            rows[:, axis.attribute] = grid.ravel()
        return rows

    def _extended(self, frontier: Ints) -> Ints:
        """Return the best rows, at most two for each set of changes, each with one more."""
        axes = [*self._free, *self._forced]
        most = max(2, BEAM_ROWS // len(axes))
        axes = [axis.thinned(*np.minimum(COARSE, most)) for axis in axes]
        attributes = np.concatenate([np.full(len(a.codes), a.attribute) for a in axes])
        codes = np.concatenate([axis.codes for axis in axes])
        width = max(1, BEAM_ROWS // len(codes))
        beam = np.array(list(islice(self._varied(frontier), width)))
        rows = np.repeat(beam[:, None], len(codes), axis=1)
        rows[:, np.arange(len(codes)), attributes] = codes
        return rows.reshape(-1, beam.shape[1])

    def _varied(self, rows: Ints) -> Iterator[Ints]:
        seen: dict[bytes, int] = {}
        for row in rows:
            changed = (row != self._hybrids.codes).tobytes()
            seen[changed] = seen.get(changed, 0) + 1
            if seen[changed] <= 2:
                yield row

    def _borrowed(self) -> Ints:
        """Return rows of the background, kept within the locks and bounds.

        They find a goal that no single change comes nearer to, as behind a tree's flat steps.
        """
        background = self._hybrids.background
        best = np.argsort(-self._goal.progress(background.outputs), kind="stable")
        donors = background.pool_codes[:, best[:DONORS]]
        rows = np.tile(self._hybrids.codes, (donors.shape[1], 1))
        for axis in (*self._free, *self._forced):
            if axis in self._forced:
                rows[:, axis.attribute] = axis.codes[axis.gaps.argmin()]
            allowed = np.isin(donors[axis.attribute], axis.codes)
            rows[allowed, axis.attribute] = donors[axis.attribute, allowed]
        return rows
