"""Horizontal bars around zero."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POSITIVE, NEGATIVE, HIGHLIGHT = "#d9622b", "#2f6fb3", "#6b4fa3"


def axes_or_new(ax: "Axes | None", *, width: float, height: float) -> "Axes":
    """Return the caller's axes, or those of a new pyplot figure of this size in inches."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]


def bar_plot(
    values: pd.Series,
    *,
    title: str,
    label: str,
    highlight: Collection[str] = (),
    errors: Sequence[float] | pd.Series | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw one bar for each value, from the top down, named by the index.

    Bars whose name is in `highlight` are hatched. `errors` are half-widths, in the same order.
    """
    ax = axes_or_new(ax, width=8, height=1.3 + 0.32 * len(values))
    names = [str(name) for name in values.index]
    bars = ax.barh(
        range(len(values)),
        values.to_numpy(float),
        xerr=None if errors is None else np.asarray(errors, float),
        color=[NEGATIVE if value < 0 else POSITIVE for value in values],
    )
    for name, bar in zip(names, bars, strict=True):
        if name in highlight:
            bar.set(facecolor=HIGHLIGHT, hatch="//", edgecolor="white")
    # Names are users' text, in which matplotlib must not read `$` as mathematics.
    ax.set_yticks(range(len(values)), names, parse_math=False)
    ax.set_title(title, parse_math=False)
    ax.set_xlabel(label, parse_math=False)
    ax.yaxis.set_inverted(True)
    ax.axvline(0, color="0.3", linewidth=0.8)
    ax.spines[["top", "right"]].set_visible(False)
    return ax
