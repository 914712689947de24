"""LIME, LORE and counterfactuals on Adult, beside lime, lore-sa and dice-ml.

Both sides explain the same fitted pipeline on the same rows. It takes categories as integers,
which is what lime needs, so that no peer pays for a conversion. Set-up is not timed.
"""

import contextlib
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from statistics import mean
from typing import Any

import numpy as np
import pandas as pd

import whywhere as ww
from benchmarks.harness import Result, best_time

SAMPLES, SEEDS, TOP = 5000, 5, 5


class Adult:
    """A model of Adult, with its training rows and rows to explain, as text and as codes."""

    def __init__(self, learner: str, quick: bool) -> None:
        from sklearn.compose import make_column_transformer
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import OneHotEncoder, StandardScaler

        table = ww.load_sample("adult").sample(frac=0.03 if quick else 1, random_state=0)
        self.income = (table.pop("income") == ">50K").astype(int).to_numpy()
        self.numbers = list(table.select_dtypes("number"))
        self.categories = [name for name in table if name not in self.numbers]
        coded = {name: pd.factorize(table[name])[0] for name in self.categories}
        table = table.assign(**coded).reset_index(drop=True)
        self.positions = [table.columns.get_loc(name) for name in self.categories]
        self.rows, self.train, self.income = table[:100], table[100:], self.income[100:]
        encoder = make_column_transformer(
            (OneHotEncoder(handle_unknown="ignore", sparse_output=False), self.positions),
            remainder=StandardScaler(),
        )
        estimator = (
            RandomForestClassifier(10 if quick else 100, min_samples_leaf=5, random_state=0)
            if learner == "forest"
            else LogisticRegression(max_iter=500)
        )
        self.learner = learner
        self.model = make_pipeline(encoder, estimator).fit(self.train.to_numpy(), self.income)

    def explainer(self, seed: int = 0) -> ww.Explainer:
        background = self.train.astype(dict.fromkeys(self.categories, "category"))
        return ww.Explainer(self.model, background, random_state=seed)


def timed(explain: Callable[[Any], Any], inputs: Sequence[Any], repeats: int) -> tuple[float, list]:
    """Return the time for each input, and the results."""
    results: list[Any] = []

    def run() -> None:
        results[:] = map(explain, inputs)

    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
        return best_time(run, repeats) / len(inputs), results


def speed(case: str, peer: str, ours: float, theirs: float, at_least: float) -> Result:
    detail = f"{ours:.4f} s against {theirs:.4f} s a row"
    return Result(case, theirs / ours, f"× {peer}", at_least=at_least, detail=detail)


def lime_results(adult: Adult, rows: int) -> Iterator[Result]:
    from lime.lime_tabular import LimeTabularExplainer

    names = list(adult.train)
    records = adult.rows[:rows].to_dict("records")

    def ours(seed: int) -> tuple[float, list]:
        explainer = adult.explainer(seed)
        explainer.lime(records[0])
        seconds, found = timed(lambda row: explainer.lime(row, 1, 10, SAMPLES), records, 1)
        return seconds, [(list(one.weights.index), one.fidelity) for one in found]

    def theirs(seed: int) -> tuple[float, list]:
        peer = LimeTabularExplainer(
            adult.train.to_numpy(float), categorical_features=adult.positions, random_state=seed
        )
        seconds, found = timed(
            lambda row: peer.explain_instance(row, adult.model.predict_proba, num_samples=SAMPLES),
            adult.rows[:rows].to_numpy(float),
            1,
        )
        return seconds, [([names[f] for f, _ in one.local_exp[1]], one.score) for one in found]

    def overlap(first: list, second: list, top: int) -> float:
        pairs = zip(first, second, strict=True)
        return sum(len({*a[:top]} & {*b[:top]}) for (a, _), (b, _) in pairs) / (top * len(first))

    times, runs, fidelity, stability = [], [], [], []
    for side in (ours, theirs):
        seconds, found = zip(*map(side, range(SEEDS)), strict=True)
        times.append(min(seconds))
        runs.append(found[0])
        fidelity.append(mean(score for run in found for _, score in run))
        stability.append(mean(overlap(*pair, TOP) for pair in combinations(found, 2)))
    case = f"LIME, {adult.learner}"
    yield speed(case, "lime", *times, at_least=1 if adult.learner == "forest" else 2)
    shared = f"top 1: {overlap(*runs, 1):.2f}; top {TOP}: {overlap(*runs, TOP):.2f}; {rows} rows"
    yield Result(f"{case}, top 3 shared with lime", overlap(*runs, 3), "", 0.8, detail=shared)
    yield Result(
        f"{case}, fidelity",
        fidelity[0],
        "R²",
        at_least=fidelity[1],
        detail="each on its own samples",
    )
    yield Result(f"{case}, top {TOP} shared between seeds", stability[0], "", at_least=stability[1])


