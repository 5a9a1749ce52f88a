"""The interaction network that a ranker works on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from genesift.arrays import Floats, Integers
from genesift.errors import GenesiftError

Advance: TypeAlias = Callable[[float], None]
"""Reports that a further fraction of some work is done. The fractions add up to 1."""

Prepared: TypeAlias = Mapping[str, NDArray[Any]]
"""Named numeric arrays, as `numpy.savez` stores them."""

Preparation: TypeAlias = Callable[[Advance], Prepared]

Cache: TypeAlias = Callable[[str, Preparation], Prepared]
"""Returns what it holds under a key, or runs the preparation and keeps the result.

The key, which is safe as a file name, tells the method and its parameters. The caller adds what tells one
network from another. A result depends only on the edges and on the order of the connected genes among
themselves, so it stays valid when isolated genes come and go. One preparation may ask for another.
"""


def no_cache(key: str, preparation: Preparation) -> Prepared:
    return preparation(lambda fraction: None)


@dataclass(frozen=True, eq=False)
class Network:
    """A symmetric weighted adjacency matrix over all genes of a ranking, isolated ones included.

    The constructor trusts that the matrix is symmetric and non-negative, with an empty diagonal.
    `from_matrix` checks one that comes from elsewhere.
    """

    adjacency: csr_array
    cache: Cache = field(default=no_cache, repr=False)
    _prepared: dict[str, Prepared] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "adjacency", csr_array(self.adjacency, dtype=np.float64))
        if self.adjacency.shape != (self.size, self.size):
            raise GenesiftError(f"An adjacency matrix must be square, but this is {self.adjacency.shape}.")

    @classmethod
    def from_matrix(cls, matrix: Any) -> "Network":
        """Check a sparse or dense matrix, and drop its self-loops."""
        adjacency = cls(matrix).adjacency
        if not np.isfinite(adjacency.data).all() or (adjacency.data < 0).any():
            raise GenesiftError("Edge weights must be finite and not negative.")
        if (abs(adjacency - adjacency.T).data > 1e-9 * adjacency.data.max(initial=0)).any():
            raise GenesiftError("The adjacency matrix is not symmetric. Pass matrix.maximum(matrix.T).")
        return cls(adjacency - diags_array(adjacency.diagonal()))

    @property
    def size(self) -> int:
        return int(self.adjacency.shape[0])

    @cached_property
    def degree(self) -> Floats:
        """D, the sum of each gene's edge weights."""
        return np.asarray(self.adjacency @ np.ones(self.size))

    @cached_property
    def inverse_degree(self) -> Floats:
        """D⁻¹ as a column, with 0 for isolated genes."""
        return np.divide(1, self.degree, out=np.zeros(self.size), where=self.degree > 0)[:, None]

    @cached_property
    def connected(self) -> Integers:
        """The genes that have an edge."""
        return np.flatnonzero(self.degree)

    def spread(self, values: Floats) -> Floats:
        """A·D⁻¹·x: each gene shares its value out among its neighbours. An isolated gene keeps its own."""
        return self._keep_isolated(self.adjacency @ (self.inverse_degree * values), values)

    def average(self, values: Floats) -> Floats:
        """D⁻¹·A·x, the transpose of `spread`: each gene takes the weighted mean of its neighbours."""
        return self._keep_isolated(self.inverse_degree * (self.adjacency @ values), values)

    def _keep_isolated(self, moved: Floats, values: Floats) -> Floats:
        np.copyto(moved, values, where=self.inverse_degree == 0)
        return moved

    def prepare(self, key: str, preparation: Preparation) -> Prepared:
        """Ask the cache for an expensive result, once in the life of this object."""
        if key not in self._prepared:
            self._prepared[key] = self.cache(key, preparation)
        return self._prepared[key]


def combine_networks(
    adjacencies: Sequence[csr_array], weighted: Sequence[bool] | None = None, unweighted_edge: float = 0.5
) -> csr_array:
    """Combine networks over the same genes as independent evidence: 1 − Π(1 − w).

    The edges of a network that is not `weighted` count `unweighted_edge`, so that they do not drown the
    weighted ones. By default that is a network whose weights are all 1. A single network is left as it is.
    """
    if not 0 < unweighted_edge <= 1:
        raise GenesiftError(f"An unweighted edge must count above 0 and at most 1, not {unweighted_edge}.")
    if len({adjacency.shape for adjacency in adjacencies}) != 1:
        raise GenesiftError("Give one or more networks to combine, all over the same genes.")
    matrices = [csr_array(adjacency, dtype=np.float64) for adjacency in adjacencies]
    if len(matrices) == 1:
        return matrices[0]
    if weighted is None:
        weighted = [bool((matrix.data != 1).any()) for matrix in matrices]
    evidence = [
        matrix if has_weights else matrix.sign() * unweighted_edge
        for matrix, has_weights in zip(matrices, weighted, strict=True)
    ]
    if (largest := max(matrix.data.max(initial=0) for matrix in evidence)) > 1:
        raise GenesiftError(f"Networks combine as probabilities, but one has a weight of {largest:g}. Scale it to 0–1.")
    return reduce(lambda first, second: first + second - first.multiply(second), evidence)
