"""The sheets of an xlsx or xls workbook, as tab-separated text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from genesift.errors import GenesiftError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
MAX_XML_BYTES = 2**30
MAX_CELLS = 25_000_000
# A cell that holds something, with its column and row. One that only has a colour ends in "/>".
FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


@dataclass(frozen=True)
class Worksheet:
    """Empty columns are left out of `text`, so `column_numbers` has the place in the sheet of each that is left."""

    name: str
    text: str
    column_numbers: tuple[int, ...]


def read_workbook(path: Path) -> list[Worksheet]:
    """The sheets that are not empty."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    try:
        if zipfile.is_zipfile(path):
            _check_size(path)
        # Given a file and not its name, calamine tells the format from the content.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheets = [
                _as_text(workbook.get_sheet_by_name(name, load_merged_cells=False)) for name in workbook.sheet_names
            ]
    except PasswordError:
        raise GenesiftError(f"{path}: the workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise GenesiftError(f"{path}: the workbook is damaged ({error}).") from error
    if not any(sheet.text.strip() for sheet in sheets):
        raise GenesiftError(f"{path}: the workbook is empty.")
    return [sheet for sheet in sheets if sheet.text.strip()]


def _check_size(path: Path) -> None:
    """calamine holds every cell up to the furthest one, so a single stray cell can take gigabytes."""
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_XML_BYTES:
            raise GenesiftError(f"{path}: it unpacks to more than 1 GB, which is the limit for a workbook.")
        for name in archive.namelist():
            letters, row = b"", 0
            for cells in _filled_cells(archive, name) if name.startswith("xl/worksheets/") else ():
                letters = max({letters, *(column for column, _ in cells)}, key=lambda each: (len(each), each))
                row = max(row, int(cells[-1][1]))
            columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
            if columns * row > MAX_CELLS:
                raise GenesiftError(
                    f"{path}: a sheet reaches column {letters.decode()} and row {row:,}, past the limit of "
                    f"{MAX_CELLS:,} cells. Delete any stray cell out there, or save the table as CSV."
                )


def _filled_cells(archive: zipfile.ZipFile, name: str) -> Iterator[list[tuple[bytes, bytes]]]:
    with archive.open(name) as xml:
        overlap = b""
        while block := xml.read(2**22):
            if cells := FILLED_CELL.findall(overlap + block):
                yield cells
            overlap = block[-200:]


def _as_text(sheet: "CalamineSheet") -> Worksheet:
    """A cell with an error, such as #DIV/0!, comes out empty."""
    rows = sheet.to_python(skip_empty_area=False)
    columns = {
        number: [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in column]
        for number, column in enumerate(zip(*rows, strict=True), 1)
        if column.count("") < len(column)
    }
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(zip(*columns.values(), strict=True))
    return Worksheet(sheet.name, text.getvalue(), tuple(columns))
