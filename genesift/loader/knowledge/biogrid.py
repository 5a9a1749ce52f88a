"""BioGRID's tab2 and tab3, and PSI-MITAB. Their scores mix many scales, so they are no weights unless asked for."""

from dataclasses import replace

import pandas as pd

from genesift.loader.document import Document
from genesift.loader.knowledge.edges import with_weights
from genesift.loader.knowledge.options import Options
from genesift.loader.layout import find_layout
from genesift.loader.rows import Rows
from genesift.loader.table import Table
from genesift.loader.taxa import taxa_in
from genesift.notes import advise

GENETIC = r"(?i)genetic|phenotypic|synthetic|suppress|dosage"
TAB_COLUMNS = "(entrezgene|officialsymbol|organism(id)?)interactor[ab]|experimentalsystemtype"
MITAB_IDS = {
    "entrez": r"entrez gene/locuslink:(\d+)(?:\||$)",
    "id": r"uniprotkb:([\w-]+)",
    "symbol": r"entrez gene/locuslink:(?!\d+(?:\||$))([^|(]+)",
}


def read_tab(document: Document, options: Options) -> Rows:
    table = Table.read(
        document,
        replace(find_layout(document), quoted='"' in document.head[0]),
        None if options.weight else TAB_COLUMNS,
    )
    genes, taxa = {}, {}
    for side in "ab":
        columns = {"entrez": f"entrezgeneinteractor{side}", "symbol": f"officialsymbolinteractor{side}"}
        genes[side] = table.genes({kind: table.need(f"BioGRID's {name}", name) for kind, name in columns.items()})
        taxa[f"{side}.taxon"] = taxa_in(table.text(table.need("organisms", f"organism(id)?interactor{side}")))
    kinds = table.text(table.need("the type of interaction", "experimentalsystemtype"))
    return _interactions(Rows.of(genes, **taxa), table, kinds, options)


def read_mitab(document: Document, options: Options) -> Rows:
    table = Table.read(
        document, replace(find_layout(document), quoted=False), None if options.weight else (0, 1, 2, 3, 9, 10, 11)
    )
    if table.layout.width < 12:
        raise document.error(f"MITAB has 15 columns or more, and this has {table.layout.width}.", table.lines[0])
    genes = {side: _mitab_ids(table, column) for column, side in enumerate("ab")}
    taxa = {f"{side}.taxon": taxa_in(table.text(column), r"taxid:(\d{1,9})") for column, side in enumerate("ab", 9)}
    return _interactions(Rows.of(genes, **taxa), table, table.text(11), options)


def _mitab_ids(table: Table, column: int) -> pd.DataFrame:
    ids = table.text(column).astype("string").str.cat(table.text(column + 2).astype("string"), sep="|", na_rep="")
    distinct: pd.Series = ids.astype("category")
    return pd.DataFrame({kind: distinct.str.extract(pattern, expand=False) for kind, pattern in MITAB_IDS.items()})


def _interactions(rows: Rows, table: Table, kinds: pd.Series, options: Options) -> Rows:
    rows = with_weights(rows, table, table.chosen(options.weight) if options.weight else None)
    if not options.genetic:
        genetic = kinds.astype("string").str.contains(GENETIC, na=False)
        rows.drop(genetic.loc[rows.frame.index], "genetic interaction")
        if "genetic interaction" in rows.dropped:
            advise("Genetic interactions are left out. ‹genetic=True› keeps them.")
    return rows
