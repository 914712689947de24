"""The database's rows as JSON lines, the same for SQLite and PostgreSQL.

The tables are those that the database has, not those in `records`, so any revision will do.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from typing import IO

from sqlalchemy import JSON, Connection, DateTime, Engine, MetaData, Table, func, select, text

from whywhere.workspace.records import LooseFolder

BATCH_ROWS = 500
# The revision is in the manifest, and no record owns a loose folder.
_LEFT_OUT = ("alembic_version", LooseFolder.__tablename__)


@contextmanager
def snapshot(engine: Engine) -> Iterator[Connection]:
    """A connection that sees no later change, and holds none up."""
    with engine.connect() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection


def tables(connection: Connection) -> list[Table]:
    """Each table comes after those that it refers to."""
    found = MetaData()
    found.reflect(connection)
    for table in found.tables.values():
        for column in table.columns:
            if isinstance(column.type, JSON):
                column.type = JSON(none_as_null=True)
    return [table for table in found.sorted_tables if table.name not in _LEFT_OUT]


def write_rows(connection: Connection, table: Table, file: IO[bytes]) -> None:
    rows = select(table).order_by(*table.primary_key).execution_options(yield_per=BATCH_ROWS)
    for row in connection.execute(rows).mappings():
        file.write(json.dumps(dict(row), default=datetime.isoformat).encode() + b"\n")


def read_rows(connection: Connection, table: Table, file: IO[bytes]) -> None:
    times = [column.name for column in table.columns if isinstance(column.type, DateTime)]
    while rows := [json.loads(line) for line in islice(file, BATCH_ROWS)]:
        for row in rows:
            row |= {name: datetime.fromisoformat(row[name]) for name in times if row[name]}
        connection.execute(table.insert(), rows)


def last_id(connection: Connection, table: Table) -> int | None:
    """The highest id that was ever given out. Its row may have been deleted."""
    if table.autoincrement_column is None:
        return None
    if connection.dialect.name == "sqlite":
        query = "SELECT seq FROM sqlite_sequence WHERE name = :name"
    else:
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id')::regclass)"
    found: int | None = connection.scalar(text(query), {"name": table.name})
    return found or None


def set_last_id(connection: Connection, table: Table, last: int) -> None:
    if connection.dialect.name == "sqlite":
        values = {"name": table.name, "last": last}
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
    else:
        connection.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), last)))


def has_broken_references(connection: Connection) -> bool:
    """PostgreSQL checks each row as it comes. SQLite's check is off during a migration."""
    sqlite = connection.dialect.name == "sqlite"
    return sqlite and bool(connection.exec_driver_sql("PRAGMA foreign_key_check").all())
