"""Fairness, reports and release checks, on a dataset's stored predictions and searches."""

from dataclasses import replace

import pandas as pd
from sqlalchemy import select

from whywhere.audit.fairness import fairness
from whywhere.audit.parity import Fairness
from whywhere.audit.release import Check, judge
from whywhere.audit.report import report, set_aside_text
from whywhere.errors import InputError
from whywhere.workspace.datasets import meaning_of, table_of
from whywhere.workspace.options import FairnessOptions
from whywhere.workspace.predictors import Positions, model_of, predicted, restore, subset_rows
from whywhere.workspace.records import Dataset, Job, Model, Search
from whywhere.workspace.searches import searched_rows, subgroups_of
from whywhere.workspace.store import Store

# On each side of the overall rate.
ROW_SUBGROUPS = 3


def fairness_of(store: Store, dataset: Dataset, options: FairnessOptions) -> Fairness:
    model = model_of(store, dataset, options.model_id)
    rows = subset_rows(store, dataset, model, options.subset)
    return _fairness(store, dataset, model, rows, options)


def _fairness(
    store: Store, dataset: Dataset, model: Model | None, rows: Positions, options: FairnessOptions
) -> Fairness:
    setup = dataset.setup
    predictions = predicted(store, dataset, model).predictions
    if predictions is None or setup.target is None:
        raise InputError("Fairness needs a target, and a model or a prediction column.")
    sensitive = setup.sensitive if options.sensitive is None else options.sensitive
    return fairness(
        table_of(store, dataset).iloc[rows],
        sensitive,
        target=setup.target,
        prediction=predictions.take(rows),
        positive=options.positive or meaning_of(store, dataset).positive,
        bins=setup.bins,
    )


def row_subgroups(store: Store, search: Search, row: int, metric: str) -> pd.DataFrame:
    dataset = store.require(Dataset, search.dataset_id)
    if row >= dataset.rows:
        raise InputError(f"There is no row {row}. Rows run from 0 to {dataset.rows - 1}.")
    values = table_of(store, dataset).iloc[[row]].astype(object).iloc[0]
    found = subgroups_of(store, search)
    higher = found.findings(metric, row=values, sign="positive", limit=ROW_SUBGROUPS)
    lower = found.findings(metric, row=values, sign="negative", limit=ROW_SUBGROUPS)
    return pd.concat([higher, lower])


def _set_aside(dataset: Dataset, search: Search) -> dict[str, str]:
    """The columns that a search passed over, apart from those that it measured."""
    setup, score = dataset.setup, search.options.score
    measured = (
        [setup.target, setup.prediction, search.options.baseline] if score is None else [score]
    )
    return {name: why for name, why in search.set_aside.items() if name not in measured}


def check_of(store: Store, search: Search, *, metric: str, limit: float, strict: bool) -> Check:
    result = judge(subgroups_of(store, search), metric, limit, strict=strict)
    return replace(result, set_aside=_set_aside(store.require(Dataset, search.dataset_id), search))


def report_of(store: Store, search: Search, metric: str) -> str:
    """Everything in it follows the settings as they were when the search was made."""
    sensitive = store.require(Dataset, search.dataset_id).setup.sensitive
    dataset, model = restore(store, store.all(select(Job).where(Job.search_id == search.id))[0])
    found, options, setup = subgroups_of(store, search), search.options, dataset.setup
    settings: dict[str, object] = {}
    if options.score is None:
        settings["Model" if model else "Prediction"] = model.name if model else setup.prediction
        settings["Threshold"] = model.threshold if model else setup.threshold
        baseline = model_of(store, dataset, options.baseline_model_id)
        settings["Baseline"] = baseline.name if baseline else options.baseline
    if model and model.training:
        held_out = options.subset == "explain"
        settings["Rows"] = "held out from training" if held_out else "all, training rows included"
    settings["Most items"] = options.max_length
    settings["Not used"] = set_aside_text(_set_aside(dataset, search))
    parity = None
    if sensitive and found.positive is not None:
        same = FairnessOptions(positive=found.positive, sensitive=sensitive)
        parity = _fairness(store, dataset, model, searched_rows(store, search), same)
    elif sensitive:
        settings["Fairness"] = "not measured: it takes predicted classes and a positive class"
    return report(found, metric, title=dataset.name, fairness=parity, settings=settings)
