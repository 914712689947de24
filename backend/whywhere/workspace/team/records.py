"""The SQL tables that a team adds. A change here needs a migration."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from whywhere.workspace.records import Record, User, part_of

Role = Literal["viewer", "editor", "owner"]
CredentialKind = Literal["session", "token", "invitation"]


class Credential(Record):
    """The hash of a secret that stands for a user. The first admin's invitation has no user yet."""

    __tablename__ = "credentials"

    user_id: Mapped[int | None] = part_of("users")
    kind: Mapped[CredentialKind] = mapped_column(String)
    sha256: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    expires: Mapped[datetime | None]


class Attempt(Record):
    """A password that was tried, and is not known to be right."""

    __tablename__ = "attempts"

    # Hashed, since people type their password into the name field.
    name_hash: Mapped[str]
    address: Mapped[str]


class Member(Record):
    __tablename__ = "members"
    __table_args__ = (UniqueConstraint("project_id", "user_id"), Record.__table_args__)  # type: ignore[assignment]

    project_id: Mapped[int] = part_of("projects")
    user_id: Mapped[int] = part_of("users")
    role: Mapped[Role] = mapped_column(String)
    user: Mapped[User] = relationship(lazy="joined")


class Finding(Record):
    """A view that a member has saved, with a note."""

    __tablename__ = "findings"

    dataset_id: Mapped[int] = part_of("datasets")
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    kind: Mapped[str]
    title: Mapped[str]
    note: Mapped[str]
    view: Mapped[str]
    user: Mapped[User | None] = relationship(lazy="joined")


class AuditEntry(Record):
    """Who did what. It outlives its subject and its project."""

    __tablename__ = "audit"

    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    project_id: Mapped[int | None] = mapped_column(index=True)
    action: Mapped[str]
    subject: Mapped[str]
    user: Mapped[User | None] = relationship(lazy="joined")
