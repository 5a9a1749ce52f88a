"""From the diseases that match a patient to the log-odds of every gene, whether it has a disease or not."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from genesift.arrays import Floats
from genesift.errors import GenesiftError
from genesift.model.parameters import weights_file
from genesift.ranking.modules.parts import PARTS as LIKENESS
from genesift.ranking.modules.parts import Sources, softly_limited
from genesift.ranking.phenotype.catalogue import Diseases, Patient
from genesift.ranking.phenotype.mouse import mouse_matches
from genesift.ranking.phenotype.profiles import Profiles

CITATION = (
    "genesift's own likelihood ratio (after Robinson et al. 2020, Am J Hum Genet 107:403), which uses the Human "
    "Phenotype Ontology (Gargano et al. 2024, Nucleic Acids Res 52:D1333; https://hpo.jax.org)"
)
SEEDS, SEED_OFFSET = 500, 10
WEIGHTS = weights_file(tomllib.loads)
PARTS = {
    "disease": "how well its own diseases match the patient",
    "mouse_match": "how well its mouse mutants match the patient",
    **{
        name: part.meaning.replace("the known genes", "the best-matching genes")
        for name, part in LIKENESS.items()
        if name != "expression"
    },
}
NEW_TERMS = (*list(PARTS)[1:], "has_disease")
KNOWN_TERMS = ("match", "rivalry", "offset", "match_constraint")
SIGNED_TERMS = ("has_disease", "offset")


@dataclass(frozen=True, eq=False)
class Terms:
    """What the weights multiply, each as genes × patients.

    There are two ways to be the patient's gene. Any gene may cause a `new` disease. One that has a disease may also
    cause that `known` one, and only those genes have rows there. `matches` has the scores of the diseases.
    """

    new: Mapping[str, Floats]
    known: Mapping[str, Floats]
    matches: Floats


@dataclass(frozen=True, eq=False)
class PhenotypeModel:
    """log-odds = ln(exp(Σ weight·new term) + exp(Σ weight·known term)), with the weights of weights.toml."""

    diseases: Diseases
    sources: Sources
    mutants: Profiles | None = None

    def terms(self, patients: Sequence[Patient]) -> Terms:
        matches, has_disease = self.diseases.scores(patients), self.diseases.has_disease
        by_gene = self.diseases.gene_scores(matches)
        # The best-matching genes stand in for known genes, each weighing 1 / (rank + 10).
        best = np.argsort(-by_gene, axis=0, kind="stable")[:SEEDS]
        seeds = np.zeros((len(has_disease), len(patients)), dtype=np.float32)
        shares = 1 / (np.arange(1, len(best) + 1) + SEED_OFFSET)
        np.put_along_axis(seeds, np.flatnonzero(has_disease)[best], shares[:, None], axis=0)
        new = {name: self.sources.z(name, seeds) for name in self.sources.scorers}
        if self.mutants is not None:
            new["mouse_match"] = softly_limited(mouse_matches(self.mutants, patients), self.sources.reference)
        new["has_disease"] = np.broadcast_to(has_disease[:, None], seeds.shape).astype(np.float32)
        # A match counts by how far it stands out from the others.
        rivalry = np.log(len(by_gene)) - np.logaddexp.reduce(by_gene, axis=0)
        known = {"match": by_gene, "rivalry": np.broadcast_to(rivalry, by_gene.shape), "offset": np.ones_like(by_gene)}
        known |= {"match_constraint": new["constraint"][has_disease]} if "constraint" in new else {}
        return Terms(new, known, matches)

    def parts(self, terms: Terms, patient: int, weights: Mapping[str, float]) -> pd.DataFrame:
        """One patient's `PARTS`, for every gene. They add up to its log-odds.

        A gene's likeness is shown as far as a new disease accounts for its odds, and `disease` is the rest.
        """
        names = [name for name in PARTS if name in terms.new and weights[name]]
        has_disease, parts = self.diseases.has_disease, np.zeros((len(self.diseases.has_disease), 1 + len(names)))
        for column, name in enumerate(names, 1):
            parts[:, column] = weights[name] * terms.new[name][:, patient]
        as_new = parts[has_disease].sum(axis=1) + weights["has_disease"]
        total = np.logaddexp(as_new, sum(weights[name] * term[:, patient] for name, term in terms.known.items()))
        parts[has_disease] *= np.exp(as_new - total)[:, None]
        parts[has_disease, 0] = total - parts[has_disease].sum(axis=1)
        return pd.DataFrame(parts, columns=["disease", *names])


def phenotype_weights(given: object = None) -> dict[str, float]:
    """The shipped weights, or those of a file or a mapping. A term that they lack gets 0."""
    weights = WEIGHTS.checked("weights", Path(__file__).with_name("weights.toml") if given is None else given)
    names = (*NEW_TERMS, *KNOWN_TERMS)
    if not weights.get("match") or not weights.keys() <= set(names) or dict in map(type, weights.values()):
        raise GenesiftError("‹weights› must be those that `genesift benchmark patients` writes with ‹refit›.")
    return dict.fromkeys(names, 0.0) | dict(weights)
