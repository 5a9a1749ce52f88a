"""What mutating a gene does to a mouse, in terms of the Mammalian Phenotype Ontology: MGI's reports, or GMT."""

import re
from dataclasses import replace

import pandas as pd

from genesift.loader.document import Document
from genesift.loader.knowledge.modules import read_gmt
from genesift.loader.knowledge.options import Options
from genesift.loader.knowledge.orthologues import as_human_genes
from genesift.loader.layout import find_layout
from genesift.loader.rows import Rows
from genesift.loader.table import Table

TERM = r"MP[:_]\d{7}"


def read_sets(document: Document, options: Options) -> Rows:
    """A set for each phenotype, with the term's id anywhere in its name."""
    rows = read_gmt(document, options)
    titles = rows.frame["module"].astype(object)
    names = titles.str.replace(rf"(?i)\(?{TERM}\)?", "", regex=True).str.strip(" _")
    accessions = titles.str.extract(f"(?i)({TERM})", expand=False).str.upper().str.replace("_", ":")
    rows.frame = rows.frame.drop(columns="module").rename(columns={"gene.id": "gene.symbol"})
    return _of_humans(_named(rows, accessions, names.where(names != ""), options), options)


def read_genotypes(document: Document, options: Options) -> Rows:
    """MGI_GenePheno.rpt and MGI_PhenoGenoMP.rpt. The second column has a genotype's alleles, such as Rb1<tm1Tyj>."""
    table = _report(document)
    cells = table.text(1, missing=("",))
    alleles = cells.map(lambda cell: "|".join({each.split("<")[0] for each in cell.split("|")}), na_action="ignore")
    rows = Rows.of({"gene": alleles.astype("category").to_frame("symbol")})
    rows = _named(rows, table.text(_column_of_terms(table)).astype(object), None, options)
    is_other = rows.frame["gene.symbol"].astype("string").str.contains(r"\||^Tg\(", na=False)
    rows.drop(is_other, "several genes, or a transgene")
    return _of_humans(rows, options)


def read_homologues(document: Document, options: Options) -> Rows:
    """HMD_HumanPhenotype.rpt: a human gene, with the organ systems that its mouse homologue affects."""
    table = _report(document)
    terms = table.text(_column_of_terms(table), optional=True).astype("string").str.findall(TERM).explode()
    return _named(Rows.of({"gene": table.genes({"symbol": 0, "entrez": 1}).loc[terms.index]}), terms, None, options)


def _of_humans(rows: Rows, options: Options) -> Rows:
    return as_human_genes(rows, options.homology_document) if options.homology_document else rows


def _report(document: Document) -> Table:
    """MGI's reports have no header, though a first row with a gap may look like one."""
    layout = find_layout(document)
    if any("MGI:" in cell for cell in layout.header or ()):
        layout = replace(layout, header=None, first_line=layout.first_line - 1)
    return Table.read(document, layout)


def _column_of_terms(table: Table) -> int:
    for position in range(table.layout.width):
        if any(re.match(TERM, cell) for cell in table.sample(position)):
            return position
    raise table.lacks("phenotypes, such as MP:0000600")


def _named(rows: Rows, accessions: pd.Series, names: pd.Series | None, options: Options) -> Rows:
    if options.names_document:
        lines = (re.match(rf'"?({TERM})"?\t"?([^\t"]+)', line) for _, line in options.names_document.lines())
        if not (vocabulary := {found[1]: found[2].strip() for found in lines if found}):
            raise options.names_document.error("no line has a term's id, a tab and its name.")
        names = accessions.map(vocabulary) if names is None else names.fillna(accessions.map(vocabulary))
    titles = accessions if names is None else names.where(names.notna(), accessions)
    rows.frame = rows.frame.assign(mouse_phenotype=titles.to_numpy(object), accession=accessions.to_numpy(object))
    rows.drop(rows.frame["mouse_phenotype"].isna(), "no phenotype")
    return rows
