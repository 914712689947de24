import pytest

import whywhere as ww


@pytest.fixture(scope="session")
def explore_compas():
    table = ww.load_sample("compas")
    bins = {"age": [24, 44], "priors": [0, 3], "stay": [7, 93]}

    def explore(**options):
        return ww.explore(table, target="recidivism", prediction="predicted", bins=bins, **options)

    return explore


@pytest.fixture(scope="session")
def compas(explore_compas):
    return explore_compas(min_support=0.1)
