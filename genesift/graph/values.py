"""DataFrames as the values that Neo4j stores."""

import io
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.ipc


def as_list(column: pd.Series) -> list[Any]:
    """Plain Python values, with None for what is missing."""
    return (column.astype(object).where(column.notna(), None) if column.hasnans else column).tolist()


def as_maps(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """A map for each row."""
    names, columns = list(map(str, frame)), [as_list(column) for _, column in frame.items()]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def packed(frame: pd.DataFrame) -> bytes:
    """An Arrow IPC file, the content of an Attachment node."""
    table, sink = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1), io.BytesIO()
    with pyarrow.ipc.new_file(sink, table.schema, options=pyarrow.ipc.IpcWriteOptions(compression="zstd")) as file:
        file.write_table(table)
    return sink.getvalue()


def unpacked(content: bytes) -> pd.DataFrame:
    return pd.DataFrame(pyarrow.ipc.open_file(pa.BufferReader(content)).read_pandas())
