"""Pulled subgraphs and prepared kernels, kept in the user's private folder between commands."""

import hashlib
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import scipy

from genesift import __version__
from genesift.folders import private_folder, write_atomically

T = TypeVar("T")

# Raised whenever a cached class changes.
LAYOUT = 2
LIBRARIES = (LAYOUT, __version__, np.__version__, pd.__version__, pa.__version__, scipy.__version__)


def cached(folder: Path, key: object, version: str, compute: Callable[[], T]) -> T:
    """What the folder holds for this key at this version, or else the computed value, which replaces it.

    The cache only saves time: a file that is damaged is ignored, and one that cannot be written is done without.
    """
    path = folder / f"{_digest(key).hex()}.cache"
    stamp = _digest((version, LIBRARIES))
    with suppress(OSError), path.open("rb") as file:
        if file.read(len(stamp)) == stamp:
            checksum, content = file.read(4), file.read()
            if checksum == _checksum(content):
                stored: T = pickle.loads(content)
                return stored
    value = compute()
    content = pickle.dumps(value, protocol=5)
    with suppress(OSError):
        private_folder(folder)
        write_atomically(path, stamp, _checksum(content), content)
    return value


def _digest(value: Any) -> bytes:
    return hashlib.sha256(repr(value).encode()).digest()[:16]


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
