"""The database and the files beside it, changed together or not at all.

Files are written into a new folder that is listed as loose. One transaction then adds the record
that owns the folder and strikes it from the list; deleting does the reverse. Whatever a crash
leaves behind is still on the list, and is swept away.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from threading import BoundedSemaphore
from typing import TypeVar
from uuid import uuid4

from sqlalchemy import ColumnElement, Select, delete, select
from sqlalchemy.orm import Session, sessionmaker

from whywhere.errors import InputError
from whywhere.workspace import logs
from whywhere.workspace.cache import Cache
from whywhere.workspace.database import connect, prepare
from whywhere.workspace.records import Filed, LooseFolder, Record, User, now
from whywhere.workspace.settings import Settings

R = TypeVar("R", bound=Record)
F = TypeVar("F", bound=Filed)
T = TypeVar("T")

# Longer than any write takes.
LOOSE_FOR = timedelta(days=1)
BACKUP_LOCK = "backup.lock"
FILES = "files"


class NotFoundError(InputError):
    code = "not_found"


class ConflictError(InputError):
    code = "conflict"


class ForbiddenError(InputError):
    code = "forbidden"


def missing(kind: type[Record], record_id: int) -> NotFoundError:
    return NotFoundError(
        f"There is no {kind.__name__.lower()} {record_id}. It may have been deleted, "
        "or not be shared with you."
    )


class Store:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine = connect(settings)
        self.transaction = sessionmaker(self.engine, expire_on_commit=False).begin
        self.tables = Cache(4)
        self.hosts = Cache(settings.model_hosts)
        self.host_slots = BoundedSemaphore(settings.model_hosts)
        self.results = Cache(8)
        self.derived = Cache(32)

    def has_accounts(self) -> bool:
        """Once there is a user, a forgotten setting must not open their data to a token."""
        return self.settings.needs_accounts or bool(self.all(select(User.id).limit(1)))

    def all(self, statement: Select[T]) -> Sequence[T]:
        with self.transaction() as session:
            return session.scalars(statement).all()

    def require(self, kind: type[R], record_id: int, *conditions: ColumnElement[bool]) -> R:
        found = record_id < 2**31 and self.all(
            select(kind).where(kind.id == record_id, *conditions)
        )
        if not found:
            raise missing(kind, record_id)
        return found[0]

    def change(self, record: R, **values: object) -> R:
        with self.transaction() as session:
            current = session.get_one(type(record), record.id)
            for name, value in values.items():
                setattr(current, name, value)
        return current

    def path(self, folder: str) -> Path:
        return self.settings.data_dir / FILES / folder

    @contextmanager
    def new_folder(self, job_id: int | None = None) -> Iterator[Path]:
        """Give a folder to write into. It is removed unless `publish` is committed in the block."""
        name = uuid4().hex
        with self.transaction() as session:
            session.add(LooseFolder(name=name, job_id=job_id, expires=now() + LOOSE_FOR))
        try:
            self.path(name).mkdir(parents=True)
            yield self.path(name)
        finally:
            self.sweep(LooseFolder.name == name)

    def seal(self, record: F, folder: Path) -> F:
        """Flush a folder's files to the disk, and make them the record's."""
        files = list(folder.iterdir())
        flush(*files, folder, folder.parent)
        record.folder, record.bytes = folder.name, sum(path.stat().st_size for path in files)
        return record

    def remove(self, *records: Record, noting: Record | None = None) -> None:
        """Delete records with their files. SQL cascades to what has no files."""
        with self.transaction() as session:
            for record in records:
                discard(session, record)
            if noting:
                session.add(noting)
        self.sweep_deleted()

    def forget(self) -> None:
        """Drop what is held in memory: a mapped file keeps its space on the disk."""
        for cache in (self.tables, self.hosts, self.results, self.derived):
            cache.clear()

    @contextmanager
    def keeping_files(self) -> Iterator[None]:
        """Put off the removal of deleted records' files, in every process."""
        with (self.settings.data_dir / BACKUP_LOCK).open("a+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def sweep_deleted(self) -> None:
        with (self.settings.data_dir / BACKUP_LOCK).open("a+") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return  # The pool sweeps once the backup is done.
            self.sweep(LooseFolder.expires <= now())

    def sweep(self, which: ColumnElement[bool]) -> None:
        for name in self.all(select(LooseFolder.name).where(which)):
            # Another process may be sweeping too. What stays on the disk stays on the list.
            shutil.rmtree(self.path(name), ignore_errors=True)
            if not self.path(name).exists():
                with self.transaction() as session:
                    session.execute(delete(LooseFolder).where(LooseFolder.name == name))


def open_store(settings: Settings) -> Store:
    """Get a process ready to use the workspace, making or migrating it as needed."""
    os.umask(0o077)
    prepare(settings)
    store = Store(settings)
    store.settings = settings.model_copy(update={"accounts": store.has_accounts()})
    logs.configure(store.settings)
    return store


def flush(*paths: Path) -> None:
    """Make files, or the entries of directories, outlast a power cut."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def publish(session: Session, record: R) -> R:
    """Add a record, sealed if it has files, and give it its id."""
    session.add(record)
    if isinstance(record, Filed):
        intact = (LooseFolder.name == record.folder) & (LooseFolder.expires > now())
        if not session.scalar(delete(LooseFolder).where(intact).returning(LooseFolder.name)):
            raise ConflictError("This was interrupted for too long to be stored. Try again.")
    session.flush()
    return record


def discard(session: Session, record: Record) -> None:
    kind = type(record)
    deleted = session.scalar(delete(kind).where(kind.id == record.id).returning(kind.id))
    if deleted and isinstance(record, Filed):
        session.add(LooseFolder(name=record.folder, expires=now()))
