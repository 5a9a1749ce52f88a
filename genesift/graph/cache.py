"""Pulled subgraphs and prepared kernels, kept in the user's private folder between commands.

A file is two stamps, a checksum, and MessagePack in which arrays are raw numbers and tables are in Arrow's format.
It names no class of ours, and reading it runs no code.
"""

import hashlib
import io
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from genesift import __version__
from genesift.folders import private_folder, write_atomically

T = TypeVar("T")
Basis: TypeAlias = Callable[[], object]
"""Gives all that a value is worked out from."""

# Raise this when a cached value changes its meaning and keeps its fields.
LAYOUT = 4
BUILD = LAYOUT, __version__
# Beyond this many bytes in a folder, the files that were used longest ago are deleted.
FOLDER_LIMIT = 2**30
# Our codes for MessagePack's extension types.
ARRAY, SPARSE, TABLE, FRAME = 1, 2, 3, 4


def cached(
    folder: Path, key: object, version: str, kind: type[T], compute: Callable[[], T], basis: Basis | None = None
) -> T:
    """What the folder holds for this key at this version, or else the computed value, which replaces it.

    A value of another version still holds if it has the same `basis`.

    The cache only saves time: a file that cannot be read is a miss, and one that cannot be written is done without.
    """
    path, stamp = folder / f"{digest(key).hex()}.cache", digest((version, BUILD))
    stamps, content = bytes(32), b""
    with suppress(OSError), path.open("rb") as file:
        if (stamps := file.read(32)).startswith(stamp) or basis:
            checksum, content = file.read(4), file.read()
            content = content if checksum == _checksum(content) else b""
            os.utime(path)
    if stamps.startswith(stamp):
        with suppress(TypeError, ValueError):
            return decoded(content, kind)
        content = b""
    basis_stamp = fingerprint([BUILD, basis()]) if basis else stamp
    if not content or stamps[16:] != basis_stamp:
        content = encoded(compute())
    with suppress(OSError):
        private_folder(folder)
        write_atomically(path, stamp, basis_stamp, _checksum(content), content)
        _prune(folder)
    # Read back, so that the first command and all later ones work on the same types.
    return decoded(content, kind)


def fingerprint(value: object) -> bytes:
    """Of anything that the cache could hold."""
    return hashlib.sha256(encoded(value)).digest()[:16]


def _prune(folder: Path) -> None:
    newest, *others = sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime_ns)
    size = newest.stat().st_size
    for path in others:
        if (size := size + path.stat().st_size) > FOLDER_LIMIT:
            path.unlink()


def encoded(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_extension)


def decoded(content: bytes | memoryview, kind: type[T]) -> T:
    return msgspec.msgpack.decode(content, type=kind, ext_hook=_from_extension)


def _extension(value: Any) -> msgspec.msgpack.Ext:
    if isinstance(value, csr_array):
        return msgspec.msgpack.Ext(SPARSE, encoded([value.data, value.indices, value.indptr, value.shape]))
    if isinstance(value, np.ndarray):
        return msgspec.msgpack.Ext(
            ARRAY, encoded([value.dtype.str, value.shape, np.ascontiguousarray(value).reshape(-1).view(np.uint8).data])
        )
    sink = io.BytesIO()
    table = value if isinstance(value, pa.Table) else pa.Table.from_pandas(value, preserve_index=False, nthreads=1)
    with pa.ipc.new_stream(sink, table.schema) as stream:
        stream.write_table(table)
    return msgspec.msgpack.Ext(TABLE if table is value else FRAME, sink.getbuffer())


def _from_extension(code: int, content: memoryview) -> Any:
    if code == SPARSE:
        *arrays, shape = decoded(content, list)
        return csr_array(tuple(arrays), shape=tuple(shape))
    if code == ARRAY:
        dtype, shape, numbers = decoded(content, tuple[str, tuple[int, ...], memoryview])
        return np.frombuffer(numbers, dtype).reshape(shape).copy()
    table = pa.ipc.open_stream(bytes(content)).read_all()  # The copy aligns the columns in memory.
    return table if code == TABLE else pd.DataFrame(table.to_pandas(use_threads=False))


def digest(value: object) -> bytes:
    return hashlib.sha256(repr(value).encode()).digest()[:16]


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
