"""`whywhere train`."""

from pathlib import Path
from typing import Any

import click

from whywhere.cli import inputs, output
from whywhere.errors import InputError


@click.command()
@click.option("--target", required=True, help="The column to predict.")
@click.option("--learner", default="random_forest", show_default=True)
@click.option("--feature", "features", multiple=True, help="Default: every usable column.")
@click.option("--task", type=click.Choice(["classification", "regression"]))
@click.option("--explain-share", default=0.25, show_default=True, help="The rows to hold out.")
@click.option("--seed", default=0, show_default=True)
@click.option("--output", type=click.Path(path_type=Path), required=True, help="A new folder.")
@inputs.table_options
def train(**options: Any) -> None:
    """Train a model on a part of FILE.

    Writes model.joblib, training.parquet (the background) and explain.parquet (the held-out rows).
    """
    from whywhere.models import training
    from whywhere.models.binding import bind
    from whywhere.models.scores import scores

    table, target, folder = (
        inputs.read(options["file"], options),
        options["target"],
        options["output"],
    )
    if folder.exists():
        raise InputError(f"{folder} exists already. Name a new folder with --output.")
    trained = training.train(
        table,
        target=target,
        learner=options["learner"],
        features=list(options["features"]) or None,
        task=options["task"],
        explain_share=options["explain_share"],
        random_state=options["seed"],
    )
    held_out = table.iloc[trained.explain_rows]
    try:
        folder.mkdir(parents=True)
        training.save_model(trained.model, folder / "model.joblib")
        table.iloc[trained.training_rows].to_parquet(folder / "training.parquet", index=False)
        held_out.to_parquet(folder / "explain.parquet", index=False)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
    predictions = bind(trained.model, table, target=target).predict(held_out)
    output.say(f"Wrote {folder}. On the {len(held_out):,} held-out rows:")
    for name, value in scores(held_out[target], predictions).items():
        output.say(f"  {name}: {value:.4g}")
