"""Why here: a job stores the explanations of a subgroup's mistakes, and a query averages them."""

from whywhere.audit.mistakes import Mistakes, sample_mistakes
from whywhere.audit.why_here import WhyHere, contrast
from whywhere.errors import InputError
from whywhere.why.explanation import Explanation
from whywhere.workspace import jobs, searches
from whywhere.workspace.explanations import explainer_key, stored
from whywhere.workspace.options import fingerprint
from whywhere.workspace.predictors import model_of, restore, snapshot
from whywhere.workspace.records import Dataset, Job, Model, Search
from whywhere.workspace.store import ConflictError, Store
from whywhere.workspace.summaries import explain_each


def _subject(
    store: Store, search: Search, pattern: dict[str, str], metric: str
) -> tuple[Dataset, Model, Mistakes, dict[int, int]]:
    """The last part maps each mistake's position in the search to that in the dataset."""
    dataset = store.require(Dataset, search.dataset_id)
    model = model_of(store, dataset, search.model_id)
    if model is None:
        raise InputError("Explaining mistakes takes a model, but this search is of a column.")
    mistakes = sample_mistakes(searches.subgroups_of(store, search), pattern, metric)
    searched = searches.searched_rows(store, search)
    return dataset, model, mistakes, {at: int(searched[at]) for at in mistakes.positions}


def start(
    store: Store, search: Search, pattern: dict[str, str], metric: str, *, by: int | None
) -> Job:
    dataset, model, _, positions = _subject(store, search, pattern, metric)
    rows = sorted(positions.values())
    return jobs.submit(
        store,
        "why_here",
        snapshot(dataset, model) | {"rows": rows},
        key=fingerprint("why_here", explainer_key(dataset, model), rows),
        by=by,
        within=dataset,
        model_id=model.id,
    )


def run_why_here(run: jobs.Run) -> None:
    dataset, model = restore(run.store, run.job)
    if model is None:
        raise jobs.JobLostError
    explain_each(run, dataset, model, run.job.arguments["rows"])
    with run.finishing():
        pass


def result(store: Store, search: Search, pattern: dict[str, str], metric: str) -> WhyHere:
    dataset, model, mistakes, positions = _subject(store, search, pattern, metric)

    def read(position: int) -> Explanation:
        if (body := stored(store, dataset, model, positions[position])) is None:
            raise ConflictError("These mistakes are not explained yet. Start their job first.")
        return Explanation.from_dict(body)

    return contrast(mistakes, read)
