"""Maps from other ids to genes: STRING proteins and aliases, UniProt accessions, array probes, transcripts."""

import re

import pandas as pd

from genesift.genes.columns import TRANSCRIPT_COLUMN, gene_columns, id_kind, is_row_names
from genesift.genes.ids import mostly
from genesift.genes.spellings import TRANSCRIPT_ID, bare
from genesift.loader.document import Document
from genesift.loader.knowledge import gtf
from genesift.loader.knowledge.options import Options
from genesift.loader.rows import Rows
from genesift.loader.soft import Soft
from genesift.loader.table import Table
from genesift.loader.taxa import taxa_in

STRING_TAXON = r"^(\d{1,9})\.[A-Za-z]"


def read_table(document: Document, options: Options) -> Rows:
    table = Table.read(document)
    transcripts = _transcript_column(table)
    return _read(table) if transcripts is None else _read_transcripts(table, transcripts)


def read_gtf(document: Document, options: Options) -> Rows:
    genes = gtf.read_genes(document)
    transcripts = genes["transcripts"].dropna().astype(str).str.split("|").explode()
    if transcripts.empty:
        raise document.error("the GTF names no transcripts. For its positions, use `genesift load positions`.")
    ids = gtf.ids_of(genes).loc[transcripts.index]
    return Rows.of({"gene": ids}, id=transcripts.map(bare).to_numpy(), transcript=True)


def read_platform(document: Document, options: Options) -> Rows:
    soft = Soft.read(document)
    table = soft.table("platform")
    assigned = table.find("geneassignment")
    rows = (
        _read(table)
        if assigned is None or table.find("(gene)?symbol|entrezgene(id)?")
        else _read_assignments(table, assigned)
    )
    rows.frame["taxon"] = soft.taxon or 0
    return rows


def read_string_aliases(document: Document, options: Options) -> Rows:
    table = Table.read(document)
    proteins = table.text(0)
    rows = Rows.of(
        {"gene": proteins.to_frame("id")},
        id=table.text(1).map(bare, na_action="ignore"),
        taxon=taxa_in(proteins, STRING_TAXON),
    )
    # STRING lists OMIM, HGNC and other numbers beside Entrez ids, with nothing in the number to tell them apart.
    rows.drop(rows.frame["id"].str.contains(r"^\d+$|\s", na=True), "a bare number or a description")
    rows.drop(rows.frame.duplicated(["id", "gene.id"]), "repeated")
    return rows


def _read_assignments(table: Table, column: int) -> Rows:
    """Affymetrix lists 'transcript // symbol // name // band // Entrez id' for each transcript, between ///."""

    def genes(cell: str) -> tuple[str | None, ...]:
        fields = [parts for each in cell.split("///") if len(parts := [part.strip() for part in each.split("//")]) == 5]
        return tuple("///".join(dict.fromkeys(own[at] for own in fields if own[at] != "---")) or None for at in (4, 1))

    cells = table.text(column, optional=True).astype(object).fillna("")
    ids = pd.DataFrame(list(map(genes, cells)), table.lines, ["entrez", "symbol"]).astype("category")
    rows = Rows.of({"gene": ids}, id=table.text(0).map(bare, na_action="ignore"))
    rows.drop(rows.frame["id"].isna(), "no id to map")
    return rows


def _transcript_column(table: Table) -> int | None:
    """The column of transcripts, unless the table maps probes or proteins and only mentions their transcripts."""
    if table.find("id|idref|probe(set)?(id|name)?|.*protein(id)?|.*uniprot.*") is not None:
        return None
    positions = range(table.layout.width)
    found = [position for position in positions if mostly(table.sample(position), re.compile(TRANSCRIPT_ID).match)]
    found = found or table.find_all(TRANSCRIPT_COLUMN.pattern)
    # A first column under an unfamiliar heading holds the ids to map, whatever else the table has.
    return found[0] if found and (found[0] == 0 or id_kind(table.names[0]) or not table.has_header) else None


def _read_transcripts(table: Table, transcripts: int) -> Rows:
    """A table such as tximport's tx2gene. Without a header, the other columns are a gene's id and its name."""
    targets = gene_columns(
        ["other" if at == transcripts or is_row_names(name) else name for at, name in enumerate(table.names)]
    )
    if "id" in targets:
        targets.setdefault("ensembl", targets.pop("id"))
    others = [position for position in range(table.layout.width) if position != transcripts]
    targets = targets or dict(zip(("ensembl", "symbol"), others, strict=False))
    ids = table.text(transcripts).map(bare, na_action="ignore")
    rows = Rows.of({"gene": table.genes(targets, optional=True)}, id=ids, transcript=True)
    rows.drop(rows.frame["id"].isna(), "no id to map")
    return rows


def _read(table: Table) -> Rows:
    """The foreign ids are in the column named for them, or else in the first."""
    foreign = gene_columns(table.names).get("id", 0)
    if foreign == 0 and table.has_numbers_for_row_names and table.layout.width > 2 and not id_kind(table.names[1]):
        foreign = 1
    targets = gene_columns(["other" if position == foreign else name for position, name in enumerate(table.names)])
    targets.pop("id", None)
    if (entrez := table.find("geneid")) is not None and entrez != foreign:
        targets.setdefault("entrez", entrez)
    if not targets and table.layout.width == 2:
        targets = {"symbol": 1 - foreign}
    if not targets:
        raise table.lacks("gene symbols, Entrez ids or Ensembl ids to map to")
    ids = table.text(foreign)
    rows = Rows.of(
        {"gene": table.genes(targets, optional=True)},
        id=ids.map(bare, na_action="ignore"),
        taxon=taxa_in(ids, STRING_TAXON),
    )
    rows.drop(rows.frame["id"].isna(), "no id to map")
    return rows
