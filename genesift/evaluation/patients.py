"""Rank the genome for patients whose gene is known, and fit the weights of the phenotype on them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats, Integers
from genesift.evaluation.choices import Choice, balanced, fit_weights
from genesift.evaluation.placings import folds_of, placing
from genesift.ranking.modules import Knowledge
from genesift.ranking.phenotype import Patient, PhenotypeModel
from genesift.ranking.phenotype.method import KNOWN_TERMS, NEW_TERMS, SIGNED_TERMS, Terms

BLOCK = 64
METHOD = "phenotype"
SWAPPED = "another patient's phenotype"


@dataclass(frozen=True, eq=False)
class SolvedPatients:
    """Patients, each with its name among the `cases` and its right gene among the `genes`."""

    model: PhenotypeModel
    knowledge: Knowledge
    cases: Sequence[str]
    patients: Sequence[Patient]
    genes: Integers
    seed: int = 0

    def fit(self, advance: Callable[[float], None] = lambda _: None) -> dict[str, float]:
        return _fitted(list(self._choices(advance)))

    def cross_validated(self, advance: Callable[[float], None]) -> dict[int, dict[str, float]]:
        """For each gene, the weights that were fitted without its fold."""
        choices, fold = list(self._choices(advance)), folds_of(self.genes, self.seed)
        pairs = list(zip(choices, self.genes.tolist(), strict=True))
        weights = {own: _fitted([each for each, gene in pairs if fold[gene] != own]) for own in set(fold.values())}
        return {gene: weights[own] for gene, own in fold.items()}

    def ranks(self, weights: Mapping[int, Mapping[str, float]], advance: Callable[[float], None]) -> pd.DataFrame:
        """A row for each patient and each method or control, with the `set` of its gene: known or later.

        A known gene is ranked among all genes, and a later one among the protein-coding genes without a disease.
        The shortlist is always drawn from all protein-coding genes, as an exome's is.
        """
        has_disease, rows = self.model.diseases.has_disease, []
        partners, counts = self._partners(), self.knowledge.counts

        def add(method: str, number: int, scores: Floats) -> None:
            gene, seed = int(self.genes[number]), (self.seed, number)
            rivals = self._ranked if has_disease[gene] else self.knowledge.reference & ~has_disease
            figures = placing(scores, gene, rivals, seed, method == METHOD, self.knowledge.reference)
            about = {"method": method, "control": method != METHOD, "case": self.cases[number], "gene": gene}
            rows.append(about | {"set": "known" if has_disease[gene] else "later"} | figures)

        for number, terms, column in self._terms(advance):
            parts = self.model.parts(terms, column, weights[int(self.genes[number])])
            scores = self.model.diseases.verdict(self.patients[number]).trust * parts.to_numpy().sum(axis=1)
            add(METHOD, number, scores)
            for other in np.flatnonzero(partners == number).tolist():
                add(SWAPPED, other, scores)
            if "degree" in counts:
                add("degree", number, counts["degree"].to_numpy())
        order = {METHOD: 0, SWAPPED: 1}
        return pd.DataFrame(sorted(rows, key=lambda row: (str(row["set"]), order.get(str(row["method"]), 2))))

    @property
    def _ranked(self) -> Flags:
        return self.knowledge.rankable | self.model.diseases.has_disease

    def _partners(self) -> Integers:
        """For each patient a random one with another gene, or −1."""
        random = np.random.default_rng(self.seed)
        others = (np.flatnonzero(self.genes != gene) for gene in self.genes)
        return np.array([random.choice(each) if len(each) else -1 for each in others])

    def _terms(self, advance: Callable[[float], None]) -> Iterator[tuple[int, Terms, int]]:
        """Each patient's number, the terms of its block, and its column in those."""
        for start in range(0, len(self.patients), BLOCK):
            terms = self.model.terms(block := self.patients[start : start + BLOCK])
            yield from ((start + column, terms, column) for column in range(len(block)))
            advance(len(block) / len(self.patients))

    def _choices(self, advance: Callable[[float], None]) -> Iterator[Choice]:
        random, has_disease = np.random.default_rng(self.seed), self.model.diseases.has_disease
        ranked, places = self._ranked, np.cumsum(has_disease) - 1
        for number, terms, column in self._terms(advance):
            gene = int(self.genes[number])
            new, known = (
                pd.DataFrame({name: term[:, column] for name, term in own.items()}) for own in (terms.new, terms.known)
            )
            as_new = Choice.among(new.iloc[gene], new[ranked & (new.index != gene)], random, gene)
            rivals = known.drop(index=[places[gene]] * int(has_disease[gene]))
            yield as_new.beside(Choice.among(known.iloc[places[gene]], rivals, random), bool(has_disease[gene]))


def _fitted(choices: Sequence[Choice]) -> dict[str, float]:
    return fit_weights(balanced(choices), [*KNOWN_TERMS, *NEW_TERMS], SIGNED_TERMS)
