"""Uploads, datasets, samples and rows."""

from datetime import datetime
from typing import Literal

from apiflask.fields import UploadFile
from pydantic import Field

from whywhere.tables.kinds import Kind
from whywhere.web.schemas.common import Confusion, Format, Paging, Reply
from whywhere.workspace.options import (
    Cell,
    Destination,
    Id,
    Name,
    Options,
    Reading,
    RowQuery,
    Setup,
    Task,
)
from whywhere.workspace.team.records import Role


class FileForm(Options):
    file: UploadFile


class DatasetForm(FileForm, Destination):
    name: Name | None = None
    target: str | None = None
    prediction: str | None = None
    positive: str | None = None


class Upload(Reply):
    id: int
    name: str
    bytes: int


class Column(Reply):
    name: str
    kind: Kind
    set_aside: str | None = Field(description="Why it is no attribute by default.")
    missing: float
    distinct: int
    whole: bool
    minimum: Cell
    maximum: Cell
    edges: list[float] = Field(description="Histogram edges; empty when `values` has the bars.")
    values: list[str]
    counts: list[int]
    default_cuts: list[float] | None


class Preview(Reply):
    """The first rows of an upload, read with the given options."""

    format: str
    reading: Reading = Field(description="The options as they were settled.")
    sheets: list[str]
    notes: list[str]
    columns: list[Column]
    rows: list[list[Cell]]
    setup: Setup = Field(description="Roles suggested by the columns' names.")


class DatasetCard(Reply):
    id: int
    project_id: int
    name: str
    rows: int
    width: int
    sample: str | None
    setup: Setup
    created: datetime


class Dataset(DatasetCard):
    role: Role = Field(description="Yours, in its project.")
    columns: list[Column]
    notes: list[str]
    task: Task | None = Field(description="Null without a target or a prediction column.")
    classes: list[str]
    positive: str | None = Field(description="As chosen in `setup`, or else inferred.")
    has_probabilities: bool = Field(description="The prediction column takes a threshold.")


class DatasetChange(Options):
    name: Name | None = None
    setup: Setup | None = Field(None, description="Replaces the whole setup.")
    based_on: Setup | None = Field(
        None, description="The setup that you edited. Only your edits are then applied."
    )


class Sample(Reply):
    name: str
    title: str
    description: str
    source: str
    rows: int
    opens: Literal["where", "why"]
    metric: str | None
    min_support: float


class RowRequest(Paging):
    query: RowQuery = RowQuery()


class RowExport(Options):
    query: RowQuery = RowQuery()
    format: Format = "csv"


class Row(Reply):
    position: int
    name: str | None = Field(description="From the identifier column.")
    cells: list[Cell] = Field(description="In the order of the dataset's columns.")
    actual: str | float | None
    predicted: str | float | None
    probability: float | None = Field(description="Of the predicted class.")
    mistake: bool | None
    error: float | None = Field(description="A regressor's prediction less the truth.")


class RowPage(Reply):
    total: int
    rows: list[Row]


class EvaluationRequest(Options):
    model_id: Id | None = Field(None, description="Default: the prediction column.")


class Evaluation(Reply):
    rows: int
    scores: dict[str, float]
    confusion: Confusion | None
