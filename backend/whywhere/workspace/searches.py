"""Subgroup searches: mined by a job, kept as arrays, and opened for any number of views."""

from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import select

from whywhere.errors import InputError
from whywhere.models.predictions import Predictions
from whywhere.patterns.bins import code_column
from whywhere.tables.kinds import require_column
from whywhere.where.explore import explore
from whywhere.where.storage import FORMAT_VERSION
from whywhere.where.subgroups import Subgroups
from whywhere.workspace import jobs
from whywhere.workspace.comparing import column_predictions, outcome_elsewhere
from whywhere.workspace.datasets import meaning_of, set_aside, table_of
from whywhere.workspace.options import SearchOptions, fingerprint
from whywhere.workspace.predictors import (
    Positions,
    model_of,
    predicted,
    predictor_key,
    restore,
    snapshot,
    subset_rows,
)
from whywhere.workspace.records import Dataset, Job, Model, Search
from whywhere.workspace.store import Store, publish

# Past either, a dataset's oldest searches are dropped. Asking for one again mines it again.
KEPT_SEARCHES = 200
KEPT_BYTES = 4 * 2**30
ROWS_FILE = "searched_rows.npy"


def start(store: Store, dataset: Dataset, options: SearchOptions, *, by: int | None) -> Job:
    model = model_of(store, dataset, options.model_id)
    baseline = _baseline_model(store, dataset, options)
    arguments = {"options": options.model_dump(), "baseline": snapshot(dataset, baseline)["model"]}
    return jobs.submit(
        store,
        "search",
        snapshot(dataset, model) | arguments,
        key=fingerprint("search", FORMAT_VERSION, predictor_key(dataset, model), arguments),
        by=by,
        within=dataset,
        model_id=options.model_id,
    )


def run_search(run: jobs.Run) -> None:
    store, options = run.store, SearchOptions.model_validate(run.job.arguments["options"])
    dataset, model = restore(store, run.job)
    run.report("Mining subgroups")
    baseline = _baseline_model(store, dataset, options)
    for name, value in (run.job.arguments["baseline"] or {}).items():
        setattr(baseline, name, value)
    rows = subset_rows(store, dataset, model, options.subset)
    if baseline:
        rows = np.intersect1d(rows, subset_rows(store, dataset, baseline, options.subset))
    table = _rows_of(store, dataset, rows)
    outcome = _outcome(store, dataset, model, options, rows)
    if old := _baseline(store, dataset, baseline, options):
        outcome["baseline"] = old.take(rows)
    aside = {} if options.attributes is not None else set_aside(dataset)
    if options.baseline is not None and options.baseline not in (options.attributes or ()):
        aside[options.baseline] = "it holds the baseline's predictions"
    aside.pop(options.score or dataset.setup.target or "", None)
    table = table.drop(columns=list(aside))
    cuts = {name: cuts for name, cuts in dataset.setup.bins.items() if name in table}
    found = explore(
        table,
        attributes=options.attributes,
        bins="divergence" if options.cut_by else cuts,
        groups=_groups_in(table, dataset),
        metric=options.cut_by,
        min_support=options.min_support,
        max_length=options.max_length,
        algorithm=options.algorithm,
        **outcome,
    )
    run.report(f"Storing {len(found):,} subgroups")
    with store.new_folder(run.job.id) as folder:
        found.save(folder)
        np.save(folder / ROWS_FILE, rows)
        search = Search(
            dataset_id=dataset.id,
            model_id=options.model_id,
            options=options,
            set_aside=aside | found.set_aside,
        )
        store.seal(search, folder)
        with run.finishing() as (session, job):
            job.search_id = publish(session, search).id
    _drop_oldest(store, dataset)


def _rows_of(store: Store, dataset: Dataset, rows: Positions) -> pd.DataFrame:
    table = table_of(store, dataset)
    return table if len(rows) == len(table) else table.iloc[rows]


def _groups_in(table: pd.DataFrame, dataset: Dataset) -> dict[str, dict[str, list[str]]]:
    """The dataset's groups, less any values that only the rows outside this table have."""
    kept = {}
    for name in dataset.setup.groups.keys() & set(table.columns):
        present = set(code_column(table[name], []).labels)
        groups = dataset.setup.groups[name].items()
        kept[name] = {
            group: own for group, values in groups if (own := sorted(present.intersection(values)))
        }
    return kept


def _baseline_model(store: Store, dataset: Dataset, options: SearchOptions) -> Model | None:
    if options.baseline is not None and options.baseline_model_id is not None:
        raise InputError("The baseline is a column or a model, not both.")
    return model_of(store, dataset, options.baseline_model_id)


def _baseline(
    store: Store, dataset: Dataset, model: Model | None, options: SearchOptions
) -> Predictions | None:
    if options.baseline is not None:
        return column_predictions(store, dataset, table_of(store, dataset), options.baseline)
    return predicted(store, dataset, model).predictions if model else None


def _outcome(
    store: Store, dataset: Dataset, model: Model | None, options: SearchOptions, rows: Positions
) -> dict[str, Any]:
    """The arguments that tell `explore` what to compare."""
    if options.score is not None:
        require_column(table_of(store, dataset), options.score, argument="score")
        if (ranking := options.ranking) is None:
            return {"score": options.score}
        return {
            "rank_by": options.score,
            "rank_value": ranking.value(),
            "ascending": ranking.ascending,
        }
    predictions = predicted(store, dataset, model).predictions
    if predictions is None:
        raise InputError(
            "There is nothing to compare yet. Add a model, or choose a prediction or score column."
        )
    return {
        "target": dataset.setup.target,
        "prediction": predictions.take(rows),
        "positive": options.positive or meaning_of(store, dataset).positive,
    }


def _drop_oldest(store: Store, dataset: Dataset) -> None:
    newest_first = select(Search).where(Search.dataset_id == dataset.id).order_by(Search.id.desc())
    total = 0
    for place, search in enumerate(store.all(newest_first)):
        total += search.bytes
        if place >= KEPT_SEARCHES or (place and total > KEPT_BYTES):
            store.remove(search)


def _open(store: Store, search: Search) -> tuple[Subgroups, Positions]:
    def make() -> tuple[Subgroups, Positions]:
        dataset = store.require(Dataset, search.dataset_id)
        folder = store.path(search.folder)
        rows = np.load(folder / ROWS_FILE)
        return Subgroups.load(folder, _rows_of(store, dataset, rows)), rows

    return store.results.get(search.folder, make)


def subgroups_of(store: Store, search: Search) -> Subgroups:
    return _open(store, search)[0]


def searched_rows(store: Store, search: Search) -> Positions:
    """The position in the dataset of each row that the search saw."""
    return _open(store, search)[1]


def remeasure(
    store: Store, search: Search, other: Dataset, metric: str, patterns: list[dict[str, str]] | None
) -> pd.DataFrame:
    dataset = store.require(Dataset, search.dataset_id)
    outcome = outcome_elsewhere(store, dataset, search.options, other)
    found = subgroups_of(store, search)
    return found.remeasure(table_of(store, other), metric, patterns=patterns, **outcome)


def subgroup_rows(store: Store, search: Search, pattern: dict[str, str]) -> Positions:
    """The subgroup's positions in the dataset, of which the search may have seen a part."""
    found, rows = _open(store, search)
    return rows[found.positions(pattern)]
