"""Reading a CSV file: against pandas.read_csv, and as the rows grow tenfold."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Result, best_time, peak_memory
from whywhere.tables.reading import read_table
from whywhere.tables.samples import load_sample


def census(rows: int) -> pd.DataFrame:
    """Words and small integers, which pandas reads at its fastest."""
    return load_sample("adult").sample(rows, replace=True, random_state=0)


def loans(rows: int) -> pd.DataFrame:
    """What an export holds: identifiers, dates, amounts, scores and missing values."""
    random = np.random.default_rng(0)
    days = pd.to_timedelta(random.integers(2000, size=rows), unit="D")
    income = random.lognormal(10, 1, rows).round(2)
    return pd.DataFrame(
        {
            "loan_id": [f"L{number:08}" for number in range(rows)],
            "opened": pd.Timestamp("2020-01-01") + days,
            "purpose": random.choice(["car", "home, first", "education"], rows),
            "age": random.integers(18, 90, rows),
            "income": np.where(random.random(rows) < 0.05, np.nan, income),
            "score": random.random(rows),
            "default": random.choice(["no", "yes"], rows),
        }
    )


def run(quick: bool) -> list[Result]:
    rows = 5_000 if quick else 1_000_000
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for make in (census, loans):
            table, name = make(rows), make.__name__
            tiny, tenth, whole = (Path(folder, f"{part}.csv") for part in ("tiny", "tenth", "all"))
            for path, count in ((tiny, 10), (tenth, rows // 10), (whole, rows)):
                table[:count].to_csv(path, index=False, na_rep="NA")
            if not np.array_equal(read_table(whole)["age"], table["age"]):
                raise AssertionError(f"{name} was misread")

            ours, peer = (best_time(partial(read, whole)) for read in (read_table, pd.read_csv))
            growth = ours / best_time(partial(read_table, tenth))
            # Python and its libraries take the same memory whatever the file.
            base, small, large = (peak_memory(read_table, path) for path in (tiny, tenth, whole))
            results += [
                Result(
                    f"{name}, {rows:,} rows: time against pandas.read_csv",
                    ours / peer,
                    "×",
                    at_most=2,
                    detail=f"{ours:.2f} s against {peer:.2f} s",
                ),
                Result(f"{name}, ten times the rows: time", growth, "×", at_most=12),
                Result(
                    f"{name}, ten times the rows: memory",
                    (large - base) / max(small - base, 1),
                    "×",
                    at_most=12,
                    detail=f"{(large - base) / whole.stat().st_size:.1f} bytes per byte of file",
                ),
            ]
    return results
