"""`whywhere user`: accounts, for whoever runs the server."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from whywhere.cli.serve import data_dir_option

if TYPE_CHECKING:
    from whywhere.workspace.records import User
    from whywhere.workspace.store import Store


@click.group()
@data_dir_option
@click.pass_context
def user(context: click.Context, data_dir: Path | None) -> None:
    """Manage accounts. Once there is one, the server always asks for a sign-in."""
    from whywhere.workspace.settings import Settings

    context.obj = Settings.from_environment(data_dir=data_dir)


@user.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="Let them manage users.")
def add(name: str, admin: bool) -> None:
    """Add a user, and print the link with which they set a password."""
    from whywhere.workspace.team import users

    store = _store()
    _print_link(store, users.create(store, name, is_admin=admin, by=None))


@user.command()
@click.argument("name")
def link(name: str) -> None:
    """Print a new link with which a user sets a password."""
    from whywhere.workspace.team import users

    store = _store()
    _print_link(store, users.named(store, name))


@user.command()
@click.argument("name")
@click.option("--admin/--no-admin", "is_admin", default=None)
@click.option("--disable/--enable", "disabled", default=None)
def change(name: str, **changes: bool | None) -> None:
    """Promote, demote, disable or enable a user."""
    from whywhere.workspace.team import users

    store = _store()
    given = {option: value for option, value in changes.items() if value is not None}
    users.change(store, users.named(store, name), given, by=None)


def _store() -> Store:
    from whywhere.workspace.store import open_store

    return open_store(click.get_current_context().obj)


def _print_link(store: Store, invited: User) -> None:
    from whywhere.workspace.team import users

    settings = store.settings
    root = settings.public_url or f"http://127.0.0.1:{settings.port}"
    click.echo(root.rstrip("/") + users.invite(store, invited, by=None))
