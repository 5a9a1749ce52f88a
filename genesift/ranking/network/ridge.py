"""Kernel ridge regression ranking (Nitsch et al. 2010, strategy 1)."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from genesift.errors import GenesiftError
from genesift.model.parameters import POSITIVE, one_of, parameter, whole_number
from genesift.ranking.network.contract import LinearRanker
from genesift.ranking.network.graph import Advance, Network, Prepared
from genesift.ranking.network.kernels import KERNELS, Dense, KernelName, row_blocks, similarity_matrix
from genesift.ranking.network.operators import Operator, SparseOperator
from genesift.ranking.network.simple import Simple

NEIGHBOURS = 50
"""The paper's neighbourhood. No fewer are prepared, so that smaller ones need no new kernel."""


@dataclass(frozen=True)
class Ridge(LinearRanker):
    """score_i = k_iᵀ·(K_SS + λI)⁻¹·x_S, where S is gene i and the genes most similar to it.

    The neighbourhoods are prepared once for a network, kernel and α, and the regression weights once
    more for each λ and nn. Both cover the connected genes only.
    """

    name = "ridge"
    description = "differential expression smoothed by kernel ridge regression on the most similar genes"
    is_slow = True

    kernel: KernelName = parameter("diffusion", one_of(KernelName), "the graph kernel: diffusion, laplacian or commute")
    alpha: float = parameter(None, POSITIVE, "α of the kernel [0.5 for diffusion, 1 for laplacian, 0.9 for commute]")
    ridge_lambda: float = parameter(1.0, POSITIVE, "λ, the strength of regularisation")
    neighbours: int = parameter(NEIGHBOURS, whole_number(2, 200), "nn, the most genes in a neighbourhood")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._settle("alpha", self.alpha or KERNELS[self.kernel].default_alpha)
        if self.kernel == "commute" and self.alpha >= 1:
            raise GenesiftError(f"‹alpha› of the commute kernel must be below 1, not {self.alpha:g}.")

    def operator(self, network: Network) -> Operator:
        connected = network.connected
        if not len(connected):
            return Simple().operator(network)
        key = f"ridge-weights-1-{self.kernel}-{self.alpha!r}-{self.ridge_lambda!r}-{self.neighbours}"
        fitted = network.prepare(key, partial(self._regress, network))
        members, weights = connected[fitted["members"][:, 1:]], fitted["weights"]
        own = np.ones((network.size, 1))
        own[connected] = weights[:, :1]
        entries = (weights[:, 1:].ravel(), (np.repeat(connected, members.shape[1]), members.ravel()))
        return SparseOperator(own, csr_array(entries, shape=network.adjacency.shape))

    def _regress(self, network: Network, advance: Advance) -> Prepared:
        width = max(self.neighbours, NEIGHBOURS)
        key = f"ridge-neighbourhoods-1-{self.kernel}-{self.alpha!r}-{width}"
        found = network.prepare(key, partial(self._find_neighbourhoods, network, width))
        members, similarities = found["members"][:, : self.neighbours], found["similarities"]
        weights = np.empty(members.shape)
        for block in row_blocks(len(members)):
            weights[block] = regression_weights(similarities[block], members.shape[1], self.ridge_lambda)
            advance((block.stop - block.start) / len(members))
        return {"members": members, "weights": weights}

    def _find_neighbourhoods(self, network: Network, width: int, advance: Advance) -> Prepared:
        adjacency = network.adjacency[network.connected][:, network.connected]
        similarity = similarity_matrix(adjacency, self.kernel, self.alpha, lambda done: advance(0.95 * done))
        found = neighbourhoods(similarity, min(width, len(similarity)))
        advance(0.05)
        return found


def neighbourhoods(similarity: Dense, width: int) -> Prepared:
    """Each gene followed by its most similar genes, and the strict lower triangle of K_SS row by row."""
    first, second = np.tril_indices(width, -1)
    members = np.empty((len(similarity), width), dtype=np.int32)
    similarities = np.empty((len(similarity), len(first)), dtype=similarity.dtype)
    for block in row_blocks(len(similarity)):
        distance = -similarity[block]
        np.fill_diagonal(distance[:, block], -np.inf)
        nearest = np.argpartition(distance, width - 1, axis=1)[:, :width]
        order = np.lexsort((nearest, np.take_along_axis(distance, nearest, axis=1)))
        members[block] = np.take_along_axis(nearest, order, axis=1)
        similarities[block] = similarity[members[block][:, first], members[block][:, second]]
    return {"members": members, "similarities": similarities}


def regression_weights(similarities: Dense, width: int, ridge_lambda: float) -> Dense:
    """(K_SS + λI)⁻¹·k_i for each neighbourhood. A member whose similarity is not positive gets weight 0."""
    first, second = np.tril_indices(width, -1)
    kernel = np.ones((len(similarities), width, width))
    kernel[:, first, second] = kernel[:, second, first] = similarities[:, : len(first)]
    similar = kernel[:, 0] > 0
    kernel *= similar[:, :, None] & similar[:, None, :]
    return np.linalg.solve(kernel + ridge_lambda * np.eye(width), kernel[:, :, :1])[:, :, 0]
