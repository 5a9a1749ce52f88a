"""What mutating a gene does to a mouse, in terms of the Mammalian Phenotype Ontology: MGI's reports, or GMT."""

import re

import pandas as pd

from genesift.loader.document import Document
from genesift.loader.knowledge.modules import read_gmt
from genesift.loader.knowledge.options import Options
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
    return _named(rows, accessions, names.where(names != ""), options)


def read_genotypes(document: Document, options: Options) -> Rows:
    """MGI_GenePheno.rpt and MGI_PhenoGenoMP.rpt. The second column has a genotype's alleles, such as Rb1<tm1Tyj>."""
    table = Table.read(document)
    alleles = table.text(1).map(lambda cell: "|".join({allele.split("<")[0] for allele in cell.split("|")}))
    rows = Rows.of({"gene": alleles.astype("category").to_frame("symbol")})
    _named(rows, table.text(_column_of_terms(table)).astype(object), None, options)
    rows.drop(alleles.astype("string").str.contains(r"\||^Tg\(", na=False), "several genes, or a transgene")
    return rows


def read_homologues(document: Document, options: Options) -> Rows:
    """HMD_HumanPhenotype.rpt: a human gene, with the organ systems that its mouse homologue affects."""
    table = Table.read(document)
    terms = table.text(_column_of_terms(table), optional=True).astype("string").str.findall(TERM).explode()
    rows = _named(Rows.of({"gene": table.genes({"symbol": 0, "entrez": 1}).loc[terms.index]}), terms, None, options)
    rows.drop(rows.frame["accession"].isna(), "no phenotype")
    return rows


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
    return rows
