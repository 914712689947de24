"""Models whose true explanations are known: the protocols of the thesis's section 4.4.

Every table is numeric, with categories as codes, so that all methods get the same input.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import BernoulliNB
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

import whywhere as ww

BOARDS = {"chess": 4, "cross": 2, "groups": 3, "groups_10": 3}
LEARNERS = {"RF": RandomForestClassifier, "MLP": MLPClassifier}
COMPAS_CUTS = {"priors": [0, 3], "stay": [7, 93]}
INJECTED_PATTERNS = 20
DEPTHS = (2, 3, 4, 5, 6)


class Model:
    """An estimator over one-hot categories and raw numbers, as a function of an array."""

    def __init__(
        self, estimator: Any, rows: pd.DataFrame, labels: Any, numbers: tuple[str, ...] = ()
    ) -> None:
        self.estimator = estimator
        self.categories = {
            place: np.arange(rows[name].max() + 1)
            for place, name in enumerate(rows)
            if name not in numbers
        }
        self.sources = [
            name for place, name in enumerate(rows) for _ in self.categories.get(place, [None])
        ]
        with warnings.catch_warnings(action="ignore"):
            estimator.fit(self.encode(rows), labels)

    def encode(self, rows: Any) -> np.ndarray:
        parts = [
            column[:, None] == self.categories[place] if place in self.categories else column
            for place, column in enumerate(np.atleast_2d(rows).T)
        ]
        return np.column_stack(parts).astype(np.float32, order="C")

    def __call__(self, rows: Any) -> np.ndarray:
        encoded = self.encode(rows)
        if isinstance(self.estimator, RandomForestClassifier):
            # The forest's own answer, without the fixed cost that Anchor would pay on each call.
            return np.mean([tree.tree_.predict(encoded) for tree in self.estimator], axis=0)
        return self.estimator.predict_proba(encoded.astype(float))

    def path(self, row: pd.Series) -> set[str]:
        """Return the attributes that a decision tree tests on the way to the row's leaf."""
        nodes = self.estimator.decision_path(self.encode(row)).indices[:-1]
        return {self.sources[feature] for feature in self.estimator.tree_.feature[nodes]}


@dataclass(frozen=True)
class Case:
    """Rows to explain, and the attributes of each one's true rule."""

    cell: str
    model: Model
    training: pd.DataFrame
    rows: pd.DataFrame
    truths: list[set[str]]


def split(table: pd.DataFrame, target: str, seed: int) -> list[Any]:
    """Return training rows, rows to explain in random order, and the training labels."""
    return train_test_split(table.drop(columns=target), table[target], random_state=seed)[:3]


def binned_board(name: str) -> pd.DataFrame:
    table, bins = ww.load_sample(name), BOARDS[name]
    binned = (table.drop(columns="class") * bins).astype(int).clip(upper=bins - 1)
    return binned.assign(**{"class": table["class"]})


def coded(table: pd.DataFrame) -> pd.DataFrame:
    text = table.select_dtypes(exclude="number")
    return table.assign(**{name: pd.factorize(text[name], sort=True)[0] for name in text})


def compas(target: str) -> pd.DataFrame:
    """COMPAS as in the thesis: age in three groups, raw priors and stay."""
    table = coded(ww.load_sample("compas"))
    table["age"] = np.searchsorted([24, 44], table["age"])
    return table[["age", "charge", "race", "sex", "priors", "stay", target]]


def artificial(rows: int, seed: int) -> Iterator[Case]:
    for name in BOARDS:
        training, explain, labels = split(binned_board(name), "class", seed)
        for title, learner in LEARNERS.items():
            model = Model(learner(random_state=seed), training, labels)
            yield Case(f"{name}, {title}", model, training, explain[:rows], [{"X", "Y"}] * rows)


def injected(rows: int, seed: int) -> Iterator[Case]:
    """Give a random subgroup's training rows the class that most of them lacked."""
    training, explain, labels = split(compas("predicted"), "predicted", seed)
    items = pd.concat([training, explain])
    for name, cuts in COMPAS_CUTS.items():
        items[name] = np.searchsorted(cuts, items[name])
    random = np.random.default_rng(seed)
    used: list[dict[str, int]] = []
    while len(used) < INJECTED_PATTERNS:
        names = random.choice(items.columns, random.integers(2, 4), replace=False)
        pattern = items[names].iloc[random.integers(len(items))]
        inside = (items[names] == pattern).all(axis=1)
        matching = explain[inside[explain.index]]
        if pattern.to_dict() in used or len(matching) < 100:
            continue
        used.append(pattern.to_dict())
        changed = labels.mask(inside, int(labels[inside].mean() < 0.5))
        model = Model(RandomForestClassifier(random_state=seed), training, changed, (*COMPAS_CUTS,))
        yield Case("injected", model, training, matching[:rows], [set(pattern.index)] * rows)


def decision_paths(rows: int, seed: int) -> Iterator[Case]:
    training, explain, labels = split(compas("recidivism"), "recidivism", seed)
    for depth in DEPTHS:
        tree = DecisionTreeClassifier(max_depth=depth, random_state=seed)
        model = Model(tree, training, labels, (*COMPAS_CUTS,))
        truths = [model.path(row) for _, row in explain[:rows].iterrows()]
        yield Case(f"depth {depth}", model, training, explain[:rows], truths)


def tuning(rows: int, seed: int) -> Iterator[Case]:
    """The tables and models of section 4.4.4, which need no true rule."""
    tables = {name: (binned_board(name), "class", ()) for name in BOARDS}
    tables["monks"] = (ww.load_sample("monks"), "class", ())
    tables["compas"] = (compas("predicted"), "predicted", (*COMPAS_CUTS,))
    numbers = ("age", "capital-gain", "capital-loss", "hours-per-week")
    tables["adult"] = (coded(ww.load_sample("adult")), "income", numbers)
    for name, (table, target, numeric) in tables.items():
        training, explain, labels = split(table, target, seed)
        for title, estimator in {
            "RF": RandomForestClassifier(random_state=seed),
            "NB": BernoulliNB(),
        }.items():
            model = Model(estimator, training, labels, numeric)
            yield Case(f"{name}, {title}", model, training, explain[:rows], [])
