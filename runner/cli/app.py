"""The `tumorules` command."""

import os
import signal
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from tumorules.kb.errors import InputError
from tumorules.runner.cli.terminal import say

# Each is a module here that holds a function, or a group of commands, under the same name.
COMMANDS = ("demo", "segment", "inspect", "explain", "replay", "evaluate", "batch", "studio", "rules")

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for name in COMMANDS:
    if find_spec(f"tumorules.runner.cli.{name}"):
        command = getattr(import_module(f"tumorules.runner.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"tumorules {version('tumorules')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Segment brain tumors in MRI by rules that you can read, edit and audit. A research tool, not a medical device.

    Exit status: 0 done, 1 a check failed, 2 bad input or a bad pack.
    """


def main() -> None:
    # Our matrices are tiny, and idle BLAS threads would spin on the cores that the kernels need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that half-written output is removed
    try:
        app()
    except (InputError, OSError) as error:
        say(f"Error: {error}", err=True)
        sys.exit(2)
    except MemoryError:
        say("Error: out of memory. Close other programs, or resample the exam to larger voxels.", err=True)
        sys.exit(2)
