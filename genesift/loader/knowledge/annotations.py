"""GO annotations: GAF 2, and NCBI gene2go or any table of genes and GO ids."""

import pandas as pd

from genesift.loader.document import Document
from genesift.loader.knowledge.options import Options
from genesift.loader.layout import Layout
from genesift.loader.rows import Rows
from genesift.loader.table import Table
from genesift.loader.taxa import taxa_in

GAF = Layout(delimiter="\t", width=17, header=None, first_line=1, quoted=False)
GAF_COLUMNS = (
    *("database", "object id", "symbol", "qualifier", "GO id", "reference", "evidence", "with", "aspect"),
    *("object name", "synonyms", "object type", "taxon"),
)
GENE2GO_COLUMNS = ("tax_id", "GeneID", "GO_ID", "Evidence", "Qualifier")


def read_gaf(document: Document, options: Options) -> Rows:
    table = Table.read(document, GAF, only=(1, 2, 3, 4, 6, 12)).named(*GAF_COLUMNS)
    return _annotations(table, table.genes({"id": 1, "symbol": 2}))


def read_table(document: Document, options: Options) -> Rows:
    table = Table.read(document, only="go.*|term|tax.*|.*evidence(code)?|qualifier")
    if not table.has_header:
        table = table.named(*(GENE2GO_COLUMNS if table.layout.width >= 5 else ("gene", "GO_ID")[: table.layout.width]))
    return _annotations(table, table.genes())


def _annotations(table: Table, genes: pd.DataFrame) -> Rows:
    terms = table.text(table.need("GO ids", "go(term)?(id|accession)", "go(term)?|term"))
    if (wrong := ~terms.str.fullmatch(r"(?i)GO:\d{7}", na=True).astype(bool)).any():
        raise table.document.error(f"'{terms[wrong].iloc[0][:40]}' is not a GO id.", wrong.idxmax())
    taxon, evidence, qualifier = (table.find(name) for name in ("taxid|taxon", ".*evidence(code)?", "qualifier"))
    nothing = pd.Series(None, index=table.lines, dtype="string")
    rows = Rows.of(
        {"gene": genes},
        term=terms.str.upper(),
        evidence=nothing if evidence is None else table.text(evidence).str.upper(),
        taxon=0 if taxon is None else taxa_in(table.text(taxon)),
    )
    qualifiers = nothing if qualifier is None else table.text(qualifier).astype("string")
    rows.drop(qualifiers.str.contains(r"(?i)(?:^|\|)NOT\b", na=False), "NOT annotation")
    rows.drop(rows.frame["evidence"].isin(["ND"]), "no data (ND)")
    return rows
