"""The genes and transcripts of a GTF from Ensembl, GENCODE, RefSeq or UCSC."""

import re
from dataclasses import dataclass

import pandas as pd

from genesift.loader.document import Document

ATTRIBUTES = {
    "ensembl": re.compile(r'gene_id "([^"]+)"'),
    "entrez": re.compile(r'db_xref "GeneID:(\d+)"'),
    "symbol": re.compile(r'gene(?:_name)? "([^"]+)"'),
    "biotype": re.compile(r'gene_(?:bio)?type "([^"]+)"'),
}
# RefSeq makes up such names for tRNAs and the like, which no quantifier reports.
TRANSCRIPT = re.compile(r'transcript_id "(?!unassigned_|unknown_)([^"]+)"')


@dataclass
class _Gene:
    line: int
    start: int
    end: int
    attributes: list[str | None]
    has_own_line: bool
    transcripts: dict[str, None]


def read_genes(document: Document) -> pd.DataFrame:
    """A row for each gene, indexed by line: `chromosome`, `start`, `end`, the `ATTRIBUTES` and `transcripts`.

    A gene that has no line of its own spans its transcripts, or their exons. `transcripts` are joined by `|`.
    """
    genes: dict[tuple[str, str], _Gene] = {}
    has_transcript_lines = False
    for number, line in document.lines():
        if not ("\tgene\t" in line or "\ttranscript\t" in line or (not has_transcript_lines and "\texon\t" in line)):
            continue
        cells = line.split("\t")
        gene_id = len(cells) >= 9 and ATTRIBUTES["ensembl"].search(cells[8])
        if not gene_id or not re.fullmatch("[0-9]{1,12} [0-9]{1,12}", f"{cells[3]} {cells[4]}"):
            raise document.error("this is not a whole GTF line. Is the file truncated?", number)
        key, start, end, is_gene = (cells[0], gene_id[1]), int(cells[3]), int(cells[4]), cells[2] == "gene"
        has_transcript_lines |= cells[2] == "transcript"
        gene = genes.get(key)
        if gene is None or (is_gene and not gene.has_own_line):
            attributes = [found[1] if (found := tag.search(cells[8])) else None for tag in ATTRIBUTES.values()]
            gene = genes[key] = _Gene(number, start, end, attributes, is_gene, gene.transcripts if gene else {})
        elif not gene.has_own_line:
            gene.start, gene.end = min(gene.start, start), max(gene.end, end)
        if transcript := TRANSCRIPT.search(cells[8]):
            gene.transcripts[transcript[1]] = None
    if not genes:
        raise document.error("the GTF has no lines of the type gene, transcript or exon.")
    rows = {
        gene.line: [chromosome, gene.start, gene.end, *gene.attributes, "|".join(gene.transcripts) or None]
        for (chromosome, _), gene in genes.items()
    }
    return pd.DataFrame.from_dict(rows, "index", columns=["chromosome", "start", "end", *ATTRIBUTES, "transcripts"])


def ids_of(genes: pd.DataFrame) -> pd.DataFrame:
    """The columns that name each gene. RefSeq's and UCSC's gene_id is a symbol, and StringTie's a name of its own."""
    is_ensembl = genes["ensembl"].str.startswith("ENS")
    ids = genes[["entrez", "ensembl"]].assign(
        symbol=genes["symbol"].where(is_ensembl | genes["symbol"].notna(), genes["ensembl"])
    )
    return ids.dropna(axis=1, how="all").astype("category")
