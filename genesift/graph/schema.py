"""The marker that makes a database ours, and the version of the knowledge in it."""

import base64
import re
import secrets
from collections.abc import Iterable

from genesift.cypher import cypher, for_label
from genesift.errors import GenesiftError
from genesift.graph.connection import Connection
from genesift.graph.migrations import migrate
from genesift.graph.stored import FORMAT
from genesift.model.kinds import KINDS, LABELS, Shape

# A bookmark is "FB:" and, in base64 and PackStream, a list of database UUIDs, each with its last transaction.
GRAPH_STATE = rb"\xcc\x10(.{16})(?:([\x00-\x7f])|\xc9(.{2})|\xca(.{4})|\xcb(.{8}))"
ONE_GRAPH = re.compile(rb"\x91" + GRAPH_STATE + rb"\x90", re.DOTALL)


def check(connection: Connection) -> None:
    """Refuse a database that is someone else's or of a later release, and migrate one of an earlier release."""
    found = connection("schema/marker")[0]["format"]
    if found is None and (taken := [record["label"] for record in connection("schema/taken_labels", labels=LABELS)]):
        if connection("schema/marker")[0]["format"] is not None:  # Another command's first load wrote them just now.
            return
        raise GenesiftError(
            f"This database has {' and '.join(taken)} nodes that genesift did not write, so it was left untouched. "
            "Use another database, or unset NEO4J_URI for the local one."
        )
    if found is not None and found > FORMAT:
        raise GenesiftError(
            f"This database is in format {found}, from a newer genesift; this one reads format {FORMAT}. "
            "Upgrade genesift."
        )
    if found is not None:
        migrate(connection, found)


def is_empty(connection: Connection) -> bool:
    return bool(connection("schema/is_empty")[0]["empty"])


def is_complete(connection: Connection) -> bool:
    """Whether the database has the constraints of every kind of knowledge, some of which a later release may add."""
    marker = connection("schema/marker")[0]
    return marker["epoch"] is not None and set(LABELS) <= set(marker["labels"] or [])


def create(connection: Connection, run_properties: list[str]) -> None:
    connection("schema/reserve_names", properties=run_properties)
    sets = [kind.link.end for kind in KINDS.values() if kind.shape is Shape.SETS]
    statements = [
        *cypher("schema/create").split(";\n"),
        *(cypher(for_label("schema/unique_ids", label)) for label in LABELS),
        *(cypher(for_label("schema/index_names", label)) for label in sets),
    ]
    with connection.session() as session:
        for statement in statements:
            session.execute_write(lambda transaction, text: transaction.run(text).consume(), statement)
    connection.write(lambda run: run("schema/mark", format=FORMAT, labels=LABELS))


def knowledge_version(connection: Connection) -> str:
    """A text that changes with every committed write, whoever makes it, except those that only store runs."""
    with connection.session() as session:
        previous = None
        for _ in range(5):
            marker = session.run(cypher("schema/marker")).single(strict=True)
            bookmarks = session.last_bookmarks().raw_values
            # Only if nothing was committed between two readings does the marker belong to the bookmark.
            if bookmarks and bookmarks == previous:
                return f"{marker['epoch']} {_position(bookmarks, marker['run_writes'] or 0)}"
            previous = bookmarks
    return secrets.token_hex()


def _position(bookmarks: Iterable[str], run_writes: int) -> str:
    """The number of other transactions. A bookmark of unknown form stands for itself, which is slower but safe."""
    text = " ".join(sorted(bookmarks))
    if re.fullmatch(r"FB:([\w+/]{4})*([\w+/=]{4})", text) and (
        state := ONE_GRAPH.fullmatch(base64.b64decode(text[3:]))
    ):
        database, *spellings = state.groups()
        return f"{database.hex()} {int.from_bytes(b''.join(filter(None, spellings))) - run_writes}"
    return text
