import pickle

import pytest
from tests.servers import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory, new_database):
    with Server(tmp_path_factory.mktemp("api") / "data", database_url=new_database()) as started:
        yield started


@pytest.fixture(scope="session")
def client(server):
    return server.client


@pytest.fixture(scope="module")
def dataset(client, applicants):
    return client.add_table(applicants, target="default")


@pytest.fixture(scope="module")
def model(client, dataset, applicant_model):
    return client.add_model(dataset, pickle.dumps(applicant_model))


@pytest.fixture(scope="module")
def compas(client):
    return client.finish("/samples/compas")["dataset_id"]
