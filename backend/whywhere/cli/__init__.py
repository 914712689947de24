"""The command line. Commands import the library when they run, so that `--help` is instant."""

import atexit
import gc
from typing import Any

import click

from whywhere.cli.audit import check, fairness, report
from whywhere.cli.backup import backup, restore
from whywhere.cli.explain import explain, summarize
from whywhere.cli.explain_image import explain_image
from whywhere.cli.explore import explore
from whywhere.cli.serve import serve, worker
from whywhere.cli.train import train
from whywhere.cli.users import user
from whywhere.cli.why_here import why_here
from whywhere.errors import InputError


class Mistake(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise Mistake(str(error)) from None


@click.group(
    cls=Commands,
    commands=[
        serve,
        explore,
        explain,
        explain_image,
        summarize,
        why_here,
        fairness,
        report,
        check,
        train,
        worker,
        user,
        backup,
        restore,
    ],
)
@click.version_option(package_name="whywhere")
@click.pass_context
def main(context: click.Context) -> None:
    """Why did a model predict this row, and where does it behave differently?"""
    if context.invoked_subcommand not in ("serve", "worker"):
        # A short command would spend a fifth of its time on collecting among imported objects.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
