"""Opening the database and bringing it up to date."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from sqlite3 import Connection as SqliteConnection

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import OperationalError

from whywhere.errors import InputError
from whywhere.workspace.settings import Settings

MIGRATIONS = Path(__file__).with_name("migrations")
MIGRATION_LOCK = "migration.lock"
_ADVISORY_LOCK = int.from_bytes(b"whywhere")


def connect(settings: Settings) -> Engine:
    # Without hide_parameters, a failed statement would put cell values into the log.
    shared = {"hide_parameters": True, "pool_size": 16, "max_overflow": -1}
    if settings.database_url is None:
        url = URL.create("sqlite", database=str(settings.data_dir / "whywhere.db"))
        engine = create_engine(url, connect_args={"timeout": 30}, **shared)
        event.listen(engine, "connect", _configure_sqlite)
        return engine
    if find_spec("psycopg") is None:
        raise InputError("PostgreSQL needs the extra `postgres`: install whywhere[postgres].")
    url = make_url(settings.database_url).set(drivername="postgresql+psycopg")
    return create_engine(url, connect_args={"connect_timeout": 5}, pool_pre_ping=True, **shared)


def _configure_sqlite(connection: SqliteConnection, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")


def prepare(settings: Settings) -> None:
    """Make the data directory, private to its owner, and migrate the database."""
    with exclusively(settings) as connection:
        migrate(connection)


@contextmanager
def exclusively(settings: Settings) -> Iterator[Connection]:
    """One transaction, schema changes included, that waits for any other of its kind."""
    try:
        settings.data_dir.mkdir(parents=True, exist_ok=True)
        settings.data_dir.chmod(0o700)
    except OSError as error:
        raise InputError(
            f"Cannot use {settings.data_dir} as the data directory: {error.strerror}."
        ) from None
    engine = connect(settings)
    try:
        connection = engine.connect()
    except OperationalError as error:
        raise InputError(f"Cannot reach the database: {error.orig}") from None
    with connection, (settings.data_dir / MIGRATION_LOCK).open("w") as lock:
        if settings.database_url:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})")
        else:
            # A change of journal mode fails, where other statements would wait for their turn.
            fcntl.flock(lock, fcntl.LOCK_EX)
            # Both are kept in the file. The first gives the space of deleted results back.
            connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            # A migration that rebuilds a table drops it first, which would cascade to its parts.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            # The driver would leave schema changes outside any transaction.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        # Not returned to the pool, so it is closed however the block ends.
        connection.detach()
        yield connection
        connection.commit()


def migrate(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError as error:
        raise InputError(
            f"This data was stored by a newer whywhere ({error}). Upgrade to open it."
        ) from None
