"""Notes and progress for the user. Both go to stderr, so that stdout carries results alone."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from genesift.errors import Message

log = logging.getLogger("genesift")


def printable(text: object) -> str:
    """Text from a user's file may hold escapes, which would steer the terminal that shows it."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", str(text))


def advise(text: str) -> None:
    """Tell the user something that names a parameter. It is no part of a run's notes, which outlive the command."""
    log.info("%s", Message(text))


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a progress bar on a terminal, and yield the function that advances it."""
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), *Progress.get_default_columns()[1:]
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(printable(description), total=total)
        yield lambda steps: bar.advance(task, steps)


class Notes(list[str]):
    """What a run tells the user as it goes, kept for its report."""

    def __init__(self, quiet: bool = False) -> None:
        self.quiet = quiet

    def add(self, *sentences: str) -> None:
        for sentence in sentences:
            log.log(logging.DEBUG if self.quiet else logging.INFO, "%s", sentence)
            self.append(sentence)
