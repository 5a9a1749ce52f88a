"""The neighbours that speak for a gene, and those that join the best genes to each other."""

import numpy as np
from scipy import sparse

from genesift.arrays import Floats, Integers


def strongest_neighbours(edges: sparse.csr_array, strength: Floats, count: int) -> tuple[Integers, Integers]:
    """For each row of `edges`, its best `count` neighbours by weight × strength, then −1; and how many it has.

    A neighbour of no strength does not count.
    """
    row, priority = np.repeat(np.arange(edges.shape[0]), np.diff(edges.indptr)), edges.data * strength[edges.indices]
    row, neighbour, priority = row[priority > 0], edges.indices[priority > 0], priority[priority > 0]
    order = np.argsort(row - priority / (2 * priority.max(initial=1e-30)), kind="stable")
    totals = np.bincount(row, minlength=edges.shape[0])
    place = np.arange(len(row)) - (np.cumsum(totals) - totals)[row]
    best = np.full((edges.shape[0], count), -1)
    best[row[place < count], place[place < count]] = neighbour[order][place < count]
    return best, totals


def shared_neighbours(adjacency: sparse.csr_array, genes: Integers, most: int) -> Integers:
    """Other genes that join those of these, best first, which have no edge among themselves. Hubs come last."""
    rows = adjacency[genes]
    is_alone = rows[:, genes].sum(axis=1) == 0
    joining = np.setdiff1d(np.flatnonzero(np.bincount(rows.indices) > 1), genes)
    edges, found = rows[:, joining].toarray(), list[int]()
    merit = edges.sum(axis=0) / np.sqrt(np.diff(adjacency.indptr)[joining])
    for gene in range(len(genes)):
        if is_alone[gene] and edges[gene].any() and len(found) < most:
            found.append(int(np.argmax(merit * (edges[gene] > 0))))
            is_alone &= edges[:, found[-1]] == 0
    return np.asarray(joining[np.array(found, dtype=int)])
