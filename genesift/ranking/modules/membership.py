"""Gene modules: which are usable, and which genes they bring together."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genesift.arrays import Flags, Integers
from genesift.errors import GenesiftError

# Products of membership matrices are close to dense, so they are taken this many rows at a time.
BLOCK = 512


class NoUsableModule(GenesiftError):
    """Every module is too small or too large."""


@dataclass(frozen=True, eq=False)
class Modules:
    """Named sets of genes.

    `membership` is modules × genes, non-zero where the module holds the gene.
    """

    names: tuple[str, ...]
    membership: sparse.csr_array

    @property
    def sizes(self) -> Integers:
        return np.asarray(np.diff(self.membership.indptr), dtype=np.int64)

    def count(self, genes: Flags) -> Integers:
        """How many of these genes each module holds."""
        return np.asarray((self.membership != 0) @ genes.astype(np.int64))

    def take(self, rows: Integers) -> "Modules":
        return Modules(tuple(self.names[row] for row in rows), self.membership[rows])


def usable_modules(modules: Modules, rankable: Flags, min_size: int, max_size: int) -> Modules:
    """Cut modules to the rankable genes, and keep those of a usable size.

    They come back in order of name, so that ties never depend on the order of loading.
    """
    membership = sparse.csr_array(modules.membership.multiply(rankable) != 0, dtype=np.float64)
    membership.sort_indices()
    cut = Modules(modules.names, membership)
    usable = np.flatnonzero((cut.sizes >= min_size) & (cut.sizes <= max_size))
    if not len(usable):
        sizes = f"{cut.sizes.min()} to {cut.sizes.max()}" if cut.names else "none"
        raise NoUsableModule(
            f"No module has a usable size: {min_size} to {max_size} of the genes to rank. "
            f"The {len(cut.names):,} modules hold {sizes} of them. "
            "Check that the modules are of the same species, or change min_size and max_size."
        )
    return cut.take(np.array(sorted(usable, key=lambda row: cut.names[row])))


def pairs_sharing_a_module(membership: sparse.csr_array) -> sparse.csr_array:
    """Each distinct pair of genes that some module holds, as a boolean upper triangle."""
    by_module = sparse.csr_array(membership, dtype=bool)
    by_gene = by_module.T.tocsr()
    blocks = [
        sparse.csr_array(np.triu((by_gene[start : start + BLOCK] @ by_module).toarray(), k=start + 1))
        for start in range(0, by_gene.shape[0], BLOCK)
    ]
    return sparse.vstack(blocks, format="csr")


def partners_within(modules: Modules, pairs: sparse.csr_array) -> Integers:
    """For each stored membership, with how many of that module's genes the gene forms one of `pairs`."""
    symmetric = sparse.csr_array(pairs + pairs.T, dtype=bool)
    counts = []
    for start in range(0, len(modules.names), BLOCK):
        block = modules.membership[start : start + BLOCK]
        counts.append((block.astype(np.int32) @ symmetric).toarray()[block.nonzero()])
    return np.concatenate(counts).astype(np.int64)
