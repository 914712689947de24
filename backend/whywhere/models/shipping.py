"""Sending a model to a cluster's workers. Of a loaded model only the file travels, as bytes.

A worker hands those to a confined host of its own, and never unpickles them.
"""

import gc
import io
import pickle
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import cloudpickle

from whywhere.cluster.runner import Runner
from whywhere.errors import InputError
from whywhere.models.loading import LoadedModel, load_model

# A client that dies cannot tell the workers to forget, so they keep only the latest few.
MOST_OPEN = 4

_open: dict[str, Any] = {}
_lock = threading.Lock()


class Parcel:
    """Something that holds a model, and is unpacked once in each process that opens it."""

    def __init__(self, token: str, make: Callable[[], Any]) -> None:
        self._token, self._make = token, make

    def open(self) -> Any:
        with _lock:
            if self._token not in _open:
                _open[self._token] = self._make()
                if len(_open) > MOST_OPEN:
                    del _open[next(iter(_open))]
            return _open[self._token]

    def __reduce__(self) -> tuple[Any, ...]:
        payload = io.BytesIO()
        try:
            _Packer(payload).dump(self._make())
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"The model cannot be sent to the workers, since it cannot be pickled: {error}."
            ) from None
        return Parcel, (self._token, partial(pickle.loads, payload.getvalue()))


@contextmanager
def shipped(content: Any, runner: Runner) -> Iterator[Parcel]:
    """Give a parcel, and afterwards have every process drop it, which ends its hosts."""
    token = uuid.uuid4().hex
    try:
        yield Parcel(token, lambda: content)
    finally:
        runner.everywhere(partial(_forget, token))


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, LoadedModel):
            return _load_confined, value.portable()
        return super().reducer_override(value)


def _load_confined(content: bytes, trust: bool) -> LoadedModel:
    with tempfile.NamedTemporaryFile() as file:
        file.write(content)
        file.flush()
        return load_model(file.name, trust=trust, name="the model on a worker")


def _forget(token: str) -> None:
    _open.pop(token, None)
    # An explainer refers to itself, and would keep its host running.
    gc.collect()
