"""The parent's side of a host: start it, talk to it within limits, and believe nothing it says."""

import json
import os
import signal
import socket
import subprocess
import sys
import sysconfig
import time
import weakref
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from whywhere.errors import InputError, ModelError
from whywhere.models.host import channel
from whywhere.models.signature import ModelStoppedError

T = TypeVar("T")

_PACKAGE = Path(__file__).resolve().parents[2]
_BOOT = (
    "import json, sys; paths, options = json.loads(sys.argv[1]); sys.path += paths; "
    "from whywhere.models.host.child import serve; serve(**options)"
)
# Nothing is inherited. These settings keep the libraries' reservations inside the memory limit,
# and their idle threads off the processor.
_ENVIRONMENT = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "2",
    "OMP_NUM_THREADS": str(min(4, os.cpu_count() or 1)),
    "OMP_WAIT_POLICY": "passive",
    "OPENBLAS_NUM_THREADS": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}
_START_SECONDS = 120  # For importing libraries, before any of the model's code runs.
_LONGEST_FAILURE = 1 << 20
_LONGEST_MESSAGE = 1_500
_MEGABYTE = 1 << 20


@dataclass(frozen=True)
class HostLimits:
    seconds: float
    megabytes: int

    @classmethod
    def from_environment(cls) -> "HostLimits":
        return cls(
            seconds=_setting("WHYWHERE_MODEL_TIMEOUT", 60, "seconds"),
            megabytes=int(_setting("WHYWHERE_MODEL_MEMORY", 4096, "megabytes")),
        )


def _setting(name: str, default: float, unit: str) -> float:
    text = os.environ.get(name) or str(default)
    if not text.replace(".", "", 1).isdecimal() or not 0 < float(text) < 1e9:
        raise InputError(f"{name}={text!r} must be a positive number of {unit}, such as {default}.")
    return float(text)


@dataclass(frozen=True)
class _Failure:
    message: str
    column: str | None


_FAILURE = TypeAdapter(_Failure)


class HostProcess:
    """One running host. After any trouble but a model's own exception it is ended."""

    def __init__(self, model_file: int, limits: HostLimits, *, trust: bool) -> None:
        self._limits = limits
        self._owner = os.getpid()
        self._socket, theirs = socket.socketpair()
        packages = [p for p in sys.path if Path(p).name in ("site-packages", "dist-packages")]
        libraries = [
            *packages,
            sysconfig.get_path("stdlib"),
            f"{sys.base_prefix}/lib",
            str(_PACKAGE),
        ]
        options = {
            "connection": theirs.fileno(),
            "model_file": model_file,
            "libraries": [str(Path(path).resolve()) for path in libraries],
            "memory_bytes": limits.megabytes * _MEGABYTE,
            "trust": trust,
        }
        arguments = json.dumps([[*packages, str(_PACKAGE.parent)], options])
        with theirs:
            self._process = _launch(arguments, (theirs.fileno(), model_file))
        self.close = weakref.finalize(self, _end, self._process, self._socket, self._owner)
        self.call(None, channel.READY, 0)

    @property
    def usable(self) -> bool:
        """A forked copy of this object must not share the original's connection."""
        return self.close.alive and self._owner == os.getpid() and self._process.returncode is None

    def call(self, request: Any, expected: bytes, most_bytes: int) -> bytearray:
        """Send a request, if there is one, and return a reply of the expected kind."""
        starting = expected == channel.READY
        seconds = _START_SECONDS if starting else self._limits.seconds
        try:
            kind, content = self._exchange(request, most_bytes, time.monotonic() + seconds)
        except TimeoutError:
            self.close()
            raise ModelStoppedError(
                f"The model took longer than the time limit of {seconds:g} seconds, and was "
                "stopped. WHYWHERE_MODEL_TIMEOUT sets the limit."
            ) from None
        except (OSError, EOFError):
            self.close()
            raise self._crash() from None
        except BaseException:
            # After an interrupt, a late reply would be taken for that of the next call.
            self.close()
            raise
        if kind == expected:
            return content
        if kind == channel.FAILED:
            failure = self.parse(_FAILURE, content)
            raise ModelError(printable(failure.message), column=failure.column)
        self.close()
        if kind == channel.OUT_OF_MEMORY:
            raise ModelStoppedError(f"The model ran out of memory. {self._memory_advice()}")
        if kind == channel.UNCONFINED and starting:
            raise ModelError(
                f"A model file can run any code, and it cannot be confined here "
                f"({content.decode()}). It loads only if you say that you trust it.",
                code="confinement_unavailable",
            )
        raise self.garbled()

    def parse(self, shape: TypeAdapter[T], content: bytearray) -> T:
        try:
            return shape.validate_json(content)
        except ValidationError:
            raise self.garbled() from None

    def garbled(self) -> ModelError:
        self.close()
        return ModelStoppedError("The model sent an answer that makes no sense, and was stopped.")

    def _exchange(self, request: Any, most_bytes: int, deadline: float) -> tuple[bytes, bytearray]:
        if request is not None:
            for part in (channel.HEADER.pack(channel.ROWS, len(request)), request):
                self._wait_until(deadline)
                self._socket.sendall(part)
        kind, size = channel.HEADER.unpack(self._receive(channel.HEADER.size, deadline))
        if size > max(most_bytes, _LONGEST_FAILURE):
            raise self.garbled()
        return kind, self._receive(size, deadline)

    def _receive(self, size: int, deadline: float) -> bytearray:
        content = bytearray(size)
        rest = memoryview(content)
        while len(rest):
            self._wait_until(deadline)
            received = self._socket.recv_into(rest)
            if not received:
                raise EOFError
            rest = rest[received:]
        return content

    def _wait_until(self, deadline: float) -> None:
        if (remaining := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        self._socket.settimeout(remaining)

    def _crash(self) -> ModelError:
        status = self._process.wait()
        cause = f"exit status {status}" if status >= 0 else signal.strsignal(-status)
        return ModelStoppedError(
            f"The model crashed ({cause}). It may have run out of memory. {self._memory_advice()}"
        )

    def _memory_advice(self) -> str:
        return f"The limit is {self._limits.megabytes:,} MB, and WHYWHERE_MODEL_MEMORY sets it."


def printable(text: str) -> str:
    """Shorten a host's text, and drop what could steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST_MESSAGE])


def _launch(arguments: str, descriptors: tuple[int, ...]) -> subprocess.Popen[bytes]:
    """Start the host from a thread that outlives it.

    Linux sends the parent-death signal when the starting thread ends, not its process.
    """
    started: Future[subprocess.Popen[bytes]] = Future()

    def start_and_wait() -> None:
        try:
            process = subprocess.Popen(
                [sys.executable, "-I", "-X", "utf8", "-c", _BOOT, arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=descriptors,
                env=_ENVIRONMENT,
                cwd="/",
                # Out of Ctrl-C's reach. In a new session, Linux would ignore a job's low priority.
                process_group=0,
            )
        except Exception as error:  # noqa: BLE001
            started.set_exception(error)
        else:
            started.set_result(process)
            process.wait()

    Thread(target=start_and_wait, name="model-host", daemon=True).start()
    return started.result()


def _end(process: subprocess.Popen[bytes], connection: socket.socket, owner: int) -> None:
    if os.getpid() == owner:
        process.kill()
    connection.close()
