"""Which gene each id of a file names."""

from pathlib import PurePath

import numpy as np
import pandas as pd

from genesift.genes.gene_column import choose_gene_columns
from genesift.loader.gene_list import GeneList, any_ids, gene_list_document
from genesift.loader.limits import MATRIX
from genesift.notes import Notes
from genesift.workflows.inputs.gene_ids import as_given, species_for
from genesift.workflows.inputs.sources import choose_sources
from genesift.workflows.session import Session, consistent


@consistent
def ids(db: Session, file: GeneList, species: str | int | None, network: str | None) -> pd.DataFrame:
    snapshot, given = db.pulled(), any_ids(gene_list_document(file, MATRIX))
    genes = snapshot.genes(taxon := species_for(snapshot, given, species))
    # This is where people look when few ids match, so it shows those too.
    chosen = choose_gene_columns(given, genes.resolver, taxon, enough=0)
    Notes().add(*(f"{PurePath(given.name).name}: {note}" for note in chosen.notes))
    matches = chosen.matches
    connected = np.zeros(len(genes.table), dtype=bool)
    if network or snapshot.default("network", taxon):
        for source in choose_sources(snapshot, "network", taxon, network):
            connected |= np.diff(snapshot.network(source).adjacency.indptr) > 0
    found = genes.table.assign(in_network=connected).reindex(matches.gene).reset_index(drop=True)
    columns = {"id": as_given(chosen.ids), "gene": found["symbol"], "match": matches.how}
    return pd.DataFrame(columns | {"in_network": found["in_network"].eq(True), "gene_id": found["id"]})
