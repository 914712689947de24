"""Each explanation method, with its default settings, as a function from a row to an Answer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

import whywhere as ww
from benchmarks.quality.cases import Case


@dataclass(frozen=True)
class Answer:
    """A weight for each attribute, the attributes of each rule, or both."""

    weights: pd.Series | None = None
    rules: list[set[str]] | None = None


Explain = Callable[[pd.Series], Answer]


def lace(case: Case, seed: int, *, check: bool = True) -> Explain:
    explainer = ww.Explainer(case.model, case.training, random_state=seed)

    def explain(row: pd.Series) -> Answer:
        explanation = explainer.lace(row, check=check)
        return Answer(explanation.differences, [set(rule.pattern) for rule in explanation.rules])

    return explain


def unchecked(case: Case, seed: int) -> Explain:
    return lace(case, seed, check=False)


def lime(case: Case, seed: int) -> Explain:
    from lime.lime_tabular import LimeTabularExplainer

    explainer = LimeTabularExplainer(
        case.training.to_numpy(float),
        categorical_features=list(case.model.categories),
        random_state=seed,
    )

    def explain(row: pd.Series) -> Answer:
        label = int(case.model(row).argmax())
        found = explainer.explain_instance(
            row.to_numpy(float), case.model, labels=[label], num_features=len(row)
        )
        return Answer(pd.Series([weight for _, weight in sorted(found.as_map()[label])], row.index))

    return explain


def shap(case: Case, seed: int) -> Explain:
    from shap import KernelExplainer

    explainer = KernelExplainer(case.model, case.training.sample(100, random_state=seed).to_numpy())

    def explain(row: pd.Series) -> Answer:
        values = explainer.shap_values(row.to_numpy(), silent=True)
        return Answer(pd.Series(values[:, case.model(row).argmax()], row.index))

    return explain


def anchor(case: Case, seed: int) -> Explain:
    from anchor.anchor_tabular import AnchorTabularExplainer

    np.random.seed(seed)  # noqa: NPY002 (anchor-exp draws from the global generator)
    explainer = AnchorTabularExplainer(
        class_names=list(case.model.estimator.classes_),
        feature_names=list(case.training),
        train_data=case.training.to_numpy(float),
        categorical_names={
            place: list(map(str, codes)) for place, codes in case.model.categories.items()
        },
    )

    def explain(row: pd.Series) -> Answer:
        found = explainer.explain_instance(
            row.to_numpy(float), lambda rows: case.model(rows).argmax(axis=1)
        )
        return Answer(rules=[set(row.index[found.features()])])

    return explain


METHODS = {"lace": lace, "unchecked": unchecked, "lime": lime, "shap": shap, "anchor": anchor}
