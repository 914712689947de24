"""The time of one explanation on Adult with a 100-tree forest, against KernelSHAP and lime."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import whywhere as ww
from benchmarks.harness import Result, best_time
from benchmarks.quality.cases import coded, split


def run(quick: bool) -> list[Result]:
    from lime.lime_tabular import LimeTabularExplainer
    from shap import KernelExplainer

    table = ww.load_sample("adult")[: 400 if quick else None]
    text = [name for name in table.select_dtypes(exclude="number") if name != "income"]
    # The peers take arrays of numbers, so categories are codes for all, and nobody decodes them.
    training, explain, labels = split(coded(table), "income", seed=0)
    pipeline = make_pipeline(
        make_column_transformer(
            (OneHotEncoder(handle_unknown="ignore"), text), remainder="passthrough"
        ),
        RandomForestClassifier(3 if quick else 100, random_state=0),
    ).fit(training, labels)

    def predict(rows: np.ndarray) -> Any:
        return pipeline.predict_proba(pd.DataFrame(rows, columns=training.columns))

    explainer = ww.Explainer(pipeline, training.astype(dict.fromkeys(text, "category")))
    kernel = KernelExplainer(predict, training.sample(5 if quick else 100, random_state=0).values)
    surrogate = LimeTabularExplainer(
        training.to_numpy(float),
        categorical_features=[training.columns.get_loc(name) for name in text],
        random_state=0,
    )
    # An explainer remembers its latest row, so it is never asked about one twice in succession.
    warm_up, *rows = (row for _, row in explain[: 3 if quick else 21].iterrows())

    def seconds_a_row(method: Callable[[pd.Series], object]) -> float:
        method(warm_up)
        return best_time(lambda: [method(row) for row in rows], 1 if quick else 3) / len(rows)

    ours = seconds_a_row(explainer.lace)
    shap = seconds_a_row(lambda row: kernel.shap_values(row.to_numpy(), silent=True))
    lime = seconds_a_row(lambda row: surrogate.explain_instance(row.to_numpy(float), predict))
    return [
        Result(
            f"LACE against {peer}",
            theirs / ours,
            "times as fast",
            at_least=target,
            detail=f"{ours:.3f} s against {theirs:.3f} s a row",
        )
        for peer, theirs, target in (("KernelSHAP", shap, 2), ("lime", lime, None))
    ]
