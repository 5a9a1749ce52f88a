"""The command line: parse, call the Python API, print. Heavy imports wait until a command needs them."""

import gc
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from genesift import __version__
from genesift.cli import benchmark, database, knowledge, rank, results
from genesift.cli.commands import App, as_flag
from genesift.cli.context import state
from genesift.errors import GenesiftError, Message
from genesift.notes import log, printable

app = App("Tells a geneticist which genes to follow up. Start with `genesift demo`.")
for commands in (rank.top_level, knowledge.app, results.app, database.top_level):
    app.add_typer(commands)
app.add_typer(rank.app, name="rank")
app.add_typer(knowledge.sources_app, name="sources")
app.add_typer(results.runs_app, name="runs")
app.add_typer(benchmark.app, name="benchmark")
app.add_typer(database.app, name="db")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"genesift {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    demo: Annotated[bool, typer.Option("--demo", help="Use the demo's database.")] = False,
    snapshot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rank from this snapshot, with no server.", show_default=False)
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", is_eager=True, callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    state.demo, state.snapshot = demo, snapshot


class _Stderr(logging.Handler):
    """Looks up sys.stderr for each note, because a progress bar swaps it."""

    def emit(self, record: logging.LogRecord) -> None:
        record.args = tuple(each.spelled(as_flag) if isinstance(each, Message) else each for each in record.args or ())
        print(printable(record.getMessage()), file=sys.stderr)


def main() -> None:
    # Importing pandas and friends allocates a great deal and frees nothing, so collecting meanwhile is wasted.
    gc.set_threshold(200_000)
    log.addHandler(_Stderr())
    log.setLevel(logging.INFO)
    try:
        app()
    except GenesiftError as error:
        sys.exit(printable(f"Error: {error.spelled(as_flag)}"))
    except OSError as error:
        place = f": {os.fsdecode(error.filename)}" if error.filename else ""
        sys.exit(printable(f"Error: {error.strerror or error}{place}"))
    except MemoryError:
        sys.exit("Error: there is not enough memory for this input.")
    finally:
        state.close()
        gc.freeze()
