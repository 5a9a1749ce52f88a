"""Heat kernel diffusion ranking (Nitsch et al. 2010, strategy 2)."""

from collections.abc import Callable
from dataclasses import dataclass
from math import comb

import numpy as np

from genesift.arrays import Floats
from genesift.errors import GenesiftError
from genesift.model.parameters import parameter, whole_number
from genesift.ranking.network.contract import LinearRanker
from genesift.ranking.network.graph import Advance, Network, Prepared
from genesift.ranking.network.operators import Operator, reweighted
from genesift.ranking.network.preference import DiffusionRanker

EXACT_UP_TO = 500
"""The number of connected genes up to which W is written out to square it."""

PROBES = 64


@dataclass(frozen=True)
class Heat(DiffusionRanker, LinearRanker):
    """score = p0·(I − (α/N)·L)^N, with L = I − D⁻¹A and p0 a row vector."""

    name = "heat"
    description = "differential expression diffused over the network in a few discrete steps"

    steps: int = parameter(2, whole_number(1, 1000), "N, the number of diffusion steps")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.alpha > self.steps:
            raise GenesiftError(
                f"With alpha {self.alpha:g} above steps {self.steps}, a gene would pass on more heat than "
                "it has. Lower ‹alpha› or raise ‹steps›."
            )

    def operator(self, network: Network) -> Operator:
        return LazyWalk(network, self.alpha / self.steps, self.steps)


@dataclass(frozen=True, eq=False)
class LazyWalk:
    """W = ((1 − rate)·I + rate·P)^steps = Σ c_k·P^k, where P = A·D⁻¹ and c is the binomial distribution."""

    network: Network
    rate: float
    steps: int

    def apply(self, values: Floats) -> Floats:
        return self._walk(self.network.spread, values)

    def apply_transposed(self, values: Floats) -> Floats:
        return self._walk(self.network.average, values)

    def _walk(self, step: Callable[[Floats], Floats], values: Floats) -> Floats:
        for _ in range(self.steps):
            values = (1 - self.rate) * values + self.rate * step(values)
        return values

    def apply_squared(self, values: Floats) -> Floats:
        """(W∘W)·x: exact on a small network, and otherwise close, because W is dense after two steps.

        Squaring each path apart is cheap, but misses that several paths join the same two genes. That
        excess is a factor for each gene, which is found once for a network, as is the diagonal of W.
        """
        connected, squared = self.network.connected, values.copy()
        if len(connected) <= EXACT_UP_TO:
            columns = self.apply(self._on_connected(np.eye(len(connected))))
            squared[connected] = columns[connected] ** 2 @ values[connected]
        else:
            known = self.network.prepare(f"heat-variance-1-{self.rate!r}-{self.steps}", self._calibrate)
            paths = self._squared_paths(values)[connected]
            squared[connected] = known["diagonal"] ** 2 * values[connected] + known["excess"] * paths
        return squared

    def _coefficient(self, length: int) -> float:
        return comb(self.steps, length) * self.rate**length * (1 - self.rate) ** (self.steps - length)

    def _squared_paths(self, values: Floats, longest: int = 6) -> Floats:
        """Σ c_k²·(P∘P)^k·x over k ≥ 1, in single precision, which halves the memory traffic."""
        adjacency = self.network.adjacency
        weights = np.square(adjacency.data, dtype=np.float32, casting="same_kind")
        squares, total = reweighted(adjacency, weights), np.zeros_like(values)
        for length in range(1, min(self.steps, longest) + 1):
            values = squares @ (self.network.inverse_degree**2 * values).astype(np.float32)
            total += self._coefficient(length) ** 2 * values.astype(float)
        return total

    def _calibrate(self, advance: Advance) -> Prepared:
        """Probe W with random signs z, for which E[z_i·(Wz)_i] = W_ii and E[(Wz)_i²] = Σ_j W_ij².

        The one-step term, whose moments are known, is a control variate that removes most of the noise.
        """
        connected, ones = self.network.connected, np.ones((self.network.size, 1))
        signs = np.random.default_rng(0).choice([-1.0, 1.0], (len(connected), PROBES))
        probes = self._on_connected(signs)
        walked = self.apply(probes)[connected]
        one_step = self._coefficient(1) * self.network.spread(probes)[connected]
        diagonal = np.mean(signs * (walked - one_step), axis=1, keepdims=True)
        observed, control = (np.mean(term**2, axis=1, keepdims=True) for term in (walked - diagonal * signs, one_step))
        expected = self._squared_paths(ones, longest=1)[connected]
        off_diagonal = np.where(control > 0, _ratio(observed * expected, control), observed)
        advance(1)
        return {"diagonal": diagonal, "excess": _ratio(off_diagonal, self._squared_paths(ones)[connected])}

    def _on_connected(self, values: Floats) -> Floats:
        padded = np.zeros((self.network.size, values.shape[1]))
        padded[self.network.connected] = values
        return padded


def _ratio(numerator: Floats, denominator: Floats) -> Floats:
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0)
