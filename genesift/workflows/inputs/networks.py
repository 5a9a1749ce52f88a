"""The network that a ranking runs on: one or several sources, cut by score and combined."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from genesift.errors import GenesiftError
from genesift.graph.cache import cached
from genesift.graph.snapshot import Snapshot
from genesift.loader.knowledge.edges import STRING_SCALE
from genesift.model.source import Source
from genesift.model.specs import EdgeWeights
from genesift.notes import progress
from genesift.ranking.network import Network, Preparation, Prepared, combine_networks
from genesift.workflows.inputs.sources import choose_sources


@dataclass(frozen=True, eq=False)
class ChosenNetwork:
    """The chosen networks, combined into one.

    `parts` has each source's own matrix, without the edges below `min_score`. A run stores the `digests` of the edges,
    to tell later whether a network has changed.
    """

    network: Network
    sources: list[Source]
    parts: dict[str, csr_array]
    digests: dict[str, str]

    def over(self, size: int) -> Network:
        """The network with further, isolated genes at the end."""
        if size == self.network.size:
            return self.network
        adjacency = self.network.adjacency.copy()
        adjacency.resize((size, size))
        return replace(self.network, adjacency=adjacency)

    def __str__(self) -> str:
        size = f"{len(self.network.connected):,} genes, {self.network.adjacency.nnz // 2:,} pairs"
        return f"{' + '.join(self.parts)} ({size})"


def choose_network(
    snapshot: Snapshot, taxon: int, names: str | Sequence[str] | None, weights: EdgeWeights = EdgeWeights()
) -> ChosenNetwork:
    min_score, unweighted_edge = weights.min_score, weights.unweighted_edge
    sources = choose_sources(snapshot, "network", taxon, names)
    key = (*(source.key for source in sources), min_score, unweighted_edge)

    def build() -> ChosenNetwork:
        edges = {source.name: snapshot.network(source) for source in sources}
        digests = {name: pulled.digest for name, pulled in edges.items()}
        parts = {name: _cut(pulled.adjacency, min_score) for name, pulled in edges.items()}
        weighted = [bool((pulled.adjacency.data != 1).any()) for pulled in edges.values()] if len(edges) > 1 else None

        def cache(what: str, preparation: Preparation) -> Prepared:
            def prepare() -> dict[str, np.ndarray]:
                with progress("Preparing the network, once", 1) as advance:
                    return dict(preparation(advance))

            return cached(
                snapshot.folder.with_name("prepared"), (key, what), repr(digests), dict[str, np.ndarray], prepare
            )

        adjacency = combine_networks(list(parts.values()), weighted, unweighted_edge)
        if not adjacency.nnz:
            raise GenesiftError(f"No edge of {' or '.join(parts)} is left to rank on. Is ‹min_score› too high?")
        return ChosenNetwork(Network(adjacency, cache), sources, parts, digests)

    return snapshot.remember(key, build)


def _cut(adjacency: csr_array, min_score: float | None) -> csr_array:
    """700 and 0.7 are the same cut on STRING's scale."""
    if min_score is None:
        return adjacency
    if min_score > 1 >= adjacency.data.max(initial=0):
        min_score /= STRING_SCALE
    cut = adjacency.copy()
    cut.data = np.where(cut.data >= min_score, cut.data, 0)
    cut.eliminate_zeros()
    return cut
