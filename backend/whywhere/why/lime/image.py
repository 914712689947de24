"""LIME for an image: a superpixel is off when it is painted over in one colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whywhere.errors import InputError, LimitError
from whywhere.plots.overlay import overlay_plot
from whywhere.why.arguments import whole_number
from whywhere.why.columns import Flags, Floats, Ints
from whywhere.why.lime.asking import Predict, ask_once_each
from whywhere.why.lime.core import MOST_FEATURES, Settings, fit
from whywhere.why.lime.result import Lime, fields_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_PIXELS = 2_048**2
_VALUES_PER_CALL = 5_000_000


@dataclass(frozen=True, eq=False, repr=False)
class ImageLime(Lime):
    """`weights` is indexed by superpixel, and `segments` gives each pixel's superpixel."""

    image: NDArray[Any]
    segments: Ints

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"segments": self.segments.tolist()}

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the image with its superpixels tinted by their weights."""
        return overlay_plot(
            _between_0_and_1(self.image),
            self.segments,
            self.weights,
            title=self._title(),
            label=f"LIME weight ({self.output})",
            ax=ax,
        )


def lime_image(
    predict: Any,
    image: ArrayLike,
    for_class: Any = None,
    max_features: int = 10,
    samples: int = 5000,
    *,
    segments: int | ArrayLike = 50,
    fill: float | None = None,
    classes: Sequence[Any] | None = None,
    random_state: int = 0,
) -> ImageLime:
    """Explain the prediction for an image by its superpixels. Options are as in `lime_text`.

    Parameters
    ----------
    predict
        A function from a stack of images, shaped and typed as `image`, to probabilities.
    image : array
        Height by width, or height by width by 1, 3 or 4 channels.
    segments : int or array
        About how many superpixels SLIC is to find, or each pixel's own superpixel.
    fill : float, optional
        The value that hides a superpixel. Default: the image's mean colour.

    Examples
    --------
    >>> image = np.zeros((20, 20))
    >>> image[:5, :5] = 1
    >>> found = lime_image(lambda images: images[:, 2, 2], image, samples=200)
    >>> bool(found.weights.index[0] == found.segments[2, 2])
    True
    """
    pixels = _checked(image)
    seed = whole_number("random_state", random_state, 0, 2**32 - 1)
    settings, model = Settings(max_features, samples, seed), Predict(predict, classes)
    regions = _superpixels(pixels, segments)
    names, places = np.unique(regions, return_inverse=True)
    places = places.reshape(regions.shape + (1,) * (pixels.ndim - 2))
    paint = np.asarray(pixels.mean(axis=(0, 1)) if fill is None else fill).astype(pixels.dtype)

    def ask(on: Flags) -> Floats:
        return model(np.where(on[:, places], pixels, paint))

    on = settings.draws(len(names), "superpixels") >= 1
    outputs = ask_once_each(on, ask, max(1, _VALUES_PER_CALL // pixels.size))
    answers, target = model.explained(outputs, for_class)
    labels = [f"superpixel {name}" for name in names]
    fields = fields_of(fit(on, answers, max_features), target, names.tolist(), "superpixel", labels)
    return ImageLime(**fields, image=pixels, segments=regions)


def _checked(image: ArrayLike) -> NDArray[Any]:
    pixels = np.array(image)
    shaped = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (1, 3, 4))
    if not (shaped and pixels.size and pixels.dtype.kind in "buif" and np.isfinite(pixels).all()):
        raise InputError(
            "image must be an array of finite numbers, height by width, or height by width by "
            f"1, 3 or 4 channels. This one has shape {pixels.shape} and type {pixels.dtype}."
        )
    if (count := pixels.shape[0] * pixels.shape[1]) > MOST_PIXELS:
        raise LimitError(f"LIME takes up to {MOST_PIXELS:,} pixels, not {count:,}. Scale it down.")
    return pixels


def _superpixels(pixels: NDArray[Any], segments: int | ArrayLike) -> Ints:
    if not np.isscalar(segments):
        given = np.array(segments)
        if given.shape != pixels.shape[:2] or given.dtype.kind not in "iu":
            raise InputError(f"segments must be whole numbers in the shape {pixels.shape[:2]}.")
        return given
    count = whole_number("segments", segments, 2, MOST_FEATURES)
    try:
        from skimage.segmentation import slic
    except ModuleNotFoundError:
        raise InputError("Superpixels need scikit-image: pip install 'whywhere[images]'") from None
    picture = _between_0_and_1(pixels)
    colour = picture.ndim == 3
    # SLIC measures colour in Lab, up to 100, but grey from 0 to 1.
    options = {"compactness": 20 if colour else 0.3, "channel_axis": -1 if colour else None}
    return np.asarray(slic(picture, n_segments=count, start_label=0, **options))


def _between_0_and_1(pixels: NDArray[Any]) -> Floats:
    """Return grey or RGB values, whatever scale the model wants."""
    if pixels.ndim == 3:
        pixels = pixels[..., 0] if pixels.shape[2] == 1 else pixels[..., :3]
    values = pixels.astype(np.float64)
    return np.asarray((values - values.min()) / (np.ptp(values) or 1))
