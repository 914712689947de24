import pickle

import pytest


@pytest.fixture(scope="module")
def dataset(client, applicants):
    return client.add_table(applicants, target="default")


@pytest.fixture(scope="module")
def model(client, dataset, applicant_model):
    return client.add_model(dataset, pickle.dumps(applicant_model))


@pytest.fixture(scope="module")
def compas(client):
    return client.finish("/samples/compas")["dataset_id"]
