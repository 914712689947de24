"""Filling a new workspace from a backup."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZIP_STORED, BadZipFile, ZipFile

from sqlalchemy import Connection, inspect, select
from sqlalchemy.exc import OperationalError

from whywhere.errors import InputError
from whywhere.workspace import database, dump
from whywhere.workspace.backups import (
    FORMAT_VERSION,
    MANIFEST,
    Manifest,
    Versioned,
    owned_folders,
    reporting,
)
from whywhere.workspace.records import Base
from whywhere.workspace.settings import Settings
from whywhere.workspace.store import FILES, flush

_STORED_FILE = re.compile(rf"{FILES}/([0-9a-f]{{32}})/(\w[\w.-]*)")


def restore(settings: Settings, path: Path) -> None:
    """Fill a new workspace from an archive: wholly, or not at all."""
    os.umask(0o077)
    files, staging = settings.data_dir / FILES, settings.data_dir / "restoring"
    with reporting("restore"), _reading(path) as archive:
        manifest = _manifest(archive)
        with database.exclusively(settings) as target:
            if inspect(target).get_table_names() or any(files.glob("*")):
                raise InputError(
                    "A backup is restored only into a new workspace, and this data directory or "
                    "database has been used. Choose ones that whywhere has not been started on."
                )
            # Left by a restore that was killed.
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            try:
                _load(archive, manifest, target, staging)
                staging = staging.rename(files)
                flush(settings.data_dir)
                target.commit()
            except BaseException:
                shutil.rmtree(staging)
                raise


def _manifest(archive: ZipFile) -> Manifest:
    content = archive.read(MANIFEST)
    if (found := Versioned.model_validate_json(content).format_version) != FORMAT_VERSION:
        raise InputError(
            f"This backup has format {found}, and this whywhere reads format {FORMAT_VERSION}. "
            "Upgrade to restore it."
        )
    return Manifest.model_validate_json(content)


def _load(archive: ZipFile, manifest: Manifest, target: Connection, staging: Path) -> None:
    database.migrate(target, manifest.revision)
    for table in dump.tables(target):
        with archive.open(f"tables/{table.name}.jsonl") as file:
            dump.read_rows(target, table, file)
        if table.name in manifest.last_ids:
            dump.set_last_id(target, table, manifest.last_ids[table.name])
    if dump.has_broken_references(target):
        raise BadZipFile("a record refers to one that is missing")
    sizes = _unpack(archive, staging)
    # This also keeps a record from naming a folder outside the data directory.
    if sorted(sizes.items()) != sorted((folder, size) for _, folder, size in owned_folders(target)):
        raise BadZipFile("its files and its records do not match")
    database.migrate(target)
    # Reading a record validates the options that it holds.
    for table in Base.metadata.sorted_tables:
        for _ in target.execute(select(table).execution_options(yield_per=dump.BATCH_ROWS)):
            pass


def _unpack(archive: ZipFile, staging: Path) -> dict[str, int]:
    """Write the stored files, and return the size of each folder."""
    sizes: dict[str, int] = {}
    for name in archive.namelist():
        if name == MANIFEST or name.startswith("tables/"):
            continue
        if not (named := _STORED_FILE.fullmatch(name)):
            raise BadZipFile(f"it holds {name[:100]!r}")
        folder = staging / named[1]
        folder.mkdir(exist_ok=True)
        with archive.open(name) as packed, (folder / named[2]).open("xb") as file:
            shutil.copyfileobj(packed, file, 2**20)
            sizes[folder.name] = sizes.get(folder.name, 0) + file.tell()
    flush(*staging.rglob("*"), staging)
    return sizes


@contextmanager
def _reading(path: Path) -> Iterator[ZipFile]:
    """Open an archive, and blame it for whatever its content makes go wrong."""
    try:
        with ZipFile(path) as archive:
            members = archive.infolist()
            # So it cannot unpack to more than its own size.
            if any(member.compress_type != ZIP_STORED for member in members) or (
                sum(member.compress_size for member in members) > path.stat().st_size
            ):
                raise BadZipFile("it is compressed")
            yield archive
    except (InputError, OperationalError, OSError):
        raise
    except Exception as error:  # noqa: BLE001 - ZIP, JSON and SQL share no base class
        reason = str(error).partition("\n")[0][:200]
        raise InputError(
            f"{path} is not a whywhere backup, or is damaged ({reason}). Nothing was restored."
        ) from None
