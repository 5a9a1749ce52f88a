"""Tables as an xlsx file. openpyxl makes the workbook, and Arrow the XML of its rows, a whole column at a time.

openpyxl alone takes seconds for a genome's million cells.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from openpyxl import Workbook
from openpyxl.utils import get_column_letter

from genesift.errors import GenesiftError

# Excel's limits.
MOST_ROWS, LONGEST_TEXT = 1_048_576, 32_767
ROWS_AT_ONCE = 50_000


def save_workbook(path: Path, sheets: Mapping[str, pd.DataFrame]) -> None:
    """Text must hold no character that XML forbids. It is typed as text, so that no cell is a formula."""
    workbook, empty = Workbook(write_only=True), io.BytesIO()
    for name, table in sheets.items():
        if len(table) >= MOST_ROWS:
            raise GenesiftError(f"A sheet holds {MOST_ROWS - 1:,} rows, and there are {len(table):,}. Write a .tsv.")
        workbook.create_sheet(name).freeze_panes = "A2"
    workbook.save(empty)
    tables = {sheet.path.lstrip("/"): table for sheet, table in zip(workbook.worksheets, sheets.values(), strict=True)}
    with zipfile.ZipFile(empty) as parts, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        for name in parts.namelist():
            with file.open(name, "w") as part:
                part.writelines(_filled(parts.read(name), tables[name]) if name in tables else [parts.read(name)])


def _filled(sheet: bytes, table: pd.DataFrame) -> Iterator[bytes]:
    before, after = re.split(rb"<sheetData\s*(?:/>|></sheetData>)", sheet)
    yield before + b"<sheetData>" + _rows(pd.DataFrame([list(map(str, table.columns))]), 1)
    for start in range(0, len(table), ROWS_AT_ONCE):
        yield _rows(table.iloc[start : start + ROWS_AT_ONCE], start + 2)
    yield b"</sheetData>" + after


def _rows(table: pd.DataFrame, first: int) -> bytes:
    numbers = pa.array(np.arange(first, first + len(table))).cast(pa.string())
    cells = (
        _joined(f'<c r="{get_column_letter(place)}', numbers, _contents(column)).fill_null("")
        for place, (_, column) in enumerate(table.items(), 1)
    )
    return "".join(_joined('<row r="', numbers, '">', *cells, "</row>").to_pylist()).encode()


def _contents(column: pd.Series) -> pa.Array:
    """What follows each cell's address, or null for an empty cell."""
    column = column.astype(object) if isinstance(column.dtype, pd.CategoricalDtype) else column
    kind = pd.api.types.infer_dtype(column)
    if kind == "boolean":
        return _joined('" t="b"><v>', pa.array(column, pa.bool_()).cast(pa.int8()).cast(pa.string()), "</v></c>")
    if kind in ("integer", "floating", "mixed-integer-float"):
        values = pa.array(column, None if kind == "integer" else pa.float64())
        numbers = _joined('"><v>', values.cast(pa.string()), "</v></c>")
        return pc.if_else(pc.is_inf(values), _text(values.cast(pa.string())), numbers)
    texts = column if kind == "string" else column.map(str, na_action="ignore").astype(object)
    return _text(pa.array(texts.to_numpy(object), pa.string(), from_pandas=True))


def _text(values: pa.Array) -> pa.Array:
    if (pc.max(pc.utf8_length(values)).as_py() or 0) > LONGEST_TEXT:
        raise GenesiftError(f"A cell of a sheet holds {LONGEST_TEXT:,} characters, and one has more. Write a .tsv.")
    for character, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\r", "&#13;")):
        values = pc.replace_substring(values, character, entity)
    return _joined('" t="inlineStr"><is><t xml:space="preserve">', values, "</t></is></c>")


def _joined(*parts: str | pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
