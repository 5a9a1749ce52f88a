"""A table of text cells that remembers its line numbers. Every tabular format is read through it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from genesift.arrays import Flags, Floats, Integers
from genesift.errors import GenesiftError
from genesift.genes.columns import gene_columns, id_kind, is_row_names, plain
from genesift.loader.blocks import body_of, parse_block
from genesift.loader.document import Document
from genesift.loader.layout import MISSING, Layout, find_layout, is_comment
from genesift.loader.numbers import NotANumber, parse_numbers
from genesift.notes import log

MAX_COLUMNS = 50_000
RUNS_SAMPLED, RUN_OF_ROWS = 4, 125
LOOKS_NUMERIC = re.compile(r"[-+−]?([\d.,'\s]+([eE][-+]?\d+)?|[Ii]nf(inity)?)")


@dataclass(frozen=True, eq=False)
class Table:
    """A table's cells, with the line that each row is on.

    `cells` has the columns that were read, each under its position. `short_rows` maps a number of cells to the first
    line that has only so many.
    """

    document: Document
    layout: Layout
    cells: pa.Table
    lines: pd.Index
    short_rows: dict[int, int]

    @classmethod
    def read(
        cls, document: Document, layout: Layout | None = None, only: str | Collection[int] | None = None
    ) -> "Table":
        """`only` saves the time and memory of the other columns, which then cannot be asked for.

        It has positions, or a pattern of plain headings, beside which all columns of gene ids are read.
        """
        layout = layout or find_layout(document)
        if layout.width > MAX_COLUMNS:
            raise document.error(f"it has more than the limit of {MAX_COLUMNS:,} columns.")
        if isinstance(only, str):
            only = _headed(layout, only)
        parts, numbers, short_rows, remarks = [], [], dict[int, int](), 0
        for first, block in body_of(replace(document, limit=document.limit.for_width(layout.width)), layout):
            cells, lines = parse_block(document, layout, first, block, short_rows, only)
            parts.append(cells)
            numbers.append(lines)
            remarks += sum(map(is_comment, re.findall("(?m)^#.*", block))) if "#" in block else 0
        if not sum(map(len, numbers)):
            raise document.error("the table has no rows.")
        if layout.titles:
            log.info("%s: lines above the table, taken as a title: %d", document.name, layout.titles)
        if remarks:
            log.info("%s: lines in the table that start with #, taken as comments: %d", document.name, remarks)
        index = pd.Index(np.concatenate(numbers), name="line")
        return cls(document, layout, pa.concat_tables(parts), index, short_rows)

    @classmethod
    def glimpse(cls, document: Document) -> "Table":
        """The first rows alone, from which to tell which columns are needed."""
        layout = find_layout(document)
        for first, block in body_of(document, layout) if layout.width <= MAX_COLUMNS else ():
            cells, lines = parse_block(document, layout, first, block, {}, None)
            if len(lines):
                return cls(document, layout, cells, pd.Index(lines, name="line"), {})
        return cls.read(document, layout)

    @property
    def has_header(self) -> bool:
        return self.layout.header is not None

    @cached_property
    def names(self) -> list[str]:
        return self.layout.header or [f"column {number + 1}" for number in range(self.layout.width)]

    def named(self, *names: str) -> "Table":
        """The same table, with these names for the columns of a format that has no header."""
        return replace(self, layout=replace(self.layout, header=[*names, *self.names[len(names) :]]))

    def where(self, rows: Flags) -> "Table":
        """Only these rows, with their line numbers."""
        return replace(self, cells=self.cells.filter(rows), lines=self.lines[rows])

    def number_of(self, position: int) -> int:
        """A column's number as the user counts: from 1, and with a DataFrame's index as 0."""
        numbers = self.document.column_numbers
        return numbers[position] if position < len(numbers) else position + 1

    def label(self, position: int) -> str:
        """What to call a column in a message: its heading, with its number if the heading does not tell."""
        name = self.names[position] if self.has_header else ""
        if name and self.names.count(name) == 1:
            return name
        if self.has_header and position == 0 and not name:
            return "row names"
        return f"{name} (column {self.number_of(position)})" if name else f"column {self.number_of(position)}"

    def find(self, *patterns: str) -> int | None:
        """The first column whose plain name matches the first pattern that any does."""
        return next((found[0] for pattern in patterns if (found := self.find_all(pattern))), None)

    def find_all(self, pattern: str) -> list[int]:
        return [position for position, name in enumerate(self.names) if re.fullmatch(pattern, plain(name))]

    def need(self, what: str, *patterns: str) -> int:
        if (position := self.find(*patterns)) is None:
            raise self.lacks(what)
        return position

    def chosen(self, name: str | int) -> int:
        """The column that an option names, by its heading or else by its number."""
        text, positions = str(name).strip(), range(self.layout.width)
        for spell in (self.names.__getitem__, self.label, lambda position: str(self.number_of(position))):
            if found := [position for position in positions if spell(position) == text]:
                break
        found = found or self.find_all(plain(text))
        if len(found) > 1:
            numbers = " and ".join(str(self.number_of(position)) for position in found)
            raise self.document.error(f"the columns {numbers} are all headed '{text}'. Name one by its number.")
        if not found:
            raise self.document.error(f"there is no column '{text}'. Its columns are: {listed(self.names)}.")
        return found[0]

    def lacks(self, what: str, advice: str = "") -> GenesiftError:
        seen = f"Its columns are: {listed(self.names)}." if self.has_header else "It has no header."
        line = max(1, self.layout.first_line - self.has_header)
        return self.document.error(f"no column holds {what}. {seen} {advice}".strip(), line)

    def text(self, position: int, optional: bool = False, missing: tuple[str, ...] = MISSING) -> pd.Series:
        """A column as categories, trimmed, with NaN for the usual spellings of 'missing'."""
        values, codes = self._distinct(position, optional)
        values = pc.if_else(pc.is_in(pc.utf8_lower(values), pa.array(missing, pa.string())), None, values)
        merged = values.dictionary_encode()
        codes = merged.indices.fill_null(-1).to_numpy()[codes]
        categories = pd.Index(merged.dictionary.to_numpy(zero_copy_only=False), dtype=object)
        return pd.Series(pd.Categorical.from_codes(codes, categories, validate=False), index=self.lines)

    def holds(self, position: int, text: str) -> Flags:
        """The rows that have just this text in a column."""
        values, codes = self._distinct(position, optional=True)
        return np.asarray(pc.equal(values, text).to_numpy(zero_copy_only=False)[codes])

    def numbers(self, position: int) -> Floats:
        values, codes = self._distinct(position)
        try:
            return parse_numbers(values, comma_is_decimal=self.layout.delimiter == ";")[codes]
        except NotANumber as fault:
            line = self.lines[int(np.argmax(codes == fault.position))]
            value = values[fault.position].as_py()[:40]
            raise self.document.error(f"'{value}' in {self.names[position]} {fault.cause}", line) from None

    def sample(self, position: int) -> list[str]:
        """The cells that are not missing, among some hundred from all over a column."""
        cells = pc.utf8_trim_whitespace(self._some_rows.column(str(position)).cast(pa.string())).to_pylist()
        return [cell for cell in cells if cell.lower() not in MISSING]

    @cached_property
    def _some_rows(self) -> pa.Table:
        starts = range(0, len(self.cells), max(RUN_OF_ROWS, len(self.cells) // RUNS_SAMPLED))
        return pa.concat_tables(self.cells.slice(start, RUN_OF_ROWS) for start in starts)

    def is_numeric(self, position: int, if_empty: bool = False) -> bool:
        """Whether most cells are numbers. One bad cell is then an error, not another kind of column."""
        known = self.sample(position)
        return sum(bool(LOOKS_NUMERIC.fullmatch(cell)) for cell in known) * 2 >= len(known) if known else if_empty

    @property
    def has_numbers_for_row_names(self) -> bool:
        return self.has_header and is_row_names(self.names[0]) and self.is_numeric(0)

    def genes(self, columns: dict[str, int] | None = None, optional: bool = False) -> pd.DataFrame:
        """The columns of a reference file that name each row's gene, headed by the kind of id."""
        if columns is None:
            columns = gene_columns(self.names)
            if len(columns) > 1 and columns.get("id") == 0 and self.has_numbers_for_row_names:
                del columns["id"]
        if not columns:
            raise self.lacks("gene ids", "Name one column 'gene'.")
        return pd.DataFrame({kind: self.text(position, optional) for kind, position in columns.items()})

    def _distinct(self, position: int, optional: bool = False) -> tuple[pa.Array, Integers]:
        if not optional and (short := [(line, n) for n, line in self.short_rows.items() if n <= position]):
            line, count = min(short)
            cause = f"the row has {count} of {self.layout.width} cells, and lacks {self.names[position]}."
            raise self.document.error(f"{cause} Is the file truncated?", line)
        column = self.cells.column(str(position)).unify_dictionaries().combine_chunks()
        # Rows that were left out, such as comments, still have their values in the dictionary.
        if not np.bincount(column.indices.to_numpy(), minlength=len(column.dictionary)).all():
            column = column.cast(pa.string()).dictionary_encode()
        values = pc.utf8_trim(column.dictionary, " \t\n\u00a0\u200b")
        # A quote that follows a stray space is not one to the parser.
        if pc.any(pc.starts_with(column.dictionary, ' "')).as_py():
            values = pc.replace_substring_regex(values, '^"(.*)"$', r"\1")
        return values, column.indices.to_numpy()


def listed(names: list[str], most: int = 12) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(name[:40] or "(no name)" for name in names[:most]) + more


def _headed(layout: Layout, pattern: str) -> list[int] | None:
    names = layout.header
    if names is None:
        return None
    return [at for at, name in enumerate(names) if id_kind(name) or re.fullmatch(pattern, plain(name))]
