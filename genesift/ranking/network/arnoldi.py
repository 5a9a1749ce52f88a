"""Arnoldi diffusion ranking (Nitsch et al. 2010, strategy 3)."""

from dataclasses import dataclass

import numpy as np

from genesift.arrays import Floats
from genesift.model.parameters import parameter, whole_number
from genesift.ranking.network.graph import Network
from genesift.ranking.network.preference import DiffusionRanker
from genesift.ranking.network.response import Response

BREAKDOWN = 1e-7
"""A residual below this means that the subspace is invariant, and the approximation already exact."""


@dataclass(frozen=True)
class Arnoldi(DiffusionRanker):
    """score = ‖x‖·V_m·exp(H_m)·e1, the Krylov approximation of exp(−α·Lᵀ)·x, with L = I − D⁻¹A.

    The subspace depends on x, so the method is not linear. For a given x it is a polynomial in L,
    which is how a score is taken apart.
    """

    name = "arnoldi"
    description = "continuous diffusion of differential expression, approximated in a small Krylov subspace"

    krylov: int = parameter(2, whole_number(1, 50), "m, the dimension of the Krylov subspace")

    def _score(self, network: Network, response: Response) -> Floats:
        start = self._start(response)
        moving = _connected_part(network, start)
        basis, hessenberg = arnoldi_iteration(network, moving, self.krylov)
        combined = np.einsum("kge,ek->ge", basis, self._coordinates(hessenberg))
        return np.asarray(np.linalg.norm(moving, axis=0) * combined + (start - moving))

    def _weights(self, network: Network, start: Floats, indicator: Floats) -> Floats:
        """Replay the recurrence that built the basis, transposed, from the indicated gene."""
        if not _connected_part(network, indicator).any():
            return indicator
        _, hessenberg = arnoldi_iteration(network, _connected_part(network, start), self.krylov)
        rows = [indicator]
        for k, column in enumerate(hessenberg[0].T[:-1]):
            residual = rows[k] - network.average(rows[k]) - np.tensordot(column[: k + 1], rows, 1)
            rows.append(_divide(residual, column[k + 1]))
        return np.tensordot(self._coordinates(hessenberg)[0], rows, 1)

    def _coordinates(self, hessenberg: Floats) -> Floats:
        """exp(−α·H)·e1 for each experiment."""
        from scipy.linalg import expm

        return np.asarray(expm(-self.alpha * hessenberg)[:, :, 0])


def arnoldi_iteration(network: Network, start: Floats, dimension: int) -> tuple[Floats, Floats]:
    """Orthonormal bases V (m × genes × experiments) of the Krylov spaces of Lᵀ, and H = Vᵀ·Lᵀ·V."""
    basis = np.zeros((dimension, *start.shape))
    hessenberg = np.zeros((start.shape[1], dimension, dimension))
    basis[0] = _divide(start, np.linalg.norm(start, axis=0))
    for k in range(dimension):
        residual = basis[k] - network.spread(basis[k])
        for j in range(k + 1):
            hessenberg[:, j, k] = np.einsum("ge,ge->e", basis[j], residual)
            residual -= hessenberg[:, j, k] * basis[j]
        if k + 1 < dimension:
            length = np.linalg.norm(residual, axis=0)
            hessenberg[:, k + 1, k] = np.where(length > BREAKDOWN, length, 0)
            basis[k + 1] = _divide(residual, hessenberg[:, k + 1, k])
    return basis, hessenberg


def _connected_part(network: Network, values: Floats) -> Floats:
    """Isolated genes stay out of the subspace: they keep their values, and do not bend other scores."""
    return values * (network.degree > 0)[:, None]


def _divide(vectors: Floats, lengths: Floats) -> Floats:
    return vectors / np.where(lengths > 0, lengths, np.inf)
