"""`whywhere backup` and `whywhere restore`."""

from pathlib import Path

import click

from whywhere.cli.serve import data_dir_option


@click.command()
@click.argument("archive", type=click.Path(dir_okay=False, path_type=Path))
@data_dir_option
def backup(archive: Path, data_dir: Path | None) -> None:
    """Write the database and the stored files to a new ZIP file, while the server runs."""
    from whywhere.workspace.backups import back_up
    from whywhere.workspace.settings import Settings

    back_up(Settings.from_environment(data_dir=data_dir), archive)
    click.echo(f"Wrote {archive}: {archive.stat().st_size / 2**20:,.1f} MB.")


@click.command()
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_dir_option
def restore(archive: Path, data_dir: Path | None) -> None:
    """Fill a new data directory and database from a backup."""
    from whywhere.workspace import restoring
    from whywhere.workspace.settings import Settings

    settings = Settings.from_environment(data_dir=data_dir)
    restoring.restore(settings, archive)
    click.echo(f"Restored {archive} into {settings.data_dir}.")
