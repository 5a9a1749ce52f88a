"""Rank genes from expression on a network."""

from dataclasses import replace

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats, Integers
from genesift.errors import GenesiftError
from genesift.expression.fdr import benjamini_hochberg
from genesift.loader.expression.results import Results
from genesift.model.kinds import GENE_KINDS
from genesift.model.ranking import Ranking
from genesift.model.run import Details, Run
from genesift.model.specs import Scoring
from genesift.notes import Notes, progress
from genesift.ranking.network import Network, Ranker, Response, permutation_pvalues
from genesift.ranking.network.response import SIGNIFICANCE_LEVEL
from genesift.ranking.registry import NETWORK
from genesift.workflows.inputs.candidates import Locus, ReadCandidates
from genesift.workflows.inputs.gene_ids import species_for
from genesift.workflows.inputs.measurements import Measurements
from genesift.workflows.inputs.networks import choose_network
from genesift.workflows.inputs.samples import Study
from genesift.workflows.rank.experiment import Experiment, contrast_of, files_of, read_expression
from genesift.workflows.rank.placing import further_parts, placed, with_gene_facts
from genesift.workflows.rank.reasons import with_reasons
from genesift.workflows.rank.storing import check_name, stored
from genesift.workflows.requests import NetworkRequest
from genesift.workflows.session import Session, consistent

# A part may be named like the column of the input that it weighs, so its own column has a prefix.
PART = "part_"


def rank_network(db: Session, request: NetworkRequest) -> list[Ranking]:
    """A ranking for each contrast that was asked for."""
    notes, ranker = Notes(), NETWORK.make(request.method, **request.parameters)
    _check_scoring(ranker, request)
    experiments = read_expression(db, request, notes)
    candidates = ReadCandidates.of(request)
    if request.refresh:
        db.forget()
    rankings = []
    for data in experiments:
        suffix = f"-{data.contrast}" if len(experiments) > 1 and isinstance(data, Results) else ""
        name = f"{request.name}{suffix}" if request.name else ""
        rankings.append(_rank(db, request, ranker, data, candidates, notes, name))
    return rankings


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
    notes, snapshot = Notes(), db.pulled()
    notes.extend(notes_on_reading)
    if isinstance(data, Results):
        notes.add(*data.notes)
    taxon = species_for(snapshot, data.ids, request.species)
    chosen = choose_network(snapshot, taxon, request.network, request)
    if "unweighted_edge" in request.given() and len(chosen.parts) == 1:
        raise GenesiftError("‹unweighted_edge› goes with several networks only.")
    contrast = contrast_of(data)
    provenance = Details(
        family=NETWORK.name,
        description=ranker.description,
        citation=ranker.citation,
        inputs=files_of(data) | candidates.files,
        sources=[*chosen.sources, *(source for kind in GENE_KINDS for source in snapshot.ready(kind, taxon))],
        networks=chosen.digests,
        asked=request.asked | {"contrast": contrast, "region": candidates.typed},
    )
    run = Run(name, ranker.name, taxon, ranker.parameters, provenance)
    check_name(db, run, request)

    measured = Measurements.of(data, snapshot.genes(taxon), notes, snapshot)
    locus = candidates.locus(snapshot, measured.genes, notes)
    reading = {"measure": request.measure, "stat_threshold": request.stat_threshold, "candidates": locus.flags}
    experiment = Experiment.of(data, measured, chosen, ranker, notes, **reading)
    graph, response, trust = experiment.network, experiment.response, experiment.trust
    ranked = _genes_to_rank(locus, experiment.informed, notes)
    scores = _scores(ranker, graph, response, ranked, trust)
    if request.permutations:
        scores = scores.assign(**_significance(ranker, graph, response, ranked, request, notes))
    scores = placed(
        _best_first(scores.join(experiment.own_values), request.rank_by), locus, ranker.gives_log_odds, notes
    )

    resolved = {
        "contrast": contrast,
        "test": measured.test,
        "measure": response.measure if ranker.uses_measure else None,
        "networks": list(chosen.parts),
        "unweighted_edge": request.unweighted_edge if len(chosen.parts) > 1 else None,
        **locus.settings,
        "candidates": None if locus.flags is None else locus.genes.index[ranked].tolist(),
        "rank_by": request.rank_by,
        "trust": trust if trust < 1 else None,
        "seed": request.seed if request.permutations else None,
    }
    details = replace(
        provenance,
        notes=list(notes),
        genes=len(ranked),
        settings={key: value for key, value in (request.settings | resolved).items() if value is not None},
        parts={PART + part: meaning for part, meaning in ranker.parts.items() if PART + part in scores}
        | further_parts(scores),
        tests=(measured.test,) if measured.test else (),
    )
    tables = {
        "genes": with_gene_facts(scores, locus),
        "expression": experiment.stored_values,
        "unmatched": pd.concat([measured.unmatched, locus.unmatched], ignore_index=True),
    }
    ranking = with_reasons(Ranking(replace(run, details=details), tables), measured.genes, chosen)
    return stored(db, ranking, request, new_genes=measured.new_genes)


def _check_scoring(ranker: Ranker, asked: Scoring) -> None:
    if asked.rank_by == "z" and not ranker.linear:
        raise GenesiftError(f"{ranker.name} is not linear, so it has no z-score. Use ‹permutations›, or ‹method=heat›.")
    if asked.measure and not ranker.uses_measure:
        raise GenesiftError(f"‹measure› is not used by {ranker.name}, which reads every column. Add ‹method=heat›.")
    if asked.stat_threshold is not None and asked.measure in ("log2", "statistic") and not ranker.uses_significance:
        raise GenesiftError(f"‹stat_threshold› is not used with ‹measure={asked.measure}›. Leave it out.")


def _genes_to_rank(locus: Locus, informed: Flags, notes: Notes) -> Integers:
    if locus.flags is None:
        return np.flatnonzero(informed)
    candidates, unknown = np.flatnonzero(locus.flags), np.flatnonzero(locus.flags & ~informed)
    if len(unknown) == len(candidates):
        raise GenesiftError("No candidate is measured or in the network, so there is nothing to rank them by.")
    if len(unknown):
        notes.add(f"Candidates that are neither measured nor in the network, and so score 0: {len(unknown):,}.")
    return candidates


def _scores(ranker: Ranker, network: Network, response: Response, ranked: Integers, trust: float) -> pd.DataFrame:
    score = ranker.score(network, response)
    columns: dict[str, Floats] = {"score": trust * score[ranked, 0]}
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
    return scores.iloc[np.lexsort([-np.abs(scores["log2fc"].to_numpy()), -scores[rank_by].to_numpy()])]
