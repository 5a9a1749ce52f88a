"""Disease genes: a plain list, or a table of genes and diseases such as IntOGen, DisGeNET or HPO."""

import pandas as pd

from genesift.genes.columns import gene_columns
from genesift.loader.document import Document
from genesift.loader.gene_list import genes_in
from genesift.loader.knowledge.options import Options
from genesift.loader.layout import find_layout
from genesift.loader.rows import Rows
from genesift.loader.table import Table
from genesift.loader.taxa import taxa_in

NAME_COLUMNS = (
    "(do)?diseases?(name|label)?",
    "cancer(type|normalized)?",
    "(phenotype|trait|condition|disorder)(name)?",
)
ACCESSION = r"[A-Za-z_]+:[A-Z]?\d+"
ID_COLUMNS = ("((do)?disease|cancer|database)id",)


def read_jensen(document: Document, options: Options) -> Rows:
    """The DISEASES database, whose files have no header."""
    return _associations(Table.read(document, only=range(4)).named("id", "symbol", "disease_id", "disease"), options)


def read_table(document: Document, options: Options) -> Rows:
    is_wide = find_layout(document).width > 3 and not options.disease_column
    only = "|".join([*NAME_COLUMNS, *ID_COLUMNS, "(omim|gwas)genes|(ncbi)?tax(on)?id"]) if is_wide else None
    table = Table.read(document, only=only)
    # Two columns are genes and their diseases, unless the first only numbers a list of genes.
    if not table.has_header and table.layout.width == 2 and not _is_numbered_list(table):
        table = table.named("gene", "disease")
    if table.find_all("(omim|gwas)genes"):
        return _listed_by_disease(table)
    if options.disease_column or table.find(*NAME_COLUMNS, *ID_COLUMNS) is not None:
        return _associations(table, options)
    if table.layout.width > 3:
        raise table.lacks("diseases", "Name the column with ‹disease_column›, or give a plain list of genes.")
    ids = genes_in(table)
    return Rows(pd.DataFrame({"disease": options.name, "accession": None}, index=ids.columns.index), undecided=ids)


def _is_numbered_list(table: Table) -> bool:
    return (
        table.is_numeric(0)
        and table.text(1).nunique() * 2 > len(table.lines)
        and not any(" " in cell for cell in table.sample(1))
    )


def _associations(table: Table, options: Options) -> Rows:
    if not gene_columns(table.names):
        raise table.lacks("genes", "If it only names diseases, give it as ‹names› beside a file of their genes.")
    name = table.chosen(options.disease_column) if options.disease_column else table.find(*NAME_COLUMNS)
    identifier = table.find(*ID_COLUMNS) if not options.disease_column else None
    accession = None if identifier is None else table.text(identifier).astype(object)
    disease = accession if name is None else table.text(name).astype(object)
    if accession is None and disease is not None and disease.dropna().str.fullmatch(ACCESSION).all():
        accession = disease
    if options.names_document and disease is not None:
        disease = disease.map(_names(options.names_document)).where(lambda names: names.notna(), disease)
    rows = Rows.of({"gene": table.genes()}, disease=disease, accession=accession)
    # OMIM and Orphanet may give one name to diseases whose genes differ, so each accession is a set of its own.
    pairs = rows.frame[["disease", "accession"]].dropna().drop_duplicates().sort_values("accession")
    if len(further := pairs[pairs["disease"].duplicated()]):
        rows.frame["set"] = rows.frame["accession"].where(rows.frame["accession"].isin(further["accession"]), disease)
    if (taxon := table.find("(ncbi)?tax(on)?id")) is not None:
        rows.frame["taxon"] = taxa_in(table.text(taxon))
    rows.drop(rows.frame["disease"].isna(), "no disease")
    return rows


def _listed_by_disease(table: Table) -> Rows:
    """Menche et al. 2015: a row for each disease, with lists of Entrez ids."""
    columns = [table.text(position, optional=True) for position in table.find_all("(omim|gwas)genes")]
    genes = pd.concat([column.astype("string").str.split(";").explode() for column in columns]).dropna()
    diseases = table.text(0).astype(object).loc[genes.index]
    return Rows.of({"gene": genes.astype("category").to_frame("entrez")}, disease=diseases.to_numpy(), accession=None)


def _names(document: Document) -> dict[str, str]:
    table = Table.read(document)
    ids = table.text(table.need("disease ids", *ID_COLUMNS))
    return dict(zip(ids, table.text(table.need("disease names", *NAME_COLUMNS)), strict=True))
