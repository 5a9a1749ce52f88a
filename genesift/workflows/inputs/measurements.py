"""One experiment's per-gene results, read from a table or tested from samples, and matched to genes."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from genesift.genes.index import Genes, genes_of
from genesift.graph.snapshot import Snapshot
from genesift.loader.expression.results import Results
from genesift.notes import Notes
from genesift.ranking.network.response import COLUMNS
from genesift.workflows.inputs.gene_ids import match_ids, one_row_a_gene
from genesift.workflows.inputs.samples import Study


@dataclass(frozen=True, eq=False)
class Measurements:
    """One experiment's results, with one row for each gene that it measured.

    `values` has the columns `COLUMNS` and `padj`, and is indexed by position in `genes`.
    """

    genes: Genes
    values: pd.DataFrame
    unmatched: pd.DataFrame
    test: str | None = None
    new_genes: pd.DataFrame = field(default_factory=pd.DataFrame)

    @classmethod
    def of(cls, data: Results | Study, genes: Genes, notes: Notes, snapshot: Snapshot | None = None) -> "Measurements":
        """Given the `snapshot` of a species without a catalogue, a gene that no source knows is kept under its id."""
        found, known = match_ids(genes, data.ids, notes), len(genes.table)
        new_genes = pd.DataFrame()
        if snapshot and genes.is_provisional and not found.matches.found.all():
            catalogue = snapshot.catalogue(genes.taxon).with_unknown(found.ids, [])
            genes, new_genes = genes_of(catalogue, genes.successors), catalogue.genes.iloc[known:]
            found = replace(found, matches=genes.resolver.resolve(found.ids))
        if isinstance(data, Study):
            study, found = data.by_gene(found, notes)
            data = study.tested(notes)
        matched = one_row_a_gene(data.name, data.values, found, notes)
        values = data.values.iloc[matched.rows][[*COLUMNS, "padj"]].set_axis(matched.genes).sort_index()
        return cls(genes, values, matched.unmatched, data.test, new_genes)


def over_all_genes(values: pd.DataFrame, size: int) -> dict[str, Any]:
    """Each of a response's `COLUMNS` with a value for every gene, NaN where it was not measured."""
    columns = np.full((len(COLUMNS), size), np.nan)
    columns[:, values.index] = values.reindex(columns=COLUMNS).to_numpy().T
    return dict(zip(COLUMNS, columns, strict=True))
