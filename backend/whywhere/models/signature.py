"""What a model says about itself. It is plain data, so that it can leave the confined host."""

from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import ModelError

MAX_CLASSES = 1_000

Task = Literal["classification", "regression"]
Floats = NDArray[np.float64]
Scalar = bool | int | float | str | None

# number:      numbers.
# encoded:     plain values, which an encoder looks up among its categories.
# categorical: a pandas `category` column, as XGBoost and LightGBM take.
# mixed:       text becomes a `category` column and numbers stay numbers.
# text:        free text, which a vectorizer takes as a list instead of a column.
# any:         whatever the table holds, because the step that reads it is opaque.
InputKind = Literal["number", "encoded", "categorical", "mixed", "text", "any"]


class ModelStoppedError(ModelError):
    """A model hung, crashed or ran out of memory, so asking it again would be slow."""


@dataclass(frozen=True)
class Input:
    """One column that a model reads, with the categories that it was fitted on, if known.

    `stumps` are the start and the full length of each category, where they were stored cut short.
    """

    name: str
    kind: InputKind = "any"
    categories: list[Scalar] | None = None
    stumps: list[tuple[str, int]] | None = None


@dataclass(frozen=True)
class Signature:
    """A model's inputs and outputs.

    `inputs` is None for a model that does not tell. `threshold` is the model's own, and applies
    to the class at index `positive`. `rowwise` says that a row's outputs are the same, to the last
    bit, whatever rows come with it.
    """

    task: Task
    description: str
    output: str
    inputs: list[Input] | None = None
    named: bool = True
    classes: list[Scalar] = field(default_factory=list)
    threshold: float | None = None
    positive: int | None = None
    notes: list[str] = field(default_factory=list)
    rowwise: bool = False

    def __post_init__(self) -> None:
        # A host can send anything, and pydantic turns this error into its own.
        count = len(self.classes)
        sound = 2 <= count <= MAX_CLASSES if self.task == "classification" else count == 0
        if not sound or self.positive not in (None, *range(count)):
            raise ModelError(f"A classifier needs 2 to {MAX_CLASSES:,} classes, not {count:,}.")

    @property
    def width(self) -> int:
        """The number of outputs per row."""
        return len(self.classes) if self.task == "classification" else 1

    def check_shape(self, outputs: Floats, rows: int) -> None:
        if outputs.shape != (rows, self.width):
            raise ModelError(
                f"The model answered with an array of shape {outputs.shape}, but {self.width} "
                f"for each of {rows:,} rows were expected."
            )


@runtime_checkable
class Predictor(Protocol):
    """A model in this process or in a host."""

    signature: Signature

    def run(self, frame: pd.DataFrame) -> Floats:
        """Return `signature.width` outputs per row, given one column per input, in order."""
