"""What a user can say about a file that does not speak for itself."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from whywhere.errors import InputError

FORCED_KINDS = ("number", "category", "date", "text", "identifier")


@dataclass(frozen=True)
class ImportOptions:
    """The options of `read_table`. None leaves the choice to the file's contents."""

    separator: str | None = None
    header_row: int | None = None
    sheet: str | int | None = None
    decimal: str | None = None
    date_order: str | None = None
    kinds: Mapping[str, str] | None = None

    def __post_init__(self) -> None:
        if self.separator in ("tab", "\\t"):  # A tab is hard to type in a shell or a form.
            object.__setattr__(self, "separator", "\t")
        if self.separator is not None and not _can_separate(self.separator):
            raise _invalid("separator", self.separator, "one character, such as ',' or ';', or tab")
        if self.header_row is not None and not (
            isinstance(self.header_row, Integral) and self.header_row >= 0
        ):
            raise _invalid("header_row", self.header_row, "a row number from 1, or 0 for no header")
        if self.decimal not in (None, ".", ","):
            raise _invalid("decimal", self.decimal, "'.' or ','")
        if self.date_order not in (None, "dmy", "mdy"):
            raise _invalid("date_order", self.date_order, "'dmy' or 'mdy'")
        if not isinstance(self.kinds, Mapping | None):
            raise _invalid("kinds", self.kinds, "a dict from column to kind")
        for column, kind in (self.kinds or {}).items():
            if kind not in FORCED_KINDS:
                raise _invalid(f"The kind of {column!r}", kind, f"one of {', '.join(FORCED_KINDS)}")


def _can_separate(text: Any) -> bool:
    return isinstance(text, str) and len(text) == 1 and text.isascii() and text not in '"\r\n\0'


def _invalid(option: str, value: Any, allowed: str) -> InputError:
    return InputError(f"{option} cannot be {value!r}. Use {allowed}.", code="invalid_option")
