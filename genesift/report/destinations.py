"""Where results may be written. A destination is checked before the work that fills it."""

import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from genesift.errors import GenesiftError
from genesift.folders import replacing
from genesift.loader.document import Document
from genesift.model.specs import FilePath

COMPRESSED = r"(\.(gz|bz2|xz|zip))?"


@dataclass(frozen=True)
class Content:
    """A kind of output. Its name must have one of the `endings`, and an earlier one is told by how it `begins`."""

    name: str
    endings: str
    advice: str
    begins: str
    is_table: bool = False

    def is_in(self, path: Path) -> bool:
        try:
            head = "\n".join(Document.sheets_of(path)[0].head[:50]) if self.is_table else _start_of(path)
        except GenesiftError:
            return False
        return re.match(self.begins, head, re.DOTALL) is not None


def table_of(name: str, columns: Sequence[str] = ()) -> Content:
    """A table that starts with these columns. Without any, it could be whichever table."""
    begins = "[\t,]".join(columns) + r"\b" if columns else r"(?!<)[^\0]*$"
    return Content(name, rf"\.xlsx|(\.(tsv|csv|txt|tab))?{COMPRESSED}", ".tsv, .csv or .xlsx", begins, is_table=True)


RANKING = table_of("a ranking", ["rank", "gene", "score"])
NETWORK = Content("a GraphML network", r"\.graphml", ".graphml", r"<\?xml.*<graphml")
PAGE = Content("a page of genesift's", r"(\.html?)?", ".html", r"<!doctype html>.*<title>[^<]*genesift")
SAVED_RUN = Content("a saved run", r"\.run", ".run", r"PK.*genesift-run\.json")
WEIGHTS = Content(
    "a file of weights", r"(\.(json|toml|txt))?", ".json or .toml", r'\{\s*"experiments"|# Written by (fit_|genesift)'
)


def destination(
    file: FilePath,
    content: Content,
    overwrite: bool = False,
    inputs: Iterable[object] = (),
    was_an_input: Callable[[str], bool] = lambda sha256: False,
) -> Path:
    """A file that exists may be replaced by another of its kind, or else only if `overwrite` is set.

    One of this command's `inputs` is never replaced. `was_an_input` tells, by its checksum, a file that the database
    was given before.
    """
    path = Path(file).expanduser()
    if is_stream(path):
        return path
    ending = re.search(rf"(\.\w*[a-z]\w*)??{COMPRESSED}$", path.name.lower())
    if ending is None or not re.fullmatch(content.endings, ending[0]):
        raise GenesiftError(f"Cannot write {content.name} to {file}: end the name in {content.advice}.")
    check_writable(file)
    if not path.exists():
        return path
    if any(_is_same_file(path, source) for source in _flattened(inputs)):
        raise GenesiftError(f"{file} is also an input, and would be overwritten. Choose another name.")
    if path.stat().st_size and not overwrite:
        advice = "Choose another name, or add ‹overwrite=True›."
        if not content.is_in(path):
            raise GenesiftError(f"{file} exists, and is not {content.name}. {advice}")
        with path.open("rb") as stream:
            if was_an_input(hashlib.file_digest(stream, "sha256").hexdigest()):
                raise GenesiftError(f"{file} is an input of a run, or a loaded source. {advice}")
    return path


def check_writable(file: FilePath) -> None:
    check_folder(file)
    if (path := Path(file).expanduser()).exists() and not os.access(path, os.W_OK):
        raise GenesiftError(f"Cannot write {file}: it is write-protected.")


def check_folder(file: FilePath) -> None:
    """That a new file could be put in this place."""
    path = Path(file).expanduser().resolve()
    if path.is_dir() or not path.parent.is_dir():
        raise GenesiftError(
            f"Cannot write {file}: {'it is a folder' if path.is_dir() else 'its folder does not exist'}."
        )
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise GenesiftError(f"Cannot write {file}: {error.strerror}.") from None


def check_distinct(paths: Iterable[Path | None]) -> None:
    files = [path for path in paths if path and not is_stream(path)]
    for place, path in enumerate(files):
        if any(path.resolve() == other.resolve() or _is_same_file(path, other) for other in files[:place]):
            raise GenesiftError(f"{path} is given for two outputs. Give each its own file.")


def is_stream(path: Path) -> bool:
    """A device or a pipe, or whatever the shell has put behind a name such as /dev/stdout."""
    is_descriptor = re.match(r"/dev/(std|fd/)|/proc/\w+/fd/", path.absolute().as_posix())
    return bool(is_descriptor) or (path.exists() and not path.is_file() and not path.is_dir()) or is_stdout(path)


def is_stdout(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(path.stat(), os.fstat(1))
    return False


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file to write in the destination's place. A failed write leaves the old file, and a stream is only added to."""
    if is_stream(path):
        with tempfile.TemporaryDirectory() as folder:
            yield (draft := Path(folder, path.name))
            sys.stdout.flush()
            with draft.open("rb") as written, open(os.dup(1) if is_stdout(path) else path, "ab") as stream:  # noqa: PTH123
                shutil.copyfileobj(written, stream)
        return
    with replacing(path.resolve()) as draft:
        if path.exists():
            draft.touch()
            shutil.copymode(path, draft)
        yield draft


def _start_of(path: Path) -> str:
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(4096)


def _flattened(values: Iterable[object]) -> Iterator[object]:
    for value in values:
        yield from value if isinstance(value, list | tuple) else [value]


def _is_same_file(path: Path, other: object) -> bool:
    with suppress(OSError, ValueError):
        return isinstance(other, str | Path) and path.samefile(other)
    return False
