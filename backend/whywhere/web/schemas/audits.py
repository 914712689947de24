"""Why here, a row's subgroups, fairness and release checks."""

from typing import Literal

from pydantic import Field

from whywhere.web.schemas.common import Reply
from whywhere.web.schemas.searches import MetricChoice, Subgroup
from whywhere.workspace.options import Position


class Side(Reply):
    mistakes: int
    explained: int


class Push(Reply):
    """An attribute's mean prediction difference toward the mistakes."""

    attribute: str
    inside: float
    outside: float | None
    excess: float | None
    standard_error: float | None
    stands_out: bool


class SharedRule(Reply):
    """A rule, and the share of the explained mistakes that have it."""

    pattern: dict[str, str]
    inside: float
    outside: float | None
    difference: float


class WhyHere(Reply):
    pattern: dict[str, str]
    kind: str = Field(description="The mistakes that count for the metric, in words.")
    sentence: str
    notes: list[str]
    inside: Side
    outside: Side
    attributes: list[Push]
    rules: list[SharedRule]


class RowSubgroupsRequest(MetricChoice):
    row: Position


class RowSubgroups(Reply):
    title: str = Field(description="The metric's.")
    overall: float | None
    subgroups: list[Subgroup]


class FairnessGroup(Reply):
    """A group against all other rows. A ratio's interval may have a lower end only."""

    pattern: dict[str, str]
    count: int
    denominator: int
    rate: float | None
    low: float | None
    high: float | None
    others_rate: float | None
    gap: float | None
    gap_low: float | None
    gap_high: float | None
    ratio: float | None
    ratio_low: float | None
    ratio_high: float | None
    q: float | None
    verdict: Literal["higher", "lower", "unclear", "too_small"]


class Spread(Reply):
    """The highest rate less the lowest, and the lowest over the highest."""

    groups: int
    highest: dict[str, str]
    lowest: dict[str, str]
    gap: float
    gap_low: float
    gap_high: float
    ratio: float | None
    ratio_low: float | None
    ratio_high: float | None


class Criterion(Reply):
    name: str
    title: str
    description: str
    measure: str
    overall: float | None
    spread: Spread | None = Field(description="Among the groups that are large enough to judge.")
    spread_of_all: Spread | None
    groups: list[FairnessGroup]


class FairnessLevel(Reply):
    attributes: list[str]
    criteria: list[Criterion]


class Fairness(Reply):
    sensitive: list[str]
    positive: str
    rows_used: int
    rows_left_out: int
    small_below: int
    levels: list[FairnessLevel]


class CheckRequest(MetricChoice):
    limit: float = Field(description="The largest divergence allowed: 0.1 is 10 points of a rate.")
    strict: bool = Field(False, description="Also fail if a subgroup could not be cleared.")


class CheckedGroup(Subgroup):
    verdict: Literal["failed", "unconfirmed", "too_small", "undefined", "within"]


class Check(Reply):
    passed: bool
    summary: list[str]
    counts: dict[str, int] = Field(description="The number of subgroups with each verdict.")
    overall: float
    rows_used: int
    rows_left_out: int
    groups: list[CheckedGroup] = Field(description="The first 1,000, failures first.")
