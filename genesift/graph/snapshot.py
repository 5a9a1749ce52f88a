"""The knowledge in the graph at one moment, pulled on demand as arrays over each species' genes."""

import hashlib
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from genesift.errors import GenesiftError
from genesift.graph.cache import cached
from genesift.graph.connection import Connection, GraphChanged
from genesift.graph.values import unpacked
from genesift.loader.assemblies import assembly_of
from genesift.loader.catalogue import PROPERTIES, Catalogue, GeneTable, as_genes
from genesift.loader.planner import term_lookup
from genesift.loader.resolver import Resolver
from genesift.loader.source import GENE_KINDS, LINKS, Source
from genesift.notes import log

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Genes:
    """A species' genes in order of id. A gene's row in `table` is its position in every array.

    The positions in `table` are on `assembly`, and `assemblies` names all that positions are loaded for.
    """

    taxon: int
    table: pd.DataFrame
    resolver: Resolver
    is_provisional: bool
    assembly: str | None
    assemblies: tuple[str, ...]

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(self.table["id"])


@dataclass(frozen=True, eq=False)
class Edges:
    """`digest` depends on the edges alone, not on which other genes there are."""

    adjacency: csr_array
    digest: str


@dataclass(frozen=True, eq=False)
class GeneSets:
    """Modules or diseases: `table` has `id`, `name` and `accession`, and `membership` is sets × genes."""

    table: pd.DataFrame
    membership: csr_array


@dataclass(frozen=True, eq=False)
class Annotations:
    """`direct` is genes × terms, and `is_a` is terms × parents."""

    terms: pd.DataFrame
    direct: csr_array
    is_a: csr_array


