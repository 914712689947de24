import numpy as np
import pandas as pd
import pyarrow as pa

from whywhere.models.host.frames import Frames

COLUMNS = [
    pd.Series(["a", "b", None], dtype="category"),
    pd.Series(["a", "c", "c"], dtype="category"),
    pd.Series(["a", "b", "b"], dtype=pd.CategoricalDtype(["b", "a"])),
    pd.Series(["a", "b", "b"], dtype=pd.CategoricalDtype(["a", "b"], ordered=True)),
    pd.Series([1, 2, 1], dtype="category"),
    pd.Series([1.0, 2.0, 1.0], dtype="category"),
    pd.Series([1, None, 3], dtype="Int64"),
    pd.Series([1, 2, 3], dtype="uint8"),
    pd.Series([0.1, np.nan, 2], dtype="float32"),
    pd.Series([True, None, False]),
    pd.Series([True, True, False]),
    pd.Series(["x", None, ""]),
    pd.Series(pd.date_range("2024-01-01", periods=3, tz="Europe/Rome")),
]


def test_frames_equal_arrows_own_whatever_came_before():
    frames, random = Frames(), np.random.default_rng(0)
    for _ in range(300):
        arrays = [pa.array(COLUMNS[at]) for at in random.integers(len(COLUMNS), size=3)]
        batch = pa.record_batch(arrays, ["x", "y", "z"])
        frame = frames.of(batch)
        pd.testing.assert_frame_equal(frame, batch.to_pandas())
        # A model may edit its input.
        frame.iloc[0, 1] = frame.iloc[2, 1]
