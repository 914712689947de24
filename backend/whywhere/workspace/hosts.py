"""Stored models, running in their confined hosts."""

import hashlib
from pathlib import Path

import pandas as pd
from sqlalchemy import select

from whywhere.models.binding import BoundModel, bind
from whywhere.models.loading import LoadedModel, load_model
from whywhere.workspace.records import Dataset, Model, Upload
from whywhere.workspace.store import Store
from whywhere.workspace.uploads import upload_path

MODEL_FILE = "model"


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_own(store: Store, upload: Upload) -> bool:
    """Tell whether the app trained this very file, which then needs nobody's trust."""
    same = Model.sha256 == sha256_of(upload_path(store, upload))
    return bool(store.all(select(Model.id).where(same, Model.training.is_not(None))))


def load_upload(store: Store, dataset: Dataset, upload: Upload, *, trust: bool) -> LoadedModel:
    path, trust = upload_path(store, upload), trust or is_own(store, upload)
    return _load(store, (dataset.id, sha256_of(path)), path, upload.name, trust=trust)


def bound_model(store: Store, model: Model, table: pd.DataFrame) -> BoundModel:
    path = store.path(model.folder) / MODEL_FILE
    return bind(
        _load(store, (model.dataset_id, model.sha256), path, model.name, trust=model.trusted),
        table,
        features=model.features,
        classes=model.classes or None,
        threshold=model.threshold,
        positive=model.positive,
    )


def _load(store: Store, key: tuple[int, str], path: Path, name: str, *, trust: bool) -> LoadedModel:
    # The host that checked an upload goes on to serve it as a model. Datasets never share a host,
    # since a model could carry one's rows to the other.
    return store.hosts.get(key, lambda: load_model(path, trust=trust, name=name))
