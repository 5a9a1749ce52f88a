"""Knowledge held in memory, for tests of the workflows that only read it. What talks to Neo4j is tested on Neo4j."""

from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd

from genesift import Genesift
from genesift.genes.catalogue import Catalogue
from genesift.graph.snapshot import Snapshot
from genesift.loader.planner import Planner
from genesift.workflows.load.files import plan_load
from genesift.workflows.requests import LoadRequest


class InMemory(Genesift):
    """Plans each load as a real database does, and ranks on the plans."""

    def __init__(self, home, planner=None, changes=()):
        super().__init__(home)
        self.planner, self.changes = planner or Planner([], Catalogue, lambda ontology: {}), changes
        self.held = Snapshot(
            PlannedPulls(self.planner, changes), repr([each.source for each in changes]), home / "pulls"
        )

    def plus(self, kind, file, name):
        """Another database, which has this file too."""
        planner = copy(self.planner)
        planner._catalogues = dict(planner._catalogues)
        _, change = plan_load([], planner, LoadRequest(kind, file, name=name, species="human"))
        ready = replace(change, source=replace(change.source, state="ready"))
        return InMemory(self.home, planner, [*self.changes, ready])

    def snapshot(self, refresh=False):
        return self.held

    @property
    def connection(self):
        raise AssertionError("This test needs a real database.")


class PlannedPulls:
    """The rows of `Pulls`, from the changes that loads would make."""

    def __init__(self, planner, changes):
        self.planner, self.changes = planner, {change.source.id: change for change in changes}

    def sources(self):
        return [change.source for change in self.changes.values()]

    def genes(self, taxon):
        return self.planner.catalogue(taxon).genes

    def kept_rows(self, source):
        return self.changes[source.id].table

    def terms(self, ontology):
        return pd.concat(
            each.nodes for each in self.changes.values() if each.source.kind == ontology.name
        ).reset_index()

    def links(self, link, taxon, hidden):
        tables = (change.links[link] for change in self.changes.values() if link in change.links)
        return [pair for table in tables for pair in zip(table["start"], table["end"], strict=True)]

    def sets(self, source, hidden):
        (links,) = self.changes[source.id].links.values()
        table = self.changes[source.id].nodes.reset_index().reindex(columns=["id", "name", "accession"])
        return table.sort_values("name", ignore_index=True), list(zip(links["end"], links["start"], strict=True))

    def edges(self, source, hidden, genes):
        (links,) = self.changes[source.id].links.values()
        return genes.get_indexer(links["start"]), genes.get_indexer(links["end"]), np.asarray(links["weight"])
