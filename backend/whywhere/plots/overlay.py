"""An image with some of its regions tinted."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.plots.bars import NEGATIVE, POSITIVE, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Weaker regions, as a share of the strongest, get no outline or number.
_WORTH_MARKING = 0.1


def overlay_plot(
    image: NDArray[np.float64],
    regions: NDArray[Any],
    weights: pd.Series,
    *,
    title: str,
    label: str,
    ax: "Axes | None" = None,
) -> "Axes":
    """Tint each region that `weights` names. The image is drawn in grey, to keep tints apart."""
    from matplotlib.colors import LinearSegmentedColormap

    ax = axes_or_new(ax, width=7, height=6)
    ax.imshow(image.mean(axis=2) if image.ndim == 3 else image, cmap="gray", vmin=0, vmax=1)
    strongest = float(weights.abs().max()) or 1.0
    tint = weights.reindex(regions.ravel(), fill_value=0).to_numpy(float).reshape(regions.shape)
    colours = LinearSegmentedColormap.from_list("weights", [NEGATIVE, "white", POSITIVE])
    opacity = 0.8 * np.sqrt(np.abs(tint) / strongest)
    drawn = ax.imshow(tint, cmap=colours, vmin=-strongest, vmax=strongest, alpha=opacity)
    for region, weight in weights[weights.abs() >= _WORTH_MARKING * strongest].items():
        inside = np.pad(regions == region, 1)
        rows, columns = (np.arange(size) - 1 for size in inside.shape)
        ax.contour(columns, rows, inside, [0.5], colors=NEGATIVE if weight < 0 else POSITIVE)
        y, x = np.argwhere(inside).mean(axis=0) - 1
        box = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1.5}
        ax.text(x, y, f"{weight:+.2g}", ha="center", va="center", fontsize=8, bbox=box)
    ax.set(xlim=(-0.5, regions.shape[1] - 0.5), ylim=(regions.shape[0] - 0.5, -0.5))
    ax.figure.colorbar(drawn, ax=ax, shrink=0.8).set_label(label, parse_math=False)
    ax.set_title(title, parse_math=False)
    ax.set_axis_off()
    return ax
