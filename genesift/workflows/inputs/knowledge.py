"""The knowledge that a module method is given: modules, GO, networks, mouse phenotypes, tissues and constraint."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.graph.cache import fingerprint
from genesift.graph.snapshot import Snapshot
from genesift.model.kinds import GENE_KINDS
from genesift.model.source import Source
from genesift.model.species import name_of, taxon_of
from genesift.ranking.modules import Knowledge, Modules, Ontology
from genesift.ranking.modules.likeness import Likeness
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

    @classmethod
    def of(cls, snapshot: Snapshot, taxon: int, kinds: Collection[str], asked: Any) -> "KnowledgeSources":
        """`asked` is a request with the specs `Modules` and `Networks`."""
        donor = None if asked.orthologues is None else taxon_of(asked.orthologues)
        return cls(snapshot, taxon, kinds, donor, asked.modules, asked.network)

    def __str__(self) -> str:
        chosen = [source for source in self.used if source.kind in self.kinds]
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
        kinds += [("constraint", self.taxon)] if "constraint" in self.kinds else []
        ready = [source for kind, taxon in kinds for source in self.snapshot.ready(kind, taxon)]
        chosen = [self.module_source, *self.network_sources, *self._orthologue_sources()]
        chosen += [self.default("mouse-phenotypes"), self.default("tissues")]
        return [source for source in chosen if source] + ready

    def default(self, kind: str) -> Source | None:
        return self.snapshot.default(kind, self.taxon) if kind in self.kinds else None

    def knowledge(self, rankable: Flags | None = None) -> Knowledge:
        """Without `rankable`, every gene that the sources describe is ranked."""
        key = "knowledge", self.taxon, *(source.id for source in self.used)
        whole = self.snapshot.remember(key, lambda: self._pulled(key))
        return whole if rankable is None else replace(whole, rankable=rankable)

    def _pulled(self, key: object) -> Knowledge:
        snapshot, genes = self.snapshot, self.snapshot.genes(self.taxon)
        modules, mouse, tissues = self.module_source, self.default("mouse-phenotypes"), self.default("tissues")
        constraint = [snapshot.gene_values(source) for source in self.used if source.kind == "constraint"]

        @cache
        def basis() -> object:
            go = snapshot.annotations(self.taxon) if knowledge.ontology else None
            arrays = knowledge.modules, knowledge.mouse, knowledge.tissues, knowledge.constraint, knowledge.coding
            return fingerprint([go, knowledge.counts, *arrays])

        knowledge: Knowledge = Knowledge(
            np.ones(len(genes.table), dtype=bool),
            self._sets(modules, self.translated) if modules else None,
            ontology_of(snapshot, self.taxon) if "annotations" in self.kinds else None,
            {source.name: snapshot.network(source).adjacency for source in self.network_sources},
            self._sets(mouse) if mouse else None,
            snapshot.gene_values(tissues).to_numpy() if tissues else None,
            reduce(pd.DataFrame.fillna, reversed(constraint)).to_numpy() if constraint else None,
            genes.is_coding,
            cache=lambda part, prepare: snapshot.prepared((key, part), Likeness, prepare, basis),
        )
        return replace(knowledge, rankable=knowledge.described)

    def _sets(self, source: Source, convert: Callable[[csr_array], csr_array] = lambda same: same) -> Modules:
        sets = self.snapshot.gene_sets(source)
        return Modules(tuple(sets.table["name"]), convert(sets.membership))

    def telling_sets(self, part: str) -> Modules | None:
        """The sets of genes behind one part of `consensus`, in which a reason can be given."""
        knowledge, tissues = self.knowledge(), self.default("tissues")
        if part == "go" and knowledge.ontology:
            return go_sets(self.snapshot, self.taxon)
        if part == "tissues" and tissues:
            levels = self.snapshot.gene_values(tissues)
            return self.snapshot.remember(("highest", tissues.id), lambda: _highest_tissues(levels))
        return {"modules": knowledge.modules, "mouse": knowledge.mouse}.get(part)

    def module_ids(self, names: pd.Series) -> pd.Series:
        source = self.module_source
        return names.map(self.snapshot.gene_sets(source).table.set_index("name")["id"]) if source else names

    def translated(self, membership: csr_array) -> csr_array:
        """Sets of the donor's genes as sets of this species' genes."""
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


def go_sets(snapshot: Snapshot, taxon: int) -> Modules | None:
    """Each term that has genes, with those of all terms below it."""

    def spread() -> Modules:
        assert ontology is not None
        membership = csr_array((ontology.direct @ ontology.enclosing).T != 0, dtype=np.float32)
        sets = Modules(tuple(snapshot.annotations(taxon).terms["name"].fillna("")), membership)
        return sets.take(np.flatnonzero(sets.sizes))

    ontology = ontology_of(snapshot, taxon)
    return (
        snapshot.prepared(("GO sets", taxon), Modules, spread, lambda: snapshot.annotations(taxon))
        if ontology
        else None
    )


def _highest_tissues(levels: pd.DataFrame) -> Modules:
    """For each tissue, the genes that are highest there, and at least twice as high as on average."""
    values = levels.to_numpy()
    genes = np.flatnonzero(levels.max(axis=1) - levels.mean(axis=1) >= 1)
    highest = np.nanargmax(values[genes], axis=1)
    names = tuple(column.partition(" ")[2] for column in levels.columns)  # Each starts with its number.
    return Modules(names, csr_array((np.ones(len(genes)), (highest, genes)), values.shape[::-1]))
