"""Stored models, running in a limited number of confined hosts."""

import gc
import hashlib
import weakref
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import select

from whywhere.errors import InputError, ModelError
from whywhere.models.loading import LoadedModel, load_model
from whywhere.workspace.cache import Cache
from whywhere.workspace.records import Dataset, Model, Upload
from whywhere.workspace.store import ForbiddenError, Store
from whywhere.workspace.uploads import upload_path

MODEL_FILE = "model"
WAIT_SECONDS = 30


@dataclass(frozen=True)
class Host:
    """A model with the explainers that use it. It ends when nothing refers to it any more."""

    model: LoadedModel
    explainers: Cache = field(default_factory=lambda: Cache(3))


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_own(store: Store, upload: Upload) -> bool:
    """Tell whether the app trained this very file, which then needs nobody's trust."""
    same = Model.sha256 == sha256_of(upload_path(store, upload))
    return bool(store.all(select(Model.id).where(same, Model.own)))


def load_upload(store: Store, dataset: Dataset, upload: Upload, *, trust: bool) -> LoadedModel:
    if trust and store.has_accounts():
        raise ForbiddenError("A team server runs uploaded models confined, or not at all.")
    path, trust = upload_path(store, upload), trust or is_own(store, upload)
    # The host that checks an upload goes on to serve it as a model. Datasets never share a host,
    # since a model could carry one's rows to the other.
    key = (dataset.id, sha256_of(path))
    return store.hosts.get(key, lambda: _start(store, path, upload.name, trust=trust)).model


def host_of(store: Store, model: Model, *, serving: Dataset | None = None) -> Host:
    """The host for the rows of the model's own dataset, or for those of `serving`."""

    def start() -> Host:
        trust = model.own or (model.trusted and not store.has_accounts())
        return _start(store, store.path(model.folder) / MODEL_FILE, model.name, trust=trust)

    return store.hosts.get((serving.id if serving else model.dataset_id, model.sha256), start)


def _start(store: Store, path: Path, name: str, *, trust: bool) -> Host:
    _take_slot(store)
    try:
        model = load_model(path, trust=trust, name=name)
    except BaseException as error:
        store.host_slots.release()
        if getattr(error, "code", None) == "confinement_unavailable" and store.has_accounts():
            message = "This server cannot confine uploaded models. Its kernel needs Landlock."
            raise ModelError(message) from None
        raise
    weakref.finalize(model, store.host_slots.release)
    return Host(model)


def _take_slot(store: Store) -> None:
    """Wait for the host that the cache has just dropped: a request may still be using it."""
    if store.host_slots.acquire(blocking=False):
        return
    for _ in range(WAIT_SECONDS):
        gc.collect()
        if store.host_slots.acquire(timeout=1):
            return
    raise InputError("All model hosts are busy. Try again shortly.", code="unavailable")
