"""DataFrames as the values that Neo4j stores."""

import base64
import io
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.ipc

PIECE = 24_000


def as_list(column: pd.Series) -> list[Any]:
    """Plain Python values, with None for what is missing."""
    return (column.astype(object).where(column.notna(), None) if column.hasnans else column).tolist()


def as_maps(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """A map for each row."""
    names, columns = list(map(str, frame)), [as_list(column) for _, column in frame.items()]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def arrow_file(frame: pd.DataFrame) -> bytes:
    table, sink = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1), io.BytesIO()
    with pyarrow.ipc.new_file(sink, table.schema, options=pyarrow.ipc.IpcWriteOptions(compression="zstd")) as file:
        file.write_table(table)
    return sink.getvalue()


def from_arrow_file(content: bytes) -> pd.DataFrame:
    return pd.DataFrame(pyarrow.ipc.open_file(pa.BufferReader(content)).read_pandas())


def packed(frame: pd.DataFrame) -> list[str]:
    """A table as the texts of its Attachment nodes."""
    return in_pieces(arrow_file(frame))


def in_pieces(content: bytes) -> list[str]:
    """Browser shows 25 nodes at a click, and hangs on arrays of bytes and on very long texts."""
    return [base64.b64encode(content[start : start + PIECE]).decode() for start in range(0, len(content), PIECE)]


def unpacked(pieces: list[str]) -> pd.DataFrame:
    return from_arrow_file(b"".join(map(base64.b64decode, pieces)))
