"""A disease's known genes, from a list or from the loaded diseases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.genes.ids import Ids
from genesift.genes.index import Genes
from genesift.graph.snapshot import Snapshot
from genesift.loader.document import Document
from genesift.loader.gene_list import gene_list_document, genes_in
from genesift.loader.table import Table
from genesift.model import specs
from genesift.model.marks import KNOWN
from genesift.model.source import Source
from genesift.model.species import name_of
from genesift.notes import Notes
from genesift.workflows.inputs.diseases import find_disease
from genesift.workflows.inputs.gene_ids import listed_genes, species_for
from genesift.workflows.inputs.knowledge import KnowledgeSources


@dataclass(frozen=True, eq=False)
class Known:
    """A disease's known genes, from a loaded source or from a list."""

    title: str
    flags: Flags
    sources: list[Source]
    inputs: dict[str, str]
    unmatched: pd.DataFrame

    def table(self, genes: Genes) -> pd.DataFrame:
        """As a run keeps them."""
        return pd.DataFrame(
            {"id": genes.index[self.flags], "gene": genes.symbols[self.flags], "mark": KNOWN, "disease": None}
        )


@dataclass(frozen=True, eq=False)
class KnownListing:
    """The names of some diseases, or a list that was read and is not matched to genes yet."""

    diseases: Sequence[str]
    document: Document | None = None
    ids: Ids | None = None

    @classmethod
    def of(cls, asked: specs.KnownGenes) -> "KnownListing":
        if asked.known is None:
            return cls(asked.disease or ())
        return cls((), document := gene_list_document(asked.known), genes_in(Table.read(document)))

    def known(self, sources: KnowledgeSources, notes: Notes) -> Known:
        if self.document is None or self.ids is None:
            known = _of_diseases(sources, self.diseases, notes)
        else:
            known = _of_list(sources.snapshot.genes(sources.taxon), self.document, self.ids, notes)
        species = name_of(sources.taxon)
        notes.add(f"Ranking {species} genes from {known.flags.sum():,} known for {known.title}, with {sources}.")
        return known


def _of_diseases(knowledge: KnowledgeSources, names: Sequence[str], notes: Notes) -> Known:
    """The genes of several diseases add up."""
    found = [find_disease(knowledge, name, notes) for name in names]
    sources = dict.fromkeys(source for disease in found for source in disease.sources)
    title, nothing = " + ".join(dict.fromkeys(each.title for each in found)), pd.DataFrame(columns=["id", "reason"])
    return Known(title, np.any([disease.flags for disease in found], axis=0), list(sources), {}, nothing)


def _of_list(genes: Genes, document: Document, ids: Ids, notes: Notes) -> Known:
    flags, unmatched = listed_genes(genes, ids, "known genes", notes)
    title = document.path.name if document.path else "a list"
    return Known(title, flags, [], {f"{document.name} (known genes)": document.sha256}, unmatched)


def species_to_rank(snapshot: Snapshot, ids: Ids | None, stated: str | int | None) -> int:
    """That of a file's ids, or else the one that has diseases."""
    if ids is not None:
        return species_for(snapshot, ids, stated)
    with_diseases = [taxon for taxon in snapshot.taxa if snapshot.ready("diseases", taxon)] or snapshot.taxa
    if stated is None and len(with_diseases) > 1:
        raise GenesiftError(f"Say which species to rank with ‹species›: {' or '.join(map(name_of, with_diseases))}.")
    return species_for(snapshot, Ids("", pd.DataFrame()), stated or next(iter(with_diseases), None))
