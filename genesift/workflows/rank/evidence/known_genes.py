"""What a disease's known genes say of every gene, by `consensus`."""

import pandas as pd

from genesift.notes import Notes
from genesift.ranking.combination import Odds
from genesift.ranking.modules import Consensus
from genesift.workflows.inputs.knowledge import KnowledgeSources
from genesift.workflows.inputs.known import KnownListing
from genesift.workflows.rank.evidence import Contribution, Evidence


def of_known_genes(listing: KnownListing, sources: KnowledgeSources, notes: Notes) -> Evidence:
    known, ranker = listing.known(sources, notes), Consensus()

    def weigh() -> Contribution:
        knowledge = sources.knowledge()
        scored = ranker.log_odds(knowledge, known.flags)
        notes.add(*scored.notes)
        compared = known.table(sources.snapshot.genes(sources.taxon))
        odds = Odds(scored.parts, ranker.parts, knowledge.rankable)
        return Contribution(odds, pd.DataFrame({"known": known.flags}), known.unmatched, {}, compared=compared)

    asked = {"disease": known.title}
    return Evidence("known_genes", ranker.citation, ranker.part_weights, known.inputs, known.sources, asked, weigh)
