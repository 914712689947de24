"""How close explanations come to the true ones (thesis, section 4.3.1)."""

import math
from itertools import chain

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

import whywhere as ww
from benchmarks.quality import cases
from benchmarks.quality.methods import METHODS, Answer


def f1(found: set[str], truth: set[str]) -> float:
    return 2 * len(found & truth) / (len(found) + len(truth))


def score(answer: Answer, truth: set[str]) -> dict[str, float]:
    scores = {}
    if (weights := answer.weights) is not None:
        length = np.linalg.norm(weights) * math.sqrt(len(truth))
        scores["f-sim"] = abs(weights[list(truth)].sum()) / length if length else 0
        scores["f1-feature"] = f1(set(weights.index[weights != 0]), truth)
    if (rules := answer.rules) is not None:
        scores["r-hit"] = truth in rules
        scores["f1-rule"] = max((f1(rule, truth) for rule in rules), default=0)
        # A method could reach the two above by naming many rules. These show whether it does.
        scores["first-hit"] = rules[:1] == [truth]
        scores["rules"] = len(rules)
    return scores


def faithfulness(method: str, rows: int, seed: int) -> pd.DataFrame:
    """Return one method's mean scores in each cell of sections 4.4.2 and 4.4.3."""
    lines = []
    protocols = (cases.artificial, cases.injected, cases.decision_paths)
    for case in chain.from_iterable(protocol(rows, seed) for protocol in protocols):
        explain = METHODS[method](case, seed)
        for (_, row), truth in zip(case.rows.iterrows(), case.truths, strict=True):
            lines.append({"cell": case.cell, **score(explain(row), truth)})
    return pd.DataFrame(lines).groupby("cell", sort=False).mean()


def meets(table: pd.DataFrame, attribute: str, condition: str) -> pd.Series:
    """Read a printed numeric condition as a person would."""
    column = table[attribute]
    if condition.startswith("≤"):
        return column <= float(condition[1:])
    if condition.startswith(">"):
        return column > float(condition[1:])
    if condition.startswith("("):
        return column.between(*map(float, condition[1:-1].split(",")), inclusive="right")
    return column == float(condition)


def true_as_printed(rows: int, seed: int) -> pd.Series:
    """On continuous groups: the share of held-out rows in a printed rule that get its class."""
    training, explain, labels = cases.split(ww.load_sample("groups"), "class", seed)
    forest = RandomForestClassifier(random_state=seed).fit(training, labels)
    explainer = ww.Explainer(forest, training, random_state=seed)
    predicted = forest.predict(explain)
    lines = []
    for _, row in explain[:rows].iterrows():
        explanation = explainer.lace(row)
        for rule in explanation.rules:
            inside = np.all([meets(explain, *item) for item in rule.pattern.items()], axis=0)
            if inside.any():
                holds = np.mean(predicted[inside] == explanation.predicted)
                lines.append({"holds": holds, "reported": rule.precision, "covers": inside.mean()})
    found = pd.DataFrame(lines)
    return pd.Series({"rules": len(found), **found.mean(), "worst": found["holds"].min()})


def automatic_k(rows: int, seed: int, *, check: bool = True) -> pd.DataFrame:
    """Return the mean approximation ε at the first K and at the chosen one (section 4.4.4)."""
    lines = []
    for case in cases.tuning(rows, seed):
        explainer = ww.Explainer(case.model, case.training, random_state=seed)
        first = round(math.sqrt(len(case.training)))
        for _, row in case.rows.iterrows():
            line = {"cell": case.cell}
            for name, k in {"first K": first, "automatic K": None}.items():
                found = explainer.lace(row, check=check, k=k)
                # Without a rule nothing is omitted, and all of the difference is left over.
                whole = abs(found.probability - found.baseline)
                line[name] = whole if found.approximation is None else found.approximation
            lines.append(line | {"steps": found.k / first})
    return pd.DataFrame(lines).groupby("cell", sort=False).mean()
