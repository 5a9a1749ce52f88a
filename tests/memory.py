"""Knowledge held in memory, for tests of the workflows that only read it. What talks to Neo4j is tested on Neo4j."""

from dataclasses import replace

import numpy as np
import pandas as pd

from genesift import Genesift
from genesift.genes.catalogue import PROPERTIES
from genesift.graph.snapshot import Snapshot
from genesift.loader.planning.planner import Planner
from genesift.model.change import RETIRED
from genesift.workflows.load.files import plan_load
from genesift.workflows.requests import LoadRequest


class InMemory(Genesift):
    """Plans each load as a real database does, and ranks on the plans."""

    def __init__(self, home, planner=None, changes=()):
        super().__init__(home)
        self.planner, self.changes = planner or Planner([], EmptyGraph()), changes
        self.held = Snapshot(
            PlannedPulls(self.planner, changes), repr([each.source for each in changes]), home / "pulls"
        )

    def plus(self, kind, file, name, species="human"):
        """Another database, which has this file too."""
        planner = Planner(self.planner.sources, EmptyGraph())
        planner.library.kept |= self.planner.library.kept
        planner.library.gene_nodes |= self.planner.library.gene_nodes
        _, change = plan_load([], planner, LoadRequest(kind, file, name=name, species=species))
        ready = replace(change, source=replace(change.source, state="ready"))
        return InMemory(self.home, planner, [*self.changes, ready])

    def pulled(self, refresh=False):
        return self.held

    def was_given(self, sha256):
        return False

    @property
    def connection(self):
        raise AssertionError("This test needs a real database.")


class EmptyGraph:
    def genes(self, taxon):
        return pd.DataFrame(columns=[*PROPERTIES, RETIRED], dtype=object)


class PlannedPulls:
    """The rows of `Pulls`, from the changes that loads would make."""

    def __init__(self, planner, changes):
        self.planner, self.changes = planner, {change.source.id: change for change in changes}

    def sources(self):
        return [change.source for change in self.changes.values()]

    def genes(self, taxon):
        return self.planner.library.nodes(taxon)

    def successors(self, taxon):
        return {}

    def kept_rows(self, source):
        return self.planner.library.rows(source)

    def terms(self, ontology):
        return self.planner.library.terms(ontology, self.sources()).reset_index().drop(columns="source")

    def links(self, link, taxon, hidden):
        tables = (change.links[link] for change in self.changes.values() if link in change.links)
        return [pair for table in tables for pair in zip(table["start"], table["end"], strict=True)]

    def sets(self, source, hidden):
        (links,) = self.changes[source.id].links.values()
        table = self.changes[source.id].nodes[0].rows.reset_index().reindex(columns=["id", "name", "accession"])
        return table.sort_values("name", ignore_index=True), list(zip(links["end"], links["start"], strict=True))

    def descriptions(self, source, link, hidden):
        change = self.changes[source.id]
        links = change.links[link].reindex(columns=["start", "end", "frequency"]).fillna({"frequency": -1})
        lists = links.astype({"start": object, "end": object}).groupby("start").agg(list)
        lists = lists.set_axis(["terms", "frequencies"], axis=1)
        return lists.join(change.nodes[0].rows[["name", "accession"]].astype(object)).rename_axis("id").reset_index()

    def edges(self, source, hidden, genes):
        (links,) = self.changes[source.id].links.values()
        return genes.get_indexer(links["start"]), genes.get_indexer(links["end"]), np.asarray(links["weight"])
