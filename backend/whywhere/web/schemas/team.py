"""Sessions, users, projects, saved findings and the audit log."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from whywhere.web.schemas.common import Reply
from whywhere.workspace.options import NO_NUL, Name, Options
from whywhere.workspace.team.records import Role

Secret = Annotated[str, Field(max_length=1000)]
Note = Annotated[str, Field(max_length=10_000, pattern=NO_NUL)]
FindingKind = Literal["subgroup", "explanation"]


class Person(Reply):
    id: int
    name: str


class User(Person):
    is_admin: bool
    disabled: bool
    has_password: bool
    has_oidc: bool
    created: datetime


class Session(Reply):
    accounts: bool
    oidc: bool = Field(description="Whether /api/oidc/login signs in.")
    user: User | None


class SignIn(Options):
    name: Name
    password: Secret


class InvitationCode(Options):
    code: Secret


class Invitee(Reply):
    name: str | None = Field(description="Null for the first admin, who chooses one.")


class Acceptance(InvitationCode):
    name: str = ""
    password: Secret


class PasswordChange(Options):
    current: Secret
    password: Secret


class Naming(Options):
    name: Name


class Token(Reply):
    id: int
    name: str
    created: datetime


class NewToken(Token):
    secret: str = Field(description="Shown this once.")


class NewUser(Naming):
    is_admin: bool = False


class UserChange(Options):
    is_admin: bool | None = None
    disabled: bool | None = None


class Invitation(Reply):
    user: User
    link: str = Field(description="Sets the password, once, within three days.")


class Member(Reply):
    user: Person
    role: Role


class Sharing(Naming):
    role: Role | None = Field(description="Null removes the member.")


class Project(Reply):
    id: int
    name: str
    role: Role
    members: list[Member]


class NoteChange(Options):
    note: Note


class NewFinding(Options):
    kind: FindingKind
    title: str = Field(min_length=1, max_length=2000, pattern=NO_NUL)
    note: Note = ""
    view: str = Field(
        max_length=20_000, pattern=NO_NUL, description="The query string of Where or Why."
    )


class Finding(Reply):
    id: int
    dataset_id: int
    user: Person | None
    kind: FindingKind
    title: str
    note: str
    view: str
    created: datetime


class AuditEntry(Reply):
    id: int
    created: datetime
    user: Person | None
    action: str
    subject: str
    project_id: int | None


class AuditPage(Reply):
    total: int
    rows: list[AuditEntry]
