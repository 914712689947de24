"""A real scheduler and worker processes on loopback, and datasets for them."""

import subprocess
import sys

import pandas as pd
from distributed import Client, LocalCluster

HOST = "127.0.0.1"
MEMORY_LIMIT = 600 * 2**20


class Cluster:
    def __init__(self, directory):
        self._directory, self._processes = directory, {}

    def __enter__(self):
        self._scheduler = LocalCluster(
            n_workers=0,
            host=HOST,
            protocol="tcp://",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{HOST}:0"},
            local_directory=str(self._directory),
        )
        self.address = self._scheduler.scheduler_address
        self.client = Client(self.address, set_as_default=False)
        self.fill()
        return self

    def fill(self):
        """Start workers until two are alive."""
        while len(self.alive()) < 2:
            options = {
                "--host": HOST,
                "--dashboard-address": f"{HOST}:0",
                "--nthreads": 1,
                "--memory-limit": MEMORY_LIMIT,
                "--local-directory": self._directory,
            }
            command = [sys.executable, "-m", "distributed.cli.dask_worker", self.address]
            command += ["--no-nanny", "--no-dashboard", *(f"{k}={v}" for k, v in options.items())]
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
            self._processes[process.pid] = process
        self.client.wait_for_workers(2, timeout=120)

    def alive(self):
        return [pid for pid, process in self._processes.items() if process.poll() is None]

    def kill(self, pid):
        self._processes[pid].kill()
        self._processes[pid].wait()

    def __exit__(self, *_):
        self.client.close()
        for pid in self.alive():
            self.kill(pid)
        self._scheduler.close()


def write_parts(table, directory, rows=500):
    directory.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(table), rows):
        table.iloc[start : start + rows].to_parquet(directory / f"{start:09}.parquet", index=False)
    return directory


def assert_same_frames(one, other):
    pd.testing.assert_frame_equal(one, other, rtol=1e-7, atol=1e-12)


def assert_same(found, expected):
    """Compare two results of `explore`: counts and rates exactly, sums of floats closely."""
    for name in ("attributes", "cuts", "set_aside", "positive", "metrics", "rows_left_out"):
        assert getattr(found, name) == getattr(expected, name), name
    assert found.mined.observed.outcome == expected.mined.observed.outcome
    assert len(found) == len(expected) > 0
    for metric in expected.metrics[:3]:
        tables = found.table(metric), expected.table(metric)
        if expected.mined.observed.outcome.classes:
            pd.testing.assert_frame_equal(*tables, check_exact=True)
        else:
            assert_same_frames(
                *(t.set_index(t.pop("pattern").map(str)).sort_index() for t in tables)
            )
