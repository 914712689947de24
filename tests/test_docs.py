import doctest
import re
from pathlib import Path

import click
import pytest

from whywhere.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```pycon" in page.read_text()], ids=lambda page: page.name
)
def test_the_examples_give_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    text = page.read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    result = doctest.DocTestRunner(optionflags=flags).run(examples)
    assert result.attempted
    assert not result.failed


def test_links_lead_to_files():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"]\((?!https?:)([^)#]+)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_every_setting_is_documented():
    from whywhere.workspace.settings import Settings

    source = "".join(path.read_text() for path in ROOT.glob("backend/**/*.py"))
    settings = set(re.findall(r"WHYWHERE_[A-Z_]*[A-Z]\b", source))
    settings |= {f"WHYWHERE_{name.upper()}" for name in Settings.model_fields}
    manual = "".join(page.read_text() for page in PAGES)
    assert {name for name in settings if name not in manual} == set()


def test_every_command_is_documented():
    manual = (ROOT / "docs" / "cli.md").read_text()
    commands = main.list_commands(click.Context(main))
    assert [name for name in commands if f"whywhere {name}" not in manual] == []
