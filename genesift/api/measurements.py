"""One experiment's per-gene results, read from a table or tested from samples, and matched to genes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from genesift.api.database import Database
from genesift.api.identifiers import match_ids, one_row_a_gene
from genesift.api.reference import with_geo_series
from genesift.api.study import Samples, Study, read_study
from genesift.errors import GenesiftError
from genesift.graph.snapshot import Genes, Snapshot, genes_of
from genesift.loader.document import Readable
from genesift.loader.expression.column_groups import Columns
from genesift.loader.expression.results import Results, read_contrasts
from genesift.notes import Notes

VALUES = ["log2fc", "pvalue", "statistic"]
COLUMN_OPTIONS = ("gene_column", "log2fc_column", "pvalue_column", "stat_column")
READING_OPTIONS = (*Samples.__annotations__, *COLUMN_OPTIONS)


@dataclass(frozen=True, eq=False)
class Measurements:
    """`values` has the columns `VALUES` and `padj`, and is indexed by position in `genes`."""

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
            genes, new_genes = genes_of(catalogue), catalogue.genes.iloc[known:]
            found = replace(found, matches=genes.resolver.resolve(found.ids))
        if isinstance(data, Study):
            study, found = data.by_gene(found, notes)
            data = study.tested(notes)
        matched = one_row_a_gene(data.name, data.values, found, notes)
        values = data.values.iloc[matched.rows][[*VALUES, "padj"]].set_axis(matched.genes).sort_index()
        return cls(genes, values, matched.unmatched, data.test, new_genes)


def over_all_genes(values: pd.DataFrame, size: int) -> np.ndarray:
    """`VALUES` × genes, with NaN for the genes that were not measured."""
    columns = np.full((len(VALUES), size), np.nan)
    columns[:, values.index] = values[VALUES].to_numpy().T
    return columns


def read_expression(
    db: Database, table: "Readable | None", expression: Any, contrasts: Sequence[str], notes: Notes, **options: Any
) -> Sequence[Results | Study]:
    """The chosen contrasts of a table, or the compared samples of a matrix."""
    if (table is None) == (expression is None):
        raise GenesiftError("Give either --table, with results for each gene, or --expression, with samples.")
    usable = Samples.__annotations__ if table is None else (*COLUMN_OPTIONS, "contrast")
    given = options | {"contrast": contrasts or None}
    if unused := [key for key, value in given.items() if value is not None and key not in usable]:
        other = "--table" if table is None else "--expression"
        raise GenesiftError(f"--{unused[0].replace('_', '-')} goes with {other} only.")
    if table is None:
        return [read_study(with_geo_series(db, expression), notes, **options)]
    return read_contrasts(table, Columns(*map(options.get, COLUMN_OPTIONS)), contrasts)
