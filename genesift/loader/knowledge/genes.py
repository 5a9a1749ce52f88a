"""Gene catalogues: NCBI gene_info and the HGNC complete set. Lists stay joined by `|`."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from genesift.arrays import Floats
from genesift.genes.columns import plain
from genesift.genes.index import PROTEIN_CODING
from genesift.loader.document import Document
from genesift.loader.knowledge.options import Options
from genesift.loader.rows import Rows
from genesift.loader.table import Table
from genesift.loader.taxa import taxa_in
from genesift.model.species import HUMAN

GENE_INFO = (
    *("tax_id", "GeneID", "Symbol", "LocusTag", "Synonyms", "dbXrefs", "chromosome", "map_location"),
    *("description", "type_of_gene", "Symbol_from_nomenclature_authority"),
)


def read_gene_info(document: Document, options: Options) -> Rows:
    table = Table.read(document, only="|".join(map(plain, GENE_INFO)))
    if not table.has_header and table.layout.width >= len(GENE_INFO):
        table = table.named(*GENE_INFO)
    table.need("taxon ids, as in NCBI gene_info (HGNC's complete set is read too)", "taxid")
    # NCBI lists enhancers and the like too, which outnumber the genes.
    is_region = _text(table, "typeofgene").eq("biological-region").fillna(False).to_numpy(bool)
    regions = _text(table, "symbol", needed="gene symbols")[is_region].to_frame("gene.symbol")
    table = table.where(~is_region)
    references = _text(table, "dbxrefs").str.replace(r"(Ensembl|HGNC(?=:HGNC)|MGI(?=:MGI)):", "", regex=True)
    authority = _text(table, "symbolfromnomenclatureauthority")
    symbol = _text(table, "symbol", needed="gene symbols")
    frame = {
        "taxon": taxa_in(table.text(table.need("taxon ids", "taxid"))),
        "entrez": _entrez(table, table.need("Entrez ids", "geneid")),
        "symbol": symbol,
        "name": _text(table, "description"),
        "ensembl": references.str.extract(r"(ENS[A-Z]*G\d+)", expand=False),
        "official": authority.notna() | (table.find("symbolfromnomenclatureauthority") is None),
        "biotype": _text(table, "typeofgene"),
        "chromosome": _text(table, "chromosome"),
        "aliases": _text(table, "synonyms"),
        "xrefs": _joined(references, _text(table, "locustag"), authority.where(authority.ne(symbol).fillna(False))),
    }
    rows = _catalogue(frame)
    rows.drop(rows.frame["symbol"] == "NEWENTRY", "placeholder record")
    if len(regions):
        rows.dropped["a biological region, which is no gene"] = regions
    return rows


def read_hgnc(document: Document, options: Options) -> Rows:
    table = Table.read(
        document, only="(approved)?name|locusgroup|location|(alias|prev).*symbols?|hgncid|uniprotids|status"
    )
    entrez = table.find("entrezid", "ncbigeneid")
    frame = {
        "taxon": HUMAN,
        "entrez": None if entrez is None else _entrez(table, entrez),
        "symbol": _text(table, "symbol", "approvedsymbol", needed="gene symbols"),
        "name": _text(table, "name", "approvedname"),
        "ensembl": _text(table, "ensemblgeneid"),
        "official": True,
        "biotype": _text(table, "locusgroup").replace("protein-coding gene", PROTEIN_CODING),
        "chromosome": _text(table, "location").str.extract(r"^(\d+|X|Y)", expand=False),
        "aliases": _text(table, "aliassymbols?").str.replace(", ", "|"),
        "retired_symbols": _text(table, "prev(ious)?symbols?").str.replace(", ", "|"),
        "xrefs": _joined(_text(table, "hgncid"), _text(table, "uniprotids")),
    }
    rows = _catalogue(frame)
    withdrawn = _text(table, "status").str.contains("withdrawn", case=False, na=False)
    rows.drop(withdrawn.loc[rows.frame.index], "withdrawn")
    return rows


def _catalogue(columns: Mapping[str, object]) -> Rows:
    rows = Rows(pd.DataFrame(columns))
    rows.frame["gene.symbol"] = rows.frame["symbol"]
    rows.drop(rows.frame["symbol"].isna(), "no symbol")
    return rows


def _entrez(table: Table, position: int) -> Floats:
    ids = table.numbers(position)
    if (wrong := (ids < 1) | (ids > 2**40) | (np.floor(ids) < ids)).any():
        raise table.document.error(f"{ids[wrong][0]:g} is not an Entrez id.", table.lines[int(wrong.argmax())])
    return ids


def _text(table: Table, *patterns: str, needed: str = "") -> pd.Series:
    position = table.need(needed, *patterns) if needed else table.find(*patterns)
    if position is None:
        return pd.Series(None, index=table.lines, dtype="string")
    return table.text(position, optional=not needed).astype("string")


def _joined(*lists: pd.Series) -> pd.Series:
    joined = lists[0].str.cat(pd.concat(lists[1:], axis=1), sep="|", na_rep="")
    return joined.str.replace(r"^\|+|\|+$|\|(?=\|)", "", regex=True).replace("", None)
