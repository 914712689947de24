import pytest

from whywhere.workspace import database
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import Store


@pytest.fixture
def store(tmp_path):
    settings = Settings(data_dir=tmp_path / "data")
    database.prepare(settings)
    store = Store(settings)
    yield store
    store.engine.dispose()
