import numpy as np
import pandas as pd
import pytest
from tests.cluster.machines import Cluster

from whywhere.cluster import parquet


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("dask")) as running:
        yield running


@pytest.fixture(autouse=True)
def small_partitions(monkeypatch):
    monkeypatch.setattr(parquet, "PARTITION_ROWS", 500)


@pytest.fixture(scope="session")
def loans():
    """Sorted by region and then by class, so that no run of rows resembles the whole."""
    random, rows = np.random.default_rng(5), 3_000
    table = pd.DataFrame(
        {
            "region": random.choice(["east", "north", "south"], rows, p=[0.7, 0.25, 0.05]),
            "job": random.choice(["clerk", "cook", "pilot", None], rows, p=[0.5, 0.3, 0.19, 0.01]),
            "age": random.integers(18, 80, rows),
            "income": random.lognormal(10, 1, rows) * np.where(random.random(rows) < 0.4, 0, 1),
            "owner": random.random(rows) < 0.3,
            "default": random.choice(["no", "yes"], rows),
        }
    )
    table.loc[random.random(rows) < 0.1, "income"] = np.nan
    risk = 0.08 + 0.5 * (table["job"] == "pilot") + 0.4 * (table["age"] > 64)
    right = (table["default"] == "yes") != (random.random(rows) < risk)
    table["chance"] = (right + random.random(rows)) / 2
    table["predicted"] = np.where(right, "yes", "no")
    table["price"] = 1e6 + random.normal(0, 30, rows)
    table["estimate"] = table["price"] + random.exponential(1 + 20 * risk)
    table["older"] = table["price"] + random.normal(0, 9, rows)
    table.loc[random.random(rows) < 0.02, ["default", "price"]] = None
    return table.sort_values(["region", "default"], ignore_index=True)
