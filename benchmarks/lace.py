"""The time of LACE's explanations with 100-tree forests, against lime and KernelSHAP.

Every method gets the same fitted model. Times are those of an explainer that is in use: the
background is predicted and the code is compiled.
"""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import whywhere as ww
from benchmarks.harness import Result, best_time
from benchmarks.quality.cases import coded, split

Method = Callable[[dict[Any, Any]], object]


def run(quick: bool) -> list[Result]:
    return [*_adult(quick), _numeric(quick)]


def _adult(quick: bool) -> Iterator[Result]:
    from shap import KernelExplainer

    table = ww.load_sample("adult")[: 400 if quick else None]
    text = [str(name) for name in table.select_dtypes(exclude="number") if name != "income"]
    # The peers take arrays of numbers, so categories are codes for all, and nobody decodes them.
    training, explain, labels = split(coded(table), "income", seed=0)
    model = _fitted(training, labels, text, quick)
    background = training.astype(dict.fromkeys(text, "category"))
    explainer = ww.Explainer(model, background)
    ours = _seconds_a_row(explainer.lace, explain, 20, quick)
    lime = _seconds_a_row(_lime(model, training, text), explain, 20, quick)
    yield _against("lime on Adult", ours, lime, at_least=2)

    sample = training.sample(5 if quick else 100, random_state=0).to_numpy()
    kernel = KernelExplainer(_on_arrays(model, training), sample)
    shap = _seconds_a_row(
        lambda row: kernel.shap_values(_array(row), silent=True), explain, 2, quick
    )
    yield _against("KernelSHAP on Adult", ours, shap, at_least=2)
    yield _batch("Adult", explainer, explain[: 4 if quick else 500], at_least=2)

    # Users' models read words. lime is spared the decoding: it keeps the time that it had above.
    training, explain, _ = split(table, "income", seed=0)
    model = _fitted(training, labels, text, quick)
    ours = _seconds_a_row(ww.Explainer(model, training).lace, explain, 20, quick)
    yield _against("lime on Adult, LACE's columns as text", ours, lime)
    with tempfile.TemporaryDirectory() as folder:
        joblib.dump(model, path := Path(folder) / "model.joblib")
        with ww.load_model(path) as confined:
            explainer = ww.Explainer(confined, training)
            ours = _seconds_a_row(explainer.lace, explain, 20, quick)
            yield _against("lime on Adult, LACE's model confined", ours, lime)
            yield _batch("Adult, confined", explainer, explain[: 4 if quick else 100])


def _numeric(quick: bool) -> Result:
    numbers, labels = make_classification(
        100 if quick else 5_000, 60, n_informative=10, random_state=0
    )
    table = pd.DataFrame(numbers).add_prefix("x").assign(label=labels)
    training, explain, labels = split(table, "label", seed=0)
    model = _fitted(training, labels, [], quick)
    ours = _seconds_a_row(ww.Explainer(model, training).lace, explain, 5, quick)
    lime = _seconds_a_row(_lime(model, training, []), explain, 5, quick)
    detail = f"{ours:.3f} s against {lime:.3f} s a row"
    case = "LACE against lime on 60 numeric columns"
    return Result(case, ours / lime, "times as long", at_most=3, detail=detail)


def _fitted(training: pd.DataFrame, labels: Any, text: list[str], quick: bool) -> Any:
    model = RandomForestClassifier(3 if quick else 100, random_state=0)
    if text:
        one_hot = OneHotEncoder(handle_unknown="ignore")
        encoder = make_column_transformer((one_hot, text), remainder="passthrough")
        model = make_pipeline(encoder, model)
    with joblib.parallel_config(backend="threading", n_jobs=-1):
        return model.fit(training, labels)


def _array(row: dict[Any, Any]) -> Any:
    return np.array(list(row.values()), dtype=float)


def _on_arrays(model: Any, training: pd.DataFrame) -> Callable[[Any], Any]:
    return lambda rows: model.predict_proba(pd.DataFrame(rows, columns=training.columns))


def _lime(model: Any, training: pd.DataFrame, text: list[str]) -> Method:
    from lime.lime_tabular import LimeTabularExplainer

    surrogate = LimeTabularExplainer(
        training.to_numpy(float),
        categorical_features=[training.columns.get_loc(name) for name in text],
        random_state=0,
    )
    return lambda row: surrogate.explain_instance(_array(row), _on_arrays(model, training))


def _seconds_a_row(method: Method, explain: pd.DataFrame, count: int, quick: bool) -> float:
    # An explainer remembers its latest row, so it is never asked about one twice in succession.
    rows = explain[: 2 if quick else count].to_dict("records")
    return best_time(lambda: [method(row) for row in rows], 1 if quick else 3) / len(rows)


def _against(peer: str, ours: float, theirs: float, at_least: float | None = None) -> Result:
    detail = f"{ours:.3f} s against {theirs:.3f} s a row"
    return Result(f"LACE against {peer}", theirs / ours, "times as fast", at_least, detail=detail)


def _batch(
    name: str, explainer: ww.Explainer, explain: pd.DataFrame, at_least: float | None = None
) -> Result:
    rows = explain.to_dict("records")
    singly = best_time(lambda: [explainer.lace(row) for row in rows], 1)
    together = best_time(lambda: explainer.summarize(rows), 1)
    case = f"summarize against {len(rows)} single calls on {name}"
    detail = f"{together:.1f} s against {singly:.1f} s"
    return Result(case, singly / together, "times as fast", at_least, detail=detail)
