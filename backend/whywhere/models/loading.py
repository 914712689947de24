"""Load a model file into a confined process of its own."""

import mmap
import os
import threading
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pydantic import TypeAdapter

from whywhere.errors import InputError, ModelError
from whywhere.models.host import channel
from whywhere.models.host.process import HostLimits, HostProcess, printable
from whywhere.models.mapping import columns_named
from whywhere.models.predictions import decide, listed
from whywhere.models.signature import Floats, Signature
from whywhere.tables.kinds import checked_table
from whywhere.tables.labels import value_label

_LONGEST_SIGNATURE = 32 << 20


@dataclass(frozen=True)
class _Loaded:
    format: str
    signature: Signature


_LOADED = TypeAdapter(_Loaded)


class LoadedModel:
    """A model that runs in a host. Calls take turns, and one after a crash starts a new host."""

    def __init__(self, path: Path, *, trust: bool) -> None:
        self._trust = trust
        self._limits = HostLimits.from_environment()
        self._lock = threading.Lock()
        # An open file can be loaded again after it has been moved or deleted.
        self._file = os.open(path, os.O_RDONLY)
        self._close_file = weakref.finalize(self, os.close, self._file)
        self._version = self._file_version()
        loaded = self._start()
        self.signature = loaded.signature
        self.format = printable(loaded.format)
        self.description = printable(loaded.signature.description)

    @property
    def classes_(self) -> NDArray[Any]:
        return pd.Index(self.signature.classes).to_numpy()

    def predict_proba(self, rows: Any) -> Floats:
        """Return a column per class, for a DataFrame or an array."""
        if self.signature.task == "regression":
            raise InputError("This model predicts a number, not probabilities. Use predict.")
        return self.run(self._inputs_in(rows))

    def predict(self, rows: Any) -> NDArray[Any]:
        """Return each row's class, or its number for a regressor."""
        outputs = self.run(self._inputs_in(rows))
        if self.signature.task == "regression":
            return outputs[:, 0]
        return self.classes_[decide(outputs, self.signature.threshold, self.signature.positive)]

    def run(self, frame: pd.DataFrame) -> Floats:
        """Return the outputs for a frame that has one column per input, in order."""
        return self._ask([_arrow_column(column) for _, column in frame.items()], list(frame))

    def run_images(self, images: NDArray[Any]) -> Floats:
        """Return the outputs for a stack of images."""
        tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(np.ascontiguousarray(images))
        return self._ask([tensors], ["image"])

    def _ask(self, columns: list[Any], names: list[Any]) -> Floats:
        batch = pa.record_batch(columns, names)
        request = _serialized(batch)
        size = 8 * len(batch) * self.signature.width
        with self._lock:
            if not self._close_file.alive:
                raise ModelError("The model has been closed. Load it again.")
            if not self._host.usable:
                self._start()
            reply = self._host.call(request, channel.OUTPUTS, size)
            if len(reply) != size:
                raise self._host.garbled()
        return np.frombuffer(reply, dtype="<f8").reshape(len(batch), -1)

    def portable(self) -> tuple[bytes, bool]:
        """Return the file's content and whether it is trusted, to load it on another machine."""
        with self._lock:
            if not self._close_file.alive or self._file_version() != self._version:
                raise ModelError("The model has been closed or its file changed. Load it again.")
            with mmap.mmap(self._file, 0, access=mmap.ACCESS_READ) as content:
                return content[:], self._trust

    def close(self) -> None:
        """End the host. That also happens when this object or this process goes away."""
        with self._lock:
            self._close_file()
            self._host.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<LoadedModel: {self.description}, from {self.format}>"

    def _file_version(self) -> tuple[int, int]:
        status = os.fstat(self._file)
        return status.st_size, status.st_mtime_ns

    def _start(self) -> _Loaded:
        if self._file_version() != self._version:
            raise ModelError("The model's file has changed since it was loaded. Load it again.")
        host = HostProcess(self._file, self._limits, trust=self._trust)
        loaded = host.parse(_LOADED, host.call(None, channel.LOADED, _LONGEST_SIGNATURE))
        self._host = host
        return loaded

    def _inputs_in(self, rows: Any) -> pd.DataFrame:
        frame = checked_table(pd.DataFrame(rows), argument="rows")
        if self.signature.inputs is None:
            return frame
        names = [one.name for one in self.signature.inputs]
        if self.signature.named and isinstance(rows, pd.DataFrame):
            found = dict(zip(names, columns_named(names, frame), strict=True))
            if absent := [name for name, column in found.items() if column is None]:
                raise InputError(f"The model needs {listed(absent)}, which the table lacks.")
            return frame[list(found.values())]
        if frame.shape[1] != len(names):
            raise InputError(f"The model takes {len(names)} columns, but got {frame.shape[1]}.")
        return frame


def load_model(
    path: str | os.PathLike[str], *, trust: bool = False, name: str | None = None
) -> LoadedModel:
    """Load a model in a child process that can reach neither your files nor the network.

    Parameters
    ----------
    path : path
        A pickle, joblib, cloudpickle, skops, ONNX, XGBoost or LightGBM file, told by its content.
    trust : bool
        Load the file even where it cannot be confined. It can then do anything that you can.
    name : str, optional
        What messages call the file.
    """
    path = Path(path)
    name = name or str(path)
    if not path.is_file() or not os.access(path, os.R_OK):
        raise InputError(f"There is no readable file {name!r}.")
    try:
        return LoadedModel(path, trust=trust)
    except ModelError as error:
        raise ModelError(f"Cannot load {name!r}. {error}", code=error.code) from None


def _serialized(batch: Any) -> Any:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return sink.getvalue()


def _arrow_column(column: pd.Series) -> Any:
    try:
        array = pa.array(column, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):  # Text mixed with numbers.
        array = pa.array(column.astype(object).map(value_label, na_action="ignore"))
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
