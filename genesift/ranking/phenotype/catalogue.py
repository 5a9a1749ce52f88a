"""The diseases that have a description, and how well each one and its genes match a patient."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from genesift.arrays import Flags, Floats, Integers
from genesift.ranking.modules.features import unit_rows
from genesift.ranking.modules.likeness import largest_axes
from genesift.ranking.odds import LEAST_TRUST, NO_SIGNAL, Verdict
from genesift.ranking.phenotype.profiles import Profiles, tempered, term_matrix

UNSTATED_FREQUENCY = 0.35
FLOOR = 0.05
"""What is left of a term's ratio if the disease has nothing like it. Patients have findings of other causes too."""
ALIKE, FROM_ALIKE, FROM_SAME_GENE = 50, 0.3, 0.2
"""A description is never complete, so a disease borrows from the 50 most like it, and from those of its genes."""
AXES, BLOCK = 64, 1000
SHARPNESS = 1.2
EXCLUDED_WEIGHT = 0.1
CHECKED_FROM = 3


@dataclass(frozen=True, eq=False)
class Patient:
    """The positions of the terms that were observed, and of those that were looked for and not found."""

    observed: Integers
    excluded: Integers = field(default_factory=lambda: np.zeros(0, dtype=int))


@dataclass(frozen=True, eq=False)
class Diseases:
    """All that does not depend on the patient.

    `shows` has the summed frequency of each term and those below it, and `lacks` the terms that a disease is known not
    to have, both as terms × diseases. `borrowing` is diseases × diseases, and `genes` is genes × diseases.
    """

    profiles: Profiles
    ancestors: sparse.csr_array
    shows: sparse.csr_array
    lacks: sparse.csr_array
    borrowing: sparse.csr_array
    genes: sparse.csr_array

    @classmethod
    def of(
        cls, has: sparse.csr_array, lacks: sparse.csr_array, ancestors: sparse.csr_array, genes: sparse.csr_array
    ) -> "Diseases":
        """`has` is diseases × terms, with each frequency, or NaN where none is stated."""
        has = sparse.csr_array((np.nan_to_num(has.data, nan=UNSTATED_FREQUENCY), has.indices, has.indptr), has.shape)
        shows = has @ ancestors
        borrowing = FROM_ALIKE * _most_alike(shows) + FROM_SAME_GENE * _shares(genes.T) @ _shares(genes)
        tables = ancestors, shows.T, lacks.T, borrowing + sparse.eye_array(has.shape[0]), genes
        return cls(Profiles.of(has, ancestors), *(sparse.csr_array(table, dtype=np.float32) for table in tables))

    @property
    def has_disease(self) -> Flags:
        return np.asarray(np.diff(self.genes.indptr) > 0)

    def log_ratios(self, terms: Integers) -> Floats:
        """Terms × diseases."""
        ratios = (self.borrowing @ self.profiles.ratios(terms).T).T
        ratios[(self.ancestors[terms] @ self.lacks).nonzero()] = 0
        return np.asarray(np.log(ratios + np.float32(FLOOR), order="C"))

    def scores(self, patients: Sequence[Patient]) -> Floats:
        """Diseases × patients. An excluded term counts against the diseases that show it, and never for one."""
        observed, having = term_matrix([patient.observed for patient in patients])
        excluded, lacking = term_matrix([patient.excluded for patient in patients])
        against = self.shows[excluded]
        against.data = EXCLUDED_WEIGHT * np.log1p(-0.9 * against.data.clip(max=1))
        return np.asarray(SHARPNESS * tempered(having, self.log_ratios(observed)) + (lacking @ against).toarray()).T

    def gene_scores(self, scores: Floats) -> Floats:
        """The genes that have a disease × patients: ln Σ exp(disease's score) / √(its number of genes)."""
        odds, best = self._gene_weights[self.has_disease], scores.max(axis=0)
        return np.asarray(np.log(odds @ np.exp((scores - best).astype(np.float64).clip(-700))) + best)

    def best_diseases(self, scores: Floats) -> Integers:
        """For each gene that has any, the disease that adds most to its score. `scores` are one patient's."""
        pairs = self._gene_weights[self.has_disease].tocoo()
        order = np.lexsort([-(np.log(pairs.data) + scores[pairs.col]), pairs.row])
        return np.asarray(pairs.col[order[np.diff(pairs.row[order], prepend=-1) > 0]])

    def verdict(self, patient: Patient) -> Verdict:
        """Whether the terms are likelier to come from one disease than each from its own: a Bayes factor above 1."""
        if len(patient.observed) < CHECKED_FROM:
            return Verdict(
                notes=(f"Fewer than {CHECKED_FROM} terms fit many diseases alike. Add what else was found.",)
            )
        logs = self.log_ratios(patient.observed).astype(np.float64)
        together = (logs - np.log(np.exp(logs).mean(axis=1))[:, None]).sum(axis=0)
        if np.logaddexp.reduce(together) >= np.log(len(together)):
            return Verdict()
        note = f"The terms fit the known diseases {NO_SIGNAL}: they go together less often than random terms do."
        return Verdict(LEAST_TRUST, (note,))

    @property
    def _gene_weights(self) -> sparse.csr_array:
        return sparse.csr_array(self.genes.multiply(1 / np.sqrt(np.maximum(self.genes.sum(axis=0), 1))))


def _most_alike(shows: sparse.csr_array) -> sparse.csr_array:
    """Diseases × diseases: shares of the nearest others, by the cosine of their terms' principal components."""
    count, roots = shows.shape[0], shows.sqrt()
    if count <= 2 * ALIKE:
        return sparse.csr_array((count, count))
    rarity = -np.log(np.minimum((roots.sum(axis=0) + 1) / count, 1))
    rows = unit_rows(sparse.csr_array(roots.multiply(rarity))).astype(np.float32)
    centre = rows.sum(axis=0) / count
    axes = largest_axes(rows, centre, AXES)[1]
    places, blocks = unit_rows(rows @ axes - centre @ axes).astype(np.float32), []
    for start in range(0, count, BLOCK):
        cosines = places[start : start + BLOCK] @ places.T
        np.fill_diagonal(cosines[:, start:], 0)
        least = np.partition(cosines, -ALIKE, axis=1)[:, [-ALIKE]].clip(0)
        blocks.append(sparse.csr_array(np.where(cosines >= least, cosines**2, 0)))
    return _shares(sparse.vstack(blocks, format="csr"))


def _shares(rows: sparse.csr_array) -> sparse.csr_array:
    """Each row over its sum."""
    return sparse.csr_array(sparse.diags_array(1 / np.maximum(rows.sum(axis=1), 1e-9)) @ rows)
