"""LACE: explain one prediction by its local rules and prediction differences (chapter 4)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from whywhere.patterns.pattern import Pattern
from whywhere.tables.labels import value_label
from whywhere.why import search
from whywhere.why.columns import Cell
from whywhere.why.conditions import Conditions, Printed, as_binned, as_fitted
from whywhere.why.differences import differences, omissions, snapped
from whywhere.why.explanation import Explanation, Rule, RuleUnion
from whywhere.why.hybrids import Hybrids
from whywhere.why.intervals import Condition
from whywhere.why.neighbourhood import Neighbourhood, sizes, within
from whywhere.why.outcome import Outcome, rounded

# A row whose output is on average this close to the background's has nothing to explain.
_ORDINARY = 0.02
_DOMINANT_SHARE = 0.98
_WEAK_PRECISION = 0.8


class Lace:
    """All that LACE finds out about one row, from which each class's explanation is read.

    The rules are those of the predicted class. Only the differences depend on the class asked for.
    """

    def __init__(self, hybrids: Hybrids, *, check: bool, k: int | None) -> None:
        self._background = background = hybrids.background
        self._cells = hybrids.cells
        self._singles = differences(hybrids, [frozenset({a}) for a in range(len(self._cells))])
        self._own = hybrids.own_output()
        self._outcome = outcome = Outcome(background, self._own)
        around = Neighbourhood(hybrids, outcome)
        ks = sizes(len(background.pool)) if k is None else range(k, k + 1)
        gap = snapped(outcome.gaps(background.outputs).mean(keepdims=True), self._own)[0]
        self._ordinary = gap <= _ORDINARY * outcome.scale
        found = search.Found([], ks[0])
        if not self._ordinary:
            usable = search.candidates(hybrids, outcome, self._singles)
            find = search.checked_rules if check else search.plain_rules
            found = find(hybrids, outcome, around, usable, ks)
        self._k = found.k
        sets = [*found.rules, search.union(found.rules)] if found.rules else []
        if check:
            self._rules = as_fitted(hybrids, outcome, found.rules, list(omissions(hybrids, sets)))
        else:
            self._rules = as_binned(hybrids, outcome, found.rules)
        self._joint = differences(hybrids, sets)
        self._neighbours, labels = around.rows(found.k)
        self._agreeing = labels == outcome.label
        self._notes = self._caveats()

    def explanation(self, index: int | None) -> Explanation:
        """Return the explanation for the class at this index; by default the predicted one."""
        model, outcome = self._background.model, self._outcome
        index = outcome.index if index is None else index
        names = pd.Index(model.features, name="attribute")
        baseline = float(self._background.mean_output[index])
        joint = [(float(d.mean[index]), float(d.standard_error[index])) for d in self._joint]
        union = approximation = None
        if len(self._rules) > 1:
            union = RuleUnion(self._pattern(self._shared_conditions()), *joint[-1])
        if self._rules:
            remainder = self._own - self._background.mean_output - self._joint[-1].mean
            approximation = float(abs(snapped(remainder, self._own)[index]))
        notes = list(self._notes)
        if index != outcome.index and self._rules:
            notes.append(
                f"The rules are those of the predicted class, {self._class_name}. Their bars show "
                f"what they do to the class {value_label(model.classes[index])}."
            )
        return Explanation(
            task=model.task,
            output=model.output,
            predicted=outcome.value if outcome.regression else model.classes[outcome.index],
            for_class=None if outcome.regression else model.classes[index],
            probability=float(self._own[index]),
            probabilities=pd.Series(self._own[: len(model.classes)].copy(), model.classes),
            baseline=baseline,
            values=pd.Series([cell.value for cell in self._cells], names, dtype=object),
            items=Pattern((cell.column.name, cell.item) for cell in self._cells),
            differences=pd.Series([d.mean[index] for d in self._singles], names),
            standard_errors=pd.Series([d.standard_error[index] for d in self._singles], names),
            rules=[self._rule(rule, *pair) for rule, pair in zip(self._rules, joint, strict=False)],
            union=union,
            k=self._k,
            approximation=approximation,
            notes=notes,
        )

    def _rule(self, rule: Printed, difference: float, standard_error: float) -> Rule:
        matches = [within(self._neighbours[a], c.codes) for a, c in rule.conditions.items()]
        covered = np.all(matches, axis=0)
        right = int((covered & self._agreeing).sum())
        return Rule(
            pattern=self._pattern(rule.conditions),
            difference=difference,
            standard_error=standard_error,
            support=right / self._k,
            confidence=right / int(covered.sum()) if covered.any() else None,
            precision=rule.precision,
        )

    def _pattern(self, conditions: Conditions) -> Pattern:
        return Pattern((self._cells[a].column.name, c.label) for a, c in conditions.items())

    def _shared_conditions(self) -> Conditions:
        """Return, for each attribute of any rule, the condition under which all rules hold."""
        attributes = search.union(frozenset(rule.conditions) for rule in self._rules)
        return {
            a: _overlap(self._cells[a], [r.conditions[a] for r in self._rules if a in r.conditions])
            for a in sorted(attributes)
        }

    @property
    def _class_name(self) -> str:
        return value_label(self._background.model.classes[self._outcome.index])

    def _caveats(self) -> list[str]:
        outcome, notes = self._outcome, []
        share = float(outcome.holds(self._background.outputs).mean())
        if self._ordinary:
            notes.append(
                "No rule stands out: the model gives nearly every background row about the same "
                f"{self._background.model.output} as this one."
            )
        elif not self._rules:
            notes.append(
                "No rule stands out: no small set of attributes decides this prediction. "
                "The attributes' own differences still apply."
            )
        elif outcome.regression:
            near = rounded(outcome.near, 3)
            notes.append(f"A rule holds where the prediction is within {near} of this row's.")
        elif share >= _DOMINANT_SHARE:
            notes.append(
                f"The model predicts {self._class_name} for {share:.1%} of the background, so no "
                "rule stands out by its precision. The rules explain how sure the model is."
            )
        if self._rules and (best := max(rule.precision for rule in self._rules)) < _WEAK_PRECISION:
            notes.append(
                f"The most precise rule gives this prediction only {best:.1%} of the time, so "
                "other attributes matter too."
            )
        if unseen := [c.column.name for c in self._cells if c.unseen and not c.column.ordered]:
            notes.append(f"No background row has this row's value of {', '.join(unseen[:10])}.")
        return notes


def _overlap(cell: Cell, conditions: Sequence[Condition]) -> Condition:
    if len(set(conditions)) == 1:
        return conditions[0]
    return Condition.between(cell, max(c.low for c in conditions), min(c.high for c in conditions))
