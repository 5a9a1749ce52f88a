"""Where genesift keeps things on this machine."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def home_folder(chosen: str | os.PathLike[str] | None = None, demo: bool = False) -> Path:
    """The user's database, its password and its caches. `GENESIFT_HOME` moves it."""
    chosen = chosen or os.environ.get("GENESIFT_HOME") or platformdirs.user_data_dir("genesift", appauthor=False)
    return Path(chosen).expanduser().resolve() / ("demo" if demo else "")


def downloads_folder() -> Path:
    """The server and the reference files, which all homes share. `GENESIFT_DOWNLOADS` moves it."""
    chosen = os.environ.get("GENESIFT_DOWNLOADS") or platformdirs.user_cache_dir("genesift", appauthor=False)
    return Path(chosen).expanduser().resolve()


def private_folder(path: Path) -> Path:
    """Create a folder that only its owner can enter."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft beside the path, with the same ending. It takes the path's place only if all goes well."""
    draft = path.with_name(f".draft-{secrets.token_hex(4)}-{path.name[-100:]}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, *parts: bytes) -> None:
    """Write a file that only its owner can read, whole or not at all."""
    with replacing(path) as draft:
        draft.touch(0o600)
        with draft.open("wb") as file:
            file.writelines(parts)
