"""Opening the database and bringing it up to date."""

import fcntl
from pathlib import Path
from sqlite3 import Connection as SqliteConnection

from sqlalchemy import URL, Engine, create_engine, event

from whywhere.errors import InputError
from whywhere.workspace.settings import Settings

MIGRATIONS = Path(__file__).with_name("migrations")


def connect(settings: Settings) -> Engine:
    url = URL.create("sqlite", database=str(settings.data_dir / "whywhere.db"))
    # Without hide_parameters, a failed statement would put cell values into the log.
    engine = create_engine(url, connect_args={"timeout": 30}, hide_parameters=True, max_overflow=-1)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: SqliteConnection, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")


def prepare(settings: Settings) -> None:
    """Make the data directory, private to its owner, and migrate the database."""
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    try:
        settings.data_dir.mkdir(parents=True, exist_ok=True)
        settings.data_dir.chmod(0o700)
    except OSError as error:
        raise InputError(
            f"Cannot use {settings.data_dir} as the data directory: {error.strerror}."
        ) from None
    engine = connect(settings)
    with (settings.data_dir / "migration.lock").open("w") as lock, engine.connect() as connection:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # Both are kept in the file. The first gives the space of deleted results back.
        connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        # The driver would leave schema changes outside any transaction.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise InputError(
                f"{settings.data_dir} is from a newer whywhere ({error}). Upgrade to open it."
            ) from None
        connection.commit()
    engine.dispose()
