"""Read numbers as people write them: 1,234.5 and 1.234,5, $12, 7% and (3)."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from whywhere.tables.scanning import Cells, has_leading_zeros, share

# These mean "missing" among numbers or dates. Among words they are words.
MISSING_MARKS = frozenset(
    spelling
    for mark in (
        *("?", "-", "--", "–", "—", ".", "..", "NA", "N/A", "N.A.", "NaN", "-NaN", "NaT", "<NA>"),
        *("Null", "None", "Nil", "Missing", "Unknown", "(missing)", "(null)", "\\N"),
        *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
    )
    for spelling in (mark, mark.lower(), mark.upper(), mark.capitalize())
)
_INTEGER = r"^-?\d+$"
_PLAIN = r"^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_SYMBOL = r"(?:[A-Z]{0,2}\p{Sc}|%|EUR|USD|GBP|CHF)"
_SPACES = r"[\p{Zs}'’]"
# Under the other convention, each of these is a thousand times larger or smaller.
AMBIGUOUS = r"^-?[1-9]\d{0,2}[.,]\d{3}$"


def matches(cells: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(cells, pattern)


def all_match(cells: pa.Array, pattern: str) -> bool:
    return bool(pc.all(matches(cells, pattern)).as_py())


def fits_a_float(integers: pa.Array) -> bool:
    extremes = pc.min_max(integers).as_py().values()
    return all(abs(extreme or 0) <= 2**53 for extreme in extremes)


def plain_numbers(cells: Cells, head: list[str]) -> pa.Array | None:
    """Convert a column as programs write it in one cast, or return None if it needs a closer look.

    A leading zero makes a code, such as a postcode. So does an integer that would lose digits.
    """
    if share(head, _PLAIN) < 1 or has_leading_zeros(cells):
        return None
    try:
        return _cast(cells, whole=share(head, _INTEGER) == 1)
    except pa.ArrowInvalid:
        return None


def exact_numbers(digits: pa.Array) -> pa.Array | None:
    """Convert the output of `Written.digits`, or return None if an integer would lose digits."""
    try:
        return _cast(digits, whole=all_match(digits, _INTEGER))
    except pa.ArrowInvalid:
        return None


def _cast(cells: pa.Array, *, whole: bool) -> pa.Array | None:
    numbers = cells.cast(pa.int64() if whole else pa.float64())
    return None if whole and numbers.null_count and not fits_a_float(numbers) else numbers


@dataclass(frozen=True)
class Written:
    """Values split into a signed figure and a unit, such as "-1,234.5" and "$"."""

    figures: pa.Array
    units: pa.Array

    @classmethod
    def split(cls, values: pa.Array, *, any_unit: bool = False) -> "Written":
        unit = rf"(?:{_SYMBOL}|[\p{{L}}°][\p{{L}}/²³]*)" if any_unit else _SYMBOL
        text = pc.replace_substring_regex(values, "[−–]", "-")
        text = pc.replace_substring_regex(text, r"^\((.*)\)$|^(.*\d)-$", r"-\1\2")
        parts = pc.extract_regex(
            text,
            rf"^(?:(?P<minus>-)|\+)?(?P<before>{_SYMBOL}?)\p{{Zs}}*"
            rf"(?P<figure>-?(?:[.,]?\d.*?|(?i:inf|infinity)))\p{{Zs}}*(?P<after>{unit}?)$",
        )
        minus, before, figure, after = parts.flatten()
        return cls(join(minus, figure), join(before, after))

    def digits(self, decimal: str) -> pa.Array:
        """Return each figure as a program would write it, or null if it is no number."""
        point, group = (r"\.", ",") if decimal == "." else (",", r"\.")
        # Groups of two are the Indian lakh and crore.
        grouped = (
            rf"[1-9]\d{{0,2}}(({group}|{_SPACES})\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"
        )
        number = rf"(({grouped}|\d+)({point}\d*)?|{point}\d+)([eE][-+]?\d{{1,3}})?"
        is_number = matches(self.figures, rf"^-?({number}|(?i:inf|infinity))$")
        figures = pc.if_else(is_number, self.figures, None)
        bare = pc.replace_substring_regex(figures, f"{group}|{_SPACES}", "")
        return pc.replace_substring(bare, ",", ".")

    def decimal(self) -> str | None:
        """Return the decimal mark under which more of the figures are numbers, if there is one."""
        with_point, with_comma = (self.digits(mark).null_count for mark in ".,")
        if with_point == with_comma:
            return None
        return "." if with_point < with_comma else ","


def join(*parts: pa.Array | str) -> pa.Array:
    """Concatenate text cell by cell."""
    texts = [pa.scalar(p, pa.large_string()) if isinstance(p, str) else p for p in (*parts, "")]
    return pc.binary_join_element_wise(*texts)
