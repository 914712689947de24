"""No container engine is needed: this checks the files against the program that they start."""

from pathlib import Path

import pytest
import yaml

from whywhere.cli import main

COMPOSE = Path(__file__).parents[2] / "docker-compose.yml"
SERVICES = yaml.safe_load(COMPOSE.read_text())["services"]


@pytest.mark.parametrize("service", ["web", "worker"])
def test_a_service_runs_a_command_that_exists(service):
    name, *options = SERVICES[service]["command"]
    assert main.commands[name].make_context(name, options).args == []


def test_only_the_app_is_published_and_the_passwordless_database_has_no_network():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]
    assert all(
        port.startswith("${PUBLISH_ADDRESS:-127.0.0.1}") for port in SERVICES["web"]["ports"]
    )
    assert SERVICES["database"]["network_mode"] == "none"
