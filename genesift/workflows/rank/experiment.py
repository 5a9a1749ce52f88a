"""One experiment, matched to genes and laid on a network: what `rank network` and `rank genes` both start from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.loader.expression.column_groups import Columns
from genesift.loader.expression.results import Results, read_contrasts
from genesift.model.species import name_of
from genesift.notes import Notes
from genesift.ranking.network import Network, Ranker, Response
from genesift.ranking.network.response import MEASURE_NAMES
from genesift.ranking.network.signal import check_table
from genesift.workflows.inputs.measurements import Measurements, over_all_genes
from genesift.workflows.inputs.networks import ChosenNetwork
from genesift.workflows.inputs.samples import Study, read_study
from genesift.workflows.rank.series import with_geo_series
from genesift.workflows.requests import ExpressionEvidence
from genesift.workflows.session import Session


def read_expression(db: Session, request: ExpressionEvidence, notes: Notes) -> Sequence[Results | Study]:
    """The chosen contrasts of a table, or the compared samples of a matrix."""
    if request.table is None:
        return [read_study(with_geo_series(db, request.expression), request, notes)]
    columns = Columns(request.gene_column, request.log2fc_column, request.pvalue_column, request.stat_column)
    return read_contrasts(request.table, columns, request.contrasts)


def files_of(data: Results | Study) -> dict[str, str]:
    return {data.name: data.sha256} if isinstance(data, Results) else data.inputs


def contrast_of(data: Results | Study) -> str | None:
    return data.contrast if isinstance(data, Results) else None


@dataclass(frozen=True, eq=False)
class Experiment:
    """An experiment that a ranker can score. Its scores are to be multiplied by `trust`."""

    measured: Measurements
    network: Network
    response: Response
    trust: float

    @classmethod
    def of(
        cls,
        data: Results | Study,
        measured: Measurements,
        chosen: ChosenNetwork,
        ranker: Ranker,
        notes: Notes,
        **reading: Any,
    ) -> "Experiment":
        """`reading` are further arguments of `Response`."""
        network = chosen.over(len(measured.genes.table))
        response = Response(**over_all_genes(measured.values, network.size), **reading)
        _check_signal(ranker, response, network, data.ids.name)
        _check_variation(ranker, measured.values, data, notes)
        species = name_of(measured.genes.taxon)
        notes.add(f"Ranking {species} genes by {ranker.name}, from {ranker.evidence(response)}, on {chosen}.")
        verdict = check_table(network, response, isinstance(data, Results) or data.groups_differ)
        notes.add(*verdict.notes)
        return cls(measured, network, response, verdict.trust if ranker.gives_log_odds else 1)

    @property
    def informed(self) -> Flags:
        """The genes that were measured or have an edge."""
        return (self.network.degree > 0) | np.isin(np.arange(self.network.size), self.measured.values.index)

    @property
    def own_values(self) -> pd.DataFrame:
        """The columns that a ranking shows."""
        return self.measured.values.drop(columns="mean").rename(columns={"pvalue": "de_pvalue"})

    @property
    def stored_values(self) -> pd.DataFrame:
        """The table that a run keeps."""
        values, genes = self.measured.values, self.measured.genes
        return values.assign(id=genes.index[values.index], gene=genes.symbols[values.index]).reset_index(drop=True)


def _check_signal(ranker: Ranker, response: Response, network: Network, name: str) -> None:
    if ranker.uses_measure and (ranker.uses_values or ranker.uses_significance) and not response.values.any():
        advice = "Try ‹measure=log2›." if response.measure == "significant" else "Check the table."
        raise GenesiftError(f"{name}: no gene has a {MEASURE_NAMES[response.measure]} other than 0. {advice}")
    if not response.measured[network.connected].any():
        raise GenesiftError(f"{name}: none of its genes is in the network. See `genesift ids FILE`.")


def _check_variation(ranker: Ranker, values: pd.DataFrame, data: Results | Study, notes: Notes) -> None:
    """Equal values still say something if they single out a few genes, as one cluster's markers do."""
    if (values.drop(columns="mean").nunique() > 1).any() or not ranker.uses_values:
        return
    is_selection = (isinstance(data, Results) and data.contrast) or (len(values) == 1 and ranker.uses_measure)
    if not is_selection or not values["log2fc"].any():
        raise GenesiftError(f"{data.ids.name}: every gene has the same values, so there is nothing to rank by.")
    if len(values) > 1:
        notes.add(f"All {len(values):,} genes have the same values, so their order among themselves means little.")
