"""Match a model's classes to the labels of the target."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from whywhere.models.predictions import distinct_labels, listed, sorted_labels
from whywhere.models.signature import MAX_CLASSES, Signature
from whywhere.tables.kinds import factorize
from whywhere.tables.labels import find_label, infer_positive, value_label


@dataclass(frozen=True)
class ClassMatch:
    model_class: str
    label: str | None


@dataclass
class MatchedClasses:
    """`values` holds the user's own value for each of the model's classes."""

    values: list[Any] = field(default_factory=list)
    pairs: list[ClassMatch] = field(default_factory=list)
    guessed: bool = False
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def match_classes(
    signature: Signature, truth: pd.Series | None, chosen: Sequence[Any] | None
) -> MatchedClasses:
    result = MatchedClasses()
    if signature.task == "regression":
        if truth is not None and not is_numeric_dtype(truth.dtype):
            result.problems.append(
                f"The model predicts a number, but the target {truth.name!r} does not hold numbers."
            )
        if chosen is not None and len(chosen):
            result.problems.append("The model predicts a number, so it has no classes to name.")
        return result
    own = list(signature.classes)
    if chosen is not None and len(chosen) != len(own):
        result.problems.append(
            f"The model has {len(own)} classes ({listed(own)}), but {len(chosen)} were named."
        )
        chosen = None
    values = own if chosen is None else list(chosen)
    if truth is not None:
        values = _as_in_table(values, truth, result, may_guess=chosen is None)
    if chosen is not None and len({value_label(value) for value in values}) < len(values):
        result.problems.append(f"Each class needs a label of its own, but got {listed(values)}.")
    pairs = list(zip(own, values, strict=True))
    result.values = [mine if value is None else value for mine, value in pairs]
    result.pairs = [
        ClassMatch(value_label(mine), None if value is None else value_label(value))
        for mine, value in pairs
    ]
    return result


def _as_in_table(
    classes: list[Any], truth: pd.Series, result: MatchedClasses, *, may_guess: bool
) -> list[Any]:
    """Return the table's label for each class, or None for each if nothing fits."""
    values = factorize(truth)[1]
    labels = values[: MAX_CLASSES + 1].tolist()
    found = [find_label(value, labels) for value in classes]
    spelt = [value if at is None else labels[at] for value, at in zip(classes, found, strict=True)]
    unknown = [label for label in labels if find_label(label, classes) is None]
    if not unknown:
        return spelt
    labels = distinct_labels(labels)
    if may_guess and len(labels) == len(classes) and (guess := _guess(classes, labels, result)):
        return guess
    shared = len(classes) - found.count(None)
    # A few labels that the model never gives are mistakes of the model, not of the mapping.
    if (
        shared >= 2
        and len(values) <= MAX_CLASSES
        and (None not in found or not _are_codes(classes))
    ):
        result.notes.append(f"The model never predicts {listed(unknown)}.")
        return spelt
    result.problems.append(
        f"The model's classes are {listed(classes)}, but {truth.name!r} holds "
        f"{listed(sorted_labels(labels))}. Check the target, or name the label of each class."
    )
    return [None if at is None and may_guess else one for one, at in zip(spelt, found, strict=True)]


def _are_codes(classes: list[Any]) -> bool:
    return not any(isinstance(value, str) for value in classes)


def _guess(classes: list[Any], labels: list[Any], result: MatchedClasses) -> list[Any]:
    mine, theirs = infer_positive(classes), infer_positive(labels)
    if mine is not None and theirs is not None:
        guess = labels if mine == theirs else labels[::-1]
    else:
        result.guessed = True
        # Labels spelt alike stay together, unless the classes are codes (0, 1 for labels 1, 2).
        # The rest follow in sorted order, as LabelEncoder numbers them.
        same = [None if _are_codes(classes) else find_label(one, labels) for one in classes]
        rest = iter(sorted_labels([one for at, one in enumerate(labels) if at not in same]))
        guess = [next(rest) if at is None else labels[at] for at in same]
    pairs = zip(classes, guess, strict=True)
    meanings = ", ".join(f"{value_label(one)} as {value_label(label)!r}" for one, label in pairs)
    result.notes.append(f"The model's classes are read so: {meanings}.")
    return guess
