"""Models and their explanations."""

from datetime import datetime

from pydantic import Field

from whywhere.web.schemas.common import Reply
from whywhere.web.schemas.datasets import Evaluation
from whywhere.workspace.options import Cell, Id, Name, Options, RowChoice, Share, Task, Training


class Model(Reply):
    id: int
    dataset_id: int
    name: str
    description: str
    format: str
    task: Task
    output: str = Field(description="What is explained, in words.")
    features: list[str]
    classes: list[str]
    threshold: float | None
    positive: str | None = Field(description="The class that the threshold is for.")
    background_id: int | None = Field(description="Another dataset that serves as background.")
    training: Training | None = Field(description="Null for an uploaded model.")
    explain_rows: int
    created: datetime


class ModelChange(Options):
    """Only the fields that are sent change; null resets `threshold` and `background_id`."""

    name: Name | None = None
    threshold: Share | None = None
    positive: str | None = None
    background_id: Id | None = None


class InputMatch(Reply):
    input: str
    column: str | None


class ClassMatch(Reply):
    model_class: str
    label: str | None


class ModelCheck(Reply):
    """How an uploaded model would map to the table."""

    description: str
    format: str
    task: Task
    inputs: list[InputMatch]
    classes: list[ClassMatch]
    by_position: bool = Field(description="The model names no inputs: confirm the columns.")
    guessed_classes: bool = Field(description="Its classes are not the labels: confirm them.")
    problems: list[str] = Field(description="Each one stops it from being attached.")
    notes: list[str]
    evaluation: Evaluation | None = Field(description="On the table's first rows.")


class Prediction(Reply):
    predicted: str | float
    probabilities: dict[str, float]


class ExplanationRequest(RowChoice):
    for_class: str | None = None


class DifferenceRequest(ExplanationRequest):
    attributes: list[str] = Field(min_length=1)


class Difference(Reply):
    difference: float


class Estimate(Difference):
    standard_error: float


class AttributeDifference(Estimate):
    attribute: str
    value: Cell
    item: str


class RuleUnion(Estimate):
    pattern: dict[str, str]


class Rule(RuleUnion):
    support: float
    confidence: float | None
    precision: float


class Explanation(Prediction):
    task: Task
    output: str
    for_class: str | None
    probability: float
    baseline: float
    differences: list[AttributeDifference]
    rules: list[Rule]
    union: RuleUnion | None
    k: int
    approximation: float | None
    notes: list[str]


class SummaryRequest(Options):
    rows: int = Field(100, ge=1, le=10_000, description="How many of the explain rows.")


class Bar(Reply):
    attribute: str | None
    pattern: dict[str, str] | None
    difference: float
    count: int
    rows: list[int] = Field(description="Positions of the rows behind it.")


class ClassViews(Reply):
    label: str | None
    count: int
    attributes: list[Bar]
    items: list[Bar]
    rules: list[Bar]


class SummaryCard(Reply):
    id: int
    model_id: int
    rows: int
    created: datetime


class Summary(SummaryCard):
    classes: list[ClassViews]
