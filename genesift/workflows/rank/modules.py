"""Rank the genome from a disease's known genes, modules, GO and, where there is one, a cohort."""

from dataclasses import replace

import numpy as np
import pandas as pd

from genesift.model.ranking import Ranking
from genesift.model.run import Details, Run
from genesift.notes import Notes
from genesift.ranking.modules import ModuleRanking, Ontology, differential_partners, nearest_known
from genesift.ranking.registry import MODULES
from genesift.workflows.rank.module_inputs import Evidence, ModuleInputs, gather
from genesift.workflows.rank.storing import check_name, stored, with_gene_facts
from genesift.workflows.requests import ModuleRequest
from genesift.workflows.session import Session, consistent

SHARED_TERMS = 5


@consistent
def rank_modules(db: Session, request: ModuleRequest) -> Ranking:
    notes, ranker = Notes(), MODULES.make(request.method, **request.parameters)
    given = gather(db, request, [ranker], notes)
    provenance = Details(
        family=MODULES.name,
        description=ranker.description,
        citation=ranker.citation,
        inputs=given.files,
        sources=[*given.known.sources, *given.sources.used],
        asked=request.asked | {"disease": request.disease and given.known.title},
    )
    run = Run(request.name or "", ranker.name, given.genes.taxon, ranker.parameters, provenance)
    check_name(db, run, request)

    evidence = given.evidence([ranker], notes)
    result = ranker.rank(evidence.knowledge, given.known.flags, evidence.cohort)
    notes.add(*result.notes)
    networks = [source.name for source in given.sources.network_sources]
    details = replace(
        provenance,
        notes=list(notes),
        genes=len(result.genes),
        settings=request.settings | {"disease": given.known.title, "networks": networks},
        parts=result.parts,
        total=result.total,
        tests=evidence.tests,
    )
    return stored(db, Ranking(replace(run, details=details), _tables(given, evidence, result)), request, result.parts)


def _tables(given: ModuleInputs, evidence: Evidence, result: ModuleRanking) -> dict[str, pd.DataFrame]:
    """The ranking, and enough evidence to explain any gene after the files and the sources are gone."""
    symbols, cohort = given.genes.symbols, evidence.cohort
    ids, scores = given.genes.index, result.genes
    if cohort:
        scores = scores.assign(log2fc=cohort.log2fc[scores.index], padj=cohort.padj[scores.index])
    tables = {
        "genes": with_gene_facts(scores, given.genes),
        "modules": result.modules.assign(id=given.sources.module_ids(result.modules["module"])),
        "members": result.members.assign(gene=symbols[result.members["gene"]]),
        "unmatched": evidence.unmatched,
    }
    if cohort and cohort.dee is not None:
        partners = differential_partners(result, cohort.dee)
        tables["partners"] = partners.assign(gene=ids[partners["gene"]], partner=symbols[partners["partner"]])
    if evidence.knowledge.ontology is not None:
        nearest = nearest_known(evidence.knowledge.ontology, given.known.flags, scores.index.to_numpy())
        terms = _shared_terms(given, evidence.knowledge.ontology, nearest)
        tables["nearest"] = nearest.assign(
            gene=ids[nearest["gene"]], known=symbols[nearest["known"]], shared_terms=terms
        )
    return tables


def _shared_terms(given: ModuleInputs, ontology: Ontology, pairs: pd.DataFrame) -> list[str]:
    """The rarest few terms that each gene shares with its known gene."""
    rarest = np.argsort(-ontology.densities, kind="stable")
    names = given.sources.snapshot.annotations(given.genes.taxon).terms["name"].to_numpy()[rarest]
    direct = ontology.direct[:, rarest]
    shared = direct[pairs["gene"].to_numpy()].multiply(direct[pairs["known"].to_numpy()]).tocsr()
    shared.sort_indices()
    bounds = zip(shared.indptr[:-1], shared.indptr[1:], strict=True)
    return ["; ".join(names[shared.indices[start:end][:SHARED_TERMS]]) for start, end in bounds]
