"""Subgroup searches and the views of their results."""

from typing import Literal

from pydantic import Field

from whywhere.web.schemas.common import Confusion, Format, Paging, Reply
from whywhere.workspace.options import Options, SearchOptions


class Item(Reply):
    attribute: str
    value: str
    count: int


class Search(Reply):
    id: int
    dataset_id: int
    options: SearchOptions
    patterns: int
    rows_used: int
    rows_left_out: int
    positive: str | None
    metrics: list[str]
    default_metric: str
    overall: dict[str, float | None]
    attributes: list[str]
    set_aside: dict[str, str] = Field(description="Each column that was left out, and why.")
    items: list[Item]


class MetricChoice(Options):
    metric: str


class PatternQuery(MetricChoice):
    prune: float | None = None
    containing: dict[str, str] | None = None
    min_length: int | None = None
    max_length: int | None = None
    min_support: float | None = None
    sign: Literal["positive", "negative"] | None = None
    sort: str = Field(
        "divergence",
        description="A column, or `<metric>_rate`, `_divergence` or `_t` of a metric in `also`.",
    )
    descending: bool = True
    also: list[str] = Field([], max_length=20, description="Metrics to show beside it.")


class PatternRequest(Paging):
    query: PatternQuery


class Measure(Reply):
    rate: float | None
    divergence: float | None
    t: float | None


class Subgroup(Measure):
    pattern: dict[str, str]
    length: int
    count: int
    support: float
    denominator: int


class PatternRow(Subgroup):
    corrective: bool = Field(description="Adding some item brings its divergence nearer to 0.")
    also: dict[str, Measure]


class PatternPage(Reply):
    total: int
    rows: list[PatternRow]


class PatternChoice(MetricChoice):
    pattern: dict[str, str]


class Contribution(Reply):
    attribute: str
    value: str
    contribution: float | None


class SubgroupDetail(Subgroup):
    sentence: str
    shapley: list[Contribution]
    confusion: Confusion | None


class LatticeNode(Subgroup):
    id: int
    corrective: bool


class LatticeEdge(Reply):
    source: int
    target: int
    attribute: str
    value: str
    change: float | None
    corrective: bool


class Lattice(Reply):
    nodes: list[LatticeNode]
    edges: list[LatticeEdge]


class Influence(Reply):
    attribute: str
    value: str
    global_: float | None = Field(alias="global")
    individual: float | None


class CorrectiveRequest(Paging, MetricChoice):
    pattern: dict[str, str] | None = Field(None, description="Only this pattern's.")


class CorrectiveItem(Reply):
    pattern: dict[str, str]
    attribute: str
    value: str
    before: float
    after: float
    factor: float
    t: float | None


class CorrectivePage(Reply):
    total: int
    rows: list[CorrectiveItem]


class SearchExport(Options):
    table: Literal["patterns", "influence", "corrective", "shapley", "lattice"]
    query: PatternQuery
    pattern: dict[str, str] | None = Field(None, description="For `shapley` and `lattice`.")
    format: Format = "csv"
