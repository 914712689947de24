"""`whywhere serve` and `whywhere worker`."""

from pathlib import Path

import click

data_dir_option = click.option(
    "--data-dir", type=click.Path(path_type=Path), help="Default: ~/.whywhere."
)


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8000. 0 takes a free one.")
@click.option("--host", help="Default: 127.0.0.1. Any other turns accounts on.")
@data_dir_option
@click.option("--workers", type=click.IntRange(0), help="Default: 2. 0 leaves jobs to `worker`.")
@click.option("--browser/--no-browser", default=True, help="Open the app in a browser.")
def serve(browser: bool, **given: object) -> None:
    """Start the app."""
    from whywhere.web import server
    from whywhere.workspace.settings import Settings

    server.serve(Settings.from_environment(**given), announce=click.echo, open_browser=browser)


@click.command()
@data_dir_option
@click.option("--workers", type=click.IntRange(1), help="How many processes. Default: 2.")
def worker(**given: object) -> None:
    """Run jobs for a server that has the same database and data directory."""
    from whywhere.workspace.pool import run_pool
    from whywhere.workspace.settings import Settings
    from whywhere.workspace.store import open_store

    run_pool(open_store(Settings.from_environment(**given)))
