from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture
def edit(client, applicants):
    """A function that edits the setup as it was when several people opened the dataset."""
    table = applicants.assign(age=applicants["income"] + 9)
    dataset = client.add_table(table, target="default")
    first = {"target": "default", "ignored": ["region"], "bins": {"age": [30]}}
    opened = client.ok("PATCH", f"/datasets/{dataset}", {"setup": first})["setup"]

    def change(**edits):
        body = {"setup": opened | edits, "based_on": opened}
        return client.ok("PATCH", f"/datasets/{dataset}", body)["setup"]

    return change


def test_edits_of_the_same_setup_are_all_kept(edit):
    edit(bins={"age": [30], "income": [50]}, ignored=["region", "housing"], positive="no")
    setup = edit(bins={}, ignored=["customer_id"], sensitive=["age"])
    assert setup["bins"] == {"income": [50]}
    assert setup["ignored"] == ["housing", "customer_id"]
    assert (setup["positive"], setup["sensitive"], setup["target"]) == ("no", ["age"], "default")


def test_the_later_cuts_of_one_column_win(edit):
    edit(bins={"age": [40, 60]})
    assert edit(bins={"age": [30, 50]})["bins"] == {"age": [30, 50]}


def test_edits_at_the_same_moment_are_all_kept(edit):
    names = ["age", "income", "housing", "region", "customer_id"]
    with ThreadPoolExecutor(len(names)) as threads:
        list(threads.map(lambda name: edit(sensitive=[name]), names))
    assert sorted(edit()["sensitive"]) == sorted(names)
