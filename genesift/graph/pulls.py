"""The queries that read knowledge out of the graph, as plain rows. `Snapshot` makes arrays of them."""

import os
from array import array
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np
import pandas as pd

from genesift.cypher import for_label, for_link
from genesift.errors import GenesiftError
from genesift.genes.catalogue import PROPERTIES
from genesift.graph.stored import read_source
from genesift.graph.values import unpacked
from genesift.model.change import RETIRED
from genesift.model.kinds import KINDS, LIST_PROPERTIES, Kind, Link
from genesift.model.source import Source

if TYPE_CHECKING:
    from genesift.graph.connection import Connection

SHARES = min(8, os.cpu_count() or 1)
Pairs = list[tuple[str, str]]
"""The ids at the start and the end of each relationship."""


class Reader(Protocol):
    """What a `Snapshot` reads, from the graph or from a file. `Pulls` says what each method gives."""

    def sources(self) -> list[Source]: ...
    def genes(self, taxon: int) -> pd.DataFrame: ...
    def successors(self, taxon: int) -> dict[str, str]: ...
    def kept_rows(self, source: Source) -> pd.DataFrame | None: ...
    def terms(self, ontology: Kind) -> pd.DataFrame: ...
    def links(self, link: Link, taxon: int | None, hidden: Sequence[str]) -> Pairs: ...
    def sets(self, source: Source, hidden: Sequence[str]) -> tuple[pd.DataFrame, Pairs]: ...
    def descriptions(self, source: Source, link: Link, hidden: Sequence[str]) -> pd.DataFrame: ...
    def edges(self, source: Source, hidden: Sequence[str], genes: pd.Index) -> tuple[np.ndarray, ...]: ...


@dataclass(frozen=True)
class Pulls:
    """Wherever there is `hidden`, it has the ids of the sources whose relationships are to be skipped.

    The `connection` should be one that is opened `after` a bookmark, so that no pull sees half of a write.
    """

    connection: "Connection"

    def sources(self) -> list[Source]:
        """In every state, oldest first."""
        return [read_source(record["source"]) for record in self.connection("pull/sources")]

    def genes(self, taxon: int) -> pd.DataFrame:
        """The `PROPERTIES` of each gene node, and whether it is `RETIRED`, by id."""
        rows = self.connection("pull/genes", species=taxon)[0]["rows"]
        return pd.DataFrame(rows, columns=["id", *PROPERTIES, RETIRED], dtype=object).set_index("id")

    def successors(self, taxon: int) -> dict[str, str]:
        """The present id of each gene that once had another."""
        records = self.connection("pull/successors")
        return {
            old: new
            for olds, news in records
            for old, new in zip(olds, news, strict=True)
            if old.startswith(f"{taxon}:")
        }

    def kept_rows(self, source: Source) -> pd.DataFrame | None:
        records = self.connection("pull/attachment", id=source.id)
        return unpacked([record["content"] for record in records]) if records else None

    def links_of(self, source: Source, link: Link) -> pd.DataFrame:
        records = self.connection(for_link("pull/links_of", link), source=source.id, properties=link.properties)
        rows = [(start, *end) for start, ends in records for end in ends]
        return pd.DataFrame(rows, columns=["start", "end", *link.properties]).astype(
            {"start": "category", "end": "category"}
        )

    def nodes_of(self, source: Source) -> pd.DataFrame:
        names = list(dict.fromkeys(["id", "name", *KINDS[source.kind].properties]))
        query = for_label("pull/nodes_of", KINDS[source.kind].link.end)
        rows = self.connection(query, source=source.id, properties=names)[0]["rows"]
        return pd.DataFrame(rows, columns=names, dtype=object).set_index("id")

    def terms(self, ontology: Kind) -> pd.DataFrame:
        """Each term's `id` and properties."""
        lists = [name for name in ontology.properties if name in LIST_PROPERTIES]
        texts = ["id", *(name for name in ontology.properties if name not in lists)]
        rows = self.connection(for_label("pull/terms", ontology.link.end), texts=texts, lists=lists)[0]["rows"]
        return pd.DataFrame(rows, columns=[*texts, *lists])

    def links(self, link: Link, taxon: int | None, hidden: Sequence[str]) -> Pairs:
        """With a `taxon`, only the relationships that start at its genes."""
        records = self.connection(for_link("pull/links", link), species=taxon, hidden=hidden)
        return [(start, end) for start, ends in records for end in ends]

    def sets(self, source: Source, hidden: Sequence[str]) -> tuple[pd.DataFrame, Pairs]:
        """Each set's `id`, `name` and `accession`, and the pairs of a set and a gene."""
        query = for_link("pull/sets", KINDS[source.kind].link)
        records = self.connection(query, name=source.name, species=source.species, hidden=hidden)
        table = pd.DataFrame([record[:3] for record in records], columns=["id", "name", "accession"])
        return table, [(record["id"], gene) for record in records for gene in record["ends"]]

    def descriptions(self, source: Source, link: Link, hidden: Sequence[str]) -> pd.DataFrame:
        """Each disease's `id`, `name` and `accession`, with the lists of its `terms` and their `frequencies`."""
        query = for_link("pull/descriptions", link)
        records = self.connection(query, name=source.name, species=source.species, hidden=hidden)
        return pd.DataFrame(map(tuple, records), columns=["id", "name", "accession", "terms", "frequencies"])

    def edges(self, source: Source, hidden: Sequence[str], genes: pd.Index) -> tuple[np.ndarray, ...]:
        """Each edge's two ends as positions among the `genes`, or −1 for any other node, and its weight."""
        # Neo4j gives a query one core, so several each take a share of the genes.
        with ThreadPoolExecutor(SHARES) as pool:
            shares = pool.map(
                lambda share: self.connection.retried(lambda: self._share(source, hidden, share)), range(SHARES)
            )
            ids, numbers, counts, ends, weights = (np.concatenate(parts) for parts in zip(*shares, strict=True))
        positions = genes.get_indexer(pd.Index(ids)).astype(np.int32)
        at_end = np.append(positions, np.int32(-1))[pd.Index(numbers).get_indexer(pd.Index(ends))]
        return np.repeat(positions, counts), at_end, weights

    def _share(self, source: Source, hidden: Sequence[str], share: int) -> tuple[np.ndarray, ...]:
        ids, numbers, counts, ends, weights = [], array("q"), array("q"), array("q"), array("d")
        asked = {"name": source.name, "species": source.species, "hidden": hidden, "share": share, "shares": SHARES}
        records = self.connection.stream("pull/network", **asked)
        for gene, number, others, values in records:
            ids.append(gene)
            numbers.append(number)
            counts.append(len(others))
            ends.extend(others)
            try:
                weights.extend(values)
            except TypeError:
                raise GenesiftError(f"An edge of {gene} in {source.name} has a weight that is no number.") from None
        return np.array(ids, dtype=object), *map(np.asarray, (numbers, counts, ends, weights))
