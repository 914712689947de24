"""Schemathesis against a team server on PostgreSQL, the stricter database.

`WHYWHERE_FUZZ_EXAMPLES`, per operation, makes it run longer.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.teams import running_team, share_project

EXAMPLES = os.environ.get("WHYWHERE_FUZZ_EXAMPLES", "6")
COLUMNS = ["income", "housing", "default"]


def configuration(ids):
    """Mostly real ids and names, or few requests would get past the first check."""
    real = {f"path.{name}": [value] for name, value in ids.items()}
    real |= {f"body.{name}": [ids[name]] for name in ("model_id", "upload_id", "project_id")}
    real |= {f"body.{name}": COLUMNS for name in ("score", "attributes[*]", "features[*]")}
    real |= {name: ["fpr"] for name in ("query.metric", "body.metric", "body.query.metric")}
    real |= {"body.row": [0], "body.for_class": ["yes"], "body.query.sort_column": COLUMNS}
    # These keep the jobs small.
    real |= {"path.name": ["monks"], "body.rows": [2], "body.learner": ["decision_tree"]}
    lines = []
    for number, (name, values) in enumerate(real.items()):
        lines += [
            f"dictionaries.d{number}.values = {json.dumps(values)}",
            f'parameters."{name}" = {{ dictionary = "d{number}", probability = 0.9 }}',
        ]
    return "\n".join(lines)


def test_no_request_gets_a_server_error(tmp_path, postgres, applicants, applicant_model):
    with running_team(tmp_path, postgres.new_database()) as team:
        shared = share_project(team, applicants, applicant_model)
        team.admin.ok("PATCH", f"/users/{shared.user_id}", {"is_admin": True})
        token = shared.owner.ok("POST", "/tokens", {"name": "fuzzer"})["secret"]
        # Another user's id, and no deletions at first: the fuzzer must not lock itself out.
        ids = shared.ids | {"user_id": shared.viewer.user["id"]}
        (tmp_path / "schemathesis.toml").write_text(configuration(ids))
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "run"),
            *(f"{team.url}/api/openapi.json", f"--header=Authorization: Bearer {token}"),
            *("--checks=not_a_server_error", "--phases=fuzzing", "--seed=0", "--max-redirects=0"),
            *("--suppress-health-check=all", "--request-timeout=120", "--continue-on-failure"),
        ]
        for part in (
            ["--exclude-method=DELETE", f"--max-examples={EXAMPLES}"],
            ["--include-method=DELETE", "--max-examples=4"],
        ):
            run = subprocess.run([*command, *part], cwd=tmp_path, capture_output=True, text=True)
            assert run.returncode == 0, run.stdout + run.stderr
    log = (tmp_path / "log").read_text()
    assert "Unexpected failure" not in log
    # The requests got past the checks, to the code behind them.
    assert len(set(re.findall(r'"endpoint": "([\w.]+)", "status": 2', log))) > 50
