"""LORE's neighbourhood: one population bred to keep the row's class, and one to lose it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whywhere.why.axes import Axis
from whywhere.why.columns import Flags, Ints
from whywhere.why.distance import gower
from whywhere.why.hybrids import Hybrids
from whywhere.why.outcome import Outcome

POPULATION, GENERATIONS = 500, 6
CROSSOVER = 0.5
# On average a child gets this many new values, and this share of its changes is undone.
MUTATIONS, REVERSION = 1.0, 0.2
_FOUNDERS, _MIGRANTS, _SINGLES = 500, 300, 2_000


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Every distinct row that was bred, with its class. The first is the row itself.

    `fittest` marks the two last populations: the neighbourhood proper.
    """

    codes: Ints
    labels: Ints
    fittest: Flags


def breed(
    hybrids: Hybrids, axes: Sequence[Axis], random: np.random.Generator
) -> tuple[Outcome, Neighbours]:
    """Evolve both populations, with one model call for each generation."""
    own = hybrids.codes
    rows = _founders(hybrids, axes, random)
    hybrids.queue([rows])
    outcome = Outcome(hybrids.background, hybrids.own_output())
    for generation in range(GENERATIONS + 1):
        rows = rows[hybrids.background.distinct(rows).positions]
        labels = outcome.labels(hybrids.outputs([rows])[0])
        # The paper's fitness: first the class that is sought, then nearness; never the row itself.
        nearest = 1 + gower(hybrids.cells, rows[1:].T).argsort(kind="stable")
        same = labels[nearest] == outcome.label
        populations = [nearest[same][:POPULATION], nearest[~same][:POPULATION]]
        if generation < GENERATIONS:
            # Until there is a row of another class, its population is bred from all the rows.
            parents = [rows[members] if len(members) else rows for members in populations]
            rows = np.concatenate([rows, *(_children(p, own, axes, random) for p in parents)])
    fittest = np.zeros(len(rows), dtype=bool)
    fittest[np.concatenate(populations)] = True
    return outcome, Neighbours(rows, labels, fittest)


def _founders(hybrids: Hybrids, axes: Sequence[Axis], random: np.random.Generator) -> Ints:
    """Return the row, its single changes, some mutants, and rows of the background."""
    own = hybrids.codes
    blocks = [own[None]]
    most = max(2, _SINGLES // len(own))
    for axis in axes:
        codes = axis.thinned(most, most).codes
        blocks.append(np.tile(own, (len(codes), 1)))
        blocks[-1][:, axis.attribute] = codes
    blocks.append(_mutated(np.tile(own, (_FOUNDERS, 1)), axes, 2.5 * MUTATIONS, random))
    # Mutation alone would seldom reach a class that needs many changes at once.
    pool = hybrids.background.pool_codes[:, :_MIGRANTS]
    migrants = np.tile(own, (pool.shape[1], 1))
    for axis in axes:
        usable = np.isin(pool[axis.attribute], axis.codes)
        migrants[usable, axis.attribute] = pool[axis.attribute, usable]
    return np.concatenate([*blocks, migrants])


def _children(parents: Ints, own: Ints, axes: Sequence[Axis], random: np.random.Generator) -> Ints:
    # Parents are in order of fitness, so the lower of two places wins a tournament.
    mothers, fathers = parents[random.integers(len(parents), size=(2, 2, POPULATION)).min(axis=0)]
    crossed = random.random((POPULATION, 1)) < CROSSOVER
    children = np.where(crossed & (random.random(mothers.shape) < 0.5), fathers, mothers)
    children = np.where(random.random(children.shape) < REVERSION, own, children)
    return _mutated(children, axes, MUTATIONS, random)


def _mutated(rows: Ints, axes: Sequence[Axis], changes: float, random: np.random.Generator) -> Ints:
    for axis in axes:
        chosen = np.flatnonzero(random.random(len(rows)) < min(0.5, changes / len(axes)))
        rows[chosen, axis.attribute] = random.choice(axis.codes, len(chosen))
    return rows
