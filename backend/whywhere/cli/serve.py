"""`whywhere serve`."""

from pathlib import Path

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8000. 0 takes a free one.")
@click.option("--host", help="Default: 127.0.0.1.")
@click.option("--data-dir", type=click.Path(path_type=Path), help="Default: ~/.whywhere.")
@click.option("--browser/--no-browser", default=True, help="Open the app in a browser.")
def serve(port: int | None, host: str | None, data_dir: Path | None, browser: bool) -> None:
    """Start the app."""
    from whywhere.web import server
    from whywhere.workspace.settings import Settings

    settings = Settings.from_environment(port=port, host=host, data_dir=data_dir)

    def announce(link: str) -> None:
        click.echo(f"whywhere keeps its data in {settings.data_dir}. Stop it with Ctrl-C.")
        click.echo(f"Open {link}")

    server.serve(settings, announce=announce, open_browser=browser)
