"""One load at a time, from whichever machine.

The turn is an open transaction that has made a node with a unique name, and is never committed. Another that makes the
same node waits for it. Neo4j ends the transaction when its client dies, so no lock is ever left behind.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from genesift.cypher import cypher
from genesift.errors import GenesiftError
from genesift.graph.connection import Connection
from genesift.notes import log


@dataclass(frozen=True)
class Turn:
    _transaction: neo4j.Transaction

    def confirm(self) -> None:
        """A dropped connection or a new leader ends the turn, and another load may have gone ahead since."""
        try:
            self._transaction.run("RETURN 1").consume()
        except (DriverError, Neo4jError) as error:
            raise GenesiftError(
                "The connection to Neo4j was lost, and nothing was changed. Run the command again."
            ) from error

    def end(self) -> None:
        with suppress(DriverError, Neo4jError):  # A lost connection has ended it already.
            self._transaction.close()


@contextmanager
def take_turn(connection: Connection) -> Iterator[Turn]:
    if connection("schema/marker")[0]["epoch"] is None:
        connection("schema/unique_marker")
    waiting = threading.Timer(2, log.info, ["Waiting for another load to finish"])
    with ExitStack() as held:
        session = held.enter_context(connection.session())
        waiting.start()
        try:
            transaction = session.begin_transaction(timeout=0)
            held.callback((turn := Turn(transaction)).end)
            transaction.run(cypher("load/take_turn")).consume()
        finally:
            waiting.cancel()
        yield turn
