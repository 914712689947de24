"""Decide from its cells whether a column of text holds numbers, dates or words, and convert it.

A column as programs write it takes one cast. Any other is judged on its distinct values.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whywhere.errors import InputError
from whywhere.tables.dates import DATE, WrittenDates, plain_dates
from whywhere.tables.numbers import (
    AMBIGUOUS,
    MISSING_MARKS,
    Written,
    all_match,
    exact_numbers,
    matches,
    plain_numbers,
)
from whywhere.tables.scanning import sample, share, trimmed, with_plain_spaces, without

_AFFIX = r"(?:\W|[A-Z]{1,2}\$|EUR|USD|GBP|CHF)*"
_NUMBER_LIKE = rf"{_AFFIX}\d(?:[\d.,'’\s]*\d)?(?:\.?[eE][-+]?\d+)?{_AFFIX}$|-?(?i:inf(inity)?)$"
# Below this share of numbers or dates, a column is a mix of codes and needs no remark.
_MOSTLY = 0.8
_MARKS = pa.array(sorted(MISSING_MARKS), pa.large_string())


@dataclass
class Conventions:
    """How a file writes numbers and dates: as the user says, or as its other columns show."""

    decimal: str | None = None
    date_order: str | None = None
    separator: str | None = None
    columns: list[pa.ChunkedArray] = field(default_factory=list)

    @cached_property
    def shown_decimal(self) -> str | None:
        heads = (head for head in map(_head, self.columns) if share(head, _NUMBER_LIKE) == 1)
        written = (Written.split(pa.array(head, pa.large_string())) for head in heads)
        marks = {m for w in written if (m := w.decimal()) and not w.digits(m).null_count}
        return marks.pop() if len(marks) == 1 else None

    @cached_property
    def shown_date_order(self) -> str | None:
        dated = (column for column in self.columns if share(_head(column), DATE) == 1)
        orders = {WrittenDates.split(trimmed(column.unique())).order() for column in dated}
        orders -= {None}
        return orders.pop() if len(orders) == 1 else None


@dataclass
class TextColumn:
    """A column of text on its way to a dtype. ``kind`` is what the user says it holds."""

    name: str
    kind: str | None
    conventions: Conventions
    locate: Callable[[str], str]
    notes: list[str] = field(default_factory=list)

    def convert(self, cells: pa.ChunkedArray) -> pd.Series:
        cells = trimmed(cells)
        if self.kind in (None, "number", "date") and (converted := self._parse(cells)) is not None:
            return converted
        text = to_series(with_plain_spaces(cells))
        return text.astype("category") if self.kind == "category" else text

    def _parse(self, cells: pa.ChunkedArray) -> pd.Series | None:
        if cells.null_count == len(cells):
            return to_series(
                cells.cast(pa.timestamp("us") if self.kind == "date" else pa.float64())
            )
        head = _head(cells)
        if self.kind == "date" or (self.kind is None and share(head, DATE) > 0.5):
            return self._dates(cells)
        if self.kind == "number" or share(head, _NUMBER_LIKE) > 0.5:
            return self._numbers(cells)
        if not cells.null_count and share(head, "(?i)(true|false)$") == 1:
            lower = pc.ascii_lower(cells)
            is_true = pc.equal(lower, "true")
            if pc.all(pc.or_(is_true, pc.equal(lower, "false"))).as_py():
                return to_series(is_true)
        return None

    def _plain_numbers(self, cells: pa.ChunkedArray) -> pa.ChunkedArray | None:
        head = sample(cells)
        if self._has_plain_decimal_commas(cells, head):
            cells = pc.replace_substring(cells, ",", ".")
            return plain_numbers(cells, sample(cells))
        numbers = plain_numbers(cells, head)
        if numbers is None or pa.types.is_integer(numbers.type) or self.conventions.decimal == ".":
            return numbers
        may_be_thousands = share(head, rf"{AMBIGUOUS}|^-?\d+$") == 1
        return None if may_be_thousands or self.conventions.decimal == "," else numbers

    def _has_plain_decimal_commas(self, cells: pa.ChunkedArray, head: list[str]) -> bool:
        return (
            self.conventions.decimal != "."
            and share(head, r"-?\d+,(\d\d?|\d{4,})$") > 0
            and not pc.any(pc.match_substring(cells, ".")).as_py()
        )

    def _numbers(self, cells: pa.ChunkedArray) -> pd.Series | None:
        if (numbers := self._plain_numbers(cells)) is not None:
            return to_series(numbers)
        present = _without_marks(cells)
        if present is not cells and (numbers := self._plain_numbers(present)) is not None:
            return to_series(numbers)
        encoded = present.combine_chunks().dictionary_encode()
        values = encoded.dictionary
        if self.kind is None and (
            pc.any(matches(values, r"^0\d")).as_py() or not pc.any(matches(values, r"\d")).as_py()
        ):
            return None
        written = Written.split(values, any_unit=self.kind == "number")
        digits = written.digits(self.conventions.decimal or self._decimal(written, values))
        unit = _commonest(written.units.filter(pc.not_equal(written.units, "")))
        # Amounts in two currencies, or 5% beside 0.05, are not on one scale.
        is_bare = pc.and_(pc.equal(written.units, ""), pc.or_(pc.equal(digits, "0"), unit != "%"))
        digits = pc.if_else(pc.or_(pc.equal(written.units, unit), is_bare), digits, None)
        if not self._accepts("number", encoded, digits.is_valid()):
            return None
        if unit == "%":
            self.notes.append(f"{self.name!r} holds percentages: 50% was read as 0.5.")
            digits = pc.replace_substring_regex(digits, r"^([-\d.]+)$", r"\1e-2")
        digits = digits.take(encoded.indices)
        if (numbers := exact_numbers(digits)) is None and self.kind == "number":
            numbers = digits.cast(pa.float64())
        return None if numbers is None else to_series(numbers)

    def _decimal(self, written: Written, values: pa.Array) -> str:
        if mark := written.decimal():
            return mark
        is_ambiguous = matches(written.figures, AMBIGUOUS)
        unclear = written.figures.filter(is_ambiguous)
        if len(unclear) == 0 or written.digits(".").null_count > (1 - _MOSTLY) * len(values):
            return "."
        shown, separator = self.conventions.shown_decimal, self.conventions.separator
        if shown == "." or (shown == "," and separator in (";", None)):
            return shown
        has_integers = pc.any(matches(written.figures, r"^-?[1-9]\d*$")).as_py()
        if all_match(unclear, ","):
            if shown:
                return shown
            if (has_integers and separator == ",") or all_match(written.units, "[$£]"):
                return "."
        elif separator != ";" and not shown:
            # A program that writes 7 for 7.000 writes 1.2 for 1.200, and does so now and then.
            is_padded = len(unclear) > 100 or pc.any(pc.ends_with(unclear, "0")).as_py()
            if not (has_integers and is_padded):
                return "."
        value = values.filter(is_ambiguous)[0].as_py()
        raise InputError(
            f"{self._quote(value)}, where the mark may set off decimals or thousands. "
            "Set decimal to the file's decimal mark, '.' or ','.",
            code="ambiguous_number",
            column=self.name,
        )

    def _dates(self, cells: pa.ChunkedArray) -> pd.Series | None:
        if (dates := plain_dates(cells)) is not None:
            return to_series(dates)
        present = _without_marks(cells)
        if present is not cells and (dates := plain_dates(present)) is not None:
            return to_series(dates)
        encoded = present.combine_chunks().dictionary_encode()
        # 20240131 gets here only if the user says that it is a date.
        values = pc.replace_substring_regex(
            encoded.dictionary, r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3"
        )
        written = WrittenDates.split(values)
        dates = written.read(self.conventions.date_order or self._date_order(written, encoded))
        if not self._accepts("date", encoded, pa.array(dates.notna())):
            return None
        return to_series(pa.array(dates).take(encoded.indices))

    def _date_order(self, written: WrittenDates, encoded: pa.DictionaryArray) -> str:
        if not pc.any(matches(written.parts["date"], r"^\d\d?\W\d")).as_py():
            return "dmy"
        if order := written.order() or self.conventions.shown_date_order:
            return order
        day_first, month_first = written.read("dmy"), written.read("mdy")
        differs = (day_first != month_first) & day_first.notna() & month_first.notna()
        if not differs.any():
            return "dmy"
        raise InputError(
            f"{self._quote(encoded.dictionary[int(differs.argmax())].as_py())}, where the day or "
            "the month may come first. Set date_order to 'dmy' or 'mdy'.",
            code="ambiguous_date",
            column=self.name,
        )

    def _accepts(self, kind: str, encoded: pa.DictionaryArray, is_valid: pa.Array) -> bool:
        """Tell whether to convert, given which distinct values are valid, and say what is odd."""
        if not is_valid.false_count:
            return True
        rows = is_valid.take(encoded.indices)
        if self.kind is None and pc.mean(rows).as_py() < _MOSTLY:
            return False
        stray = self._quote(encoded.dictionary.filter(pc.invert(is_valid))[0].as_py())
        if self.kind is None:
            self.notes.append(
                f"{stray}, which is no {kind}, so the column was kept as text. "
                f"Set its kind to {kind} to read such cells as missing."
            )
            return False
        if not is_valid.true_count:
            raise InputError(
                f"{stray}, and no {kind} at all, so its kind cannot be {kind}.",
                code="invalid_option",
                column=self.name,
            )
        self.notes.append(
            f"{stray}, which is no {kind}. Such cells were read as missing ({rows.false_count:,})."
        )
        return True

    def _quote(self, value: str) -> str:
        return f"In {self.locate(value)}, column {self.name!r} has {value[:60]!r}"


def to_series(values: pa.Array | pa.ChunkedArray) -> pd.Series:
    series: pd.Series = values.to_pandas()
    # Arrow lends its buffers read-only, and users assign to their tables.
    is_lent = not isinstance(series.dtype, pd.StringDtype) and _is_one_buffer(values)
    return series.copy() if is_lent else series


def _is_one_buffer(values: pa.Array | pa.ChunkedArray) -> bool:
    return isinstance(values, pa.Array) or values.num_chunks == 1


def _head(cells: pa.ChunkedArray) -> list[str]:
    """Return the first cells that say something about the column's kind."""
    head = [text for cell in sample(cells) if (text := cell.strip()) and text not in MISSING_MARKS]
    return head or sample(_without_marks(trimmed(cells)))


def _without_marks(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return without(cells, pc.is_in(cells, _MARKS))


def _commonest(values: pa.Array) -> str:
    distinct, counts = values.value_counts().flatten()
    return str(distinct[int(counts.to_numpy().argmax())]) if len(values) else ""
