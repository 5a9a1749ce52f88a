"""The version of the knowledge in a database, which says whether a cached pull is still right.

Neo4j's bookmark has the number of its last transaction, and our marker counts those that left the knowledge alone.
Their difference, the position, moves with every other write, whoever makes it. A database that is rolled back can reach
a position twice, with other contents. So the first to see a position writes a random stamp for it on the marker, and
the version is that stamp.
"""

import base64
import re
import secrets
from collections.abc import Iterable

from neo4j import Bookmarks, Record

from genesift.cypher import cypher
from genesift.errors import GenesiftError
from genesift.graph.connection import Connection

# A bookmark is "FB:" and, in base64 and PackStream, a list of database UUIDs, each with its last transaction.
GRAPH_STATE = rb"\xcc\x10(.{16})(?:([\x00-\x7f])|\xc9(.{2})|\xca(.{4})|\xcb(.{8}))"
ONE_GRAPH = re.compile(rb"\x91" + GRAPH_STATE + rb"\x90", re.DOTALL)
ATTEMPTS = 5


def knowledge_version(connection: Connection) -> tuple[str, Bookmarks]:
    """The version, and the bookmarks after which all of it can be read."""
    for _ in range(ATTEMPTS):
        marker, bookmarks = connection.retried(lambda: _marker_now(connection))
        if marker is None:
            break
        position = _position(bookmarks.raw_values, marker["run_writes"] or 0)
        seen = f"{marker['epoch']} {position or sorted(bookmarks.raw_values)}"
        if marker["stamped_at"] == seen:
            return marker["stamp"], bookmarks
        if position is None or marker["epoch"] is None or not _stamp(connection, seen):
            # Without a stamp, the position is trusted only for as long as this connection lasts.
            return f"{seen} {connection.token}", bookmarks
    return secrets.token_hex(), bookmarks


def _marker_now(connection: Connection) -> tuple[Record | None, Bookmarks]:
    """The marker belongs to the bookmarks only if nothing was committed between two readings. Otherwise it is None."""
    with connection.session() as session:
        previous = None
        for _ in range(ATTEMPTS):
            marker = session.run(cypher("schema/marker")).single(strict=True)
            bookmarks = session.last_bookmarks()
            if bookmarks and bookmarks.raw_values == previous:
                return marker, bookmarks
            previous = bookmarks.raw_values
    return None, bookmarks


def _stamp(connection: Connection, position: str) -> bool:
    """False if we cannot write, as a user who may only read, or on a full disk."""
    try:
        connection.write(lambda run: run("schema/stamp", position=position))
    except GenesiftError:
        return False
    return True


def _position(bookmarks: Iterable[str], run_writes: int) -> str | None:
    """The number of other transactions. None for a bookmark whose form we do not know."""
    text = " ".join(sorted(bookmarks))
    if re.fullmatch(r"FB:([\w+/]{4})*([\w+/=]{4})", text) and (
        state := ONE_GRAPH.fullmatch(base64.b64decode(text[3:]))
    ):
        database, *spellings = state.groups()
        return f"{database.hex()} {int.from_bytes(b''.join(filter(None, spellings))) - run_writes}"
    return None
