"""Shapes that several resources share."""

from datetime import datetime
from types import GenericAlias
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from whywhere.workspace.options import Options

Format = Literal["csv", "json"]


class Reply(BaseModel):
    model_config = ConfigDict(from_attributes=True)


def list_of(shape: type[Reply]) -> Any:
    """APIFlask takes `list[Shape]`, but its annotations do not say so."""
    return GenericAlias(list, shape)


class Paging(Options):
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(50, ge=1, le=1000)


class Problem(Reply):
    code: str
    message: str
    column: str | None = Field(None, description="The column at fault, if there is one.")


class ErrorReply(Reply):
    error: Problem


class Job(Reply):
    """Slow work. Once it is done, the ids name what it made."""

    id: int
    kind: str
    status: Literal["queued", "running", "done", "failed", "cancelled"]
    progress: float | None = Field(description="From 0 to 1, where it can be known.")
    message: str
    error: Problem | None
    dataset_id: int | None
    model_id: int | None
    search_id: int | None
    summary_id: int | None
    created: datetime


class Confusion(Reply):
    classes: list[str]
    counts: list[list[int]] = Field(description="One list per true class, by predicted class.")


class Usage(Reply):
    """What is deleted along with a dataset or a model."""

    models: list[str]
    searches: int
    explanations: int
    bytes: int
    background_of: list[str] = Field(description="Other datasets' models, which block deletion.")


class Health(Reply):
    status: Literal["ok"]


class Metric(Reply):
    name: str
    title: str
    description: str
    is_rate: bool
    higher_is: Literal["worse", "better"] | None


class Limits(Reply):
    file_bytes: int
    unpacked_bytes: int
    rows: int
    columns: int


class Learner(Reply):
    name: str
    title: str


class About(Reply):
    version: str
    limits: Limits
    learners: list[Learner]
    metrics: list[Metric]
