"""Rank genes from expression on a network."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from genesift.arrays import Floats, Integers
from genesift.errors import GenesiftError
from genesift.expression.fdr import benjamini_hochberg
from genesift.loader.expression.column_groups import Columns
from genesift.loader.expression.results import Results, read_contrasts
from genesift.model.kinds import GENE_KINDS
from genesift.model.ranking import Ranking
from genesift.model.run import Details, Run
from genesift.model.species import name_of
from genesift.model.specs import Scoring
from genesift.notes import Notes, progress
from genesift.ranking.network import Network, Ranker, Response, permutation_pvalues
from genesift.ranking.network.response import MEASURE_NAMES, SIGNIFICANCE_LEVEL
from genesift.ranking.network.signal import check_table
from genesift.ranking.odds import probabilities
from genesift.ranking.registry import NETWORK
from genesift.workflows.inputs.candidates import Locus, ReadCandidates
from genesift.workflows.inputs.gene_ids import species_for
from genesift.workflows.inputs.measurements import Measurements, over_all_genes
from genesift.workflows.inputs.networks import choose_network
from genesift.workflows.inputs.samples import Study, read_study
from genesift.workflows.load.fetching import with_geo_series
from genesift.workflows.rank.storing import check_name, stored, with_gene_facts
from genesift.workflows.requests import NetworkRequest
from genesift.workflows.session import Session, consistent

# A part may be named like the column of the input that it weighs, so its own column has a prefix.
PART = "part_"


def rank_network(db: Session, request: NetworkRequest) -> list[Ranking]:
    """A ranking for each contrast that was asked for."""
    notes, ranker = Notes(), NETWORK.make(request.method, **request.parameters)
    _check_scoring(ranker, request)
    experiments = _read_expression(db, request, notes)
    candidates = ReadCandidates.of(request)
    if request.refresh:
        db.forget()
    rankings = []
    for data in experiments:
        suffix = f"-{data.contrast}" if len(experiments) > 1 and isinstance(data, Results) else ""
        name = f"{request.name}{suffix}" if request.name else ""
        rankings.append(_rank(db, request, ranker, data, candidates, notes, name))
    return rankings


def _read_expression(db: Session, request: NetworkRequest, notes: Notes) -> Sequence[Results | Study]:
    """The chosen contrasts of a table, or the compared samples of a matrix."""
    if request.table is None:
        return [read_study(with_geo_series(db, request.expression), request, notes)]
    columns = Columns(request.gene_column, request.log2fc_column, request.pvalue_column, request.stat_column)
    return read_contrasts(request.table, columns, request.contrasts)


@consistent
def _rank(
    db: Session,
    request: NetworkRequest,
    ranker: Ranker,
    data: Results | Study,
    candidates: ReadCandidates,
    notes_on_reading: Notes,
    name: str,
) -> Ranking:
    notes, snapshot = Notes(), db.snapshot()
    notes.extend(notes_on_reading)
    if isinstance(data, Results):
        notes.add(*data.notes)
    taxon = species_for(snapshot, data.ids, request.species)
    chosen = choose_network(snapshot, taxon, request.network, request)
    if "unweighted_edge" in request.given() and len(chosen.parts) == 1:
        raise GenesiftError("‹unweighted_edge› goes with several networks only.")
    contrast = data.contrast if isinstance(data, Results) else None
    provenance = Details(
        family=NETWORK.name,
        description=ranker.description,
        citation=ranker.citation,
        inputs=({data.name: data.sha256} if isinstance(data, Results) else data.inputs) | candidates.files,
        sources=[*chosen.sources, *(source for kind in GENE_KINDS for source in snapshot.ready(kind, taxon))],
        networks=chosen.digests,
        asked=request.asked | {"contrast": contrast, "region": candidates.typed},
    )
    run = Run(name, ranker.name, taxon, ranker.parameters, provenance)
    check_name(db, run, request)

    measured = Measurements.of(data, snapshot.genes(taxon), notes, snapshot)
    locus = candidates.locus(snapshot, measured.genes, notes)
    genes, graph = locus.genes, chosen.over(len(locus.genes.table))

    columns = over_all_genes(measured.values, graph.size)
    response = Response(
        **columns, measure=request.measure, stat_threshold=request.stat_threshold, candidates=locus.flags
    )
    _check_signal(ranker, response, graph, data.ids.name)
    _check_variation(ranker, measured.values, data, notes)
    ranked = _genes_to_rank(locus, graph, measured.values, notes)
    notes.add(f"Ranking {name_of(taxon)} genes by {ranker.name}, from {ranker.evidence(response)}, on {chosen}.")
    verdict = check_table(graph, response, isinstance(data, Results) or data.groups_differ)
    notes.add(*verdict.notes)
    trust = verdict.trust if ranker.gives_log_odds else 1
    scores = _scores(ranker, graph, response, ranked, trust)
    if request.permutations:
        scores = scores.assign(**_significance(ranker, graph, response, ranked, request, notes))
    own_values = measured.values.drop(columns="mean").rename(columns={"pvalue": "de_pvalue"})
    scores = _best_first(scores.join(own_values), request.rank_by)

    resolved = {
        "contrast": contrast,
        "test": measured.test,
        "measure": response.measure if ranker.uses_measure else None,
        "networks": list(chosen.parts),
        "unweighted_edge": request.unweighted_edge if len(chosen.parts) > 1 else None,
        **locus.settings,
        "candidates": None if locus.flags is None else genes.index[ranked].tolist(),
        "rank_by": request.rank_by,
        "trust": trust if trust < 1 else None,
        "seed": request.seed if request.permutations else None,
    }
    details = replace(
        provenance,
        notes=list(notes),
        genes=len(ranked),
        settings={key: value for key, value in (request.settings | resolved).items() if value is not None},
        parts={PART + part: meaning for part, meaning in ranker.parts.items() if PART + part in scores},
        tests=(measured.test,) if measured.test else (),
    )
    tables = {
        "genes": with_gene_facts(scores, locus),
        "expression": measured.values.assign(id=genes.index[measured.values.index]).reset_index(drop=True),
        "unmatched": pd.concat([measured.unmatched, locus.unmatched], ignore_index=True),
    }
    ranking = Ranking(replace(run, details=details), tables)
    return stored(db, ranking, request, new_genes=measured.new_genes)


def _check_scoring(ranker: Ranker, asked: Scoring) -> None:
    if asked.rank_by == "z" and not ranker.linear:
        raise GenesiftError(f"{ranker.name} is not linear, so it has no z-score. Use ‹permutations›, or ‹method=heat›.")
    if asked.measure and not ranker.uses_measure:
        raise GenesiftError(f"‹measure› is not used by {ranker.name}, which reads every column. Add ‹method=heat›.")
    if asked.stat_threshold is not None and asked.measure in ("log2", "statistic") and not ranker.uses_significance:
        raise GenesiftError(f"‹stat_threshold› is not used with ‹measure={asked.measure}›. Leave it out.")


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


def _genes_to_rank(locus: Locus, network: Network, measured: pd.DataFrame, notes: Notes) -> Integers:
    informed = np.union1d(network.connected, measured.index)
    if locus.flags is None:
        return informed
    candidates = np.flatnonzero(locus.flags)
    unknown = np.setdiff1d(candidates, informed)
    if len(unknown) == len(candidates):
        raise GenesiftError("No candidate is measured or in the network, so there is nothing to rank them by.")
    if len(unknown):
        notes.add(f"Candidates that are neither measured nor in the network, and so score 0: {len(unknown):,}.")
    return candidates


def _scores(ranker: Ranker, network: Network, response: Response, ranked: Integers, trust: float) -> pd.DataFrame:
    score = ranker.score(network, response)
    columns: dict[str, Floats] = {"score": trust * score[ranked, 0]}
    if ranker.gives_log_odds:
        columns["probability"] = probabilities(columns["score"])
    if (z := ranker.z_scores(network, response, score)) is not None:
        columns["z"] = z[ranked, 0]
    columns |= {PART + part: trust * values[ranked] for part, values in ranker.part_scores(network, response).items()}
    return pd.DataFrame(columns, index=ranked)


def _significance(
    ranker: Ranker, network: Network, response: Response, ranked: Integers, asked: Scoring, notes: Notes
) -> dict[str, Floats]:
    """An unmeasured gene is not tested: no permutation gives it a value, so a low score would beat all of them."""
    with progress("Permuting", 1) as advance:
        pvalues = permutation_pvalues(ranker, network, response, asked.permutations, asked.seed, advance)
    is_measured, least = response.measured[ranked, 0], 1 / (asked.permutations + 1)
    pvalues = np.where(is_measured, pvalues[ranked, 0], np.nan)
    tested = np.count_nonzero(~np.isnan(pvalues))
    note = (
        f"With {asked.permutations:,} permutations no p-value is below {least:.2g}. Among the {tested:,} genes tested, "
        f"the smallest possible FDR of a gene that stands alone is {min(1, tested * least):.2g}."
    )
    if tested * least > SIGNIFICANCE_LEVEL:
        note += f" Reaching {SIGNIFICANCE_LEVEL} takes {round(tested / SIGNIFICANCE_LEVEL):,} permutations."
    notes.add(note)
    if not is_measured.all():
        notes.add(f"Genes that were not measured, and so have no p-value: {np.count_nonzero(~is_measured):,}.")
    return {"pvalue": pvalues, "fdr": benjamini_hochberg(pvalues)}


def _best_first(scores: pd.DataFrame, rank_by: str) -> pd.DataFrame:
    """Ties go to the larger fold change, and then to the lower gene id."""
    if len(scores) > 1 and scores[rank_by].nunique() == 1 and scores["log2fc"].abs().nunique(dropna=False) == 1:
        raise GenesiftError(f"All {len(scores):,} genes have the same {rank_by}, so there is nothing to rank them by.")
    scores = scores.iloc[np.lexsort([-np.abs(scores["log2fc"].to_numpy()), -scores[rank_by].to_numpy()])]
    return scores.assign(rank=np.arange(1, len(scores) + 1))
