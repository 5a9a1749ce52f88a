"""Look after the local server and its data."""

import os
from pathlib import Path

from genesift.errors import GenesiftError
from genesift.graph import schema
from genesift.loader.document import existing_file
from genesift.report.destinations import check_writable
from genesift.server import store
from genesift.workflows.session import Session


def backup(db: Session, file: str | os.PathLike[str], replace: bool) -> Path:
    server, path = db.server, Path(file).expanduser().resolve()
    check_writable(file)
    if path.exists() and not replace:
        raise GenesiftError(f"{file} exists. Choose another name, or add ‹replace=True›.")
    store.back_up(server, path)
    return path


def restore(db: Session, file: str | os.PathLike[str], replace: bool) -> None:
    server, path = db.server, Path(file).expanduser()
    if not path.is_file():
        existing_file(file)
    with server.lock:
        if not replace and not schema.is_empty(db.connection):
            raise GenesiftError(
                "The database is not empty. Add ‹replace=True› to overwrite it, or restore into another GENESIFT_HOME."
            )
        store.restore(server, path)
        db.forget()
