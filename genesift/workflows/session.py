"""An open database, local or remote, with the knowledge pulled from it so far."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from filelock import FileLock

from genesift.errors import GenesiftError
from genesift.folders import home_folder, private_folder
from genesift.graph import runs, schema
from genesift.graph.connection import REMOTE_PATIENCE, Address, Connection, GraphChanged
from genesift.graph.turn import Turn, take_turn
from genesift.graph.version import knowledge_version
from genesift.server.local import LocalServer

if TYPE_CHECKING:
    from genesift.graph.snapshot import Snapshot

P = ParamSpec("P")
T = TypeVar("T")

ATTEMPTS = 5


class Session:
    """Connects at first use. `remote` is None for the home folder's own server."""

    def __init__(self, home: Path, remote: Address | None = None, demo: bool = False) -> None:
        self.home, self.remote = home, remote
        place = f"{remote.uri} {remote.username} {remote.database}" if remote else "local"
        self.cache = home / "cache" / hashlib.sha256(place.encode()).hexdigest()[:12]
        self._server = None if remote else LocalServer(home, demo)
        self._connection: Connection | None = None
        self._snapshot: Snapshot | None = None
        self._server_pid: int | None = None

    @classmethod
    def open(
        cls,
        uri: str | None,
        username: str | None,
        password: str | None,
        database: str | None,
        home: str | os.PathLike[str] | None,
        demo: bool,
    ) -> Self:
        folder = home_folder(home, demo)
        if demo or not (uri := uri or os.environ.get("NEO4J_URI")):
            return cls(folder, demo=demo)
        login = (
            username or os.environ.get("NEO4J_USERNAME") or "neo4j",
            password or os.environ.get("NEO4J_PASSWORD", ""),
        )
        return cls(folder, Address(uri, *login, database or os.environ.get("NEO4J_DATABASE") or None))

    @property
    def server(self) -> LocalServer:
        if self._server is None:
            raise GenesiftError("This works on the local database only, and NEO4J_URI names another server.")
        return self._server

    @property
    def connection(self) -> Connection:
        """A checked connection. The local server is started if it is not running, also after a crash."""
        if self._server and ((process := self._server.process()) is None or process.pid != self._server_pid):
            self.close()
        if self._connection is None:
            connection = Connection(self.remote, REMOTE_PATIENCE) if self.remote else Connection(self._start())
            try:
                schema.check(connection)
            except GenesiftError:
                connection.close()
                raise
            self._connection = connection
        return self._connection

    def snapshot(self, refresh: bool = False) -> "Snapshot":
        """The knowledge as it is now. With `refresh`, nothing that was pulled before is used."""
        from genesift.graph.pulls import Pulls
        from genesift.graph.snapshot import Snapshot

        connection = self.connection
        if refresh:
            self.forget()
        version, bookmarks = knowledge_version(connection)
        if self._snapshot is None or self._snapshot.version != version:
            self._snapshot = Snapshot(Pulls(connection.after(bookmarks)), version, self.cache / "pulls")
        return self._snapshot

    @contextmanager
    def turn_to_load(self) -> Iterator[Turn]:
        """Loads take turns, since each plans against what the last one left.

        The turn is taken in the database. This home's lock also covers the offline importer, which stops the server.
        """
        with FileLock(private_folder(self.cache) / "load.lock"), take_turn(self.connection) as turn:
            yield turn

    def was_given(self, sha256: str) -> bool:
        """Whether a file with this checksum is an input of a stored run, or a loaded source."""
        inputs = {digest for run in runs.stored(self.connection) for digest in run.details.inputs.values()}
        return sha256 in inputs | {record["source"]["sha256"] for record in self.connection("pull/sources")}

    def forget(self) -> None:
        """Drop all that was pulled, so that it is pulled again."""
        shutil.rmtree(self.cache / "pulls", ignore_errors=True)
        self._snapshot = None

    def close(self) -> None:
        """Close the connection. The local server keeps running."""
        if self._connection:
            self._connection.close()
        self._connection = self._snapshot = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def _start(self) -> Address:
        ports = self.server.start()
        self._server_pid = process.pid if (process := self.server.process()) else None
        return Address(ports.uri, password=self.server.password, database="neo4j")


def consistent(step: Callable[Concatenate[Session, P], T]) -> Callable[Concatenate[Session, P], T]:
    """Start a step again if a load changed the sources while it was pulling them."""

    @wraps(step)
    def retried(db: Session, /, *args: P.args, **kwargs: P.kwargs) -> T:
        for _ in range(ATTEMPTS - 1):
            try:
                return step(db, *args, **kwargs)
            except GraphChanged:
                continue
        return step(db, *args, **kwargs)

    return retried
