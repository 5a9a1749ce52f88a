"""One loaded file."""

import secrets
from dataclasses import dataclass
from typing import NamedTuple


class SourceKey(NamedTuple):
    """What no two ready sources share. `name` is in lower case."""

    kind: str
    species: int | None
    name: str


@dataclass(frozen=True)
class Source:
    """A file that was loaded, or is being loaded.

    `state` is `incomplete` until the load has finished, then `ready`, and `retired` while it is deleted.

    `options` describes the choices with which the file was read, and `terms` its terms of use.
    """

    id: str
    name: str
    kind: str
    species: int | None
    file: str
    sha256: str
    options: str = ""
    rows: int = 0
    state: str = "incomplete"
    version: str | None = None
    terms: str | None = None
    default: bool = False

    @property
    def key(self) -> SourceKey:
        return SourceKey(self.kind, self.species, self.name.casefold())


def new_source_id() -> str:
    """Short, because every relationship carries one, and Neo4j stores short strings inside the record."""
    return secrets.token_hex(4)
