"""The knowledge that a module method is given: modules, GO, networks and a disease's genes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.graph.snapshot import Snapshot
from genesift.model.kinds import GENE_KINDS
from genesift.model.source import Source
from genesift.model.species import name_of
from genesift.ranking.modules import Knowledge, Modules, Ontology
from genesift.workflows.inputs.sources import choose_sources


@dataclass(frozen=True, eq=False)
class KnowledgeSources:
    """The sources that a ranking of one species uses, and their arrays.

    `kinds` are those that the methods need. If `donor` is set, the modules and diseases are that species', and
    reach this one's genes through orthologues.
    """

    snapshot: Snapshot
    taxon: int
    kinds: Collection[str]
    donor: int | None = None
    modules: str | None = None
    networks: str | Sequence[str] | None = None

    def __str__(self) -> str:
        chosen = [source for source in self.used if source.kind in ("modules", "network", "annotations")]
        return ", ".join(f"{source.kind} {source.name}" for source in chosen) or "nothing loaded"

    @property
    def module_source(self) -> Source | None:
        if "modules" not in self.kinds:
            return None
        if not self.modules:
            return self.snapshot.default("modules", self.donor or self.taxon)
        first, *others = choose_sources(self.snapshot, "modules", self.donor or self.taxon, self.modules)
        if others:
            raise GenesiftError("‹modules› takes one collection.")
        return first

    @property
    def network_sources(self) -> list[Source]:
        if "network" in self.kinds and (self.networks or self.snapshot.ready("network", self.taxon)):
            return choose_sources(self.snapshot, "network", self.taxon, self.networks)
        return []

    @property
    def used(self) -> list[Source]:
        kinds: list[tuple[str, int | None]] = [(kind, self.taxon) for kind in GENE_KINDS]
        kinds += [("annotations", self.taxon), ("go", None)] if "annotations" in self.kinds else []
        ready = [source for kind, taxon in kinds for source in self.snapshot.ready(kind, taxon)]
        chosen = [self.module_source, *self.network_sources, *self._orthologue_sources()]
        return [source for source in chosen if source] + ready

    def knowledge(self, rankable: Flags | None = None) -> Knowledge:
        """Without `rankable`, every gene that is in a module or a network, or is annotated, is ranked."""
        networks = {source.name: self.snapshot.network(source).adjacency for source in self.network_sources}
        modules, ontology = None, ontology_of(self.snapshot, self.taxon) if "annotations" in self.kinds else None
        if self.module_source:
            sets = self.snapshot.gene_sets(self.module_source)
            modules = Modules(tuple(sets.table["name"]), self._translated(sets.membership))
        if rankable is None:
            everything = np.ones(len(self.snapshot.genes(self.taxon).table), dtype=bool)
            rankable = Knowledge(everything, modules, ontology, networks).counts().gt(0).any(axis=1).to_numpy()
        return Knowledge(rankable, modules, ontology, networks)

    def module_ids(self, names: pd.Series) -> pd.Series:
        source = self.module_source
        return names.map(self.snapshot.gene_sets(source).table.set_index("name")["id"]) if source else names

    def disease(self, name: str) -> tuple[Source, str, Flags]:
        """By name or accession, in any letter case, or as COLLECTION:NAME."""
        key, taxon = name.strip().casefold(), self.donor or self.taxon
        found, offers = [], dict[str, str]()
        for source in self.snapshot.ready("diseases", taxon):
            table = self.snapshot.gene_sets(source).table
            names = table["name"].str.casefold()
            offers |= dict(zip(names, table["name"], strict=True))
            own = key.removeprefix(f"{source.name.casefold()}:")
            hits = names.isin([key, own]) | table["accession"].astype("string").str.casefold().isin([key, own])
            found += [(source, np.flatnonzero(hits))] if hits.any() else []
        if len(found) != 1:
            raise _no_single_disease(name, taxon, [source for source, _ in found], offers)
        source, rows = found[0]
        sets = self.snapshot.gene_sets(source)
        return (
            source,
            sets.table["name"].iloc[rows[0]],
            self._translated(sets.membership[rows]).sum(axis=0) > 0,
        )

    def _translated(self, membership: csr_array) -> csr_array:
        if self.donor is None:
            return membership
        orthologues = self.snapshot.orthologues(self.taxon, self.donor)
        if not orthologues.nnz:
            species = f"{name_of(self.taxon)} and {name_of(self.donor)}"
            raise GenesiftError(f"No orthologues of {species} are loaded. Run `genesift load orthologues FILE`.")
        return (membership @ orthologues.T).sign()

    def _orthologue_sources(self) -> list[Source]:
        taxa = (self.taxon, self.donor) if self.donor else ()
        return [source for taxon in taxa for source in self.snapshot.ready("orthologues", taxon)]


def ontology_of(snapshot: Snapshot, taxon: int) -> Ontology | None:
    if not snapshot.ready("annotations", taxon) or not snapshot.ready("go", None):
        return None
    pulled = snapshot.annotations(taxon)
    return snapshot.remember(("ontology", taxon), lambda: Ontology(pulled.direct, pulled.is_a, pulled.broader))


def _no_single_disease(name: str, taxon: int, holders: list[Source], offers: dict[str, str]) -> GenesiftError:
    if holders:
        choices = " or ".join(f"'{source.name}:{name}'" for source in holders)
        return GenesiftError(f"Several collections have '{name}'. Write {choices}.")
    if not offers:
        return GenesiftError(
            f"No {name_of(taxon)} diseases are loaded. Run `genesift load diseases FILE`, give ‹known› FILE, "
            "or borrow another species' with ‹orthologues›."
        )
    key = name.casefold()
    nearest = sorted((offer for offer in offers if key in offer), key=len)[:5] + get_close_matches(key, offers, 5, 0.4)
    shown = "; ".join(offers[offer] for offer in list(dict.fromkeys(nearest or offers))[:6])
    return GenesiftError(f"There is no disease '{name}'. The nearest names are: {shown}.")
