"""Changing and deleting datasets and models."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, select, update

from whywhere.errors import InputError
from whywhere.workspace import explanations, jobs, predictors
from whywhere.workspace.datasets import meaning_of, require_class
from whywhere.workspace.options import Setup
from whywhere.workspace.records import Dataset, Explanation, Filed, Job, Model, Search
from whywhere.workspace.store import ConflictError, Store
from whywhere.workspace.team import audit


def models_of(store: Store, dataset: Dataset) -> Sequence[Model]:
    return store.all(select(Model).where(Model.dataset_id == dataset.id).order_by(Model.id))


def change_setup(store: Store, dataset: Dataset, setup: Setup, based_on: Setup | None) -> Dataset:
    """Replace the setup or, to keep colleagues' edits, apply what differs from `based_on`."""
    while True:
        found = dataset.setup
        edited = _merged((based_on or found).model_dump(), setup.model_dump(), found.model_dump())
        _try_setup(store, dataset, wanted := Setup.model_validate(edited))
        # Trying can take long, so it holds no lock, and is repeated if someone was quicker.
        with store.transaction() as session:
            # SQLite has no FOR UPDATE, so a write that changes nothing takes the lock.
            session.execute(update(Dataset).filter_by(id=dataset.id).values(name=Dataset.name))
            dataset = session.get_one(Dataset, dataset.id)
            if dataset.setup == found:
                dataset.setup = wanted
                return dataset


def _merged(before: Any, after: Any, current: Any) -> Any:
    """Repeat on `current` the edits that led from `before` to `after`."""
    if before == after:
        return current
    if before != current and isinstance(after, dict) and isinstance(current, dict):
        versions = (before or {}, after, current)
        entries = {key: _merged(*(one.get(key) for one in versions)) for key in current | after}
        return {key: value for key, value in entries.items() if value is not None}
    if before != current and isinstance(after, list) and isinstance(current, list):
        names = [*(before or []), *after, *current]
        # Lists of names are sets. Cuts belong together, so the later ones win.
        if all(isinstance(name, str) for name in names):
            dropped = set(before or []) - set(after)
            added = [name for name in after if name not in (before or [])]
            return [name for name in dict.fromkeys(current + added) if name not in dropped]
    return after


def _try_setup(store: Store, dataset: Dataset, setup: Setup) -> None:
    models, target = models_of(store, dataset), dataset.setup.target
    if models and target not in (None, setup.target):
        raise ConflictError(
            f"This dataset's models predict {target!r}. To study another target, delete them or "
            "import the table again."
        )
    dataset.setup = setup
    meaning_of(store, dataset)
    if setup.target != target:
        for model in models:
            predictors.evaluate(store, dataset, model)


def change_model(store: Store, model: Model, changes: dict[str, Any]) -> Model:
    dataset = store.require(Dataset, model.dataset_id)
    changes = changes | {"name": changes.get("name") or model.name}
    if changes.get("background_id") == dataset.id:
        changes["background_id"] = None
    if background_id := changes.get("background_id"):
        # Explanations tell of the background, so everyone who sees them must be allowed to see it.
        store.require(Dataset, background_id, Dataset.project_id == dataset.project_id)
    if changes.get("threshold") or changes.get("positive"):
        changes["positive"] = _threshold_class(store, dataset, model, changes.get("positive"))
    for name, value in changes.items():
        setattr(model, name, value)
    # Both raise, before anything is stored, if the choice does not suit the model.
    predictors.predicted(store, dataset, model)
    if changes.get("background_id"):
        explanations.explainer_of(store, dataset, model)
    return store.change(model, **changes)


def _threshold_class(store: Store, dataset: Dataset, model: Model, given: str | None) -> str:
    if model.task == "regression":
        raise InputError("A regressor has no decision threshold.")
    kept = model.positive if model.threshold else None
    positive = given or kept or meaning_of(store, dataset).positive
    if positive is None:
        raise InputError("A threshold is for one class. Choose the positive class first.")
    return require_class(positive, model.classes)


def usage(store: Store, record: Dataset | Model) -> dict[str, Any]:
    """What would be deleted along with a dataset or a model."""
    owned = _owned(store, record)
    models = [part for part in owned if isinstance(part, Model)]
    stored = select(func.count()).where(Explanation.model_id.in_([model.id for model in models]))
    return {
        "models": [model.name for model in models if model is not record],
        "searches": sum(isinstance(part, Search) for part in owned),
        "explanations": store.all(stored)[0],
        "bytes": sum(part.bytes for part in owned),
        "background_of": _background_of(store, record),
    }


def delete(store: Store, record: Dataset | Model, *, by: int | None) -> None:
    if names := _background_of(store, record):
        raise ConflictError(
            f"{record.name!r} is the background of {', '.join(map(repr, names))}. "
            "Give those models another background first."
        )
    dataset = record if isinstance(record, Dataset) else store.require(Dataset, record.dataset_id)
    action = "deleted dataset" if record is dataset else "deleted model"
    # A result that arrived after the listing would lose its record and leave its files behind.
    jobs.cancel_all(store, (Job.dataset_id if record is dataset else Job.model_id) == record.id)
    store.remove(
        *_owned(store, record), noting=audit.entry(by, action, record.name, dataset.project_id)
    )
    store.forget()


def _owned(store: Store, record: Dataset | Model) -> list[Filed]:
    """The record and everything of it that has files, parts first."""
    if isinstance(record, Model):
        return [*store.all(select(Search).where(Search.model_id == record.id)), record]
    searches = store.all(select(Search).where(Search.dataset_id == record.id))
    return [*searches, *models_of(store, record), record]


def _background_of(store: Store, record: Dataset | Model) -> Sequence[str]:
    if isinstance(record, Model):
        return []
    return store.all(select(Model.name).where(Model.background_id == record.id))
