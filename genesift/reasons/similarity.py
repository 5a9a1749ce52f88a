"""simGIC: how much of two genes' GO terms, with all above them, is common to both, the rare terms counting more.

Pesquita et al. 2008, Metrics for GO based protein semantic similarity, BMC Bioinformatics 9(Suppl 5):S4.
Unlike MGOGP's S_FMS, it does not approach 1 for any two genes that are well annotated.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from genesift.arrays import Floats, Integers
from genesift.ranking.modules import Modules
from genesift.reasons.enrichment import MOST_GENES

RANDOM_GENES = 200
"""Every pair of so many random genes stands for all pairs."""


@dataclass(frozen=True, eq=False)
class GoSimilarity:
    """`terms` has the genes of each term, with those of the terms below it."""

    terms: Modules

    def to(self, gene: int) -> Floats:
        """Every gene's similarity to one."""
        return self._between(slice(None), np.array([gene]))[:, 0]

    def percentile(self, values: Floats) -> Floats:
        """The percentage of random pairs of annotated genes that are less similar."""
        return 100 * self._random.searchsorted(values - 1e-9) / max(len(self._random), 1)

    def telling_terms(self, gene: int, other: int, count: int = 3) -> list[str]:
        """The rarest terms that both have, if those are small enough to say something."""
        shared = np.intersect1d(self._of_gene[[gene]].indices, self._of_gene[[other]].indices)
        sizes = self.terms.sizes[shared]
        return [
            self.terms.names[term]
            for term in shared[np.argsort(sizes, kind="stable")][np.sort(sizes) <= MOST_GENES][:count]
        ]

    def _between(self, rows: Integers | slice, columns: Integers) -> Floats:
        common = self._of_gene[rows] @ (self._of_gene[columns].toarray() * self._information).T
        either = self._totals[rows, None] + self._totals[columns] - common
        return np.asarray(common / np.where(either > 0, either, np.inf))

    @cached_property
    def _of_gene(self) -> sparse.csr_array:
        return self.terms.membership.T.tocsr()

    @cached_property
    def _annotated(self) -> Integers:
        return np.flatnonzero(np.diff(self._of_gene.indptr))

    @cached_property
    def _information(self) -> Floats:
        """−ln of the share of annotated genes that have each term."""
        return np.log(len(self._annotated) / self.terms.sizes)

    @cached_property
    def _totals(self) -> Floats:
        return np.asarray(self._of_gene @ self._information)

    @cached_property
    def _random(self) -> Floats:
        genes = np.random.default_rng(0).permutation(self._annotated)[:RANDOM_GENES]
        return np.sort(self._between(genes, genes)[np.triu_indices(len(genes), 1)])
