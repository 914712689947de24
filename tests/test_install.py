import re
import subprocess
import sys
from pathlib import Path

import pytest
from tests.servers import Server

ROOT = Path(__file__).parents[1]


def run(*command):
    subprocess.run([sys.executable, "-m", *map(str, command)], check=True)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="builds from the last commit")
def test_a_wheel_built_from_git_serves_the_ui_and_the_samples(tmp_path):
    """`pip install git+…` builds this same wheel. It gets only its declared dependencies."""
    run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, f"git+{ROOT.as_uri()}")
    environment = tmp_path / "environment"
    run("venv", "--without-pip", environment)
    [wheel] = tmp_path.glob("*.whl")
    pins = ROOT / "requirements" / "run.txt"
    run("uv", "pip", "install", "--quiet", "--python", environment, "--constraint", pins, wheel)

    with Server(tmp_path / "data", command=[environment / "bin" / "whywhere"], workers=1) as server:
        client = server.client
        script = re.search(r'src="\./(assets/[^"]+)"', client.get("/datasets/1/where").text)[1]
        assert "javascript" in client.get(f"/{script}").headers["content-type"]
        zoo = client.finish("/samples/zoo")
        assert client.ok("POST", f"/models/{zoo['model_id']}/explanations", {"row": 0})["rules"]
        client.finish(f"/datasets/{zoo['dataset_id']}/searches", {"score": "legs", "max_length": 2})
