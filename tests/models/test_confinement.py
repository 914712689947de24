import gc
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from tests.models import hostile

from whywhere.errors import InputError, ModelError
from whywhere.models.host import process
from whywhere.models.loading import load_model

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the guard needs Linux")

# One host runs whatever source the test sends it as a cell.
OBEDIENT = "import sys; exec(sys._getframe(1).f_locals['rows'].iloc[0, 0], {})"


def saved(directory, content):
    path = directory / "model"
    path.write_bytes(content)
    return path


def act(model, action):
    return model.predict_proba(pd.DataFrame({"x": [action]})).tolist()


def pid_of(model):
    with pytest.raises(ModelError) as caught:
        act(model, "import os; raise ValueError(f'<{os.getpid()}>')")
    return int(str(caught.value).partition("<")[2].partition(">")[0])


def ends(pid):
    for _ in range(1000):
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z":
                return True
        except (FileNotFoundError, ProcessLookupError):
            return True
        time.sleep(0.01)
    return False


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("host"), hostile.on_predict(OBEDIENT))


@pytest.fixture(scope="module")
def model(model_file):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SECRET_OF_THE_PARENT", "1")
        patch.setenv("WHYWHERE_MODEL_TIMEOUT", "4")
        patch.setenv("WHYWHERE_MODEL_MEMORY", "1500")
        with load_model(model_file) as loaded:
            yield loaded


def refused(model, action, reason="not permitted"):
    with pytest.raises(ModelError, match=reason) as caught:
        act(model, action)
    assert act(model, "pass") == [[0.5, 0.5]]
    return str(caught.value)


def test_a_model_cannot_read_a_file(model, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("the salary list")
    assert "salary" not in refused(model, hostile.read_file(secret))


def test_a_model_cannot_read_the_checkout_or_its_own_folder(model, model_file):
    refused(model, hostile.read_file(__file__))
    refused(model, f"import os; os.listdir({str(model_file.parent)!r})")


@pytest.mark.parametrize(
    "action",
    [
        "open({path!r}, 'w')",
        "open({path!r} + '.new', 'w')",
        "import os; os.remove({path!r})",
        "import os; os.truncate({path!r}, 0)",
        "import os; os.chmod({path!r}, 0o777)",
        "import numpy; numpy.savetxt({path!r}, [1])",
    ],
)
def test_a_model_cannot_change_a_file(model, tmp_path, action):
    path = saved(tmp_path, b"kept")
    mode = path.stat().st_mode
    refused(model, action.format(path=str(path)))
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"kept")
    assert path.stat().st_mode == mode


def test_a_model_cannot_connect(model):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        refused(model, hostile.connect(listener.getsockname()[1]))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    "action",
    [
        "import os; os.fork() or os._exit(0)",
        "import os, sys; os.execv(sys.executable, [sys.executable, '-V'])",
        "import os; os.kill(os.getppid(), 0)",
    ],
)
def test_a_model_cannot_start_or_signal_a_process(model, action):
    refused(model, action)


def test_a_model_cannot_change_its_limits(model):
    action = "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))"
    refused(model, action, "not allowed")


def test_a_model_inherits_no_environment(model):
    names = refused(model, "import os; raise ValueError(list(os.environ))", "OMP_NUM_THREADS")
    assert "SECRET" not in names
    assert "'HOME'" not in names


def test_prints_and_threads_do_no_harm(model):
    action = (
        "import os, threading; os.write(1, b'x' * 500_000); os.write(2, b'y');"
        "thread = threading.Thread(target=print); thread.start(); thread.join()"
    )
    assert act(model, action) == [[0.5, 0.5]]


def test_a_message_cannot_steer_a_terminal(model):
    assert "\x1b" not in refused(model, "raise ValueError('\\x1b[2J' * 9999)", "2J")


FORGE = (
    "import struct, sys; frame = sys._getframe()\n"
    "while 'replies' not in frame.f_locals: frame = frame.f_back\n"
    "replies = frame.f_locals['replies']; replies.write({}); replies.flush()"
)


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (hostile.LOOP_FOREVER, "time limit of 4 seconds"),
        (hostile.CRASH, r"crashed \(Segmentation fault\)"),
        ("bytearray(1500 << 20)", "ran out of memory. The limit is 1,500 MB"),
        (FORGE.format("struct.pack('<cQ', b'O', 1 << 60)"), "makes no sense"),
        (FORGE.format("struct.pack('<cQ', b'U', 0)"), "makes no sense"),
    ],
    ids=["loop", "crash", "memory", "huge reply", "asks for trust"],
)
def test_a_runaway_call_fails_and_the_next_one_works(model, action, reason):
    before = pid_of(model)
    refused(model, action, reason)
    assert ends(before)


def test_the_guard_holds_while_loading_even_with_trust(tmp_path):
    path = saved(tmp_path, hostile.on_load(hostile.write_file(tmp_path / "new")))
    with pytest.raises(ModelError, match=r"Cannot load 'm\.pkl'.*not permitted"):
        load_model(path, trust=True, name="m.pkl")
    assert not (tmp_path / "new").exists()


def test_a_guard_that_does_not_hold_refuses_the_file_unless_it_is_trusted(monkeypatch, tmp_path):
    broken = "import whywhere.models.host.guard as g; g._restrict_files = lambda _: None; from "
    monkeypatch.setattr(process, "_BOOT", process._BOOT.replace("from ", broken))
    path = saved(tmp_path, hostile.on_predict("pass"))
    with pytest.raises(ModelError, match="did not stop reading") as caught:
        load_model(path)
    assert caught.value.code == "confinement_unavailable"
    with load_model(path, trust=True) as trusted:
        assert trusted.classes_.tolist() == [0, 1]


def test_a_host_outlives_the_thread_that_loaded_it_but_not_its_model(model_file):
    with ThreadPoolExecutor(1) as pool:
        model = pool.submit(load_model, model_file).result()
        pid = pool.submit(pid_of, model).result()
    assert pid_of(model) == pid
    del model
    gc.collect()
    assert ends(pid)


def test_a_busy_host_ends_with_its_parent(model_file):
    script = (
        "import os, sys, threading, pandas, whywhere;"
        "model = whywhere.load_model(sys.argv[1]);"
        "threading.Timer(0.5, print, [model._host._process.pid], {'flush': True}).start();"
        f"model.predict(pandas.DataFrame({{'x': [{hostile.LOOP_FOREVER!r}]}}))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, model_file], stdout=subprocess.PIPE
    ) as run:
        pid = int(run.stdout.readline())
        run.kill()
    ended = ends(pid)
    if not ended:
        os.kill(pid, signal.SIGKILL)
    assert ended


def test_a_bad_setting_is_named(monkeypatch, model_file):
    monkeypatch.setenv("WHYWHERE_MODEL_MEMORY", "4GB")
    with pytest.raises(InputError, match=r"WHYWHERE_MODEL_MEMORY='4GB' must be .* megabytes"):
        load_model(model_file)
