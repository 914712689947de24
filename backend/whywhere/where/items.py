"""The attributes of a search, their frequent items, and the rows of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.models.predictions import Codes, listed
from whywhere.patterns.bins import CodedColumn, code_column, code_values, unboxed
from whywhere.patterns.bitsets import Words, pack
from whywhere.patterns.layout import Layout
from whywhere.patterns.pattern import Pattern
from whywhere.patterns.text import factorize_quickly
from whywhere.patterns.threads import in_threads
from whywhere.tables.kinds import (
    column_kind,
    factorize,
    holds_numbers,
    require_column,
    set_aside_reason,
)
from whywhere.tables.labels import value_label

# Up to here it is cheaper to pack every value than to count them first.
PACK_ALL = 24
# On shorter tables the work on a column is mostly Python's, which threads do not speed up.
WORTH_THREADS = 20_000
OWN_SCORE = "one threshold on it gives the prediction, so it is taken for the model's own score"

#: A position in the explored table, or any row's values by column.
AnyRow = int | Mapping[str, Any] | pd.Series


@dataclass(frozen=True, eq=False)
class Items:
    """Item ``i`` is ``pairs[i]``, an attribute and a label, with the rows ``bits[i]``.

    The rarest comes first. `cuts` has every attribute, in the table's order; an attribute that is
    not cut has an empty list. `periods` and `unions` are those of `CodedColumn`, by attribute.
    """

    cuts: dict[str, list[float]]
    pairs: list[tuple[str, str]]
    bits: Words
    periods: dict[str, str]
    unions: dict[str, dict[str, list[str]]]

    @cached_property
    def index(self) -> dict[tuple[str, str], int]:
        return {pair: item for item, pair in enumerate(self.pairs)}

    @cached_property
    def attribute(self) -> NDArray[np.int64]:
        """Each item's attribute, as a position in `cuts`."""
        place = {name: at for at, name in enumerate(self.cuts)}
        return np.array([place[name] for name, _ in self.pairs], np.int64)

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return _count_bits(self.bits)

    @cached_property
    def label_rank(self) -> NDArray[np.int64]:
        """Each item's place, from 1, in the order of the pairs as text. Item -1 has 0."""
        ranks = np.zeros(len(self.pairs) + 1, np.int64)
        ranks[sorted(range(len(self.pairs)), key=self.pairs.__getitem__)] = range(1, len(ranks))
        return ranks

    def in_column_order(self, paths: NDArray[np.int32]) -> NDArray[np.int32]:
        """Sort each line of items by column, with the padding (-1) in front."""
        by_column = np.append(-1, np.argsort(self.attribute, kind="stable")).astype(np.int32)
        place = np.zeros_like(by_column)
        place[by_column] = np.arange(len(by_column))
        return by_column.take(np.sort(place.take(paths), axis=1))

    def patterns(self, paths: NDArray[np.int32]) -> list[Pattern]:
        pairs = self.pairs
        return [
            Pattern([pairs[item] for item in path if item >= 0])
            for path in self.in_column_order(paths).tolist()
        ]

    def checked(self, given: object, table: pd.DataFrame) -> Pattern:
        """Return a user's pattern with its values as labels, in the order of the columns."""
        if not isinstance(given, Mapping):
            raise InputError(
                f"A pattern maps columns to values, such as {{'sex': 'Male'}}; {given!r} does not."
            )
        labels = {str(name): value_label(value) for name, value in given.items()}
        for name in labels.keys() - self.cuts.keys():
            require_column(table, name, argument="part of a pattern")
            raise InputError(
                f"{name!r} is not an attribute of these subgroups, which use "
                f"{listed(list(self.cuts))}.",
                column=name,
            )
        return Pattern((name, labels[name]) for name in self.cuts if name in labels)

    def resolve(self, given: object, table: pd.DataFrame, layout: Layout) -> tuple[Pattern, Words]:
        """Check a user's pattern, and return it with a bitset for each item, frequent or not."""
        pattern = self.checked(given, table)
        bits = np.empty((len(pattern), len(layout.used)), np.uint64)
        for line, pair in zip(bits, pattern.items(), strict=True):
            known = pair in self.index
            line[:] = self.bits[self.index[pair]] if known else self._rare(*pair, table, layout)
        return pattern, bits

    def code(self, column: pd.Series) -> CodedColumn:
        """Code an attribute's values, from any table, as the search did."""
        name, column = str(column.name), unboxed(column)
        if not self.cuts[name]:
            coded = code_values(name, *factorize(column), self.periods.get(name))
        elif holds_numbers(column) or column.isna().all():
            coded = code_column(column.where(column.notna(), np.nan), self.cuts[name])
        else:
            raise InputError(
                f"{name!r} must hold numbers to be cut, but it holds "
                f"{listed(column.dropna().head(3).tolist())}.",
                column=name,
            )
        return replace(coded, unions=self.unions.get(name, {}))

    def of_row(self, row: AnyRow, table: pd.DataFrame) -> list[int]:
        """Return the frequent items that a row has."""
        if isinstance(row, Mapping | pd.Series):
            table = pd.DataFrame({str(name): [value] for name, value in row.items()})
        elif isinstance(row, Integral) and 0 <= row < len(table):
            table = table.iloc[[row]]
        else:
            raise InputError(
                f"A row is a position from 0 to {len(table) - 1:,}, or its values by column; "
                f"{row!r} is neither."
            )
        pairs = []
        for name in self.cuts:
            coded = self.code(require_column(table, name, argument="an attribute of the row"))
            own = coded.labels[coded.codes[0]]
            wider = [label for label, members in coded.unions.items() if own in members]
            pairs += [(name, label) for label in (own, *wider)]
        return [self.index[pair] for pair in pairs if pair in self.index]

    def _rare(self, name: str, label: str, table: pd.DataFrame, layout: Layout) -> Words:
        coded = self.code(table[name])
        if label not in coded.labels and label not in coded.unions:
            raise InputError(
                f"{name!r} has no value {label!r}. Its values are "
                f"{listed([*coded.unions, *coded.labels], 12)}.",
                code="unknown_value",
                column=name,
            )
        return rows_with(coded, label, layout)


