"""Checks of the arguments that the methods share."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from whywhere.errors import InputError
from whywhere.models.predictions import listed
from whywhere.tables.labels import find_label, value_label


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise InputError(f"{name}={value!r} must be a whole number from {least:,} to {most:,}.")
    return int(value)


def class_index(wanted: Any, classes: Sequence[Any]) -> int | None:
    """Return the position of a class, or None if none was asked for."""
    if wanted is None:
        return None
    if not classes:
        raise InputError("This model predicts a number, so there is no class to explain.")
    index = find_label(wanted, classes)
    if index is None:
        raise InputError(
            f"The model has no class {value_label(wanted)!r}. Its classes are {listed(classes)}.",
            code="unknown_class",
        )
    return index
