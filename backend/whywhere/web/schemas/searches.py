"""Subgroup searches and the views of their results."""

from typing import Literal

from pydantic import Field

from whywhere.web.schemas.common import Confusion, Format, Paging, Reply
from whywhere.workspace.options import Id, Options, SearchOptions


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
    compares: bool = Field(description="With a baseline, every rate is a change: new less old.")
    metrics: list[str]
    default_metric: str
    overall: dict[str, float | None]
    attributes: list[str]
    cuts: dict[str, list[float]]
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
    max_q: float | None = Field(None, description="0.05 keeps the significant patterns.")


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
    low: float | None = Field(description="With `high`, the 95% interval of the rate.")
    high: float | None
    q: float | None = Field(description="Above 0.05 it could be chance. Null if not tested.")
    old: float | None = Field(None, description="With a baseline: its rate, and the `new` one.")
    new: float | None = None


class FindingsChoice(MetricChoice):
    sign: Literal["positive", "negative"] | None = Field(None, description="Default: the worse.")


class Standout(Subgroup):
    extra: float = Field(description="The errors, or the sum, beyond what the overall rate gives.")
    sentence: str


class Findings(Reply):
    verdict: str
    rows: list[Standout]


class RemeasureRequest(MetricChoice):
    dataset_id: Id = Field(description="It needs the same columns. A model is run on it.")
    patterns: list[dict[str, str]] | None = Field(
        None, max_length=1000, description="Default: the findings."
    )


class Remeasured(Subgroup):
    overall: float | None
    holds: bool = Field(description="It is significant there too, in the same direction.")


class AttributeChoice(MetricChoice):
    attribute: str


class Interval(Subgroup):
    above: float | None
    up_to: float | None
    depth: int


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
    table: Literal["patterns", "findings", "influence", "corrective", "shapley", "lattice"]
    query: PatternQuery
    pattern: dict[str, str] | None = Field(None, description="For `shapley` and `lattice`.")
    format: Format = "csv"
