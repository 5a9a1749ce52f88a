"""The properties that sources of numbers put on genes, such as `loeuf`, and how a change alters them."""

from collections.abc import Sequence

import pandas as pd

from genesift.genes.catalogue import Catalogue
from genesift.genes.values import values_by_gene
from genesift.loader.planning.library import Library
from genesift.model.kinds import KINDS, Shape
from genesift.model.source import Source

KEY = ["id", "name"]


def shown_values(library: Library, sources: Sequence[Source], catalogue: Catalogue) -> pd.DataFrame:
    """A row of `id`, `name` and `value` for each gene and property. Of several sources, the last one decides."""
    tables = []
    for source in sources:
        kind = KINDS[source.kind]
        if kind.shape is Shape.GENE_VALUES and kind.properties and source.species == catalogue.taxon:
            values = values_by_gene(library.rows(source), catalogue.resolver)[list(kind.properties)]
            tables.append(values.assign(id=catalogue.genes.index[values.index]).melt("id", var_name="name").dropna())
    return pd.concat(tables).drop_duplicates(KEY, keep="last") if tables else pd.DataFrame(columns=[*KEY, "value"])


def changed_values(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """A row of `id`, `name`, `old` and `new` for each value that differs."""
    both = before.rename(columns={"value": "old"}).merge(after.rename(columns={"value": "new"}), "outer", KEY)
    return both[both["old"] != both["new"]]
