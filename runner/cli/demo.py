"""The demo command."""

from pathlib import Path
from typing import Annotated

import typer

from tumorules.runner.cli import options
from tumorules.runner.cli.terminal import progress, say, table


def demo(
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", metavar="OUT", help="Keep the run here, and the phantom in OUT/phantom."),
    ] = None,
    force: options.Force = False,
) -> None:
    """Make a phantom head with a tumor, segment it, and compare the result with its truth."""
    from tumorules.runner.demo.run import run_demo

    with progress() as show:
        scores = run_demo(out, force=force, progress=show)
    rows = [(s.group, f"{s.found_ml:.1f} mL", f"{s.true_ml:.1f} mL", f"{s.dice:.2f}") for s in scores]
    say(table([("Region", "Found", "Truth", "Dice"), *rows]))
    say(f"\nTo audit it, open {out / 'report.html'}." if out else "\nAdd `-o demo` to keep the run and its report.")
