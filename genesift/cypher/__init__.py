"""Every query, as a .cypher file. `queries/` is for analysts, and `browser/` has the style and the guide.

Cypher's parameters cannot stand for a label without losing its index. So a query that serves every kind of knowledge
has blanks such as %start%, which are filled from the table of kinds, and never with a user's text.
"""

import re
from functools import cache
from pathlib import Path
from typing import LiteralString, NamedTuple, TypeAlias, cast

from genesift.model.kinds import LABELS, Link

FOLDER = Path(__file__).parent


class Filled(NamedTuple):
    """A packaged query, and what goes in its blanks."""

    name: LiteralString
    blanks: dict[str, str]


Query: TypeAlias = LiteralString | Filled


def cypher(query: Query) -> LiteralString:
    """The text of a packaged query. Only a literal can name one, so no user's text becomes Cypher."""
    name, blanks = query if isinstance(query, Filled) else (query, {})
    blanks = blanks | {"all_labels": "|".join(LABELS)}
    return cast(LiteralString, re.sub(r"%(\w+)%", lambda blank: blanks[blank[1]], _text(name)))  # type: ignore[redundant-cast]


def for_label(name: LiteralString, label: str) -> Filled:
    return Filled(name, {"label": LABELS[LABELS.index(label)]})


def for_link(name: LiteralString, link: Link) -> Filled:
    values = ["source: $source", *(f"{each}: $properties.{each}[row]" for each in link.properties)]
    values += [f"{link.name_property}: $name"] if link.name_property else []
    ends = {"start": link.start, "type": link.type, "end": link.end, "arrow": ">" * link.directed}
    return Filled(name, ends | {"properties": ", ".join(values)})


@cache
def _text(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")
