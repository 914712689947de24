"""How a report writes its numbers, and where its charts put them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

NOTHING = "–"


@dataclass(frozen=True)
class Units:
    """Shares are written in percent, and the gaps between them in percentage points."""

    is_share: bool
    is_change: bool

    def value(self, value: float | None) -> str:
        if self.is_change:
            return self.gap(value)
        if value is None or math.isnan(value):
            return NOTHING
        return f"{value:.1%}" if self.is_share else _signed(value, plus="")

    def gap(self, gap: float | None) -> str:
        if gap is None or math.isnan(gap):
            return NOTHING
        if not self.is_share:
            return _signed(gap, plus="+")
        # An item's effect is often under one point, and then keeps another digit.
        return f"{self.points(gap, 1 if abs(gap) >= 0.01 else 2)} pp"

    @staticmethod
    def points(gap: float | None, digits: int = 1) -> str:
        return NOTHING if gap is None else f"{100 * gap:+z.{digits}f}".replace("-", "−")


def _signed(value: float, *, plus: str) -> str:
    size = f"{abs(value):,.0f}" if 1000 <= abs(value) < 1e15 else f"{abs(value):.4g}"
    return ("−" if value < 0 else plus) + size


@dataclass(frozen=True)
class Scale:
    """Maps values to percentages of a chart's width, so that it fits any page."""

    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float], *, from_zero: bool) -> "Scale":
        known = [value for value in values if math.isfinite(value)] + [0.0] * from_zero
        low, high = min(known, default=0.0), max(known, default=0.0)
        return cls(low, high if high > low else low + 1)

    def at(self, value: float) -> str:
        return self.width(value - self.low)

    def width(self, size: float) -> str:
        return f"{100 * size / (self.high - self.low):.2f}%"
