"""What a column holds, and the checks that every table passes on entry."""

import difflib
import re
from collections import Counter
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.api import types

from whywhere.errors import InputError

Kind = Literal["number", "category", "date", "identifier", "text", "constant"]
Codes = NDArray[np.signedinteger[Any]]
#: A column's different values. Text may stay a list, which is quicker to make than an index.
Values = pd.Index | list[str]

SAMPLED_VALUES = 200
# Up to this many values are categories, even if no value repeats.
_FEW_VALUES = 20
# In a shorter table, 1, 2, 3, ... may well be a measurement.
_ROW_COUNTER_ROWS = 500
_ID_NAME = re.compile(r"(?i:(^|[^a-z])(id|uuid|guid)$|^id[^a-z])|[a-z](Id|ID)$|^Unnamed: 0$")
_SERIAL_NAME = re.compile(r"(^|[^a-z])(no|nr|number|key|code|index|row)\.?$|^#$", re.I)
_SET_ASIDE_REASONS = {
    "identifier": "it is an identifier",
    "text": "it is free text",
    "constant": "it has the same value in every row",
}


def factorize(column: pd.Series) -> tuple[Codes, pd.Index]:
    """Return each row's position among the values that occur (-1 if missing), and those values.

    The values are in no particular order. The codes may be read-only.
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        return _without_unused(np.asarray(column.cat.codes), column.cat.categories)
    if isinstance(column.dtype, pd.StringDtype) and column.dtype.storage == "pyarrow":
        return _factorize_text(column)
    if column.dtype == bool:
        return _without_unused(column.to_numpy().view(np.int8), pd.Index([False, True]))
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu" and len(column):
        numbers = column.to_numpy()
        ends = np.array([numbers.min(), numbers.max()])
        # Labels such as 0 and 1 need no hash table.
        if int(ends[1]) - int(ends[0]) == 1:
            return (numbers == ends[1]).view(np.int8), pd.Index(ends)
    try:
        codes, values = pd.factorize(column)
    except (TypeError, NotImplementedError):  # Lists and dicts cannot be hashed.
        codes, values = pd.factorize(column.map(str, na_action="ignore"))
    return codes, values


def _factorize_text(column: pd.Series) -> tuple[Codes, pd.Index]:
    # Arrow releases the GIL here, and its 32-bit codes are used without a copy.
    encoded = pa.chunked_array(column).dictionary_encode().combine_chunks()
    indices = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
    return indices.to_numpy(), pd.Index(encoded.dictionary, dtype=column.dtype)


def _without_unused(codes: Codes, values: pd.Index) -> tuple[Codes, pd.Index]:
    used = np.zeros(len(values) + 1, dtype=bool)  # The last place takes the code -1.
    used[codes] = True
    if used[:-1].all():
        return codes, values
    renumbered = np.append(np.cumsum(used[:-1]) - 1, -1).astype(codes.dtype)
    return renumbered[codes], values[used[:-1]]


class Facts:
    """What a column's kind depends on, each worked out only when it is asked for.

    `values` are its different values in order of appearance: all, or the first `SAMPLED_VALUES`.
    """

    def __init__(self, column: pd.Series) -> None:
        self.column, self.rows = column, len(column)

    @cached_property
    def values(self) -> Values:
        return factorize(self.column)[1]

    @cached_property
    def present(self) -> int:
        return int(self.column.count())

    def has_more_than(self, bound: float) -> bool:
        """Compare the number of different values with a bound."""
        return len(self.values) > bound

    def is_flat(self) -> bool:
        return bool(self.column.min() == self.column.max())

    def is_whole(self) -> bool:
        return holds_whole_numbers(self.column)

    def counts_rows(self) -> bool:
        first, last = int(self.column.iloc[0]), int(self.column.iloc[-1])
        if first not in (0, 1) or last - first != self.rows - 1:
            return False
        return bool((np.diff(self.column.to_numpy()) == 1).all())


def column_kind(column: pd.Series, values: Values | None = None) -> Kind:
    """Decide what a column holds. Pass ``values`` from `factorize` to save a pass over it."""
    facts = Facts(column)
    if values is not None:
        facts.values = values
    return kind_of(facts)


def kind_of(facts: Facts) -> Kind:
    column = facts.column
    if holds_numbers(column):
        return _number_kind(facts)
    values = facts.values
    if len(values) == 0 or (len(values) == 1 and facts.present == facts.rows):
        return "constant"
    if isinstance(values, list):
        return _text_kind(facts)
    if isinstance(column.dtype, pd.CategoricalDtype):
        unique = facts.has_more_than(max(facts.rows - 1, _FEW_VALUES))
        return "identifier" if unique else "category"
    if values.inferred_type in ("datetime64", "datetime", "date"):
        return "date"
    if column.dtype == object and holds_numbers(values.infer_objects()):
        return _number_kind(Facts(pd.to_numeric(column)))
    return _text_kind(facts)


def holds_numbers(column: pd.Series | pd.Index) -> bool:
    """Tell whether the dtype is one of real numbers. Booleans are categories."""
    dtype = column.dtype
    return dtype.kind in "iuf" or (
        isinstance(dtype, pd.ArrowDtype) and types.is_any_real_numeric_dtype(dtype)
    )


def holds_whole_numbers(column: pd.Series) -> bool:
    """Tell whether a column of numbers has only integers, missing values aside."""
    if types.is_integer_dtype(column.dtype):
        return True
    numbers = column.dropna().to_numpy(dtype=float)
    return bool(np.isfinite(numbers).all() and (numbers == np.floor(numbers)).all())


def _number_kind(facts: Facts) -> Kind:
    name, complete = str(facts.column.name), facts.present == facts.rows
    if facts.present == 0 or (complete and facts.is_flat()):
        return "constant"
    if _ID_NAME.search(name) and facts.is_whole():
        return "identifier" if _identifies(facts) else "number"
    if types.is_integer_dtype(facts.column.dtype) and complete and facts.rows > _FEW_VALUES:
        if _SERIAL_NAME.search(name) and facts.has_more_than(facts.rows - 1):
            return "identifier"
        if facts.rows >= _ROW_COUNTER_ROWS and facts.counts_rows():
            return "identifier"
    return "number"


def _identifies(facts: Facts) -> bool:
    """A name such as ``store_id`` is not enough: a few stores make good subgroups."""
    return facts.has_more_than(min(facts.present - 1, max(_FEW_VALUES, facts.present // 20)))


def _text_kind(facts: Facts) -> Kind:
    if _ID_NAME.search(str(facts.column.name)):
        return "identifier" if _identifies(facts) else "category"
    if len(facts.values) <= _FEW_VALUES or not facts.has_more_than(facts.present / 2):
        return "category"
    words = np.mean([len(str(value).split()) for value in facts.values[:SAMPLED_VALUES]])
    return "text" if words > 3 else "identifier"


def set_aside_reason(kind: Kind) -> str | None:
    """Return why a column of this kind describes no subgroups, or None if it does."""
    return _SET_ASIDE_REASONS.get(kind)


def require_column(table: pd.DataFrame, name: Any, *, argument: str) -> pd.Series:
    """Return the column that ``argument`` names, or raise with the nearest names."""
    wanted = str(name)
    if wanted in table.columns:
        return table[wanted]
    names = {str(column).casefold(): str(column) for column in table.columns}
    near = difflib.get_close_matches(wanted.casefold(), names)
    if near:
        hint = f"Did you mean {' or '.join(repr(names[match]) for match in near)}?"
    else:
        more = f" and {table.shape[1] - 20:,} more" if table.shape[1] > 20 else ""
        hint = f"Its columns are {', '.join(map(repr, table.columns[:20]))}{more}."
    raise InputError(
        f"The table has no column {wanted!r}, which was given as {argument}. {hint}",
        code="unknown_column",
        column=wanted,
    )


def unique_names(names: list[str]) -> list[str]:
    """Number the repeats of a name, as pandas.read_csv does, so that fitted models still match.

    >>> unique_names(["rate", "rate", "rate.1"])
    ['rate', 'rate.2', 'rate.1']
    """
    taken = set(names)
    repeats: Counter[str] = Counter()
    unique = []
    for name in names:
        candidate = name
        while repeats[name] and candidate in taken:
            candidate = f"{name}.{repeats[name]}"
            repeats[name] += 1
        repeats[name] = repeats[name] or 1
        taken.add(candidate)
        unique.append(candidate)
    return unique


def checked_table(table: Any, *, argument: str) -> pd.DataFrame:
    """Return the table with unique text names, sharing its data, or raise if it is no table."""
    if not isinstance(table, pd.DataFrame):
        raise InputError(
            f"{argument} must be a pandas DataFrame, not {type(table).__name__}. "
            "read_table() makes one from a file."
        )
    if table.empty:
        lacking = "rows" if len(table) == 0 else "columns"
        raise InputError(f"{argument} has no {lacking}.", code="empty_table")
    if table.columns.is_unique and all(type(name) is str for name in table.columns):
        return table
    return table.set_axis(unique_names([str(name) for name in table.columns]), axis="columns")
