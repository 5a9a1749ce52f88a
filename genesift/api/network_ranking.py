"""Rank genes from expression on a network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from genesift.api.candidates import Candidates, Locus, Regions
from genesift.api.database import Database, consistent
from genesift.api.identifiers import species_for
from genesift.api.measurements import COLUMN_OPTIONS, READING_OPTIONS, Measurements, over_all_genes, read_expression
from genesift.api.networks import choose_network
from genesift.api.ranking import Ranking, run_name, with_gene_facts
from genesift.api.study import Study
from genesift.arrays import Floats, Integers
from genesift.errors import GenesiftError
from genesift.expression.fdr import benjamini_hochberg
from genesift.graph.runs import Details, Run
from genesift.loader.document import Readable
from genesift.loader.expression.contrasts import ALL
from genesift.loader.expression.results import Results
from genesift.loader.gene_list import GeneList
from genesift.loader.source import GENE_KINDS
from genesift.loader.species import name_of
from genesift.notes import Notes, progress
from genesift.ranking.network import (
    Blend,
    LinearRanker,
    Network,
    Ranker,
    Response,
    make_ranker,
    permutation_pvalues,
)

DEFAULT_METHOD = "blend"
UNWEIGHTED_EDGE = 0.5
MEASURE_NAMES = {"log2": "log2 ratio", "significant": "significant log2 ratio", "statistic": "test statistic"}


def rank_network(
    db: Database,
    /,
    table: "Readable | None" = None,
    *,
    expression: Any = None,
    contrast: str | int | Sequence[str | int] | None = None,
    method: str = DEFAULT_METHOD,
    measure: str | None = None,
    stat_threshold: float | None = None,
    species: str | int | None = None,
    network: str | Sequence[str] | None = None,
    min_score: float | None = None,
    unweighted_edge: float | None = None,
    candidates: "GeneList | None" = None,
    region: "Regions | None" = None,
    near: str | None = None,
    nearest: int | None = None,
    assembly: str | None = None,
    rank_by: str = "score",
    permutations: int = 0,
    seed: int | None = None,
    name: str | None = None,
    replace_run: bool = False,
    store: bool = True,
    refresh: bool = False,
    **options: Any,
) -> Any:
    """Rank the genome, or some candidates, from a `table` of results or from an `expression` matrix.

    Returns a `Ranking` or, if `contrast` is a list or "all", a list of them. `options` are the method's parameters,
    such as `alpha`; those of `Samples`, such as `case` and `control`; and `log2fc_column`, `pvalue_column` and
    `stat_column`.
    """
    notes, name = Notes(), run_name(name)
    reading = {key: options.pop(key) for key in READING_OPTIONS if key in options}
    ranker = _ranker(method, options, rank_by, measure, stat_threshold)
    if seed is not None and not permutations:
        raise GenesiftError("--seed goes with --permutations only.")
    is_several = isinstance(contrast, list | tuple) or str(contrast).lower() == ALL
    wanted = [] if contrast is None else contrast if isinstance(contrast, list | tuple) else [contrast]
    experiments = read_expression(db, table, expression, list(map(str, wanted)), notes, **reading)
    question = _Question(
        ranker,
        measure,
        stat_threshold,
        species,
        network,
        min_score,
        unweighted_edge,
        Candidates.of(candidates, region, near, nearest, assembly),
        rank_by,
        permutations,
        seed or 0,
        {key: reading.get(key) for key in ("case", "control", "paired", "preprocess", *COLUMN_OPTIONS)},
    )
    if refresh:
        db.forget()
    rankings = []
    for data in experiments:
        own = f"{name}-{data.contrast}" if name and len(experiments) > 1 and isinstance(data, Results) else name
        rankings.append(_run(db, question, data, notes, own, store, replace_run))
    return rankings if is_several else rankings[0]


@dataclass(frozen=True, eq=False)
class _Question:
    """What is asked of each experiment. `reading` has the options that say how its file was read."""

    ranker: Ranker
    measure: str | None
    stat_threshold: float | None
    species: str | int | None
    network: str | Sequence[str] | None
    min_score: float | None
    unweighted_edge: float | None
    candidates: Candidates
    rank_by: str
    permutations: int
    seed: int
    reading: dict[str, Any]


@consistent
def _run(
    db: Database, asked: _Question, data: Results | Study, earlier: Notes, name: str, store: bool, replace_run: bool
) -> Ranking:
    notes, ranker, snapshot = Notes(), asked.ranker, db.snapshot()
    notes.extend(earlier)
    if isinstance(data, Results):
        notes.add(*data.notes)
    taxon = species_for(snapshot, data.ids, asked.species)
    unweighted_edge = UNWEIGHTED_EDGE if asked.unweighted_edge is None else asked.unweighted_edge
    chosen = choose_network(snapshot, taxon, asked.network, asked.min_score, unweighted_edge)
    if asked.unweighted_edge is not None and len(chosen.parts) == 1:
        raise GenesiftError("--unweighted-edge goes with several networks only.")
    measured = Measurements.of(data, snapshot.genes(taxon), notes, snapshot)
    locus = asked.candidates.locus(snapshot, measured.genes, notes)
    genes, graph = locus.genes, chosen.over(len(locus.genes.table))

    log2fc, pvalue, statistic = over_all_genes(measured.values, graph.size)
    response = Response(log2fc, pvalue, statistic, asked.measure, asked.stat_threshold, locus.flags)
    _check_signal(ranker, response, graph, data.ids.name)
    _check_variation(ranker, measured.values, data, notes)
    ranked = _genes_to_rank(locus, graph, measured.values, notes)
    notes.add(f"Ranking {name_of(taxon)} genes by {ranker.name}, from {_evidence(ranker, response)}, on {chosen}.")
    scores = _scores(ranker, graph, response, ranked, asked.permutations, asked.seed)
    scores = _best_first(scores.join(measured.values.rename(columns={"pvalue": "de_pvalue"})), asked.rank_by)

    settings = {
        **asked.reading,
        "contrast": data.contrast if isinstance(data, Results) else None,
        "test": measured.test,
        "measure": response.measure if ranker.uses_measure else None,
        "stat_threshold": asked.stat_threshold,
        "networks": list(chosen.parts),
        "min_score": asked.min_score,
        "unweighted_edge": unweighted_edge if len(chosen.parts) > 1 else None,
        "locus": locus.description,
        "assembly": locus.assembly,
        "candidates": None if locus.flags is None else genes.index[ranked].tolist(),
        "rank_by": asked.rank_by,
        **({"permutations": asked.permutations, "seed": asked.seed} if asked.permutations else {}),
    }
    details = Details(
        family="network",
        description=ranker.description,
        citation=ranker.citation,
        inputs={data.name: data.sha256} if isinstance(data, Results) else data.inputs,
        sources=[*chosen.sources, *(source for kind in GENE_KINDS for source in snapshot.ready(kind, taxon))],
        notes=list(notes),
        genes=len(ranked),
        settings={key: value for key, value in settings.items() if value is not None},
        networks=chosen.digests,
        parts=_parts(ranker, scores),
    )
    tables = {
        "genes": with_gene_facts(scores, genes.table).assign(
            **({"assembly": locus.assembly} if locus.assembly else {})
        ),
        "expression": measured.values.assign(id=genes.index[measured.values.index]).reset_index(drop=True),
        "unmatched": pd.concat([measured.unmatched, locus.unmatched], ignore_index=True),
    }
    ranking = Ranking(Run(name, ranker.name, taxon, ranker.parameters, details), tables)
    return ranking.stored(db, replace_run, measured.new_genes) if store else ranking


def _ranker(
    method: str, parameters: dict[str, Any], rank_by: str, measure: str | None, stat_threshold: float | None
) -> Ranker:
    ranker = make_ranker(method, **parameters)
    if rank_by not in ("score", "z"):
        raise GenesiftError(f"--rank-by is score or z, not '{rank_by}'.")
    if rank_by == "z" and not ranker.linear:
        raise GenesiftError(f"{ranker.name} is not linear, so it has no z-score. Use --permutations, or --method heat.")
    if measure and not ranker.uses_measure:
        raise GenesiftError(f"--measure is not used by {ranker.name}, which reads every column. Add --method heat.")
    counts_significant = ranker.parameters.get("preference") == "differential-ones"
    if stat_threshold is not None and measure in ("log2", "statistic") and not counts_significant:
        raise GenesiftError(f"--stat-threshold is not used with --measure {measure}. Leave it out.")
    return ranker


def _evidence(ranker: Ranker, response: Response) -> str:
    if isinstance(ranker, Blend):
        return ", ".join(ranker.columns_used(response))
    return f"the {MEASURE_NAMES[response.measure]}"


def _check_signal(ranker: Ranker, response: Response, network: Network, name: str) -> None:
    if ranker.uses_measure and not response.values.any() and ranker.parameters.get("preference") != "candidate-ones":
        advice = "Try --measure log2." if response.measure == "significant" else "Check the table."
        raise GenesiftError(f"{name}: no gene has a {MEASURE_NAMES[response.measure]} other than 0. {advice}")
    if not response.measured[network.connected].any():
        raise GenesiftError(f"{name}: none of its genes is in the network. See `genesift ids FILE`.")


def _check_variation(ranker: Ranker, values: pd.DataFrame, data: Results | Study, notes: Notes) -> None:
    """Equal values still say something if they single out a few genes, as one cluster's markers do."""
    if (values.nunique() > 1).any() or str(ranker.parameters.get("preference")).endswith("-ones"):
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


