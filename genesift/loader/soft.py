"""GEO's text files: SOFT records, platform annotations and series matrices. Each is fields around tables."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from genesift.errors import GenesiftError
from genesift.loader.document import Document
from genesift.loader.layout import Layout, split
from genesift.loader.table import Table
from genesift.model.species import taxon_of

SIGNATURE = r"(?i)^(\^(database|dataset|series|platform|sample|annotation)|!(series|sample)_)"


@dataclass
class Record:
    """One ^ENTITY of a SOFT file; a series matrix is one record. Field names are in lower case."""

    kind: str
    name: str
    fields: list[tuple[str, list[str]]] = field(default_factory=list)
    table: list[str] = field(default_factory=list)
    table_line: int = 0

    def first(self, pattern: str) -> str | None:
        return next((values[0] for name, values in self.fields if values and re.fullmatch(pattern, name)), None)


@dataclass(frozen=True)
class Soft:
    document: Document
    records: list[Record]

    @classmethod
    def read(cls, document: Document) -> "Soft":
        records, in_table = [Record("series", "")], False
        for number, line in document.lines():
            record, mark = records[-1], line.strip().lower()
            if mark.startswith("!") and mark.endswith(("_table_begin", "_table_end")):
                in_table = mark.endswith("begin")
                record.table_line = record.table_line or number + 1
            elif in_table:
                record.table.append(line)
            elif line.startswith("^"):
                kind, _, name = line[1:].partition("=")
                records.append(Record(kind.strip().lower().replace("annotation", "platform"), name.strip()))
            elif found := re.match(r"!(\w+)\s*?(=|\t)(.*)", line):
                values = [found[3].strip()] if found[2] == "=" else split(found[3], "\t")
                record.fields.append((found[1].lower(), values))
        if in_table:
            raise document.error("the table has no end mark, so the file is truncated. Get it again.", number)
        return cls(document, records)

    def first(self, pattern: str) -> str | None:
        return next(filter(None, (record.first(pattern) for record in self.records)), None)

    def of_kind(self, kind: str) -> list[Record]:
        return [record for record in self.records if record.kind == kind]

    @property
    def taxon(self) -> int | None:
        for pattern in (r".*sample_(taxid|organism)(_ch1)?", r".*platform_(taxid|organism)"):
            with suppress(GenesiftError):
                return taxon_of(self.first(pattern) or "")
        return None

    def table(self, kind: str) -> Table:
        records = [record for record in self.of_kind(kind) if record.table]
        if len(records) != 1:
            raise self.document.error(f"it has {len(records)} {kind} tables, and one is needed.")
        return self.table_of(records[0])

    def table_of(self, record: Record) -> Table:
        text = Document.of_text(self.document.name, "\n".join([*record.table, ""]), record.table_line)
        header = split(record.table[0], "\t")
        layout = Layout("\t", max(1, len(header)), header or None, record.table_line + 1)
        return Table.read(text, replace(layout, quoted=record.table[0].startswith('"')))
