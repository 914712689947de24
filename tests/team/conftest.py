import pytest
from tests.teams import running_team, share_project


@pytest.fixture(scope="session")
def team(tmp_path_factory, new_database):
    with running_team(tmp_path_factory.mktemp("team"), new_database()) as server:
        yield server


@pytest.fixture(scope="session")
def shared(team, applicants, applicant_model):
    return share_project(team, applicants, applicant_model)
