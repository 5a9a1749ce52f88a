"""The knowledge in the graph at one moment, pulled on demand as arrays over each species' genes."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, triu

from genesift.errors import GenesiftError, GraphChanged
from genesift.genes.catalogue import Catalogue, GeneTable
from genesift.genes.index import Genes, genes_of
from genesift.genes.values import values_by_gene
from genesift.graph.cache import Basis, cached
from genesift.graph.pulls import Pairs, Reader
from genesift.model.kinds import GENE_KINDS, KINDS, ontology_behind
from genesift.model.source import Source
from genesift.notes import log

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Edges:
    """One network, as a symmetric matrix over all genes.

    `digest` depends on the edges alone, not on which other genes there are.
    """

    adjacency: csr_array
    digest: str

    @property
    def upper(self) -> csr_array:
        return csr_array(triu(self.adjacency))


@dataclass(frozen=True, eq=False)
class GeneSets:
    """Modules or diseases: `table` has `id`, `name` and `accession`, and `membership` is sets × genes."""

    table: pd.DataFrame
    membership: csr_array


@dataclass(frozen=True, eq=False)
class Annotations:
    """A species' annotations, with their ontology.

    `direct` is genes × terms, and `is_a` is terms × parents. `broader` also has the other links, as part_of.
    """

    terms: pd.DataFrame
    direct: csr_array
    is_a: csr_array
    broader: csr_array


@dataclass(frozen=True, eq=False)
class Descriptions:
    """Diseases and their phenotypes. `table` has `id`, `name` and `accession`.

    `has` is diseases × terms, with each frequency or NaN, and `lacks` is like it. `is_a` is terms × parents.
    """

    table: pd.DataFrame
    has: csr_array
    lacks: csr_array
    is_a: csr_array


class Snapshot:
    """All that is pulled is kept in memory and in the `folder`, for as long as the graph has this `version`."""

    def __init__(self, pulls: Reader, version: str, folder: Path) -> None:
        self.pulls, self.version, self.folder = pulls, version, folder
        self._held: dict[object, Any] = {}

    @cached_property
    def sources(self) -> list[Source]:
        """In every state, oldest first."""
        return self.pulls.sources()

    def ready(self, kind: str, taxon: int | None) -> list[Source]:
        return [each for each in self.sources if (each.state, each.kind, each.species) == ("ready", kind, taxon)]

    def default(self, kind: str, taxon: int | None) -> Source | None:
        """The source that was made the default, or else the oldest."""
        return max(self.ready(kind, taxon), key=lambda source: source.default, default=None)

    @property
    def taxa(self) -> list[int]:
        return sorted({source.species for source in self.sources if source.species and source.state == "ready"})

    def remember(self, key: object, compute: Callable[[], T]) -> T:
        """Hold something derived from this snapshot in memory, for as long as the snapshot is current."""
        if key not in self._held:
            self._held[key] = compute()
        held: T = self._held[key]
        return held

    def prepared(self, key: object, kind: type[T], compute: Callable[[], T], basis: Basis | None = None) -> T:
        """Like `remember`, for something that is slow enough to be kept between commands too.

        With its `basis`, it also outlasts the writes to the graph that leave that alone.
        """
        return self.remember(key, lambda: cached(self.folder, key, self.version, kind, compute, basis))

    def catalogue(self, taxon: int) -> Catalogue:
        return self.remember(
            ("catalogue", taxon), lambda: self._unchanged(lambda: self._pull_catalogue(taxon), GENE_KINDS)
        )

    def genes(self, taxon: int) -> Genes:
        def build() -> Genes:
            return genes_of(self.catalogue(taxon), self.pulls.successors(taxon))

        return self._cached(("genes", taxon), Genes, build, GENE_KINDS, lambda: self._basis_of_genes(taxon))

    def other_names(self, taxon: int) -> list[str]:
        """Each gene's aliases and ids, between bars, for a reader to search by."""

        def pull() -> list[str]:
            rows = self.catalogue(taxon).genes[["entrez", "ensembl", "aliases", "retired_symbols"]].to_numpy(object)
            names = ([name for cell in row for name in (cell if isinstance(cell, list) else [cell])] for row in rows)
            return ["|".join(str(name) for name in own if pd.notna(name)) for own in names]

        return self._cached(("other names", taxon), list[str], pull, GENE_KINDS, lambda: self._basis_of_genes(taxon))

    def places(self, taxon: int, assembly: str) -> pd.DataFrame:
        """Each gene's `chromosome`, `start` and `end` on one of the loaded assemblies."""

        def place() -> pd.DataFrame:
            catalogue = self.catalogue(taxon)
            places = catalogue.places(catalogue.positions[assembly]).reset_index()
            return places[["chromosome", "start", "end"]].astype(
                {"chromosome": "category", "start": float, "end": float}
            )

        return self._cached(("places", taxon, assembly), pd.DataFrame, place, GENE_KINDS)

    def network(self, source: Source) -> Edges:
        def pull() -> Edges:
            genes = self._genes_of(source)
            return _edges(source.name, genes, *self.pulls.edges(source, self._hidden(source.kind), genes))

        return self._cached(source.key, Edges, pull, [source.kind])

    def gene_sets(self, source: Source) -> GeneSets:
        """The sets of a source of any kind that has them, such as modules or diseases."""

        def pull() -> GeneSets:
            table, pairs = self.pulls.sets(source, self._hidden(source.kind))
            return GeneSets(table, _incidence(pairs, pd.Index(table["id"]), self._genes_of(source)))

        return self._cached(source.key, GeneSets, pull, [source.kind])

    def gene_values(self, source: Source) -> pd.DataFrame:
        """The numbers of a source such as tissues, with a row for every gene, and NaN where it has none."""

        def pull() -> pd.DataFrame:
            assert source.species is not None
            genes, rows = self.genes(source.species), self.pulls.kept_rows(source)
            if rows is None:
                raise GenesiftError(f"The table of '{source.name}' is gone. Remove that source, and load it again.")
            return values_by_gene(rows, genes.resolver).reindex(range(len(genes.table)))

        return self._cached(source.key, pd.DataFrame, pull, [source.kind])

    def terms(self, kind: str) -> pd.DataFrame:
        """An ontology's terms, in order of `id`, with their properties."""
        return self._cached(
            ("terms", kind), pd.DataFrame, lambda: self.pulls.terms(KINDS[kind]).sort_values("id"), [kind]
        )

    def annotations(self, taxon: int, kind: str = "annotations") -> Annotations:
        ontology = ontology_behind(KINDS[kind])

        def pull() -> Annotations:
            terms = self.terms(ontology.name)[["id", "name", "namespace"]]
            index, hidden = pd.Index(terms["id"]), self._hidden(kind, ontology.name)
            direct = _incidence(self.pulls.links(KINDS[kind].link, taxon, hidden), self.genes(taxon).index, index)
            is_a, *others = (_incidence(self.pulls.links(link, None, hidden), index, index) for link in ontology.links)
            return Annotations(terms, direct, is_a, sum(others, is_a))

        return self._cached((kind, taxon), Annotations, pull, [kind, ontology.name])

    def descriptions(self, source: Source) -> Descriptions:
        kind = KINDS[source.kind]
        ontology = ontology_behind(kind)

        def pull() -> Descriptions:
            terms, hidden = pd.Index(self.terms(ontology.name)["id"]), self._hidden(kind.name, ontology.name)
            has, lacks = (self.pulls.descriptions(source, link, hidden) for link in kind.links)
            table = has[["id", "name", "accession"]].sort_values("id", ignore_index=True)
            matrices = (_frequencies(links, pd.Index(table["id"]), terms) for links in (has, lacks))
            is_a = _incidence(self.pulls.links(ontology.link, None, hidden), terms, terms)
            return Descriptions(table, next(matrices), next(matrices).astype(bool), is_a)

        return self._cached(source.key, Descriptions, pull, [kind.name, ontology.name])

    def orthologues(self, taxon: int, other: int) -> csr_array:
        """This species' genes × the other's."""

        def pull() -> csr_array:
            pairs = self.pulls.links(KINDS["orthologues"].link, taxon, self._hidden("orthologues"))
            return _incidence(pairs, self.genes(taxon).index, self.genes(other).index)

        return self._cached(("orthologues", taxon, other), csr_array, pull, ["orthologues"])

    def _pull_catalogue(self, taxon: int) -> Catalogue:
        tables = [
            GeneTable.of(source, rows)
            for source in self.sources
            if source.kind in GENE_KINDS and source.species == taxon and source.state == "ready"
            if (rows := self.pulls.kept_rows(source)) is not None
        ]
        return Catalogue.of_nodes(taxon, self._gene_nodes(taxon), tuple(tables))

    def _gene_nodes(self, taxon: int) -> pd.DataFrame:
        return self.remember(
            ("gene nodes", taxon), lambda: self._unchanged(lambda: self.pulls.genes(taxon), GENE_KINDS)
        )

    def _basis_of_genes(self, taxon: int) -> object:
        sources = [source for source in self.sources if source.kind in GENE_KINDS]
        return sources, self._gene_nodes(taxon).reset_index().to_numpy().tolist(), self.pulls.successors(taxon)

    def _genes_of(self, source: Source) -> pd.Index:
        assert source.species is not None
        return self.genes(source.species).index

    def _hidden(self, *kinds: str) -> list[str]:
        return [source.id for source in self.sources if source.kind in kinds and source.state != "ready"]

    def _cached(
        self, key: object, kind: type[T], pull: Callable[[], T], kinds: Iterable[str], basis: Basis | None = None
    ) -> T:
        return self.prepared(key, kind, lambda: self._unchanged(pull, kinds), basis)

    def _unchanged(self, pull: Callable[[], T], kinds: Iterable[str]) -> T:
        """Pull, and make sure that no source of these kinds came or went meanwhile."""
        before = [source for source in self.sources if source.kind in kinds]
        value = pull()
        if [source for source in self.pulls.sources() if source.kind in kinds] != before:
            raise GraphChanged("Another command keeps changing the sources. Run this one again when it is done.")
        return value


