"""Exploring a Parquet file of 20 columns in partitions, as its rows grow to 10 million."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.harness import Result, best_time, peak_memory
from whywhere.where.explore import explore

GROUP_ROWS = 250_000
WORDS = pa.array(["none", "basic", "standard", "extended", "premium", "other"])


def customers(rows: int, seed: int) -> pa.Table:
    """Ten skewed categories, eight numbers, a label, and a prediction that fails in one corner."""
    random = np.random.default_rng(seed)
    codes = [np.minimum(random.geometric(0.45, rows) - 1, 1 + place // 2) for place in range(10)]
    columns = {f"category_{place}": WORDS.take(line) for place, line in enumerate(codes)}
    for place in range(4):
        columns[f"amount_{place}"] = random.lognormal(5 + place, 1, rows)
        columns[f"count_{place}"] = random.poisson(20 * (1 + place), rows)
    truth = random.random(rows) < 0.3
    wrong = random.random(rows) < 0.1 + 0.2 * ((codes[3] == 1) & (columns["amount_0"] > 300))
    return pa.table(columns | {"default": truth, "predicted": truth != wrong})


def write(path: Path, rows: int) -> Path:
    with pq.ParquetWriter(path, customers(1, 0).schema) as writer:
        for start in range(0, rows, GROUP_ROWS):
            writer.write_table(customers(min(GROUP_ROWS, rows - start), start))
    return path


def search(path: Path) -> int:
    found = explore(path, target="default", prediction="predicted", min_support=0.01)
    found.table("fpr", limit=20)
    return len(found)


def run(quick: bool) -> list[Result]:
    rows = 2_000 if quick else 1_000_000
    with tempfile.TemporaryDirectory() as directory:
        short, long = (write(Path(directory, f"{n}.parquet"), n * rows) for n in (1, 10))
        patterns = search(short)
        times = [best_time(partial(search, path), 1 if quick else 2) for path in (short, long)]
        peak = peak_memory(search, long)
    detail = f"{times[1]:.3g} s against {times[0]:.3g} s, {patterns:,} patterns"
    case = f"{10 * rows:,} rows × 20 columns from Parquet"
    return [
        Result(case, times[1] / times[0], f"× the time of {rows:,}", at_most=12, detail=detail),
        Result(case, peak / 1e9, "GB at the peak", at_most=3),
    ]
