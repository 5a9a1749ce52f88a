"""Rank the genome from a disease's known genes, modules, GO and, where there is one, a cohort."""

from dataclasses import replace

import numpy as np
import pandas as pd

from genesift.errors import GenesiftError
from genesift.loader.table import listed
from genesift.model.ranking import Ranking
from genesift.model.run import Details, Run
from genesift.notes import Notes
from genesift.ranking.modules import ModuleRanking, differential_partners
from genesift.ranking.registry import MODULES
from genesift.workflows.inputs.candidates import Locus, ReadCandidates
from genesift.workflows.inputs.networks import choose_network
from genesift.workflows.rank.module_inputs import Evidence, ModuleInputs, gather
from genesift.workflows.rank.placing import further_parts, placed, with_gene_facts
from genesift.workflows.rank.reasons import with_reasons
from genesift.workflows.rank.storing import check_name, stored
from genesift.workflows.requests import ModuleRequest
from genesift.workflows.session import Session, consistent


@consistent
def rank_modules(db: Session, request: ModuleRequest) -> Ranking:
    notes, ranker = Notes(), MODULES.make(request.method, **request.parameters)
    candidates = ReadCandidates.of(request)
    given = gather(db, request, [ranker], notes)
    provenance = Details(
        family=MODULES.name,
        description=ranker.description,
        citation=ranker.citation,
        inputs=given.files | candidates.files,
        sources=[*given.known.sources, *given.sources.used],
        asked=request.asked | {"disease": request.disease and given.known.title, "region": candidates.typed},
    )
    run = Run(request.name or "", ranker.name, given.genes.taxon, ranker.parameters, provenance)
    check_name(db, run, request)

    locus = candidates.locus(given.sources.snapshot, given.genes, notes)
    evidence = given.evidence([ranker], notes)
    knowledge = evidence.knowledge if locus.flags is None else replace(evidence.knowledge, candidates=locus.flags)
    result = ranker.rank(knowledge, given.known.flags, evidence.cohort)
    notes.add(*result.notes)
    result, left_out = _among_candidates(result, locus, notes)
    result = replace(result, genes=placed(result.genes, locus, ranker.gives_log_odds, notes, only_new=True))
    evidence = replace(
        evidence, unmatched=pd.concat([evidence.unmatched, locus.unmatched, left_out], ignore_index=True)
    )
    networks = [source.name for source in given.sources.network_sources]
    details = replace(
        provenance,
        notes=list(notes),
        genes=result.genes.index.nunique(),
        settings=request.settings | {"disease": given.known.title, "networks": networks} | locus.settings,
        parts={**result.parts, **further_parts(result.genes)},
        total=result.total,
        tests=evidence.tests,
    )
    ranking = Ranking(replace(run, details=details), _tables(given, locus, evidence, result))
    chosen = choose_network(given.sources.snapshot, run.species, request.network) if networks else None
    return stored(db, with_reasons(ranking, locus.genes, chosen, given.sources), request)


def _among_candidates(result: ModuleRanking, locus: Locus, notes: Notes) -> tuple[ModuleRanking, pd.DataFrame | None]:
    """The ranking of the candidates alone, and those of them that the method could not rank."""
    if locus.flags is None:
        return result, None
    genes, symbols = result.genes[locus.flags[result.genes.index]], locus.genes.symbols
    if genes.empty:
        raise GenesiftError("No candidate was measured, so there is nothing to rank them by.")
    if len(left_out := symbols[np.setdiff1d(np.flatnonzero(locus.flags), genes.index)]):
        notes.add(f"Candidates that were not measured, and are left out: {len(left_out):,} ({listed(list(left_out))}).")
    unranked = pd.DataFrame({"id": left_out, "reason": "a candidate that was not measured"})
    return replace(result, genes=genes), unranked


def _tables(given: ModuleInputs, locus: Locus, evidence: Evidence, result: ModuleRanking) -> dict[str, pd.DataFrame]:
    """The ranking, and enough evidence to explain any gene after the files and the sources are gone."""
    symbols, cohort = given.genes.symbols, evidence.cohort
    ids, scores = given.genes.index, result.genes
    if cohort:
        measured = pd.DataFrame({"log2fc": cohort.log2fc, "padj": cohort.padj})[evidence.knowledge.rankable]
        scores = scores.assign(**{name: measured[name].reindex(scores.index).array for name in measured.columns})
    tables = {
        "genes": with_gene_facts(scores, locus),
        "modules": result.modules.assign(id=given.sources.module_ids(result.modules["module"])),
        "members": result.members.assign(gene=symbols[result.members["gene"]]),
        "unmatched": evidence.unmatched,
        "compared": given.known.table(given.genes),
    }
    if cohort and cohort.dee is not None:
        partners = differential_partners(result, cohort.dee)
        tables["partners"] = partners.assign(gene=ids[partners["gene"]], partner=symbols[partners["partner"]])
    return tables
