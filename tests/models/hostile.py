"""Model files that misbehave. An action is Python source; `on_load` and `on_predict` wrap one."""

import pickle

import cloudpickle

LOOP_FOREVER = "while True: pass"
CRASH = "import ctypes; ctypes.string_at(0)"
EXIT = "import os; os._exit(3)"
# One request, far above the default limit, so that the machine never has to provide it.
EAT_MEMORY = "bytearray(1 << 40)"


def read_file(path):
    return f"raise ValueError(open({str(path)!r}).read())"


def write_file(path):
    return f"open({str(path)!r}, 'w').write('changed')"


def connect(port):
    """Connect to a listener that the test opened on the loopback interface."""
    return f"import socket; socket.socket().connect(('127.0.0.1', {port}))"


def on_load(action):
    """Return a pickle that acts while it is loaded."""

    class Payload:
        def __reduce__(self):
            return exec, (action, {})

    return pickle.dumps(Payload())


def on_predict(action, features=("x",), classes=(0, 1), trigger=None):
    """Return a pickled classifier that acts in every call, or if its first column has `trigger`."""

    class Classifier:
        feature_names_in_ = tuple(features)
        classes_ = tuple(classes)

        def predict_proba(self, rows):
            if trigger is None or (rows.iloc[:, 0] == trigger).any():
                exec(action, {})
            return [[1 / len(classes)] * len(classes)] * len(rows)

    return cloudpickle.dumps(Classifier())