def lore_results(adult: Adult, rows: int, peer_rows: int) -> Iterator[Result]:
    from lore_sa.bbox.sklearn_classifier_bbox import sklearnBBox
    from lore_sa.dataset import TabularDataset
    from lore_sa.lore import TabularGeneticGeneratorLore

    explainer, records = adult.explainer(), adult.rows[:rows].to_dict("records")
    explainer.lore(records[0])
    found = [explainer.lore(row) for row in records]
    right = adult.model.predict(adult.rows[:rows].to_numpy()) == [one.predicted for one in found]
    yield Result("LORE, the tree agrees on the row", right.mean(), "of rows", at_least=1)
    scores = [one.fidelity for one in found]
    detail = f"{rows} rows; the lowest is {min(scores):.3f}"
    yield Result("LORE, held-out fidelity", mean(scores), "", at_least=0.95, detail=detail)
    table = adult.train.assign(income=adult.income)
    dataset = TabularDataset(table, "income", categorial_columns=[*adult.categories, "income"])
    peer = TabularGeneticGeneratorLore(sklearnBBox(adult.model), dataset)
    theirs, _ = timed(peer.explain, adult.rows[:peer_rows].to_numpy(), 1)
    ours, _ = timed(explainer.lore, records[:peer_rows], 2)
    yield speed("LORE", "lore-sa", ours, theirs, at_least=10)


class ByPosition:
    """dice-ml hands over frames in which categories may be text."""

    def __init__(self, model: Any) -> None:
        self._model = model

    def predict_proba(self, frame: pd.DataFrame) -> Any:
        return self._model.predict_proba(frame.to_numpy().astype(float))


def counterfactual_results(adult: Adult, rows: int) -> Iterator[Result]:
    import dice_ml

    locked = ["age", "race", "sex"]
    chosen = adult.rows[:rows]
    as_text = dict.fromkeys(adult.categories, str)
    data = dice_ml.Data(
        dataframe=adult.train.astype(as_text).assign(income=adult.income),
        continuous_features=adult.numbers,
        outcome_name="income",
    )
    peer = dice_ml.Dice(data, dice_ml.Model(ByPosition(adult.model), backend="sklearn"), "random")
    free = [name for name in chosen if name not in locked]

    def dice(position: int) -> pd.DataFrame:
        query = chosen[position : position + 1].astype(as_text)
        found = peer.generate_counterfactuals(query, 3, features_to_vary=free, random_seed=0)
        return found.cf_examples_list[0].final_cfs_df[list(chosen)]

    explainer, records = adult.explainer(), chosen.to_dict("records")
    explainer.counterfactuals(records[0])
    ours = timed(lambda row: explainer.counterfactuals(row, fixed=locked), records, 2)
    theirs = timed(dice, range(rows), 2)
    changes, valid = [], []
    for _, found in (ours, theirs):
        arrays = (frame.to_numpy().astype(float) for frame in found)
        pairs = list(zip(arrays, chosen.to_numpy(), strict=True))
        changes.append(mean((new != row).sum(axis=1).mean() for new, row in pairs if len(new)))
        valid.append(mean(_valid(adult, new, row, locked) for new, row in pairs))
    detail = f"dice-ml: {valid[1]:.0%}"
    yield Result("Counterfactuals, found and valid", valid[0], "of rows", at_least=1, detail=detail)
    yield Result("Counterfactuals, changes", changes[0], "attributes", at_most=changes[1])
    yield speed("Counterfactuals", "dice-ml", ours[0], theirs[0], at_least=2)


def _valid(adult: Adult, new: Any, row: Any, locked: list[str]) -> bool:
    if not len(new):
        return False
    classes = adult.model.predict(np.vstack([row, new]))
    kept = (new == row)[:, adult.train.columns.get_indexer(locked)].all()
    return bool(kept and (classes[1:] != classes[0]).all())


def run(quick: bool) -> list[Result]:
    forest, rows = Adult("forest", quick), 1 if quick else 20
    return [
        *lime_results(Adult("logistic regression", quick), rows),
        *lime_results(forest, rows),
        *lore_results(forest, rows, 1 if quick else 3),
        *counterfactual_results(forest, rows),
    ]