def _scores(
    ranker: Ranker, network: Network, response: Response, ranked: Integers, permutations: int, seed: int
) -> pd.DataFrame:
    score = ranker.score(network, response)
    columns: dict[str, Floats] = {"score": score[ranked, 0]}
    if isinstance(ranker, LinearRanker):
        columns["z"] = ranker.z_scores(network, response, score)[ranked, 0]
    if isinstance(ranker, Blend):
        columns |= {_part_name(name): part.to_numpy()[ranked] for name, part in ranker.parts(network, response).items()}
    if permutations:
        with progress("Permuting", 1) as advance:
            pvalues = permutation_pvalues(ranker, network, response, permutations, seed, advance)[ranked, 0]
        columns |= {"pvalue": pvalues, "fdr": benjamini_hochberg(pvalues)}
    return pd.DataFrame(columns, index=ranked)


def _part_name(term: str) -> str:
    """A term may be named like the column of the input that it weighs."""
    return f"part_{term}"


def _parts(ranker: Ranker, scores: pd.DataFrame) -> dict[str, str]:
    terms = ranker.possible_terms if isinstance(ranker, Blend) else {}
    return {_part_name(term): meaning for term, meaning in terms.items() if _part_name(term) in scores}


def _best_first(scores: pd.DataFrame, rank_by: str) -> pd.DataFrame:
    """Ties go to the larger fold change, and then to the lower gene id."""
    if len(scores) > 1 and scores[rank_by].nunique() == 1 and scores["log2fc"].abs().nunique(dropna=False) == 1:
        raise GenesiftError(f"All {len(scores):,} genes have the same {rank_by}, so there is nothing to rank them by.")
    scores = scores.iloc[np.lexsort([-np.abs(scores["log2fc"].to_numpy()), -scores[rank_by].to_numpy()])]
    return scores.assign(rank=np.arange(1, len(scores) + 1))
