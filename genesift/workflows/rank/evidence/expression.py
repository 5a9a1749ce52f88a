"""What an experiment says of every gene, by `blend`."""

import pandas as pd

from genesift.loader.expression.results import Results
from genesift.notes import Notes
from genesift.ranking.combination import Odds
from genesift.ranking.network import Blend
from genesift.workflows.inputs.knowledge import KnowledgeSources
from genesift.workflows.inputs.measurements import Measurements
from genesift.workflows.inputs.networks import choose_network
from genesift.workflows.inputs.samples import Study
from genesift.workflows.rank.evidence import Contribution, Evidence
from genesift.workflows.rank.experiment import Experiment, contrast_of, files_of


def of_expression(data: Results | Study, blend: Blend, sources: KnowledgeSources, notes: Notes) -> Evidence:
    snapshot = sources.snapshot
    chosen = choose_network(snapshot, sources.taxon, sources.networks)
    notes.add(*(data.notes if isinstance(data, Results) else ()))

    def weigh() -> Contribution:
        # Without a catalogue a table may bring genes of its own, but the arrays of other evidence would lack them.
        measured = Measurements.of(data, snapshot.genes(sources.taxon), notes, None if sources.kinds else snapshot)
        experiment = Experiment.of(data, measured, chosen, blend, notes)
        parts = experiment.trust * pd.DataFrame(blend.part_scores(experiment.network, experiment.response))
        odds = Odds(parts, blend.parts, experiment.informed, silent=~experiment.response.measured[:, 0])
        tables = {"expression": experiment.stored_values}
        return Contribution(odds, experiment.own_values, measured.unmatched, tables, measured)

    asked = {"contrast": contrast_of(data)}
    return Evidence(
        "expression", blend.citation, blend.weights, files_of(data), chosen.sources, asked, weigh, chosen.digests
    )
