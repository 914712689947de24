"""Run the benchmarks, and exit with 1 if a target is missed."""

from importlib import import_module

import click

from benchmarks.harness import Result

SUITES = [
    "subgroups",
    "analysis",
    "scale",
    "significance",
    "lace",
    "surrogates",
    "importing",
    "server",
    "browser",
    "startup",
    "resilience",
    "quality",
]


def describe(result: Result) -> str:
    bounds = {"≥": result.at_least, "≤": result.at_most}
    target = " ".join(f"{sign} {bound:g}" for sign, bound in bounds.items() if bound is not None)
    verdict = f" [{'met' if result.met else 'MISSED'}: {target}]" if target else ""
    return (
        f"  {result.case}: {result.measured:.4g} {result.unit}{verdict}  {result.detail}".rstrip()
    )


@click.command(help=__doc__)
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option("--quick", is_flag=True, help="Tiny inputs, only to show that the suites run.")
def main(suites: tuple[str, ...], quick: bool) -> None:
    missed = False
    for suite in suites or SUITES:
        click.echo(suite)
        for result in import_module(f"benchmarks.{suite}").run(quick):
            click.echo(describe(result))
            missed |= not (quick or result.met)
    raise SystemExit(missed)


if __name__ == "__main__":
    main()
