"""A run laid over the graph as it is now, in which its genes may have other ids and its network may have changed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from genesift.arrays import Integers
from genesift.errors import GenesiftError, GraphChanged
from genesift.genes.index import Genes
from genesift.graph.snapshot import Snapshot
from genesift.model.ranking import Ranking
from genesift.model.specs import EdgeWeights
from genesift.notes import log
from genesift.ranking.network import Ranker, Response
from genesift.ranking.registry import NETWORK
from genesift.workflows.inputs.measurements import over_all_genes
from genesift.workflows.inputs.networks import ChosenNetwork, choose_network


@dataclass(frozen=True, eq=False)
class ReopenedRun:
    snapshot: Snapshot
    ranking: Ranking

    @cached_property
    def genes(self) -> Genes:
        return self.snapshot.genes(self.ranking.run.species)

    @cached_property
    def network(self) -> ChosenNetwork | None:
        """The run's network, unless it has been removed or changed since."""
        chosen = self._present_network
        if chosen is None or not self.ranking.run.details.networks:  # Only runs with expression keep digests.
            return chosen
        return chosen if self.has_the_same_digest or self._only_ids_changed(chosen) else None

    @cached_property
    def drawn_network(self) -> ChosenNetwork | None:
        """For pictures: the run's network or, if that has changed, today's default."""
        if self.network or not self.snapshot.ready("network", self.genes.taxon):
            return self.network
        log.info("The run's network has changed, so its genes are drawn on the present default")
        return choose_network(self.snapshot, self.genes.taxon, None)

    def position_of(self, row: pd.Series) -> int:
        return int(self.positions(pd.Series([row["id"]]))[0])

    def positions(self, ids: pd.Series) -> Integers:
        """Where the run's genes are now, or −1.

        If the network is as it was, a gene that has since merged into one with edges had none in the run.
        """
        positions = self.genes.positions(ids)
        if self._present_network and self.has_the_same_digest and self.genes.successors:
            has_moved = self.genes.index.get_indexer(pd.Index(ids)) != positions
            return np.where(has_moved & (self._present_network.network.degree[positions] > 0), -1, positions)
        return positions

    @cached_property
    def _present_network(self) -> ChosenNetwork | None:
        """What is loaded under the names of the run's networks."""
        run, settings = self.ranking.run, self.ranking.run.details.settings
        weights = EdgeWeights(**{each.name: settings.get(each.name, each.default) for each in EdgeWeights.declared()})
        try:
            return choose_network(self.snapshot, run.species, settings["networks"], weights)
        except GraphChanged:
            raise
        except GenesiftError:
            return None

    @property
    def has_the_same_digest(self) -> bool:
        digests = self.ranking.run.details.networks
        return self._present_network is not None and digests == self._present_network.digests

    @cached_property
    def ranker(self) -> Ranker | None:
        """None for a method that cannot be built again: a user's own, or a blend of terms that are gone."""
        try:
            return NETWORK.make(self.ranking.run.method, **self.ranking.run.parameters)
        except GenesiftError:
            return None

    def _only_ids_changed(self, chosen: ChosenNetwork) -> bool:
        """A catalogue gives genes new ids, which changes a network's digest. The same scores show that it is all."""
        files = {source.sha256 for source in self.ranking.run.details.sources}
        if self.ranker is None or self.ranker.is_slow or any(each.sha256 not in files for each in chosen.sources):
            return False
        table = self.ranking.table
        positions = self.genes.positions(table["id"])
        if not (positions >= 0).any():
            return False
        scores = self.ranker.score(chosen.network, self.response)[positions, 0]
        scores *= self.ranking.run.details.settings.get("trust", 1)
        return np.allclose(scores[positions >= 0], table["score"][positions >= 0])

    @cached_property
    def response(self) -> Response:
        settings, stored = self.ranking.run.details.settings, self.ranking.tables["expression"]
        measured, size = stored.set_axis(self.positions(stored["id"])), len(self.genes.table)
        columns = over_all_genes(measured[measured.index >= 0], size)
        candidates = None
        if "candidates" in settings:
            candidates = np.isin(np.arange(size), self.positions(pd.Series(settings["candidates"])))
        asked = {name: settings.get(name) for name in ("measure", "stat_threshold")}
        return Response(**columns, **asked, candidates=candidates)
