"""LIME, LORE, counterfactuals and the comparison of methods."""

from typing import Annotated, Literal

from pydantic import Field

from whywhere.web.schemas.common import Reply
from whywhere.web.schemas.models import Explanation, ExplanationRequest
from whywhere.workspace.options import Cell, Options, RowChoice

Method = Literal["lace", "lime", "lore", "counterfactuals"]
MOST_NAMES = 1_000


class LimeRequest(ExplanationRequest):
    max_features: int = Field(10, ge=1, le=100)
    samples: int = Field(5000, ge=100, le=20_000)
    words: str | None = Field(None, description="A text column: weigh its words instead.")


class Weight(Reply):
    feature: str
    label: str
    weight: float


class Piece(Reply):
    text: str
    weight: float | None


class Lime(Reply):
    output: str
    predicted: str | float
    for_class: str | None
    probability: float
    weights: list[Weight]
    intercept: float
    fidelity: float = Field(description="The linear model's weighted R².")
    fits: bool
    notes: list[str]
    pieces: list[Piece] | None = Field(None, description="With `words`: the text, cut up.")


class LoreRule(Reply):
    pattern: dict[str, str]
    predicted: str
    precision: float


class CounterfactualRule(LoreRule):
    changes: dict[str, str] = Field(description="The conditions that the row does not meet.")
    example: dict[str, Cell] = Field(description="Values that meet them, verified on the model.")


class Lore(Reply):
    rule: LoreRule
    counterfactual_rules: list[CounterfactualRule]
    fidelity: float = Field(description="The share of neighbours on which tree and model agree.")
    fits: bool
    held_out: int
    notes: list[str]


class Range(Options):
    low: float | None = None
    high: float | None = None


class CounterfactualRequest(RowChoice):
    to: str | Range | None = Field(
        None, description="A class, or a regressor's range. Default: any other prediction."
    )
    fixed: list[str] = Field([], max_length=MOST_NAMES)
    bounds: dict[str, Annotated[list[Cell], Field(max_length=MOST_NAMES)]] = Field(
        {},
        max_length=100,
        description="[low, high] for a number or date, null being open; or the allowed categories.",
    )
    count: int = Field(3, ge=1, le=20)
    extra_changes: int = Field(0, ge=0, le=3, description="Allowed beyond the fewest.")


class Change(Reply):
    attribute: str
    before: Cell
    after: Cell


class Counterfactual(Reply):
    changes: list[Change]
    predicted: str | float
    probability: float | None
    distance: float


class Counterfactuals(Reply):
    goal: str
    counterfactuals: list[Counterfactual]
    proven: bool = Field(description="No row needs fewer changes or, if none is listed, exists.")
    tried: int
    notes: list[str]


class ComparisonRequest(ExplanationRequest):
    methods: list[Method] = Field(
        ["lace", "lime", "lore", "counterfactuals"], min_length=1, max_length=4
    )


class ComparedAttribute(Reply):
    attribute: str
    lace: float | None
    lime: float | None
    lore: str | None
    counterfactuals: Cell
    methods: list[Method] = Field(description="Those that point to it.")
    agreement: Literal["all", "some", "one", "opposed"]


class Comparison(Reply):
    lace: Explanation | None
    lime: Lime | None
    lore: Lore | None
    counterfactuals: Counterfactuals | None
    attributes: list[ComparedAttribute]
    findings: list[str]
