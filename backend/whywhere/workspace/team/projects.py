"""Projects and their members. A user id of None is the launch token's holder, who owns all."""

from collections.abc import Sequence
from typing import Any, get_args

from sqlalchemy import ColumnElement, func, select, true
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from whywhere.workspace.records import Dataset, Project, User
from whywhere.workspace.store import ConflictError, Store, publish
from whywhere.workspace.team import audit
from whywhere.workspace.team.records import Member, Role

_UNOWNED = Project.id.not_in(select(Member.project_id))


def role_of(store: Store, user_id: int | None, project_id: int) -> Role | None:
    if project_id >= 2**31:
        return None
    if user_id is None:
        return "owner" if store.all(select(Project.id).where(Project.id == project_id)) else None
    mine = select(Member.role).where(Member.project_id == project_id, Member.user_id == user_id)
    return next(iter(store.all(mine)), None)


def reaches(role: Role, needed: Role) -> bool:
    return get_args(Role).index(role) >= get_args(Role).index(needed)


def visible(user_id: int | None, project_id: Any) -> ColumnElement[bool]:
    """The condition that a column names a project of this user."""
    mine = select(Member.project_id).where(Member.user_id == user_id)
    return true() if user_id is None else project_id.in_(mine)


def listed(store: Store, user_id: int | None) -> Sequence[Project]:
    return store.all(select(Project).where(visible(user_id, Project.id)).order_by(Project.id))


def create(store: Store, user_id: int | None, name: str) -> Project:
    with store.transaction() as session:
        project = publish(session, Project(name=name))
        session.add(audit.entry(user_id, "created project", name, project.id))
        if user_id is not None:
            session.add(Member(project_id=project.id, user_id=user_id, role="owner"))
    return project


def private(store: Store, user_id: int | None) -> Project:
    """Where data goes unless a project is named: never one that anybody else can see."""
    others = select(Member.project_id).where(Member.user_id != user_id)
    mine = select(Project).where(visible(user_id, Project.id), Project.id.not_in(others))
    found = store.all(mine.order_by(Project.id).limit(1))
    return found[0] if found else create(store, user_id, "My datasets")


def adopt_unowned(session: Session, user: User) -> None:
    """Give the first admin what was stored before there were accounts."""
    for project_id in session.scalars(select(Project.id).where(_UNOWNED)).all():
        session.add(Member(project_id=project_id, user_id=user.id, role="owner"))


def delete(store: Store, project: Project, *, by: int | None) -> None:
    try:
        store.remove(project, noting=audit.entry(by, "deleted project", project.name, project.id))
    except IntegrityError:
        count = store.all(select(func.count()).where(Dataset.project_id == project.id))[0]
        raise ConflictError(f"Delete the project's datasets first. It has {count}.") from None


def members(store: Store, project_id: int) -> Sequence[Member]:
    return store.all(select(Member).where(Member.project_id == project_id).order_by(Member.id))


def share(store: Store, project: Project, user: User, role: Role | None, *, by: int) -> None:
    """Give a user a role in a project, or with None take it away."""
    in_project = Member.project_id == project.id
    action = f"shared as {role}" if role else "removed member"
    with store.transaction() as session:
        # These two take the lock, on SQLite and on PostgreSQL, so two owners cannot both leave.
        publish(session, audit.entry(by, action, user.name, project.id))
        session.get_one(Project, project.id, with_for_update=True)
        member = session.scalar(select(Member).where(in_project, Member.user_id == user.id))
        if role is None and member:
            session.delete(member)
        elif role:
            member = member or Member(project_id=project.id, user_id=user.id)
            member.role = role
            session.add(member)
        if not session.scalar(select(func.count()).where(in_project, Member.role == "owner")):
            raise ConflictError("A project needs an owner. Make someone else one first.")
