"""The one exception that users are meant to read, and how its text names a parameter.

A message writes a parameter as ‹min_score›, or with a value as ‹method=heat›. Python users then read
`min_score` and `method='heat'`, and the command line spells the same message with its flags.
"""

import re
from collections.abc import Callable
from typing import TypeAlias

PARAMETER = re.compile(r"‹([a-z][a-z0-9_]*)(?:=([^‹›]*))?›")
Spelling: TypeAlias = Callable[[str, str | None], str]


def as_argument(name: str, value: str | None) -> str:
    if value is None:
        return f"`{name}`"
    return f"`{name}={value if value in ('True', 'False') else repr(value)}`"


class Message:
    """Text for a user, which may name parameters."""

    def __init__(self, text: str) -> None:
        self.text = text

    @property
    def parameters(self) -> list[str]:
        """The parameters that the text names."""
        return [found[1] for found in PARAMETER.finditer(self.text)]

    def spelled(self, spelling: Spelling) -> str:
        return PARAMETER.sub(lambda found: spelling(found[1], found[2]), self.text)

    def __str__(self) -> str:
        return self.spelled(as_argument)


class GenesiftError(Message, Exception):
    """Bad input or a failed precondition. The message names the cause and what to do about it."""


class GraphChanged(GenesiftError):
    """Someone wrote to the graph in the middle of a pull, which may therefore hold part of the old and the new."""


class Premature(GenesiftError):
    """A file cannot be loaded as things stand, though nothing need be wrong with it."""
