"""The terms that `blend` weighs. Most of them rest on how precisely each gene's ratio is known."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from genesift.arrays import Flags, Floats
from genesift.ranking.network.graph import Network
from genesift.ranking.network.operators import reweighted
from genesift.ranking.network.precision import standard_errors_from_zero
from genesift.ranking.network.response import Response, known

Direction: TypeAlias = Literal["either", "down", "up"]

HALF_SURE = 5
"""A ratio that lies this many standard errors from 0 counts half."""
WHOLE_CHANGE = 1
"""A log2 ratio counts in full from this size on. A larger one is no better sign of being the cause."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a response says about each gene, as genes × experiments. A column stands in for a missing one."""

    network: Network
    response: Response
    direction: Direction

    def measured(self) -> Floats:
        return (~np.isnan(self._z)).astype(float)

    def statistic(self) -> Floats:
        return surprise(self._z_tail)

    def change(self) -> Floats:
        """min(|log2 ratio|, 1) · z² / (z² + 25), which lies between 0 and 1."""
        size = np.where(known(self.response.log2fc), np.minimum(np.abs(self._signed) / WHOLE_CHANGE, 1), 1)
        return np.asarray(np.nan_to_num(size * np.square(self._z / np.hypot(self._z, HALF_SURE))))

    def expected_direction(self) -> Floats:
        """The share of genes that move less far the stated way."""
        return np.nan_to_num(upper_tail(-self._signed if self.direction == "up" else self._signed))

    def neighbours(self) -> Floats:
        """The network speaks for a gene as far as its own transcript does not."""
        # Hubs are highly expressed, which raises statistics and lowers fold changes. The sum evens that out.
        z = neighbourhood_z(self.network, -(self._z_tail + upper_tail(np.abs(self._signed))))
        return np.asarray(np.arcsinh(z) * (1 - self.change()))

    @cached_property
    def _signed(self) -> Floats:
        return np.where(known(self.response.log2fc), self.response.log2fc, self.response.statistic)

    @cached_property
    def _z(self) -> Floats:
        return standard_errors_from_zero(self.response)

    @cached_property
    def _z_tail(self) -> Floats:
        return upper_tail(self._z)


@dataclass(frozen=True)
class Term:
    compute: Callable[[Evidence], Floats]
    description: str
    directed: bool = False


TERMS = {
    "measured": Term(Evidence.measured, "the gene is in the table"),
    "statistic": Term(Evidence.statistic, "how high its test statistic ranks"),
    "change": Term(Evidence.change, "its fold change, up to twofold, as far as that is precisely known"),
    "expected_direction": Term(Evidence.expected_direction, "how far it moves the stated way", directed=True),
    "neighbours": Term(Evidence.neighbours, "its neighbours' response, as far as it is itself unchanged"),
}


def upper_tail(values: Floats) -> Floats:
    """The share of an experiment's known values above each one. Ties, and the value itself, count half."""
    tails = np.full(values.shape[::-1], np.nan)
    for column, tail in zip(np.ascontiguousarray(values.T), tails, strict=True):
        present = ~np.isnan(column)
        _, level, ties = np.unique(-column[present], return_inverse=True, return_counts=True)
        tail[present] = ((np.cumsum(ties) - ties / 2) / len(level))[level]
    return tails.T


def surprise(tail: Floats) -> Floats:
    """−ln of a tail probability, and 0 where it is unknown."""
    return -np.log(np.where(np.isnan(tail), 1, tail))


def neighbourhood_z(network: Network, values: Floats) -> Floats:
    """Σ w_ij·u_j / √(Σ w_ij²) over measured neighbours j, with u standardised and w_ij = A_ij / √D_j.

    If values fall on genes at random this has mean 0 and variance 1 at any degree, so hubs gain nothing.
    """
    measured: Flags = ~np.isnan(values)
    count = np.maximum(measured.sum(axis=0), 1)
    centred = np.where(measured, values - values.sum(axis=0, where=measured) / count, 0)
    adjacency = network.adjacency
    total = adjacency @ (np.sqrt(network.inverse_degree) * centred)
    squares = reweighted(adjacency, adjacency.data**2) @ (network.inverse_degree * measured)
    variance = squares * np.square(centred).sum(axis=0) / count
    return np.asarray(total / np.sqrt(np.where(variance > 1e-24, variance, np.inf)))
