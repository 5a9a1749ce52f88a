"""Gene positions, 1-based and inclusive: a table such as a BioMart export, a BED file or a GTF."""

import re

from genesift.genes.assemblies import assembly_name, assembly_named_in
from genesift.genes.index import PROTEIN_CODING
from genesift.genes.region import chromosome_name
from genesift.loader.document import Document
from genesift.loader.knowledge import gtf
from genesift.loader.knowledge.options import Options
from genesift.loader.regions import CHROMOSOME_COLUMN
from genesift.loader.rows import Rows
from genesift.loader.table import Table

SCAFFOLD = r"(?i)(?<!^NC)_|^(GL|KI|JH|MU|KB|KQ|KZ)\d{6}"
MAX_POSITION = 2**40


def read_table(document: Document, options: Options) -> Rows:
    table = Table.read(document, only=f"{CHROMOSOME_COLUMN}|.*(start|end|stop|type).*")
    is_bed = not table.has_header and table.layout.width >= 4
    if is_bed:
        table = table.named("chromosome", "start", "end", "gene")
    start = table.need("start positions", r"(gene|tx)?start(bp|position)?", "chromstart")
    biotype = table.find("(gene)?biotype", "genetype")
    rows = Rows.of(
        {"gene": table.genes()},
        chromosome=table.text(table.need("chromosomes", CHROMOSOME_COLUMN)),
        start=table.numbers(start) + (is_bed or table.find("chromstart") == start),
        end=table.numbers(table.need("end positions", r"(gene|tx|chrom)?(end|stop)(bp|position)?")),
        biotype=None if biotype is None else table.text(biotype, optional=True),
    )
    return _checked(document, rows, options)


def read_gtf(document: Document, options: Options) -> Rows:
    genes = gtf.read_genes(document)
    rows = Rows.of({"gene": gtf.ids_of(genes)}, **genes[["chromosome", "start", "end", "biotype", "transcripts"]])
    return _checked(document, rows, options)


def _checked(document: Document, rows: Rows, options: Options) -> Rows:
    rows.drop(rows.frame[["chromosome", "start", "end"]].isna().any(axis=1), "no position")
    start, end = rows.frame["start"], rows.frame["end"]
    if (wrong := (start > end) | (start < 0) | (end > MAX_POSITION) | (start % 1 > 0) | (end % 1 > 0)).any():
        raise document.error("start and end must be whole numbers of bases, the start first.", wrong.idxmax())
    rows.drop(
        rows.frame["chromosome"].astype(str).map(re.compile(SCAFFOLD).search).notna(),
        "on a patch or scaffold",
    )
    rows.frame = rows.frame.assign(
        chromosome=rows.frame["chromosome"].astype(str).map(chromosome_name),
        biotype=rows.frame["biotype"].astype("string").str.replace("(?i)^protein.coding$", PROTEIN_CODING, regex=True),
    )
    header = "\n".join(line for line in document.head[:30] if line.startswith(("#", "track")))
    if assembly := assembly_name(options.assembly) if options.assembly else assembly_named_in(header):
        rows.frame["assembly"] = assembly
    return rows
