"""What a patient's phenotype says of every gene, and which of its terms each gene's best disease explains."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Integers
from genesift.loader.patients import Findings
from genesift.model.marks import MATCHING
from genesift.notes import Notes
from genesift.ranking.combination import Odds
from genesift.ranking.phenotype.method import CITATION, PARTS, phenotype_weights
from genesift.workflows.inputs.hpo import Hpo
from genesift.workflows.inputs.knowledge import KnowledgeSources
from genesift.workflows.inputs.patient import MatchedPatient
from genesift.workflows.rank.evidence import Contribution, Evidence

BEST_DISEASES = BEST_GENES = 50
MOUSE_TERMS = 3
USUAL = 0.3
"""An excluded term contradicts a disease that has it at least this often."""


def of_phenotype(findings: Findings, other_weights: object, sources: KnowledgeSources, notes: Notes) -> Evidence:
    hpo, weights = Hpo.of(sources.snapshot), phenotype_weights(other_weights)
    matched = MatchedPatient.of(findings, hpo, notes)
    weigh = partial(_weigh, matched, hpo, sources, weights, notes)
    return Evidence("phenotype", CITATION, weights, findings.inputs, hpo.sources, matched.ids, weigh)


def _weigh(
    matched: MatchedPatient, hpo: Hpo, sources: KnowledgeSources, weights: Mapping[str, float], notes: Notes
) -> Contribution:
    knowledge, patient = sources.knowledge(), matched.patient
    model = hpo.model(knowledge, sources.default("mouse-phenotypes"))
    terms, verdict, has_disease = model.terms([patient]), model.diseases.verdict(patient), model.diseases.has_disease
    table, scores = hpo.descriptions.table, terms.matches[:, 0]
    notes.add(
        f"Matched it with {len(table):,} diseases, of {has_disease.sum():,} genes. Other genes are ranked by their "
        f"likeness to the best of those, with {sources}.",
        *verdict.notes,
    )
    best = model.diseases.best_diseases(scores)
    columns = {"disease": table["name"].to_numpy()[best], "accession": table["accession"].to_numpy()[best]}
    facts = pd.DataFrame(columns | _findings(matched, hpo, best), np.flatnonzero(has_disease))
    facts = pd.DataFrame({"has_disease": has_disease}).join(facts)
    if model.mutants is not None:
        shown = model.mutants.shown[patient.observed].toarray() > 0
        mice, names = np.flatnonzero(shown.any(axis=0)), matched.terms["name"].to_numpy()[: len(shown)]
        shown = shown[:, mice]
        facts["mouse_matching"] = pd.Series(_listed(names, shown & (shown.cumsum(axis=0) <= MOUSE_TERMS)), mice)
    catalogue = sources.snapshot.genes(sources.taxon)
    top = np.flatnonzero(has_disease)[np.argsort(-terms.known["match"][:, 0], kind="stable")[:BEST_GENES]]
    compared = {"id": catalogue.index[top], "gene": catalogue.symbols[top], "mark": MATCHING}

    first = np.argsort(-scores, kind="stable")[:BEST_DISEASES]
    genes, symbols = model.diseases.genes[:, first].T.tocsr(), catalogue.symbols
    diseases = table.iloc[first].rename(columns={"name": "disease"}).reset_index(drop=True)
    diseases = diseases.assign(
        rank=diseases.index + 1,
        score=scores[first].astype(float),
        genes=[", ".join(sorted(symbols[own])) for own in np.split(genes.indices, genes.indptr[1:-1])],
        **_findings(matched, hpo, first),
    )
    diseases = diseases[["rank", "disease", *diseases.columns.drop(["rank", "disease", "id"]), "id"]]
    odds = Odds(verdict.trust * model.parts(terms, 0, weights), PARTS, knowledge.rankable | has_disease)
    tables, best_genes = (
        {"patient": matched.terms, "diseases": diseases},
        pd.DataFrame(compared | {"disease": facts["disease"].array[top]}),
    )
    return Contribution(odds, facts, matched.unmatched, tables, compared=best_genes)


def _findings(matched: MatchedPatient, hpo: Hpo, diseases: Integers) -> dict[str, np.ndarray]:
    """The patient's terms, sorted for each disease into those that it has, has something like, and has not."""
    patient, described = matched.patient, hpo.descriptions
    names, count = matched.terms["name"].to_numpy(), len(patient.observed)
    shows = hpo.diseases.shows[np.r_[patient.observed, patient.excluded]][:, diseases].toarray()
    # Near a term are its parents and their other children.
    parents = described.is_a[patient.observed]
    near = (parents + parents @ described.is_a.T) @ described.has[diseases].astype(bool).T
    is_lacked = (hpo.diseases.ancestors[patient.observed] @ hpo.diseases.lacks[:, diseases]).toarray() > 0
    has = (shows[:count] > 0) & ~is_lacked
    is_related = (near.toarray() > 0) & ~has & ~is_lacked
    return {
        "matched": np.array([f"{found} of {count}" for found in range(count + 1)], dtype=object)[has.sum(axis=0)],
        "matching": _listed(names[:count], has),
        "related": _listed(names[:count], is_related),
        "not_matching": _listed(names[:count], ~has & ~is_related),
        "contradicting": _listed(names[count:], shows[count:] >= USUAL),
    }


def _listed(names: np.ndarray, chosen: Flags) -> np.ndarray:
    """For each column, the chosen names as one text. Few columns differ, so each text is made once."""
    texts: dict[bytes, str | None] = {}
    columns = np.ascontiguousarray(chosen.T)
    for column in columns:
        if (key := column.tobytes()) not in texts:
            texts[key] = "; ".join(names[column]) or None
    return np.array([texts[column.tobytes()] for column in columns], dtype=object)
