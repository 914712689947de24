"""A dataset's table, and what its setup means for it."""

from dataclasses import dataclass

import pandas as pd

from whywhere.errors import InputError
from whywhere.models.predictions import Predictions, align, class_labels, from_column, infer_task
from whywhere.patterns.bins import check_bins, code_column
from whywhere.tables.kinds import holds_numbers, require_column
from whywhere.tables.labels import find_label, infer_positive
from whywhere.where.hierarchy import check_groups, with_groups
from whywhere.workspace.options import Setup, Task, fingerprint
from whywhere.workspace.records import Dataset
from whywhere.workspace.store import Store

TABLE_FILE = "table.parquet"


@dataclass(frozen=True)
class Meaning:
    """What follows from a setup."""

    task: Task | None
    classes: list[str]
    positive: str | None
    predictions: Predictions | None

    @property
    def has_probabilities(self) -> bool:
        return self.task == "classification" and bool(
            self.predictions and self.predictions.outputs is not None
        )


def table_of(store: Store, dataset: Dataset) -> pd.DataFrame:
    path = store.path(dataset.folder) / TABLE_FILE
    return store.tables.get(dataset.folder, lambda: pd.read_parquet(path))


def meaning_of(store: Store, dataset: Dataset) -> Meaning:
    key = fingerprint("meaning", dataset.folder, dataset.setup)
    return store.derived.get(key, lambda: interpret(table_of(store, dataset), dataset.setup))


def interpret(table: pd.DataFrame, setup: Setup) -> Meaning:
    """Work out what a setup means, or raise if it does not fit the table."""
    _check_roles(table, setup)
    cuts = check_bins(setup.bins, table)
    for name, groups in check_groups(setup.groups, table).items():
        with_groups(code_column(table[name], cuts.get(name)), groups)
    task, predictions = setup.task, None
    classes: list[str] = []
    if setup.prediction is not None:
        if setup.target is None:
            raise InputError("Predictions are compared with the truth. Choose the target too.")
        predictions = from_column(
            table,
            setup.prediction,
            target=setup.target,
            task=task,
            positive=setup.positive,
            threshold=setup.threshold,
        )
        task = predictions.task
    if setup.target is not None:
        truth = table[setup.target]
        task = task or infer_task(truth)
        if task == "classification":
            classes = align(truth, predictions).classes if predictions else class_labels(truth)
        elif not holds_numbers(truth):
            raise InputError(f"A regression target holds numbers, and {setup.target!r} does not.")
    return Meaning(task, classes, _positive(setup, classes), predictions)


def _check_roles(table: pd.DataFrame, setup: Setup) -> None:
    for role in ("target", "prediction", "score", "identifier"):
        if (name := getattr(setup, role)) is not None:
            require_column(table, name, argument=role)
    for name in setup.ignored:
        require_column(table, name, argument="a column to ignore")
    for name in setup.sensitive:
        require_column(table, name, argument="a sensitive attribute")
    if setup.target is not None and setup.target == setup.prediction:
        raise InputError(f"{setup.target!r} cannot be both the target and the prediction.")
    if setup.score is not None and not holds_numbers(table[setup.score]):
        raise InputError(f"A score column holds numbers, and {setup.score!r} does not.")


def _positive(setup: Setup, classes: list[str]) -> str | None:
    if setup.positive is None or not classes:
        inferred = infer_positive(classes)
        return None if inferred is None else classes[inferred]
    return require_class(setup.positive, classes)


def require_class(label: str, classes: list[str]) -> str:
    index = find_label(label, classes)
    if index is None:
        listed = ", ".join(map(repr, classes[:20]))
        raise InputError(f"There is no class {label!r}. The classes are {listed}.")
    return classes[index]


def set_aside(dataset: Dataset) -> dict[str, str]:
    """The columns that describe no subgroups and train no model by default, with the reasons."""
    setup = dataset.setup
    reasons = {column["name"]: column["set_aside"] for column in dataset.columns}
    reasons |= dict.fromkeys(setup.ignored, "it is ignored in this dataset")
    reasons |= {
        setup.identifier: "it names the rows",
        setup.score: "it is the score",
        setup.prediction: "it holds predictions",
        setup.target: "it is the target",
    }
    return {name: reason for name, reason in reasons.items() if name is not None and reason}
