"""The container of a snapshot and of a saved run: a zip whose first member is a versioned record, in JSON."""

import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from genesift import __version__
from genesift.errors import GenesiftError


def write_archive(
    path: Path, kind: str, version: int, record: dict[str, Any], members: Iterable[tuple[str, bytes]]
) -> None:
    """Only JSON is compressed. The other members are already, or must be quick to read."""
    with zipfile.ZipFile(path, "w", compresslevel=1) as archive:
        archive.writestr(f"genesift-{kind}.json", as_json({"format": version, "genesift": __version__} | record))
        for name, content in members:
            archive.writestr(name, content, zipfile.ZIP_DEFLATED if name.endswith(".json") else zipfile.ZIP_STORED)


def as_json(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=str)


class Archive:
    """`kind` is `snapshot` or `run`, and `newest` the latest format of it that can be read."""

    def __init__(self, path: Path, kind: str, newest: int) -> None:
        self.path, self.kind = path, kind
        try:
            self._zip = zipfile.ZipFile(path)
        except OSError as error:
            raise GenesiftError(f"{path}: {error.strerror}.") from None
        except zipfile.BadZipFile:
            raise self._damaged() from None
        try:
            self.record: dict[str, Any] = self.json(f"genesift-{kind}")
            if self.record["format"] > newest:
                raise GenesiftError(
                    f"{path} is in format {self.record['format']}, from a newer genesift. Upgrade genesift."
                )
        except GenesiftError:
            self.close()
            raise

    def __contains__(self, name: str) -> bool:
        return name in self._zip.NameToInfo

    def read(self, name: str) -> bytes:
        """Each member is checked against its CRC."""
        try:
            return self._zip.read(name)
        except (KeyError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
            raise self._damaged() from None

    def json(self, name: str) -> Any:
        return msgspec.json.decode(self.read(f"{name}.json"))

    def close(self) -> None:
        self._zip.close()

    def _damaged(self) -> GenesiftError:
        return GenesiftError(f"{self.path}: this is not a whole {self.kind} of genesift's. Write or copy it again.")