def _incidence(pairs: Pairs, rows: pd.Index, columns: pd.Index) -> csr_array:
    frame = pd.DataFrame(pairs, columns=["row", "column"], dtype=object).drop_duplicates()
    row, column = rows.get_indexer(pd.Index(frame["row"])), columns.get_indexer(pd.Index(frame["column"]))
    known = (row >= 0) & (column >= 0)
    return csr_array((np.ones(known.sum()), (row[known], column[known])), shape=(len(rows), len(columns)))


def _frequencies(links: pd.DataFrame, diseases: pd.Index, terms: pd.Index) -> csr_array:
    """Analysts may have added any link, so one that is there twice counts once, and no frequency is above 1."""
    flat = links[["id", "terms", "frequencies"]].explode(["terms", "frequencies"]).drop_duplicates(["id", "terms"])
    row, column = diseases.get_indexer(pd.Index(flat["id"])), terms.get_indexer(pd.Index(flat["terms"]))
    values, known = flat["frequencies"].to_numpy(float), (row >= 0) & (column >= 0)
    values = np.where(values < 0, np.nan, values.clip(max=1))
    return csr_array((values[known], (row[known], column[known])), shape=(len(diseases), len(terms)))


def _edges(name: str, index: pd.Index, starts: np.ndarray, ends: np.ndarray, weights: np.ndarray) -> Edges:
    """Analysts may have added any edge, so the rules of a load apply again: no loops, and the larger weight."""
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise GenesiftError(f"An edge of the network {name} has a negative or infinite weight. Correct it in Cypher.")
    low, high = np.minimum(starts, ends), np.maximum(starts, ends)
    if strays := np.count_nonzero(low < 0):
        log.warning("Edges of %s that lead to no gene of this species, and are left out: %d", name, strays)
    usable = np.flatnonzero((low >= 0) & (low != high) & (weights > 0))
    shape = (len(index), len(index))
    upper = csr_array((weights[usable], (low[usable], high[usable])), shape=shape)
    if upper.nnz < len(usable):
        largest = pd.Series(weights[usable]).groupby([low[usable], high[usable]]).max()
        upper = csr_array((largest.to_numpy(), tuple(map(largest.index.get_level_values, (0, 1)))), shape=shape)
    adjacency = upper + upper.T
    connected = np.diff(adjacency.indptr) > 0
    digest = hashlib.sha256("\n".join(index[connected]).encode())
    for part in (np.diff(upper.indptr)[connected], np.cumsum(connected)[upper.indices]):
        digest.update(part.astype("<i4").data)
    digest.update(upper.data.data)
    return Edges(adjacency, digest.hexdigest()[:16])
