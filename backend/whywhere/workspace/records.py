"""The SQL tables. A change here needs a migration."""

from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    ForeignKey,
    MetaData,
    String,
    TypeDecorator,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from whywhere.workspace.options import SearchOptions, Setup, Task, Training


def now() -> datetime:
    return datetime.now(UTC)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite would forget the zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Stored(TypeDecorator[BaseModel]):
    """Options, kept as JSON."""

    impl = JSON
    cache_ok = True

    def __init__(self, shape: type[BaseModel]) -> None:
        super().__init__(none_as_null=True)
        self.shape = shape

    def process_bind_param(self, value: BaseModel | None, dialect: Dialect) -> object:
        return value and value.model_dump(mode="json")

    def process_result_value(self, value: object, dialect: Dialect) -> BaseModel | None:
        return None if value is None else self.shape.model_validate(value)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        datetime: Moment,
        dict[str, Any]: JSON(none_as_null=True),
        list[str]: JSON,
        list[dict[str, Any]]: JSON,
    }


class Record(Base):
    """Something with an address of its own."""

    __abstract__ = True
    # Ids are never used again, so that an old link cannot show someone else's data.
    __table_args__ = {"sqlite_autoincrement": True}  # noqa: RUF012

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    created: Mapped[datetime] = mapped_column(default=now)


class Filed(Record):
    """A record that owns a folder of files."""

    __abstract__ = True

    folder: Mapped[str]
    bytes: Mapped[int] = mapped_column(BigInteger)


def part_of(table: str) -> Mapped[Any]:
    """A reference whose row is deleted along with the one that it names."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True)


class User(Record):
    __tablename__ = "users"

    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    oidc_subject: Mapped[str | None] = mapped_column(unique=True)
    is_admin: Mapped[bool]
    disabled: Mapped[bool] = mapped_column(default=False)

    @property
    def has_password(self) -> bool:
        return self.password_hash is not None

    @property
    def has_oidc(self) -> bool:
        return self.oidc_subject is not None


class Project(Record):
    __tablename__ = "projects"

    name: Mapped[str]


class Upload(Filed):
    """A file that waits for the user to confirm how it is read."""

    __tablename__ = "uploads"

    user_id: Mapped[int | None] = part_of("users")
    name: Mapped[str]


class Dataset(Filed):
    __tablename__ = "datasets"

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    name: Mapped[str]
    sample: Mapped[str | None]
    rows: Mapped[int]
    width: Mapped[int]
    columns: Mapped[list[dict[str, Any]]]
    notes: Mapped[list[str]]
    setup: Mapped[Setup] = mapped_column(Stored(Setup))


class Model(Filed):
    __tablename__ = "models"

    dataset_id: Mapped[int] = part_of("datasets")
    background_id: Mapped[int | None] = mapped_column(ForeignKey("datasets.id"), index=True)
    name: Mapped[str]
    description: Mapped[str]
    format: Mapped[str]
    sha256: Mapped[str]
    # Where it cannot be confined, it runs if the app trained it, or if a single user trusts it.
    own: Mapped[bool]
    trusted: Mapped[bool]
    task: Mapped[Task] = mapped_column(String)
    output: Mapped[str]
    features: Mapped[list[str]]
    classes: Mapped[list[str]]
    threshold: Mapped[float | None]
    positive: Mapped[str | None]
    training: Mapped[Training | None] = mapped_column(Stored(Training))
    explain_rows: Mapped[int]


class Search(Filed):
    __tablename__ = "searches"

    dataset_id: Mapped[int] = part_of("datasets")
    model_id: Mapped[int | None] = part_of("models")
    options: Mapped[SearchOptions] = mapped_column(Stored(SearchOptions))
    set_aside: Mapped[dict[str, Any]]


class Explanation(Base):
    __tablename__ = "explanations"

    model_id: Mapped[int] = mapped_column(
        ForeignKey("models.id", ondelete="CASCADE"), primary_key=True
    )
    key: Mapped[str] = mapped_column(primary_key=True)
    body: Mapped[dict[str, Any]]


class Summary(Record):
    __tablename__ = "summaries"

    model_id: Mapped[int] = part_of("models")
    explainer_key: Mapped[str]
    rows: Mapped[int]
    classes: Mapped[list[dict[str, Any]]]


class Job(Record):
    """Slow work. A finished job lives as long as what it made, so its key finds that again."""

    __tablename__ = "jobs"

    project_id: Mapped[int] = part_of("projects")
    user_id: Mapped[int | None] = part_of("users")
    kind: Mapped[str]
    key: Mapped[str | None] = mapped_column(unique=True)
    arguments: Mapped[dict[str, Any]]
    status: Mapped[str] = mapped_column(default="queued", index=True)
    progress: Mapped[float | None]
    message: Mapped[str] = mapped_column(default="Waiting for a worker")
    error: Mapped[dict[str, Any] | None]
    attempt: Mapped[int] = mapped_column(default=0)
    heartbeat: Mapped[datetime | None]
    dataset_id: Mapped[int | None] = part_of("datasets")
    model_id: Mapped[int | None] = part_of("models")
    search_id: Mapped[int | None] = part_of("searches")
    summary_id: Mapped[int | None] = part_of("summaries")


class LooseFolder(Base):
    """A folder that no record owns: it is still being written, or its record was deleted."""

    __tablename__ = "loose_folders"

    name: Mapped[str] = mapped_column(primary_key=True)
    job_id: Mapped[int | None]
    expires: Mapped[datetime]
