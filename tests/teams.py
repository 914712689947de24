"""A server with accounts, and a project on it."""

import pickle
from contextlib import contextmanager
from itertools import count
from types import SimpleNamespace

from tests.servers import Server

NUMBERS = count()


@contextmanager
def running_team(folder, database_url, workers=1):
    """`team.admin` is the first admin's client, and `team.add()` gives that of a new user."""
    settings = {"accounts": True, "database_url": database_url, "workers": workers}
    with (folder / "log").open("w") as log, Server(folder / "data", log=log, **settings) as server:
        server.admin = server.join(server.link, "admin")

        def add():
            name = f"user{next(NUMBERS)}"
            return server.join(server.admin.ok("POST", "/users", {"name": name})["link"])

        server.add = add
        yield server


def share_project(team, applicants, applicant_model):
    """A project with one of everything, and a member in each role."""
    owner, editor, viewer = team.add(), team.add(), team.add()
    project = owner.ok("POST", "/projects", {"name": "Loans"})["id"]
    for member, role in ((editor, "editor"), (viewer, "viewer")):
        owner.ok("PUT", f"/projects/{project}/members", {"name": member.user["name"], "role": role})
    dataset = owner.add_table(applicants, target="default", project_id=project)
    model = editor.add_model(dataset, pickle.dumps(applicant_model))
    search = owner.finish(f"/datasets/{dataset}/searches", {"model_id": model})
    finding = {"kind": "subgroup", "title": "Renters", "view": "metric=fpr"}
    ids = {
        "project_id": project,
        "dataset_id": dataset,
        "model_id": model,
        "search_id": search["search_id"],
        "job_id": search["id"],
        "summary_id": owner.finish(f"/models/{model}/summaries", {"rows": 2})["summary_id"],
        "finding_id": owner.ok("POST", f"/datasets/{dataset}/saved-findings", finding)["id"],
        "upload_id": owner.upload("model.pkl", pickle.dumps(applicant_model)),
        "token_id": owner.ok("POST", "/tokens", {"name": "nightly"})["id"],
        "user_id": owner.user["id"],
    }
    return SimpleNamespace(owner=owner, editor=editor, viewer=viewer, ids=ids, **ids)
