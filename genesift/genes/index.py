"""A species' genes as rankings see them: in one order, which every array over genes follows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Integers
from genesift.errors import GenesiftError
from genesift.genes.assemblies import assembly_of
from genesift.genes.catalogue import Catalogue
from genesift.genes.resolver import FAILURES, Resolver
from genesift.model.species import name_of

PROTEIN_CODING = "protein-coding"


@dataclass(frozen=True, eq=False)
class Genes:
    """A species' genes in order of id. A gene's row in `table` is its position in every array.

    The positions in `table` are on `assembly`, and `assemblies` names all that positions are loaded for.
    `successors` has the present id of each gene that an earlier catalogue knew under another.
    """

    taxon: int
    table: pd.DataFrame
    resolver: Resolver
    is_provisional: bool
    assembly: str | None
    assemblies: tuple[str, ...]
    successors: dict[str, str]

    @cached_property
    def index(self) -> pd.Index:
        return self.table.set_index("id").index

    @cached_property
    def symbols(self) -> np.ndarray:
        return self.table["symbol"].to_numpy(dtype=object)

    @property
    def is_coding(self) -> Flags:
        """A gene of no known type counts as protein-coding."""
        return np.asarray((self.table["biotype"] == PROTEIN_CODING) | self.table["biotype"].isna())

    def present_ids(self, ids: pd.Series) -> pd.Series:
        """A run's ids, as its genes have them now."""
        return ids.where(self.index.get_indexer(pd.Index(ids)) >= 0, ids.map(lambda old: self.successors.get(old, old)))

    def positions(self, ids: pd.Series) -> Integers:
        """Where a run's genes are now, or −1 for one that is gone."""
        return self.index.get_indexer(pd.Index(self.present_ids(ids) if self.successors else ids))

    def find(self, text: str) -> int:
        """The position of the one gene that a symbol or an id names."""
        gene = int(self.resolver.resolve_column(pd.Series([text.strip()])).gene[0])
        if gene < 0:
            raise GenesiftError(
                f"'{text}' names no single {name_of(self.taxon)} gene ({FAILURES[gene]}). Try its Entrez id."
            )
        return gene


def genes_of(catalogue: Catalogue, successors: dict[str, str]) -> Genes:
    table = catalogue.genes.reset_index()[["id", "symbol", "name", "biotype", "chromosome", "start", "end"]]
    table = table.astype({"biotype": "category", "chromosome": "category", "start": float, "end": float})
    table["symbol"] = table["symbol"].where(table["symbol"].notna(), table["id"])
    # The genes' own positions have the last word, since an analyst or another release may have set them.
    assembly = assembly_of(table["symbol"], table["start"], table["end"]) or next(iter(catalogue.positions), None)
    loaded = tuple(name for name in catalogue.positions if name)
    return Genes(catalogue.taxon, table, catalogue.resolver, catalogue.is_provisional, assembly, loaded, successors)
