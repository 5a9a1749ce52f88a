"""A connection to one database, with the driver's errors put into words."""

import logging
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

from genesift.cypher import Query, cypher
from genesift.errors import GenesiftError, GraphChanged

T = TypeVar("T")

CONNECT_SECONDS = 4
# For how many seconds to try again. A cluster has no leader for 20 to 23 s after it has lost one.
LOCAL_PATIENCE, REMOTE_PATIENCE = 5, 40
PAUSE_SECONDS = 0.5

# The driver warns of every retry. We report the outcome instead.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Address:
    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None

    def __post_init__(self) -> None:
        if "@" in self.uri:
            raise GenesiftError("Take the login out of the Neo4j address, and set NEO4J_USERNAME and NEO4J_PASSWORD.")


@dataclass(frozen=True)
class Transaction:
    """Runs packaged queries, by name."""

    inner: neo4j.ManagedTransaction

    def __call__(self, query: Query, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self.inner.run(cypher(query), parameters))


class Connection:
    """Runs the packaged queries. `patience` is for how many seconds a failure that may pass is tried again.

    `token` tells this connection from any other.
    """

    def __init__(self, address: Address, patience: float = LOCAL_PATIENCE) -> None:
        self.address, self.patience, self.token = address, patience, secrets.token_hex(8)
        self._bookmarks: neo4j.Bookmarks | None = None
        self._has_answered = False
        with self._explained():
            try:
                self._driver = neo4j.GraphDatabase.driver(
                    address.uri,
                    auth=(address.username, address.password) if address.password else None,
                    connection_timeout=CONNECT_SECONDS,
                    connection_acquisition_timeout=2 * CONNECT_SECONDS,
                    max_transaction_retry_time=patience,
                    initial_retry_delay=0.05,
                    notifications_min_severity="OFF",
                    telemetry_disabled=True,
                )
            except ValueError as error:
                raise GenesiftError(f"'{address.uri}' is not a Neo4j address: {error}") from None

    def close(self) -> None:
        self._driver.close()

    def after(self, bookmarks: neo4j.Bookmarks) -> "Connection":
        """The same connection, whose queries wait for all transactions up to the bookmarks.

        Neo4j counts a transaction before it has applied it, and a query in that gap would see a part of it.
        """
        waiting = copy(self)
        waiting._bookmarks = bookmarks
        return waiting

    def caught_up(self) -> "Connection":
        """The same connection, `after` all that has been committed so far."""

        def latest() -> neo4j.Bookmarks:
            with self.session() as session:
                session.run("RETURN 1").consume()
                return session.last_bookmarks()

        return self.after(self.retried(latest))

    @contextmanager
    def session(self, **settings: Any) -> Iterator[neo4j.Session]:
        """By default routed to a cluster's leader, for reads too: a follower may lag behind what we just wrote."""
        with (
            self._explained(),
            self._driver.session(database=self.address.database, bookmarks=self._bookmarks, **settings) as session,
        ):
            yield session
        self._has_answered = True

    def stream(self, query: Query, /, **parameters: Any) -> Iterator[neo4j.Record]:
        """Run one packaged query in a transaction of its own."""
        with self.session(fetch_size=-1) as session:
            yield from session.run(cypher(query), parameters)

    def __call__(self, query: Query, /, **parameters: Any) -> list[neo4j.Record]:
        """The query must be safe to repeat."""
        return self.retried(lambda: list(self.stream(query, **parameters)))

    def retried(self, work: Callable[[], T]) -> T:
        """Try again while the server is away or has no leader. An address that never answered fails at once."""
        deadline = time.monotonic() + self.patience
        while True:
            try:
                return work()
            except GenesiftError as error:
                cause = error.__cause__
                may_pass = isinstance(cause, DriverError | Neo4jError) and cause.is_retryable()
                never_there = isinstance(cause, ServiceUnavailable) and not self._has_answered
                if not may_pass or never_there or isinstance(error, GraphChanged) or time.monotonic() > deadline:
                    raise
            time.sleep(PAUSE_SECONDS)

    def write(self, work: Callable[[Transaction], T]) -> T:
        """One transaction, tried again after a deadlock or a change of leader."""
        with self.session() as session:
            return session.execute_write(lambda inner: work(Transaction(inner)))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise GenesiftError(
                f"Neo4j at {self.address.uri} refused the login of '{self.address.username}'. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except (ServiceUnavailable, SessionExpired) as error:
            raise GenesiftError(
                f"Neo4j at {self.address.uri} does not answer. Check the address, or run the command again: "
                "nothing half-written is ever used."
            ) from error
        except Neo4jError as error:
            raise _in_words(error) from error
        except DriverError as error:
            raise GenesiftError(f"Cannot use Neo4j at {self.address.uri}: {error}") from error


def _in_words(error: Neo4jError) -> GenesiftError:
    said = f"Neo4j says: {(error.message or '').strip()}"
    if re.search("Outdated|EntityNotFound", error.code or ""):
        return GraphChanged(said)
    if re.search("DatabaseUnavailable|Transaction(CommitFailed|LogError|StartFailed)", error.code or ""):
        return GenesiftError(f"{said} If its disk is full, free some space, run `genesift db stop`, and try again.")
    return GenesiftError(said)
