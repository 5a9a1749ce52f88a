"""The benchmark on published patients whose gene is known."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np

from genesift.arrays import Integers
from genesift.errors import GenesiftError
from genesift.evaluation.disease_weights import weights_as_toml
from genesift.evaluation.patients import SolvedPatients
from genesift.evaluation.placings import FOLDS, Placings, summarise_by_gene
from genesift.genes.index import Genes
from genesift.loader import knowledge
from genesift.loader.document import Document
from genesift.loader.knowledge.options import Options
from genesift.loader.limits import SHEET
from genesift.loader.manifest import read_patients
from genesift.loader.planning.links import term_lookup
from genesift.model.species import HUMAN
from genesift.notes import Notes, advise, log, progress
from genesift.ranking.modules import Consensus
from genesift.ranking.phenotype import Patient
from genesift.ranking.phenotype.method import phenotype_weights
from genesift.workflows.inputs.gene_ids import match_ids
from genesift.workflows.inputs.hpo import Hpo
from genesift.workflows.inputs.knowledge import KnowledgeSources
from genesift.workflows.requests import PatientsRequest
from genesift.workflows.session import Session, consistent


@consistent
def benchmark_patients(db: Session, request: PatientsRequest) -> Placings:
    genes, solved = read_solved(db, request)
    weights = dict.fromkeys(solved.genes.tolist(), phenotype_weights(request.weights))
    if not request.cross_validate:
        advise("The phenotype has fitted weights. On the patients that fitted them, add ‹cross_validate=True›.")
    elif request.weights is not None or len(weights) < FOLDS:
        raise GenesiftError(f"‹cross_validate=True› needs the patients of {FOLDS} genes or more, and no ‹weights›.")
    else:
        with progress("Fitting", 1) as advance:
            weights = solved.cross_validated(advance)
    with progress("Ranking for each patient", 1) as advance:
        ranks = solved.ranks(weights, advance)
    summary = summarise_by_gene(ranks, ["method", "control", "set"], request.seed)
    return Placings(summary, ranks.drop(columns="control").assign(gene=genes.symbols[ranks["gene"]]))


@consistent
def fit_on_patients(db: Session, request: PatientsRequest) -> str:
    _, solved = read_solved(db, request)
    with progress("Fitting", 1) as advance:
        return weights_as_toml(solved.fit(advance))


def read_solved(db: Session, request: PatientsRequest) -> tuple[Genes, SolvedPatients]:
    ids, rows = read_patients(document := Document.of(request.cases, SHEET))
    snapshot = db.pulled(request.refresh)
    hpo, genes = Hpo.of(snapshot), snapshot.genes(HUMAN)
    sources, positions = KnowledgeSources.of(snapshot, HUMAN, Consensus.needs, request), _positions(hpo, request)

    def matched(terms: Iterable[str]) -> Integers:
        found = np.unique([position for term in terms for position in positions(term)]).astype(int)
        return np.asarray(found[hpo.is_matched[found]])

    # An ancestor of an excluded term is not excluded itself, so only observed terms are raised.
    rows = rows.assign(gene=match_ids(genes, ids, Notes()).matches.gene, terms=rows["observed"].map(matched))
    used = rows[(rows["gene"] >= 0) & (rows["terms"].map(len) > 0)]
    if used.empty:
        raise document.error("no patient has both a known gene and a term of the loaded HPO.")
    known_terms = hpo.vocabulary.positions
    patients = [
        Patient(observed, matched(term for term in excluded if term in known_terms))
        for observed, excluded in zip(used["terms"], used["excluded"], strict=True)
    ]
    observed = rows["observed"].explode().dropna()
    log.info(f"Used the {len(used):,} of {len(rows):,} patients that have a known gene and a known term.")
    if lost := sum(not positions(term) for term in observed):
        advice = " Add ‹newer_hpo› to use their ancestors." * (request.newer_hpo is None)
        advise(f"Left out {lost:,} of {len(observed):,} observed terms, which HPO lacks.{advice}")
    log.info(f"HPO must be older than the patients' papers. It is of {hpo.described.version}, with {sources}.")
    model = hpo.model(sources.knowledge(), sources.default("mouse-phenotypes"))
    cases = used["case"].tolist()
    return genes, SolvedPatients(model, sources.knowledge(), cases, patients, used["gene"].to_numpy(), request.seed)


def _positions(hpo: Hpo, request: PatientsRequest) -> Callable[[str], set[int]]:
    """A term's position in the loaded HPO, or else those of its nearest ancestors there."""
    parents: dict[str, list[str]] = {}
    if request.newer_hpo is not None:
        newer = knowledge.read("hpo", Document.of(request.newer_hpo), Options()).frame.set_index("id")
        parents = {old: [current] for old, current in term_lookup(newer).items()}
        parents |= dict(zip(newer.index, newer["parents"], strict=True))

    def positions(term: str, seen: frozenset[str] = frozenset()) -> set[int]:
        if term in hpo.vocabulary.positions:
            return {hpo.vocabulary.positions[term]}
        return {each for parent in set(parents.get(term, ())) - seen for each in positions(parent, seen | {term})}

    return cache(positions)
