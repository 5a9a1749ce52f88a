"""The benchmark on genes that were discovered after the knowledge was gathered."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.evaluation.choices import Choice
from genesift.evaluation.disease_controls import controls
from genesift.evaluation.disease_weights import fit_consensus, weights_as_toml
from genesift.evaluation.diseases import scorer_of
from genesift.evaluation.later_genes import Case, LaterGenes
from genesift.evaluation.placings import Placings, summarise_by_gene
from genesift.genes.index import Genes
from genesift.graph.snapshot import Snapshot
from genesift.loader.document import Document
from genesift.loader.limits import SHEET
from genesift.loader.manifest import read_later_genes
from genesift.notes import Notes, advise, log, progress
from genesift.ranking.modules import Consensus, Ranker
from genesift.workflows.benchmark.diseases import CONTROLS_NEED, hidden_gene_choices, rankers_of
from genesift.workflows.inputs.gene_ids import match_ids, species_for
from genesift.workflows.inputs.knowledge import KnowledgeSources
from genesift.workflows.requests import DiseaseRequest, LaterGenesRequest
from genesift.workflows.session import Session, consistent


@consistent
def benchmark_later_genes(db: Session, request: LaterGenesRequest) -> Placings:
    if request.with_diseases is not None and not request.cross_validate:
        raise GenesiftError("‹with_diseases› goes with ‹cross_validate=True› or ‹refit› only.")
    rankers = rankers_of(request, has_cohort=False)
    genes, test = read_cases(db, request, rankers)
    with progress("Ranking for each phenotype"):
        trials = [
            table.assign(method=name, control=control) for name, control, table in _trials(db, request, test, rankers)
        ]
    ranks = pd.concat(trials, ignore_index=True)
    summary = summarise_by_gene(ranks, ["method", "control"], request.seed)
    ranks = ranks[["method", *ranks.columns.drop(["method", "control"])]].assign(gene=genes.symbols[ranks["gene"]])
    return Placings(summary.drop(columns=summary.filter(regex="^(first|top10)(_|$)").columns), ranks)


@consistent
def fit_on_later_genes(db: Session, request: LaterGenesRequest) -> str:
    (ranker,) = rankers_of(replace(request, methods=Consensus.name), has_cohort=False)
    assert isinstance(ranker, Consensus)
    _, test = read_cases(db, request, [ranker])
    return weights_as_toml(fit_consensus(list(test.choices(ranker)), _hidden(db, request)))


def _trials(
    db: Session, request: LaterGenesRequest, test: LaterGenes, rankers: list[Ranker]
) -> Iterator[tuple[str, bool, pd.DataFrame]]:
    """The name of each method and control, whether it is a control, and its ranks."""
    for ranker in rankers:
        scorer = scorer_of(ranker, test.knowledge, None)
        if isinstance(ranker, Consensus) and request.cross_validate:
            yield ranker.name, False, test.cross_validated(ranker, _hidden(db, request))
        else:
            if ranker.is_fitted:
                advise(f"{ranker.name} has fitted weights. On the genes that fitted them, add ‹cross_validate=True›.")
            yield ranker.name, False, test.ranks(scorer, ranker.gives_log_odds)
        if len(test.cases) > 1:
            yield f"{ranker.name}, given another's genes", True, test.ranks(scorer, swapped=True)
    for name, scorer in controls(test.knowledge, None).items():
        yield name, True, test.ranks(scorer)


def _hidden(db: Session, request: LaterGenesRequest) -> list[Choice]:
    if request.with_diseases is None:
        return []
    shared = {name: getattr(request, name) for name in ("species", "network", "modules", "orthologues", "seed")}
    return hidden_gene_choices(db, DiseaseRequest(request.with_diseases, **shared))


def read_cases(db: Session, request: LaterGenesRequest, rankers: list[Ranker]) -> tuple[Genes, LaterGenes]:
    ids, rows = read_later_genes(document := Document.of(request.file, SHEET))
    snapshot = db.pulled(request.refresh)
    genes = snapshot.genes(species_for(snapshot, ids, request.species))
    kinds = {*CONTROLS_NEED, *(kind for ranker in rankers for kind in ranker.needs)}
    sources = KnowledgeSources.of(snapshot, genes.taxon, kinds, request)
    rows = rows.assign(gene=match_ids(genes, ids, Notes()).matches.gene)
    cases, size = [], len(genes.table)
    for name, own in rows[rows["gene"] >= 0].groupby("case"):
        known = np.isin(np.arange(size), own["gene"][~own["is_later"]])
        later = np.setdiff1d(own["gene"][own["is_later"]], np.flatnonzero(known | ~genes.is_coding))
        cases += [Case(str(name), known, later)] if known.any() and len(later) else []
    if not cases:
        raise document.error("no phenotype has both a known gene and a later one.")

    is_later = np.isin(np.arange(size), np.concatenate([case.later for case in cases]))
    had_a_disease = np.any([case.known for case in cases], axis=0) | _disease_genes(snapshot, genes.taxon, ~is_later)
    knowledge = sources.knowledge()
    rivals = (knowledge.reference & ~had_a_disease) | is_later
    used = sum(case.known.sum() + len(case.later) for case in cases)
    log.info(f"Used {used:,} of {len(rows):,} rows. The rest name no gene, or a later one that is not protein-coding.")
    log.info(f"{len(cases):,} phenotypes have {is_later.sum():,} later genes, of {rivals.sum():,} without a disease.")
    log.info(f"The knowledge must be older than those genes' discovery. It is: {sources}.")
    return genes, LaterGenes(replace(knowledge, candidates=is_later), cases, rivals, request.seed)


def _disease_genes(snapshot: Snapshot, taxon: int, allowed: Flags) -> Flags:
    """The genes of the loaded collections. One with a gene that is not `allowed` is too new, and is passed over."""
    flags = np.zeros(len(allowed), dtype=bool)
    for source in snapshot.ready("diseases", taxon):
        held = snapshot.gene_sets(source).membership.sum(axis=0) > 0
        if (held <= allowed).all():
            flags |= held
        else:
            log.info("The diseases '%s' have later genes already, so they do not say who is a rival.", source.name)
    return flags
