"""The subsets of a pattern, one level for each length."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from whywhere.plots.bars import NEGATIVE, POSITIVE, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# On a wider level the names would overlap.
NAMED_PER_LEVEL = 10


def lattice_plot(
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    *,
    title: str,
    threshold: float | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw `nodes` (pattern, length, divergence, corrective) joined by `edges` (source, target)."""
    from matplotlib.collections import LineCollection

    levels = nodes.groupby("length")["length"]
    width = levels.transform("size").to_numpy()
    places = np.column_stack([(levels.cumcount() + 0.5) / width, -nodes["length"]])
    ax = axes_or_new(ax, width=min(4 + 1.5 * width.max(), 18), height=1 + 1.3 * levels.ngroups)
    lines = places[edges[["source", "target"]].to_numpy()]
    ax.add_collection(LineCollection(list(lines), colors="0.8", linewidths=0.7, zorder=1))
    divergence, corrective = nodes["divergence"].to_numpy(), nodes["corrective"].to_numpy()
    colours = np.select([divergence > 0, divergence < 0], [POSITIVE, NEGATIVE], "#999999")
    for chosen, marker, label in ((~corrective, "o", None), (corrective, "D", "corrective")):
        across, down = places[chosen].T
        ax.scatter(across, down, c=colours[chosen], marker=marker, s=70, label=label)
    if threshold is not None:
        ringed, label = places[np.abs(divergence) >= threshold], f"|divergence| ≥ {threshold:g}"
        ax.scatter(
            ringed[:, 0], ringed[:, 1], s=260, facecolors="none", edgecolors="black", label=label
        )
    for at in np.flatnonzero(width <= NAMED_PER_LEVEL):
        name = str(nodes["pattern"].iloc[at]).replace(", ", "\n")
        ax.annotate(
            f"{name}\n{divergence[at]:+.3g}",
            places[at],
            (11, 0),
            textcoords="offset points",
            va="center",
            fontsize=7,
            parse_math=False,
        )
    ax.set_title(title, parse_math=False)
    ax.set_xlim(0, 1.05)
    ax.margins(y=0.12)
    ax.legend(loc="upper left", frameon=False, labelspacing=1)
    ax.set_axis_off()
    return ax
