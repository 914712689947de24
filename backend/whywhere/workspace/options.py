"""What users choose. These are stored with results, and the REST API takes them as they are."""

import hashlib
import json
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from whywhere.tables.options import ImportOptions
from whywhere.where.valuations import Valuation, power, top_k

# PostgreSQL cannot store this character.
NO_NUL = r"^[^\x00]*$"

Cell = bool | int | float | str | None
Id = Annotated[int, Field(ge=1, lt=2**31)]
Position = Annotated[int, Field(ge=0, lt=2**31, description="A row's place in its table, from 0.")]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=NO_NUL),
]
Share = Annotated[float, Field(gt=0, lt=1)]
Task = Literal["classification", "regression"]
Subset = Annotated[
    Literal["explain", "all"],
    Field(description="`explain` leaves out the rows that the model was trained on."),
]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)


class Reading(Options):
    """How to read a file. Whatever is left out is worked out from the file."""

    separator: str | None = None
    header_row: int | None = Field(None, description="Counted from 1; 0 for none.")
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    kinds: dict[str, Literal["number", "category", "date", "text", "identifier"]] | None = None

    def for_reader(self) -> ImportOptions:
        return ImportOptions(**self.model_dump())


class Setup(Options):
    """The roles of a dataset's columns, with their cuts and groups."""

    target: str | None = None
    task: Task | None = Field(None, description="Default: decided from the target's values.")
    positive: str | None = Field(None, description="The class that counts as positive.")
    prediction: str | None = Field(None, description="Labels, probabilities or estimates.")
    threshold: Share | None = Field(None, description="For a column of probabilities.")
    score: str | None = Field(None, description="A number to compare subgroups by.")
    identifier: str | None = Field(None, description="The column that names the rows.")
    ignored: list[str] = []
    sensitive: list[str] = Field([], description="The attributes that fairness is measured across.")
    bins: dict[str, Annotated[list[float], Field(max_length=100)]] = {}
    groups: dict[str, dict[Name, list[str]]] = Field(
        {}, description="By column, named sets of its values. Each is one more item."
    )


class Destination(Options):
    project_id: Id | None = Field(None, description="Default: one that only you can see.")


class Import(Destination):
    name: Name | None = None
    reading: Reading = Reading()
    setup: Setup = Setup()


class Attachment(Options):
    """An uploaded model, and how it maps to the table."""

    upload_id: Id
    name: Name | None = None
    features: list[str] | None = Field(None, description="The column for each model input.")
    classes: list[str] | None = Field(None, description="The label for each model class.")
    trust: bool = Field(False, description="Run the file although it cannot be confined here.")


class Training(Options):
    learner: str = "random_forest"
    name: Name | None = None
    features: list[str] | None = None
    explain_share: Share = 0.25
    seed: int = Field(0, ge=0, lt=2**31)


class Ranking(Options):
    """What a rank is worth: 1 within the top k, or the rank raised to a power."""

    valuation: Literal["top_k", "power"] = "top_k"
    k: int = Field(100, ge=1, lt=2**31)
    exponent: float = -0.1
    ascending: bool = False

    def value(self) -> Valuation:
        return top_k(self.k) if self.valuation == "top_k" else power(self.exponent)


class SearchOptions(Options):
    """What to compare subgroups by: a model, a score column, or else the prediction column."""

    model_id: Id | None = None
    subset: Subset = "explain"
    positive: str | None = Field(None, description="Default: the dataset's.")
    score: str | None = None
    ranking: Ranking | None = Field(None, description="Rank the rows by `score`.")
    baseline: str | None = Field(None, description="A column of older predictions to compare with.")
    baseline_model_id: Id | None = Field(None, description="Or an older model of this dataset.")
    cut_by: str | None = Field(
        None, description="A metric whose divergence chooses the cuts, in place of the dataset's."
    )
    attributes: list[str] | None = None
    min_support: float = 0.05
    max_length: int | None = Field(None, ge=1, le=1000)
    algorithm: Literal["bitset", "apriori", "fpgrowth"] = "bitset"


class FairnessOptions(Options):
    model_id: Id | None = Field(None, description="Default: the prediction column.")
    subset: Subset = "explain"
    positive: str | None = Field(None, description="Default: the dataset's.")
    sensitive: list[str] | None = Field(None, max_length=20, description="Default: the dataset's.")


class RowQuery(Options):
    """Which rows, in which order. All filters apply together."""

    model_id: Id | None = Field(None, description="Default: the prediction column, if any.")
    subset: Subset = "explain"
    text: str = Field("", max_length=200, description="Found in any cell.")
    mistakes: bool = False
    actual: str | None = None
    predicted: str | None = None
    search_id: Id | None = Field(None, description="With `pattern`: that subgroup's rows.")
    pattern: dict[str, str] = {}
    only: list[Position] | None = None
    sort: Literal["position", "column", "actual", "predicted", "probability", "error"] = "position"
    sort_column: str | None = None
    descending: bool = False


class RowChoice(Options):
    """A row of the dataset, that row with edits, or a row typed from scratch."""

    row: Position | None = None
    values: dict[str, Cell] = {}


def fingerprint(*parts: object) -> str:
    """Name a result by everything that it depends on."""
    text = json.dumps(parts, sort_keys=True, default=BaseModel.model_dump)
    return hashlib.sha256(text.encode()).hexdigest()
