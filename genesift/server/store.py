"""Work on the local database's files, with the server stopped: back up, restore and import."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from genesift.errors import GenesiftError
from genesift.notes import log, progress
from genesift.server import recovery
from genesift.server.local import LocalServer

DATABASE = "neo4j"


def back_up(server: LocalServer, path: Path) -> None:
    # A start comes first, because it recovers a database that crashed, which the admin tool would refuse.
    with _stopped(server, recover=True):
        scratch = server.scratch_beside(path)
        try:
            with progress("Backing up"):
                server.admin("database", "dump", DATABASE, f"--to-path={scratch}")
            (dump,) = scratch.iterdir()
            dump.chmod(0o600)
            dump.replace(path)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def restore(server: LocalServer, path: Path) -> None:
    """The present database is never started, since it may be one that cannot start."""

    def load(folder: Path) -> None:
        shutil.copyfile(path, folder / f"{DATABASE}.dump")
        try:
            server.admin("database", "load", DATABASE, f"--from-path={folder}", folder=folder)
        except GenesiftError as error:
            raise GenesiftError(
                f"{path}: Neo4j cannot load this as a backup, so nothing was changed. {error}"
            ) from error

    with _stopped(server):
        with progress("Restoring"):
            _rebuild(server, load)
        try:
            server.start()
        except GenesiftError:
            if not recovery.blames_system_database(server.console.read_text(encoding="utf-8", errors="replace")):
                raise
            _set_system_database_aside(server)
            server.start()


def import_files(server: LocalServer, write_files: Callable[[Path], list[str]]) -> None:
    """Replace the database by what the offline importer makes of some files."""

    def run_importer(folder: Path) -> None:
        server.admin("database", "import", "full", DATABASE, *write_files(folder), folder=folder)

    with _stopped(server), progress("Importing"):
        _rebuild(server, run_importer)


def _rebuild(server: LocalServer, build: Callable[[Path], None]) -> None:
    """Build a whole data folder beside the present one and swap them, so that a failure loses nothing."""
    server.prepare()
    scratch = server.scratch
    try:
        shutil.copytree(server.data, scratch / "data", ignore=lambda _, names: {DATABASE} & set(names))
        build(scratch)
        (scratch / "data").rename(server.next_data)
        server.data.rename(scratch / "former")
        server.next_data.rename(server.data)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _set_system_database_aside(server: LocalServer) -> None:
    """No backup has Neo4j's own database, which holds the users. Neo4j makes a new one, with our password."""
    aside = Path(tempfile.mkdtemp(dir=server.folder, prefix="damaged-system-"))
    for part in (server.data / "databases" / "system", server.data / "transactions" / "system"):
        if part.exists():
            part.rename(aside / part.parent.name)
    log.warning("Neo4j's system database was damaged too, and is made anew. The old one is in %s", aside)


@contextmanager
def _stopped(server: LocalServer, recover: bool = False) -> Iterator[None]:
    """A server that was running is started again afterwards."""
    with server.lock:
        was_running = server.process() is not None
        if recover:
            server.start()
        server.stop()
        try:
            yield
        finally:
            if was_running:
                server.start()
