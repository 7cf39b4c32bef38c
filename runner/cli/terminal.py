"""Plain text on the terminal: messages, tables and progress."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer

# Control characters but for the line feed, marks that reverse the text, and bytes of file names that are not text.
STEERING = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def say(text: str = "", *, err: bool = False) -> None:
    """Print text that may come from packs and file names, without characters that would steer the terminal."""
    typer.echo(STEERING.sub("?", text), err=err)


def table(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A function that shows the current step on standard error. Also says when kernels have to be compiled."""
    from numba.core import event

    class CompileNotice(event.Listener):
        is_shown = False

        def on_start(self, event: Any) -> None:
            if not self.is_shown:
                self.is_shown = True
                clear()
                say("Compiling the numerical kernels. This happens once after an install.", err=True)

        def on_end(self, event: Any) -> None:
            pass

    def clear() -> None:
        if sys.stderr.isatty():
            typer.echo("\r\x1b[K", err=True, nl=False)

    def show(step: str) -> None:
        clear()
        typer.echo(f"{step} ... ", err=True, nl=False)

    try:
        with event.install_listener("numba:compile", CompileNotice()):
            yield show
    except KeyboardInterrupt:
        say("\nInterrupted. No run was written.", err=True)
        raise
    finally:
        clear()
        if not sys.stderr.isatty():
            say(err=True)
