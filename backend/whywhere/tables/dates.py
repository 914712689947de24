"""Read dates and times in the usual spellings."""

from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whywhere.tables.numbers import all_match, join, matches
from whywhere.tables.scanning import Cells, sample, share

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_FORMS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\d\d?[-/.]\d{4}",
    # With short years, 1.2.10 is more likely a version and 10-12-14 a code.
    r"\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d",
    rf"{_DAY}\.?[- /]{_MONTH}\.?[- /,]+(?:\d{{4}}|\d\d)",
    rf"{_MONTH}\.?[- ]{_DAY}[- ,]+\d{{4}}",
)
_TIME = (
    r"(?:[t, ]+(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?) ?(?P<half>[ap]m)?"
    r" ?(?P<zone>z|utc|gmt|[-+]\d\d(?::?\d\d)?)?)?"
)
DATE = rf"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<date>{'|'.join(_FORMS)}){_TIME}$"
_FIELDS = r"^(?P<first>\d+|[a-z]{3})[a-z]*\W+(?P<second>\d+|[a-z]{3})[a-z]*\W+(?P<third>\d+)$"
# As in Excel on current Windows, 49 is 2049 and 50 is 1950.
_CENTURY_PIVOT = "50"


def plain_dates(cells: Cells) -> Cells | None:
    """Convert ISO dates without a time zone in one cast, or return None."""
    if share(sample(cells), r"^\d{4}-\d\d-\d\d([T ][\d:.]+)?$") < 1:
        return None
    try:
        return cells.cast(pa.timestamp("us"))
    except pa.ArrowInvalid:
        return None


@dataclass(frozen=True)
class WrittenDates:
    """Values split into the three fields of a date and the parts of a time, by name."""

    parts: dict[str, pa.Array]

    @classmethod
    def split(cls, values: pa.Array) -> "WrittenDates":
        parts = _named_groups(pc.utf8_lower(values), DATE)
        return cls(parts | _named_groups(parts["date"], _FIELDS))

    def order(self) -> str | None:
        """Return "dmy" or "mdy" if more of the values are dates that way round."""
        day_first, month_first = (self.read(order).count() for order in ("dmy", "mdy"))
        if day_first != month_first:
            return "dmy" if day_first > month_first else "mdy"
        # Nobody puts the month first in 01.02.2024.
        return "dmy" if all_match(self.parts["date"], r"^\d\d?\.") else None

    def read(self, order: str) -> pd.Series:
        """Return the dates, NaT for what is none. Times with a zone are converted to UTC."""
        first, second, third = (self.parts[name] for name in ("first", "second", "third"))
        year_first = pc.equal(pc.binary_length(first), 4)
        month_first = matches(first, r"^\D")
        if order == "mdy":
            month_first = pc.or_(month_first, matches(join(first, "/", second), r"^\d\d?/\d"))
        year = pc.if_else(year_first, first, third)
        month = pc.if_else(month_first, first, second)
        day = pc.if_else(year_first, third, pc.if_else(month_first, second, first))

        century = pc.if_else(pc.less(year, _CENTURY_PIVOT), "20", "19").cast(year.type)
        year = pc.if_else(pc.equal(pc.binary_length(year), 2), join(century, year), year)
        named = pc.add(pc.index_in(month, pa.array(_MONTHS, month.type)), 1).cast(month.type)
        text = join(year, "-", _padded(pc.coalesce(named, month)), "-", _padded(day), self._time())
        has_zone = bool(pc.any(pc.not_equal(self.parts["zone"], "")).as_py())
        dates = pd.to_datetime(text.to_pandas(), format="ISO8601", errors="coerce", utc=has_zone)
        return pd.Series(dates).dt.as_unit("us")

    def _time(self) -> pa.Array:
        hour, half, rest = _padded(self.parts["hour"]), self.parts["half"], self.parts["rest"]
        hours = hour.cast(pa.int64())
        hours = pc.if_else(pc.and_(pc.equal(half, "am"), pc.equal(hours, 12)), 0, hours)
        is_afternoon = pc.and_(pc.equal(half, "pm"), pc.less(hours, 12))
        hour = _padded(pc.if_else(is_afternoon, pc.add(hours, 12), hours).cast(hour.type))
        zone = pc.replace_substring_regex(self.parts["zone"], "z|utc|gmt", "Z")
        return join("T", hour, pc.if_else(pc.equal(rest, ""), ":00", rest), zone)


def _padded(digits: pa.Array) -> pa.Array:
    return pc.utf8_lpad(digits, 2, "0")


def _named_groups(values: pa.Array, pattern: str) -> dict[str, pa.Array]:
    groups = pc.extract_regex(values, pattern)
    return dict(zip(groups.type.names, groups.flatten(), strict=True))
