"""How much likelier a term is for each disease, or each mouse mutant, than for the average one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genesift.arrays import Floats, Integers

SPECIFICITY = 0.45
"""An ancestor counts by its rarity to this power, so that the nearest ones decide."""
SIZE_POWER = 0.65
"""A long description matches more terms by chance. Its credit shrinks by its size to this power."""
SMALLEST_SIZE = 0.3


@dataclass(frozen=True, eq=False)
class Profiles:
    """ratio(t, d) = size(d)^−0.65 · Σ_a w(t, a)·F(d, a) / b(a), over t and its ancestors a.

    F(d, a) is the root of the summed frequencies of d's terms at or below a, and b(a) its mean over all d. The weights
    w sum to 1. `by_ancestor` has w/b as terms × terms, and `shown` has F/size^0.65 as terms × profiles.
    """

    by_ancestor: sparse.csr_array
    shown: sparse.csr_array

    @classmethod
    def of(cls, frequencies: sparse.csr_array, ancestors: sparse.csr_array) -> "Profiles":
        """`frequencies` is profiles × terms. `ancestors` is terms × terms, each term among its own."""
        shown, sizes = (frequencies @ ancestors).sqrt(), frequencies.sum(axis=1)
        described = max(np.count_nonzero(sizes), 1)
        background = (shown.sum(axis=0) + 1) / described
        weights = ancestors.multiply(background**-SPECIFICITY).tocsr()
        by_ancestor = sparse.diags_array(1 / weights.sum(axis=1)) @ weights.multiply(1 / background)
        relative = np.maximum(sizes, SMALLEST_SIZE) / max(sizes.sum() / described, SMALLEST_SIZE)
        tables = by_ancestor, shown.T.multiply(relative**-SIZE_POWER)
        return cls(*(sparse.csr_array(table, dtype=np.float32) for table in tables))

    def ratios(self, terms: Integers) -> Floats:
        """Terms × profiles."""
        return np.asarray((self.by_ancestor[terms] @ self.shown).toarray())


def term_matrix(lists: Sequence[Integers]) -> tuple[Integers, sparse.csr_array]:
    """The distinct terms of some patients, and patients × those terms, so that each term is looked up once."""
    terms, columns = np.unique(np.concatenate([np.zeros(0, dtype=int), *lists]), return_inverse=True)
    starts = np.cumsum([0, *map(len, lists)])
    return terms, sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(lists), len(terms)))


def tempered(having: sparse.csr_array, logs: Floats) -> Floats:
    """Each patient's sum of the terms' log ratios, over the root of their number, since they are not independent."""
    return np.asarray((having @ logs) / np.sqrt(np.maximum(having.sum(axis=1), 1))[:, None])
