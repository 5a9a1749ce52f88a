"""From transcripts to genes, as tximport does it (Soneson, Love and Robinson 2015, F1000Research 4:1521)."""

import numpy as np
from scipy.sparse import csr_array

from genesift.arrays import Floats, Integers


def sum_by_gene(values: Floats, gene: Integers) -> Floats:
    """Add up the rows of each gene. `gene` numbers them from 0, and the result has a row for each number."""
    return np.asarray(csr_array((np.ones(len(gene)), (gene, np.arange(len(gene))))) @ values)


def length_scaled_counts(counts: Floats, lengths: Floats, gene: Integers) -> Floats:
    """Each gene's counts as if its transcripts were equally long in every sample: tximport's lengthScaledTPM.

    A sample that uses longer transcripts has more reads from as many molecules. So the abundance, reads over
    effective length, is multiplied by the gene's mean length over the samples, and scaled to each sample's reads.
    """
    reads = sum_by_gene(counts, gene)
    abundance = sum_by_gene(counts / np.where(lengths > 0, lengths, np.inf), gene)
    seen = abundance > 0
    length = np.where(seen, reads / np.where(seen, abundance, 1), 1)
    # In a sample without reads, the gene takes the geometric mean of its lengths in the others.
    usual = np.exp(np.log(length).sum(axis=1) / np.maximum(seen.sum(axis=1), 1))
    scaled = abundance * np.where(seen, length, usual[:, None]).mean(axis=1, keepdims=True)
    totals = np.nansum(scaled, axis=0)
    return np.asarray(scaled * np.nansum(reads, axis=0) / np.where(totals > 0, totals, 1))
