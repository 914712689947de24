"""A whole workspace as one ZIP archive. docs/storage.md describes the format."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import ZipFile

from pydantic import BaseModel, Field
from sqlalchemy import Connection, inspect, select, text
from sqlalchemy.exc import OperationalError

from whywhere.errors import InputError
from whywhere.workspace import database, dump
from whywhere.workspace.records import now
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import FILES, Store, flush

FORMAT_VERSION = 1
MANIFEST = "whywhere-backup.json"


class Versioned(BaseModel):
    """What the manifest of every format has."""

    format_version: int


class Manifest(Versioned):
    whywhere: str
    created: datetime
    revision: str = Field(pattern=r"^\w+$")
    last_ids: dict[str, int]


def back_up(settings: Settings, path: Path) -> None:
    """Write the workspace as it is at one moment. It is not migrated, nor otherwise changed."""
    if path.exists():
        raise InputError(f"{path} exists already. Choose another name.")
    nothing = InputError(f"There is nothing to back up in {settings.data_dir}.")
    if not (settings.data_dir / database.MIGRATION_LOCK).exists():
        raise nothing
    store = Store(settings)
    try:
        with reporting("back up"), store.keeping_files(), dump.snapshot(store.engine) as source:
            if not inspect(source).has_table("alembic_version"):
                raise nothing
            with _new_archive(path) as archive:
                _write(store, source, archive)
    finally:
        store.engine.dispose()


@contextmanager
def _new_archive(path: Path) -> Iterator[ZipFile]:
    """The archive is private, and gets its name only once it is whole."""
    with NamedTemporaryFile(dir=path.parent, suffix=".partial", delete=False) as file:
        partial = Path(file.name)
    try:
        with ZipFile(partial, "w", strict_timestamps=False) as archive:
            yield archive
        flush(partial)
        partial.rename(path)
        flush(path.parent)
    finally:
        partial.unlink(missing_ok=True)


def _write(store: Store, source: Connection, archive: ZipFile) -> None:
    tables = dump.tables(source)
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        whywhere=version("whywhere"),
        created=now(),
        revision=source.execute(text("SELECT version_num FROM alembic_version")).scalar_one(),
        last_ids={table.name: last for table in tables if (last := dump.last_id(source, table))},
    )
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    for table in tables:
        with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as file:
            dump.write_rows(source, table, file)
    for record, folder, size in owned_folders(source):
        files = sorted(store.path(folder).glob("*"))
        if sum(file.stat().st_size for file in files) != size:
            raise InputError(
                f"The files of {record} are missing or changed in {store.path(folder)}. "
                "Check the data directory, or delete that record in the app."
            )
        for path in files:
            archive.write(path, f"{FILES}/{folder}/{path.name}")


def owned_folders(connection: Connection) -> list[tuple[str, str, int]]:
    """Each record that owns files, with its folder and their size."""
    return [
        (f"/{table.name}/{row.id}", row.folder, row.bytes)
        for table in dump.tables(connection)
        if "folder" in table.columns
        for row in connection.execute(select(table.c.id, table.c.folder, table.c.bytes))
    ]


@contextmanager
def reporting(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot {action}: {error}.") from None
    except OperationalError as error:
        raise InputError(f"Cannot {action}: {error.orig}") from None
