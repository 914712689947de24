"""LORE: local rule-based explanations (Guidotti et al., 2018)."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from whywhere.patterns.pattern import Pattern
from whywhere.why.axes import axes_of
from whywhere.why.columns import Flags, Ints
from whywhere.why.distance import gower
from whywhere.why.hybrids import Hybrids
from whywhere.why.lore.genetic import breed
from whywhere.why.lore.result import GOOD_FIDELITY, CounterfactualRule, Lore, LoreRule
from whywhere.why.lore.tree import Leaf, Tree
from whywhere.why.lore.wording import condition_label
from whywhere.why.outcome import rounded

NUMBERS, CATEGORIES = 256, 64
HELD_OUT_SHARE, FEWEST_TO_HOLD_OUT = 0.2, 500
# Rows that were bred and then lost still tell the tree where the classes end.
ANCESTOR_WEIGHT = 0.3
MOST_RULES = 4
# The precision asked of a counterfactual rule, and what will do if no rule has that.
PRECISIONS = (0.75, 0.5)
_LEAVES_TRIED, _ROWS_PER_LEAF = 40, 32


class LoreSearch:
    """The neighbourhood and the tree of one row."""

    def __init__(self, hybrids: Hybrids) -> None:
        self._hybrids = hybrids
        self._random = np.random.default_rng(hybrids.background.seed)
        axes, self._notes = axes_of(hybrids)
        self._axes = [axis.thinned(NUMBERS, CATEGORIES) for axis in axes]
        free = [axis for axis in self._axes if (axis.codes != axis.cell.code).any()]
        self._outcome, self._around = breed(hybrids, free, self._random)
        rows, labels, fittest = self._around.codes, self._around.labels, self._around.fittest
        self._held_out = np.zeros(len(rows), dtype=bool)
        if few := len(rows) < FEWEST_TO_HOLD_OUT:
            weights = np.ones(len(rows))
        else:
            self._held_out = fittest & (self._random.random(len(rows)) < HELD_OUT_SHARE)
            weights = np.where(fittest, 1, ANCESTOR_WEIGHT)
        fitted = ~self._held_out
        self._tree = Tree(self._axes)
        self._tree.fit(rows[fitted], labels[fitted], weights[fitted], exact=few)

    def explanation(self) -> Lore:
        rows, labels, label = self._around.codes, self._around.labels, self._outcome.label
        judged = self._held_out if self._held_out.any() else np.ones(len(rows), dtype=bool)
        fidelity = float((self._tree.predict(rows[judged]) == labels[judged]).mean())
        leaves = {leaf: self._unmet(leaf) for leaf in self._tree.leaves()}
        own = next(leaf for leaf, unmet in leaves.items() if not unmet)
        precision = float((labels[self._reach(own, rows)] == label).mean())
        others = self._verified({leaf: leaves[leaf] for leaf in leaves if leaf.label != label})
        notes = list(self._notes)
        if (labels == label).all():
            notes.append(
                f"All {len(rows):,} rows that were tried get this prediction, so it needs no rule."
            )
        elif not others:
            notes.append("No path to another prediction held up when it was tried on the model.")
        if fidelity < GOOD_FIDELITY:
            notes.append(
                f"The tree does not fit here: it agrees with the model on only {fidelity:.0%} of "
                "the neighbours. Do not rely on its rule alone."
            )
        rule = LoreRule(self._pattern(own, own.allowed), self._class(own.label), precision)
        return Lore(rule, others, fidelity, int(self._held_out.sum()), notes)

    def _verified(self, leaves: dict[Leaf, list[int]]) -> list[CounterfactualRule]:
        """Move the row into each leaf, and keep the nearest in which the model agrees."""
        tried = sorted(leaves, key=lambda leaf: (len(leaves[leaf]), -leaf.rows))[:_LEAVES_TRIED]
        blocks = [self._moved(leaf, leaves[leaf]) for leaf in tried]
        rules = []
        for leaf, block, outputs in zip(tried, blocks, self._hybrids.outputs(blocks), strict=True):
            unmet, agrees = leaves[leaf], self._outcome.labels(outputs) == leaf.label
            if agrees.any():
                nearest = block[agrees.argmax()]
                rule = CounterfactualRule(
                    pattern=self._pattern(leaf, leaf.allowed),
                    predicted=self._class(leaf.label),
                    precision=float(agrees.mean()),
                    changes=self._pattern(leaf, unmet),
                    example={self._axes[a].name: self._axes[a].value(nearest[a]) for a in unmet},
                )
                rules.append(rule)
        return _fewest_changes(rules)

    def _moved(self, leaf: Leaf, unmet: list[int]) -> Ints:
        """Return copies of the row that meet a leaf's conditions, the nearest first."""
        block = np.tile(self._hybrids.codes, (_ROWS_PER_LEAF, 1))
        for attribute in unmet:
            axis = self._axes[attribute]
            axis = axis.only(np.isin(axis.codes, self._codes(leaf, attribute)))
            block[:, attribute] = np.resize(self._random.permutation(axis.codes), len(block))
            block[0, attribute] = axis.codes[axis.gaps.argmin()]
        block[1:] = block[1:][gower(self._hybrids.cells, block[1:].T).argsort(kind="stable")]
        return block

    def _codes(self, leaf: Leaf, attribute: int) -> Ints:
        return self._tree.values[attribute][leaf.allowed[attribute]]

    def _unmet(self, leaf: Leaf) -> list[int]:
        own = self._hybrids.codes
        return [a for a in sorted(leaf.allowed) if own[a] not in self._codes(leaf, a)]

    def _reach(self, leaf: Leaf, rows: Ints) -> Flags:
        inside = np.ones(len(rows), dtype=bool)
        for attribute in leaf.allowed:
            inside &= np.isin(rows[:, attribute], self._codes(leaf, attribute))
        return inside

    def _pattern(self, leaf: Leaf, attributes: Iterable[int]) -> Pattern:
        values, axes = self._tree.values, self._axes
        return Pattern(
            (axes[a].name, condition_label(axes[a], values[a], leaf.allowed[a]))
            for a in sorted(attributes)
        )

    def _class(self, label: int) -> Any:
        outcome = self._outcome
        if not outcome.regression:
            return self._hybrids.background.model.classes[label]
        side = "within" if label == outcome.label else "not within"
        return f"{side} {rounded(outcome.near, 3)} of {rounded(outcome.value, 6)}"


def _fewest_changes(rules: list[CounterfactualRule]) -> list[CounterfactualRule]:
    """Return the precise rules with the fewest changes, one for each set of attributes."""
    for least in PRECISIONS:
        if precise := [rule for rule in rules if rule.precision >= least]:
            best: dict[tuple[Any, ...], CounterfactualRule] = {}
            for rule in precise:
                if len(rule.changes) == len(precise[0].changes):
                    best.setdefault((rule.predicted, *rule.changes), rule)
            return list(best.values())[:MOST_RULES]
    return []
