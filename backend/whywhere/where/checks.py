"""Checks of the numbers that users pass."""

import math
from numbers import Integral, Real

from whywhere.errors import InputError


def check_whole(name: str, value: object, *, least: int) -> None:
    """Accept a whole number from `least` up."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(f"{name}={value!r} must be a whole number, {least} or more.")


def check_support(min_support: object) -> None:
    """Accept a share of the rows."""
    if not isinstance(min_support, Real) or not 0 < float(min_support) <= 1:
        raise InputError(
            f"The minimum support is a share of the rows, above 0 and up to 1, such as 0.1 for "
            f"10%. It cannot be {min_support!r}."
        )


def fewest_rows(min_support: float, rows: int) -> int:
    """Return the smallest count that reaches the support, whatever rounding did to the product.

    >>> 0.07 * 100, fewest_rows(0.07, 100)
    (7.000000000000001, 7)
    """
    return math.ceil(float(min_support) * rows * (1 - 1e-14))
