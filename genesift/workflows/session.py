"""An open database, local or remote, or a snapshot of one, with the knowledge pulled from it so far."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from genesift.errors import GenesiftError, GraphChanged
from genesift.folders import home_folder, private_folder

# A job that ranks from a snapshot should not wait for the driver and the server's tools to be imported.
if TYPE_CHECKING:
    from genesift.graph.connection import Address, Connection
    from genesift.graph.snapshot import Snapshot
    from genesift.graph.snapshot_file import FileSnapshot
    from genesift.graph.turn import Turn
    from genesift.server.local import LocalServer

P = ParamSpec("P")
T = TypeVar("T")

ATTEMPTS = 5


class Session:
    """Connects at first use. `remote` is None for the home folder's own server. With a `file`, there is no server."""

    def __init__(self, home: Path, remote: Address | None = None, demo: bool = False, file: Path | None = None) -> None:
        self.home, self.remote, self._is_demo, self._file = home, remote, demo, file
        place = f"{remote.uri} {remote.username} {remote.database}" if remote else "snapshots" if file else "local"
        self.cache = home / "cache" / hashlib.sha256(place.encode()).hexdigest()[:12]
        self._opened_file: FileSnapshot | None = None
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
        snapshot: str | os.PathLike[str] | None,
    ) -> Self:
        folder = home_folder(home, demo)
        if snapshot is not None:
            if uri or demo:
                raise GenesiftError("A snapshot takes the place of a database. Give one or the other.")
            return cls(folder, file=Path(snapshot).expanduser())
        if demo or not (uri := uri or os.environ.get("NEO4J_URI")):
            return cls(folder, demo=demo)
        from genesift.graph.connection import Address

        login = (
            username or os.environ.get("NEO4J_USERNAME") or "neo4j",
            password or os.environ.get("NEO4J_PASSWORD", ""),
        )
        return cls(folder, Address(uri, *login, database or os.environ.get("NEO4J_DATABASE") or None))

    @property
    def has_graph(self) -> bool:
        return self._file is None

    @cached_property
    def server(self) -> LocalServer:
        from genesift.server.local import LocalServer

        self._require_graph()
        if self.remote:
            raise GenesiftError("This works on the local database only, and NEO4J_URI names another server.")
        return LocalServer(self.home, self._is_demo)

    @property
    def connection(self) -> Connection:
        """A checked connection. The local server is started if it is not running, also after a crash."""
        from genesift.graph import schema
        from genesift.graph.connection import REMOTE_PATIENCE, Connection

        self._require_graph()
        if not self.remote and ((process := self.server.process()) is None or process.pid != self._server_pid):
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

    def pulled(self, refresh: bool = False) -> Snapshot:
        """The knowledge as it is now. With `refresh`, nothing that was pulled before is used."""
        if self._file:
            from genesift.graph.snapshot_file import FileSnapshot

            self._opened_file = self._opened_file or FileSnapshot(self._file, self.cache / "pulls")
            return self._opened_file
        from genesift.graph.pulls import Pulls
        from genesift.graph.snapshot import Snapshot
        from genesift.graph.version import knowledge_version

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
        from filelock import FileLock

        from genesift.graph.turn import take_turn

        self._require_graph()
        with FileLock(private_folder(self.cache) / "load.lock"), take_turn(self.connection) as turn:
            yield turn

    def was_given(self, sha256: str) -> bool:
        """Whether a file with this checksum is an input of a stored run, or a loaded source."""
        if not self.has_graph:
            return sha256 in {source.sha256 for source in self.pulled().sources}
        from genesift.graph import runs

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
        if self._opened_file:
            self._opened_file.archive.close()
        self._connection = self._snapshot = self._opened_file = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def _require_graph(self) -> None:
        if not self.has_graph:
            raise GenesiftError(
                "This needs the database, and a snapshot only has its knowledge. To explain or report a run that was "
                "ranked from a snapshot, give the file NAME.run that it was saved in."
            )

    def _start(self) -> Address:
        from genesift.graph.connection import Address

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
