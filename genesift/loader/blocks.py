"""A table's text, block by block, as Arrow's cells with their line numbers. Comments and empty rows are left out."""

import re
from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from genesift.arrays import Flags, Integers
from genesift.loader.document import Document
from genesift.loader.layout import COMMENT, Layout, is_comment, split

# Dictionaries keep 14 million STRING rows in 170 MB, and let us clean each distinct value once.
CELL = pa.dictionary(pa.int32(), pa.string())


def body_of(document: Document, layout: Layout) -> Iterator[tuple[int, str]]:
    for first, block in document.blocks():
        above = max(0, layout.first_line - first)
        *skipped, block = block.split("\n", above)
        if layout.delimiter == " " and any(gap in block for gap in ("  ", " \n", "\n ")):
            block = re.sub(r"(?m)^ +| +$| (?= )", "", block)
        if len(skipped) == above and block:
            yield first + above, block


def parse_block(
    document: Document, layout: Layout, first: int, block: str, short_rows: dict[int, int], only: Collection[int] | None
) -> tuple[pa.Table, Integers]:
    """One block's rows and their line numbers. Arrow hands back the rows of another width, to be mended."""
    names, odd = [str(position) for position in range(layout.width)], dict[int, str]()

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[first + row.number - 1] = row.text
        return "skip"

    # The first column shows which lines are comments.
    data, kept = block.encode(), names if only is None else [names[at] for at in sorted({0, *only}) if at < len(names)]
    cells = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=layout.delimiter,
            quote_char='"' if layout.quoted else False,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(kept, CELL), check_utf8=False, include_columns=kept),
    )
    lines = np.delete(np.arange(first, first + len(cells) + len(odd)), [line - first for line in odd])
    if len(cells) + len(odd) < block.count("\n") + (not block.endswith("\n")):
        _check_quotes(document, layout, first, block)
    if mended := dict(_mend(document, layout, odd, unfinished=_unfinished_line(first, block))):
        for line, row in mended.items():
            short_rows.setdefault(len(row), line)
        padded = [row + [""] * (layout.width - len(row)) for row in mended.values()]
        extra = pa.table([pa.array(column, CELL) for column in zip(*padded, strict=True)], names).select(kept)
        lines = np.concatenate([lines, list(mended)])
        cells, lines = pa.concat_tables([cells, extra]).take(np.argsort(lines)), np.sort(lines)
    if len(kept) < len(names) and _are_blank(cells).any():  # Only its other cells can tell if such a row is empty.
        cells, lines = parse_block(document, layout, first, block, short_rows, None)
        return cells.select(kept), lines
    filler = _are_blank(cells) | _matches(cells, 0, COMMENT) if len(cells) else np.zeros(0, dtype=bool)
    return (cells.filter(~filler), lines[~filler]) if filler.any() else (cells, lines)


def _unfinished_line(first: int, block: str) -> int | None:
    return None if block.endswith("\n") else first + block.count("\n")


def _mend(
    document: Document, layout: Layout, odd: dict[int, str], unfinished: int | None
) -> Iterator[tuple[int, list[str]]]:
    for line, text in odd.items():
        row = split(text.replace("\n", " "), layout.delimiter, layout.quoted)
        if is_comment(text) or not any(row):
            continue
        if any(row[layout.width :]):
            raise document.error(f"the row has {len(row)} cells, where the table has {layout.width}.", line)
        if line == unfinished and len(row) < layout.width:
            cause = f"the file ends after {len(row)} of this row's {layout.width} cells. Is it truncated?"
            raise document.error(cause, line)
        yield line, row[: layout.width]


def _check_quotes(document: Document, layout: Layout, first: int, block: str) -> None:
    """A cell may hold a line break, but a quote that is never closed would swallow whole rows."""
    mark = re.escape(layout.delimiter)
    for cell in re.finditer(rf'(?:^|(?<={mark}))"((?:[^"]|"")*+)', block, re.MULTILINE):
        swallowed = cell[1].split("\n")[1:]
        if any(line.count(layout.delimiter) >= layout.width - 1 for line in swallowed):
            raise document.error("a quote opens here and is not closed.", first + block.count("\n", 0, cell.start()))


def _are_blank(cells: pa.Table) -> Flags:
    blank = np.ones(len(cells), dtype=bool)
    for position in range(cells.num_columns):
        if blank.any():
            blank &= _matches(cells, position, r"^\s*$")
    return blank


def _matches(cells: pa.Table, position: int, pattern: str) -> Flags:
    column = cells.column(position).unify_dictionaries().combine_chunks()
    hits = pc.match_substring_regex(column.dictionary, pattern).to_numpy(zero_copy_only=False)
    return np.asarray(hits[column.indices.to_numpy()])
