import os

import numpy as np
import pandas as pd
import pytest
from tests.postgres import find_programs, running
from tests.servers import Server

from whywhere.patterns.kernels import stop_interpreting


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under CI, a test that cannot run is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Skipped under CI: {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def postgres():
    if (programs := find_programs()) is None:
        pytest.skip("PostgreSQL's initdb is not installed")
    with running(programs) as started:
        yield started


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_database(request):
    """A function that gives the setting for an empty database, of each kind in turn."""
    if request.param == "sqlite":
        return lambda: None
    return request.getfixturevalue("postgres").new_database


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "data") as started:
        yield started


@pytest.fixture(scope="session")
def client(server):
    return server.client


@pytest.fixture(scope="session")
def applicants():
    """Renters on a low income default, and one label in ten is noise."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "customer_id": [f"c{number:04}" for number in range(600)],
            "income": random.integers(10, 100, 600),
            "housing": random.choice(["rent", "own", "free"], 600),
            "region": random.choice(["north", "south"], 600),
        }
    )
    risky = (table["income"] < 50) & (table["housing"] == "rent")
    return table.assign(default=np.where(risky ^ (random.random(600) < 0.1), "yes", "no"))


@pytest.fixture(scope="session")
def applicant_model(applicants):
    from sklearn.compose import make_column_transformer
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    pipeline = make_pipeline(
        make_column_transformer((OneHotEncoder(), ["housing", "region"]), remainder="passthrough"),
        RandomForestClassifier(10, max_depth=4, random_state=0),
    )
    return pipeline.fit(applicants[["region", "housing", "income"]], applicants["default"])


@pytest.fixture(scope="session", autouse=True)
def _compiled_kernels():
    """Otherwise the order of the tests would decide which of them run compiled code."""
    stop_interpreting()
