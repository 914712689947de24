"""The host's program: confine itself, load one model, and answer until the parent hangs up."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, BinaryIO

from whywhere.errors import InputError, ModelError
from whywhere.models.host import channel, guard


def serve(
    connection: int, model_file: int, libraries: list[str], memory_bytes: int, trust: bool
) -> None:
    guard.end_with_parent()
    requests = os.fdopen(connection, "rb")
    replies = os.fdopen(os.dup(connection), "wb")
    try:
        guard.confine(libraries, memory_bytes)
    except Exception as error:  # noqa: BLE001
        if not trust:
            _send(replies, channel.UNCONFINED, str(error).encode())
            return
    host = _Host(os.fdopen(model_file, "rb"))
    if not (
        _reply(replies, channel.READY, host.prepare) and _reply(replies, channel.LOADED, host.load)
    ):
        return
    while header := requests.read(channel.HEADER.size):
        size = channel.HEADER.unpack(header)[1]
        _reply(replies, channel.OUTPUTS, host.run, requests.read(size))


class _Host:
    """Its imports wait until the guard is in place."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def prepare(self) -> bytes:
        from whywhere.models.host.formats import recognise
        from whywhere.models.host.frames import Frames

        self._frames = Frames()
        self._format = recognise(self._file)
        return b""

    def load(self) -> bytes:
        with self._file:
            self._model = self._format.load(self._file)
        loaded = {"format": self._format.name, "signature": asdict(self._model.signature)}
        return json.dumps(loaded).encode()

    def run(self, request: bytes) -> bytes:
        import pyarrow as pa

        batch = pa.ipc.open_stream(request).read_next_batch()
        if not isinstance(batch.schema.types[0], pa.FixedShapeTensorType):
            outputs = self._model.run(self._frames.of(batch))
        elif hasattr(self._model, "run_images"):
            outputs = self._model.run_images(batch[0].to_numpy_ndarray().copy())
        else:
            raise ModelError("This model takes the rows of a table, not images.")
        self._model.signature.check_shape(outputs, len(batch))
        return outputs.astype("<f8", copy=False).tobytes()


def _send(replies: BinaryIO, kind: bytes, content: bytes) -> None:
    replies.write(channel.HEADER.pack(kind, len(content)))
    replies.write(content)
    replies.flush()


def _reply(replies: BinaryIO, kind: bytes, work: Callable[..., bytes], *arguments: Any) -> bool:
    """Send the result of some work, or why it failed. Tell whether it succeeded."""
    try:
        content = work(*arguments)
    except MemoryError:
        _send(replies, channel.OUT_OF_MEMORY, b"")
    except Exception as error:  # noqa: BLE001
        _send(replies, channel.FAILED, json.dumps(_failure(error)).encode())
    else:
        _send(replies, kind, content)
        return True
    return False


def _failure(error: Exception) -> dict[str, str | None]:
    if isinstance(error.__cause__, PermissionError):
        message = (
            "The model tried to use a file, the network or another process, "
            f"which is not permitted ({error.__cause__})."
        )
    elif isinstance(error, InputError):
        return {"message": str(error), "column": error.column}
    else:
        message = f"The model could not be run ({type(error).__name__}: {error})."
    return {"message": message, "column": None}
