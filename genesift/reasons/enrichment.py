"""The sets of genes, such as modules or GO terms, that hold more of some given genes than chance would."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import gammaln

from genesift.arrays import Flags, Floats, Integers
from genesift.expression.fdr import benjamini_hochberg
from genesift.ranking.modules import Modules
from genesift.reasons.disease_names import names_a_disease

MAX_FDR = 0.05
MOST_GENES, LARGEST_SHARE = 500, 0.2
"""A larger set, such as 'cytoplasm', says too little of any one gene."""
TAIL = 80
"""Further into the tail than this, the terms of a p-value are too small to add anything."""


@dataclass(frozen=True, eq=False)
class Enrichment:
    """`table` has a row for each of the `sets`: its `size`, its `overlap` with the given genes, `pvalue` and `fdr`.

    A set that is too large to be telling is not tested, and has no FDR. `best_sets` has each gene's most enriched
    set, or −1. One that is named for a disease would only restate the question, and is no gene's best.
    """

    sets: Modules
    table: pd.DataFrame
    best_sets: Integers

    @classmethod
    def of(cls, sets: Modules, given: Flags, any_size: bool = False, diseases_too: bool = False) -> "Enrichment":
        """Fisher's one-sided test, among the genes that are in any set."""
        in_any = np.zeros(len(given), dtype=bool)
        in_any[sets.membership.indices] = True
        size, overlap, total = sets.sizes, (sets.membership @ given.astype(np.float32)).astype(int), in_any.sum()
        is_tested = (size > 1) & (any_size | (size <= min(MOST_GENES, LARGEST_SHARE * total)))
        pvalue = np.where(is_tested, upper_tail(overlap, size, (given & in_any).sum(), total), np.nan)
        fdr, order = benjamini_hochberg(pvalue), np.argsort(pvalue, kind="stable")
        enriched = [row for row in order[fdr[order] <= MAX_FDR] if diseases_too or not names_a_disease(sets.names[row])]
        table = pd.DataFrame({"size": size, "overlap": overlap, "pvalue": pvalue, "fdr": fdr})
        return cls(sets, table, _first_holding(sets, np.array(enriched, dtype=int)))


def _first_holding(sets: Modules, rows: Integers) -> Integers:
    """For each gene, the first of these sets that holds it, or −1."""
    held, first = sets.membership[rows], np.full(sets.membership.shape[1], len(rows))
    np.minimum.at(first, held.indices, np.repeat(np.arange(len(rows)), np.diff(held.indptr)))
    return np.append(rows, -1)[first]


def upper_tail(overlap: Integers, size: Integers, given: int, total: int) -> Floats:
    """The hypergeometric chance of this overlap or more. It is taken as 1 below two, or below what is expected.

    SciPy's is in `scipy.stats`, whose import takes a third as long as a whole ranking.
    """
    log_factorial, pvalues = gammaln(np.arange(total + 1) + 1), np.ones(len(overlap))

    def log_choose(n: Integers | int, k: Integers | int) -> Floats:
        return np.asarray(log_factorial[n] - log_factorial[k] - log_factorial[n - k])

    rows = np.flatnonzero((overlap > 1) & (overlap * total > size * given))
    lengths = np.minimum(np.minimum(size[rows], given) - overlap[rows] + 1, TAIL)
    starts, row = np.cumsum(lengths) - lengths, np.repeat(rows, lengths)
    count = overlap[row] + np.arange(len(row)) - np.repeat(starts, lengths)
    logs = log_choose(size[row], count) + log_choose(total - size[row], given - count) - log_choose(total, given)
    pvalues[rows] = np.add.reduceat(np.exp(logs), starts)
    return pvalues
