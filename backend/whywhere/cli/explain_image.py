"""`whywhere explain-image`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from whywhere.cli import inputs, method_output, output
from whywhere.cli.methods import lime_options
from whywhere.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from whywhere.why.lime.image import ImageLime

side = click.IntRange(1, 2_048)


@click.command("explain-image")
@click.argument("image", type=inputs.model_path)
@click.option("--model", type=inputs.model_path, required=True)
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), help="Save the overlay.")
@click.option("--size", type=(side, side), metavar="WIDTH HEIGHT", help="Resize for the model.")
@click.option("--grey/--colour", default=None, help="One channel or three. Default: as the file.")
@click.option("--white", default=255.0, show_default=True, help="The model's value for white.")
@click.option("--segments", default=50, show_default=True, help="About how many superpixels.")
@click.option("--for-class", help="Default: the predicted class.")
@click.option("--class", "classes", multiple=True, help="The name of each class, in order.")
@lime_options
@click.option("--seed", default=0, show_default=True)
@click.option("--format", type=click.Choice(["table", "json"]), default="table")
@click.option("--trust", is_flag=True, help="Run the model even if it cannot be confined.")
def explain_image(**options: Any) -> None:
    """Explain a model's prediction for IMAGE by its superpixels, with LIME."""
    from whywhere.models.loading import load_model
    from whywhere.why.lime.image import lime_image

    pixels = _read(options["image"], options["size"], options["grey"]) * (options["white"] / 255)
    with load_model(options["model"], trust=options["trust"]) as model:
        found = lime_image(
            model.run_images,
            pixels,
            options["for_class"],
            options["max_features"],
            options["samples"],
            segments=options["segments"],
            classes=options["classes"] or model.signature.classes,
            random_state=options["seed"],
        )
    if options["format"] == "json":
        output.print_json(found.to_dict())
    else:
        method_output.print_prediction(options["model"], found.to_dict())
        method_output.print_lime(found.to_dict())
    if options["plot"]:
        _save(found, options["plot"])


def _read(path: Path, size: tuple[int, int] | None, grey: bool | None) -> NDArray[Any]:
    import numpy as np
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as file:
            grey = Image.getmodebase(file.mode) == "L" if grey is None else grey
            # Cameras store a turned photograph as a note beside the pixels.
            image = ImageOps.exif_transpose(file)
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"Cannot read {path.name!r} as an image: {error}") from None
    if image.mode.startswith("I;16"):  # convert() would clip these values instead of scaling them.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    image = image.convert("L" if grey else "RGB")
    return np.asarray(image.resize(size) if size else image, dtype=np.float32)


def _save(found: ImageLime, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 6), layout="constrained")
    found.plot(ax=figure.subplots())
    try:
        figure.savefig(path, dpi=150)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot save the plot as {str(path)!r}: {error}") from None