class Snapshot:
    def __init__(self, connection: Connection, version: str, folder: Path) -> None:
        self.connection, self.version, self.folder = connection, version, folder
        self._held: dict[object, Any] = {}

    @cached_property
    def sources(self) -> list[Source]:
        """In every state, oldest first."""
        return self._pull_sources()

    def ready(self, kind: str, taxon: int | None) -> list[Source]:
        return [source for source in self.sources if source.state == "ready" and source.slot[:2] == (kind, taxon)]

    @property
    def taxa(self) -> list[int]:
        return sorted({source.species for source in self.sources if source.species and source.state == "ready"})

    def remember(self, key: object, compute: Callable[[], T]) -> T:
        """Hold something derived from this snapshot in memory, for as long as the snapshot is current."""
        if key not in self._held:
            self._held[key] = compute()
        held: T = self._held[key]
        return held

    def catalogue(self, taxon: int) -> Catalogue:
        return self.remember(
            ("catalogue", taxon), lambda: self._unchanged(lambda: self._pull_catalogue(taxon), GENE_KINDS)
        )

    def genes(self, taxon: int) -> Genes:
        return self._cached(("genes", taxon), lambda: genes_of(self.catalogue(taxon)), GENE_KINDS)

    def places(self, taxon: int, assembly: str) -> pd.DataFrame:
        """Each gene's `chromosome`, `start` and `end` on one of the loaded assemblies."""

        def place() -> pd.DataFrame:
            catalogue = self.catalogue(taxon)
            places = catalogue.places(catalogue.positions[assembly]).reset_index()
            return places[["chromosome", "start", "end"]].astype(
                {"chromosome": "category", "start": float, "end": float}
            )

        return self._cached(("places", taxon, assembly), place, GENE_KINDS)

    def network(self, source: Source) -> Edges:
        return self._cached(source.slot, lambda: self._pull_network(source), ["network"])

    def gene_sets(self, source: Source) -> GeneSets:
        def pull() -> GeneSets:
            assert source.species is not None
            records = self.connection("pull/sets", label=LINKS[source.kind].end, **self._scope(source))
            table = pd.DataFrame([record[:3] for record in records], columns=["id", "name", "accession"])
            pairs = [(record["id"], gene) for record in records for gene in record["ends"]]
            return GeneSets(table, _incidence(pairs, pd.Index(table["id"]), self.genes(source.species).index))

        return self._cached(source.slot, pull, [source.kind])

    def terms(self) -> pd.DataFrame:
        rows = self.connection("pull/terms")[0]["rows"] if self.ready("go", None) else []
        return pd.DataFrame(rows, columns=["id", "name", "namespace", "alt_ids"]).sort_values("id", ignore_index=True)

    def current_terms(self) -> dict[str, str]:
        terms = self.terms()
        return term_lookup(terms["id"], terms["alt_ids"])

    def annotations(self, taxon: int) -> Annotations:
        def pull() -> Annotations:
            terms, hidden = self.terms(), self._hidden("annotations", "go")
            index = pd.Index(terms["id"])
            records = self.connection.stream("pull/annotations", species=taxon, hidden=hidden)
            direct = [(gene, term) for gene, ends in records for term in ends]
            is_a = self.connection("pull/is_a", hidden=hidden)[0]["rows"]
            matrices = _incidence(direct, self.genes(taxon).index, index), _incidence(is_a, index, index)
            return Annotations(terms.drop(columns="alt_ids"), *matrices)

        return self._cached(("annotations", taxon), pull, ["annotations", "go"])

    def orthologues(self, taxon: int, other: int) -> csr_array:
        """This species' genes × the other's."""

        def pull() -> csr_array:
            pairs = self.connection("pull/orthologues", species=taxon, other=other, hidden=self._hidden("orthologues"))
            return _incidence(pairs[0]["rows"], self.genes(taxon).index, self.genes(other).index)

        return self._cached(("orthologues", taxon, other), pull, ["orthologues"])

    def _pull_catalogue(self, taxon: int) -> Catalogue:
        rows = self.connection("pull/genes", species=taxon)[0]["rows"]
        genes = pd.DataFrame(rows, columns=["id", *PROPERTIES], dtype=object).set_index("id").sort_index()
        tables = [
            GeneTable.of(source, unpacked(record["content"]))
            for source in self.sources
            if source.kind in GENE_KINDS and source.species == taxon and source.state == "ready"
            for record in self.connection("pull/attachment", id=source.id)
        ]
        return Catalogue(taxon, as_genes(genes), tuple(tables))

    def _pull_network(self, source: Source) -> Edges:
        assert source.species is not None
        index = self.genes(source.species).index
        ids, numbers, counts, ends, weights = [], [], [], array("q"), array("d")
        for gene, number, others, values in self.connection.stream("pull/network", **self._scope(source)):
            ids.append(gene)
            numbers.append(number)
            counts.append(len(others))
            ends.extend(others)
            try:
                weights.extend(values)
            except TypeError:
                raise GenesiftError(f"An edge of {gene} in {source.name} has a weight that is no number.") from None
        positions = index.get_indexer(ids).astype(np.int32)
        at_end = np.append(positions, np.int32(-1))[pd.Index(numbers).get_indexer(np.asarray(ends))]
        return _edges(
            source.name, index, np.repeat(positions, np.array(counts, dtype=int)), at_end, np.asarray(weights)
        )

    def _scope(self, source: Source) -> dict[str, Any]:
        return {"name": source.name, "species": source.species, "hidden": self._hidden(source.kind)}

    def _hidden(self, *kinds: str) -> list[str]:
        return [source.id for source in self.sources if source.kind in kinds and source.state != "ready"]

    def _pull_sources(self) -> list[Source]:
        return [Source(**record["source"]) for record in self.connection("pull/sources")]

    def _cached(self, key: object, pull: Callable[[], T], kinds: Iterable[str]) -> T:
        return self.remember(key, lambda: cached(self.folder, key, self.version, lambda: self._unchanged(pull, kinds)))

    def _unchanged(self, pull: Callable[[], T], kinds: Iterable[str]) -> T:
        before = [source for source in self.sources if source.kind in kinds]
        value = pull()
        if [source for source in self._pull_sources() if source.kind in kinds] != before:
            raise GraphChanged("Another command keeps changing the sources. Run this one again when it is done.")
        return value


def genes_of(catalogue: Catalogue) -> Genes:
    table = catalogue.genes.reset_index()[["id", "symbol", "name", "biotype", "chromosome", "start", "end"]]
    table = table.astype({"biotype": "category", "chromosome": "category", "start": float, "end": float})
    table["symbol"] = table["symbol"].where(table["symbol"].notna(), table["id"])
    # The genes' own positions have the last word, since an analyst or another release may have set them.
    assembly = assembly_of(table["symbol"], table["start"], table["end"]) or next(iter(catalogue.positions), None)
    loaded = tuple(name for name in catalogue.positions if name)
    return Genes(catalogue.taxon, table, catalogue.resolver, catalogue.is_provisional, assembly, loaded)


def _incidence(pairs: Iterable[Iterable[str]], rows: pd.Index, columns: pd.Index) -> csr_array:
    frame = pd.DataFrame(pairs, columns=["row", "column"], dtype=object).drop_duplicates()
    row, column = rows.get_indexer(frame["row"]), columns.get_indexer(frame["column"])
    known = (row >= 0) & (column >= 0)
    return csr_array((np.ones(known.sum()), (row[known], column[known])), shape=(len(rows), len(columns)))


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
