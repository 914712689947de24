"""How large a table may be."""

import os
from dataclasses import dataclass, fields
from typing import Self

from whywhere.errors import InputError, LimitError

# Real tables shrink about tenfold. A large file that shrank this much is a decompression bomb,
# and unpacking it as far as `unpacked_bytes` would exhaust the memory before it was refused.
_MAX_RATIO = 200
_ANY_RATIO_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Limits:
    """The largest table that is read. ``WHYWHERE_MAX_<FIELD>`` sets each limit."""

    file_bytes: int = 4 * 2**30
    unpacked_bytes: int = 8 * 2**30
    rows: int = 50_000_000
    columns: int = 10_000

    @classmethod
    def from_environment(cls) -> Self:
        limits = {}
        for field in fields(cls):
            if text := os.environ.get(_variable(field.name), "").strip():
                if not text.isdecimal() or int(text) == 0:
                    raise InputError(
                        f"{_variable(field.name)} is {text!r}, not a positive whole number."
                    )
                limits[field.name] = int(text)
        return cls(**limits)

    def check(self, **amounts: int) -> None:
        """Raise if an amount is past the limit of the same name."""
        for name, amount in amounts.items():
            if amount > (limit := getattr(self, name)):
                unit = "bytes" if name == "file_bytes" else name.replace("_", " ")
                raise LimitError(
                    f"It is past the limit of {limit:,} {unit}. "
                    f"Use a part of the table, or raise {_variable(name)}."
                )

    def check_unpacked(self, unpacked: int, *, packed: int) -> None:
        self.check(unpacked_bytes=unpacked)
        if unpacked > max(_ANY_RATIO_BYTES, _MAX_RATIO * packed):
            raise LimitError(
                f"It unpacks to more than {_MAX_RATIO} times its size, which is the limit. "
                "If it is a real table, save it as an uncompressed CSV file."
            )


def _variable(limit: str) -> str:
    return f"WHYWHERE_MAX_{limit.upper()}"
