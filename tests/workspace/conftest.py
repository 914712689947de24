import pytest

from whywhere.workspace import database, jobs
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import Store
from whywhere.workspace.team import projects


@pytest.fixture
def store(tmp_path, new_database):
    settings = Settings(data_dir=tmp_path / "data", database_url=new_database())
    database.prepare(settings)
    store = Store(settings)
    yield store
    store.engine.dispose()


@pytest.fixture
def submit(store):
    project = projects.private(store, None)
    return lambda by=None, key=None: jobs.submit(
        store, "search", {}, by=by, within=project, key=key
    )
