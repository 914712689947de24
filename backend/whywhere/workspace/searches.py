"""Subgroup searches: mined by a job, kept as arrays, and opened for any number of views."""

from typing import Any

import pandas as pd
from sqlalchemy import select

from whywhere.errors import InputError
from whywhere.tables.kinds import require_column
from whywhere.where.explore import explore
from whywhere.where.storage import FORMAT_VERSION
from whywhere.where.subgroups import Subgroups
from whywhere.where.valuations import power, top_k
from whywhere.workspace import jobs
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


def start(store: Store, dataset: Dataset, options: SearchOptions, *, by: int | None) -> Job:
    model = model_of(store, dataset, options.model_id)
    return jobs.submit(
        store,
        "search",
        snapshot(dataset, model) | {"options": options.model_dump()},
        key=fingerprint("search", FORMAT_VERSION, predictor_key(dataset, model), options),
        by=by,
        within=dataset,
        model_id=options.model_id,
    )


def run_search(run: jobs.Run) -> None:
    store, options = run.store, SearchOptions.model_validate(run.job.arguments["options"])
    dataset, model = restore(store, run.job)
    run.report("Mining subgroups")
    table, rows = _searched(store, dataset, model, options)
    outcome = _outcome(store, dataset, model, options, rows)
    aside = {} if options.attributes is not None else set_aside(dataset)
    aside.pop(options.score or dataset.setup.target or "", None)
    table = table.drop(columns=list(aside))
    found = explore(
        table,
        attributes=options.attributes,
        bins={name: cuts for name, cuts in dataset.setup.bins.items() if name in table},
        min_support=options.min_support,
        max_length=options.max_length,
        algorithm=options.algorithm,
        **outcome,
    )
    run.report(f"Storing {len(found):,} subgroups")
    with store.new_folder(run.job.id) as folder:
        found.save(folder)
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


def _searched(
    store: Store, dataset: Dataset, model: Model | None, options: SearchOptions
) -> tuple[pd.DataFrame, Positions]:
    table, rows = table_of(store, dataset), subset_rows(store, dataset, model, options.subset)
    return (table if len(rows) == len(table) else table.iloc[rows]), rows


def _outcome(
    store: Store, dataset: Dataset, model: Model | None, options: SearchOptions, rows: Positions
) -> dict[str, Any]:
    """The arguments that tell `explore` what to compare."""
    if options.score is not None:
        require_column(table_of(store, dataset), options.score, argument="score")
        if (ranking := options.ranking) is None:
            return {"score": options.score}
        value = top_k(ranking.k) if ranking.valuation == "top_k" else power(ranking.exponent)
        return {"rank_by": options.score, "rank_value": value, "ascending": ranking.ascending}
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
        model = model_of(store, dataset, search.model_id)
        table, rows = _searched(store, dataset, model, search.options)
        return Subgroups.load(store.path(search.folder), table), rows

    return store.results.get(search.folder, make)


def subgroups_of(store: Store, search: Search) -> Subgroups:
    return _open(store, search)[0]


def subgroup_rows(store: Store, search: Search, pattern: dict[str, str]) -> Positions:
    """The subgroup's positions in the dataset, of which the search may have seen a part."""
    found, rows = _open(store, search)
    return rows[found.positions(pattern)]
