import pickle

from click.testing import CliRunner
from tests.servers import Server

from whywhere.cli import main


def command(server, *arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), env=server.environment)
    assert result.exit_code == 0, result.output


def test_a_workspace_gives_the_same_answers_after_a_move_to_postgresql_and_back(
    tmp_path, postgres, applicants, applicant_model
):
    with Server(tmp_path / "first", accounts=True, workers=1) as first:
        admin = first.join(first.link, "admin")
        token = admin.ok("POST", "/tokens", {"name": "script"})["secret"]
        dataset = admin.add_table(applicants, target="default", name="Prêts ≤ 5 €")
        model = admin.add_model(dataset, pickle.dumps(applicant_model))
        admin.ok("PATCH", f"/models/{model}", {"threshold": 0.1 + 0.2})
        search = admin.finish(f"/datasets/{dataset}/searches", {"model_id": model})["search_id"]
        summary = admin.finish(f"/models/{model}/summaries", {"rows": 2})["summary_id"]
        finding = {"kind": "subgroup", "title": "Renters", "view": "metric=fpr"}
        admin.ok("POST", f"/datasets/{dataset}/saved-findings", finding)
        deleted = admin.add_table(applicants)
        admin.ok("DELETE", f"/datasets/{deleted}")
        pages = ["", "/models", "/saved-findings", "/usage", f"/evaluation?model_id={model}"]
        views = [
            *(("GET", path) for path in ("/users", "/projects", "/audit", f"/summaries/{summary}")),
            *(("GET", f"/datasets/{dataset}{page}") for page in pages),
            ("POST", f"/datasets/{dataset}/rows", {"query": {"model_id": model}}),
            ("POST", f"/datasets/{dataset}/searches", {"model_id": model}),
            ("POST", f"/searches/{search}/patterns", {"query": {"metric": "fpr"}}),
            ("POST", f"/models/{model}/explanations", {"row": 0, "values": {"income": 20}}),
        ]
        expected = [admin.ok(*view) for view in views]
        command(first, "backup", tmp_path / "first.zip")

    second = Server(tmp_path / "second", database_url=postgres.new_database(), workers=0)
    command(second, "restore", tmp_path / "first.zip")
    command(second, "backup", tmp_path / "second.zip")
    third = Server(tmp_path / "third", workers=0)
    command(third, "restore", tmp_path / "second.zip")
    for server in (second, third):
        with server:
            client = server.new_client(Authorization=f"Bearer {token}")
            assert [client.ok(*view) for view in views] == expected
            assert client.add_table(applicants) > deleted