def rows_with(column: CodedColumn, label: str, layout: Layout) -> Words:
    """Return the rows that have a label, or any label of the union of that name."""
    members = set(column.unions.get(label, [label]))
    wanted = np.array([one in members for one in column.labels])
    return pack(wanted.take(column.codes.take(layout.order))) & layout.used


def attribute_names(
    table: pd.DataFrame, attributes: Sequence[str] | None, roles: list[str]
) -> list[str]:
    if attributes is None:
        return [name for name in table.columns.tolist() if name not in roles]
    wanted = [attributes] if isinstance(attributes, str) else attributes
    named = {require_column(table, name, argument="an attribute").name for name in wanted}
    return [name for name in table.columns.tolist() if name in named]


def no_attributes(set_aside: dict[str, str]) -> InputError:
    reasons = [f" {name!r} is set aside: {why}." for name, why in set_aside.items()]
    return InputError(f"No column is left to describe subgroups with.{''.join(reasons[:5])}")


def code_attribute(
    column: pd.Series, cuts: list[float] | None, *, chosen: bool
) -> CodedColumn | str:
    """Code a column or, unless the user has chosen it, say why it is set aside."""
    column = unboxed(column)
    factors = None if holds_numbers(column) else factorize_quickly(column)
    reason = None if chosen else set_aside_reason(column_kind(column, factors and factors[1]))
    if reason:
        return reason
    return code_values(str(column.name), *factors) if factors else code_column(column, cuts)


def is_own_score(column: pd.Series, codes: Codes) -> bool:
    """Tell whether one threshold on a numeric column yields exactly the predictions."""
    if not holds_numbers(column):
        return False
    numbers = column.to_numpy(np.float64, na_value=np.nan)
    # Nearly every column fails on the first rows already.
    for rows in (slice(256), slice(None)):
        known = ~np.isnan(numbers[rows]) & (codes[rows] >= 0)
        values, predicted = numbers[rows][known], codes[rows][known]
        sides = [values[predicted == code] for code in np.flatnonzero(np.bincount(predicted))]
        if len(sides) > 2 or (
            len(sides) == 2 and max(map(np.min, sides)) <= min(map(np.max, sides))
        ):
            return False
    return len(sides) == 2


def frequent_items(columns: list[CodedColumn], layout: Layout, min_count: int) -> Items:
    """Pack the values that at least `min_count` of the used rows have."""
    found = in_threads(
        [partial(_frequent, column, layout, min_count) for column in columns],
        worthwhile=len(layout.order) >= 10 * WORTH_THREADS,
    )
    # The labels break ties, so that the order of the table's rows has no effect.
    entries = sorted((entry for column in found for entry in column), key=lambda entry: entry[:2])
    bits = np.array([entry[2] for entry in entries], np.uint64).reshape(-1, len(layout.used))
    cuts = {column.name: column.cuts or [] for column in columns}
    periods = {column.name: column.period for column in columns if column.period}
    unions = {column.name: column.unions for column in columns if column.unions}
    return Items(cuts, [entry[1] for entry in entries], bits, periods, unions)


def _frequent(
    column: CodedColumn, layout: Layout, min_count: int
) -> list[tuple[int, tuple[str, str], Any]]:
    codes = np.arange(len(column.labels))
    if len(codes) > PACK_ALL:
        codes = np.flatnonzero(np.bincount(column.codes) >= min_count)
    bits = layout.select(column.codes, codes)
    labels = [*(column.labels[code] for code in codes.tolist()), *column.unions]
    if column.unions:
        bits = np.vstack([bits, *(rows_with(column, label, layout) for label in column.unions)])
    return [
        (count, (column.name, label), line)
        for label, count, line in zip(labels, _count_bits(bits).tolist(), bits, strict=True)
        if count >= min_count
    ]


def _count_bits(bits: Words) -> NDArray[np.int64]:
    return np.asarray(np.bitwise_count(bits).sum(axis=1, dtype=np.int64))
