"""What every network ranker offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from genesift.arrays import Flags, Floats
from genesift.errors import GenesiftError
from genesift.ranking.method import Method
from genesift.ranking.network.graph import Network
from genesift.ranking.network.operators import Operator
from genesift.ranking.network.response import MEASURE_NAMES, Response

NITSCH_2010 = (
    "Nitsch D, Gonçalves JP, Ojeda F, de Moor B, Moreau Y (2010). Candidate gene prioritization by network "
    "analysis of differential expression using machine learning approaches. BMC Bioinformatics 11:460."
)


@dataclass(frozen=True)
class Ranker(Method, ABC):
    """A method that scores genes from their expression and a network. It needs only `_score`."""

    citation: ClassVar[str] = NITSCH_2010
    linear: ClassVar[bool] = False
    uses_measure: ClassVar[bool] = True
    """False for a method that reads all columns of a response, whichever measure is set."""

    @property
    def uses_candidates(self) -> bool:
        """Whether the scores depend on which genes are candidates."""
        return False

    @property
    def uses_values(self) -> bool:
        """Whether the scores depend on how much each gene's expression changed."""
        return True

    @property
    def uses_significance(self) -> bool:
        """Whether the scores depend on which genes are significant, whichever measure is set."""
        return False

    def evidence(self, response: Response) -> str:
        """What the scores rest on, in words."""
        return f"the {MEASURE_NAMES[response.measure]}"

    def part_scores(self, network: Network, response: Response, experiment: int = 0) -> dict[str, Floats]:
        """Each gene's value of each of the `parts` that was used. They add up to its score."""
        return {}

    def z_scores(self, network: Network, response: Response, scores: Floats | None = None) -> Floats | None:
        """The scores in standard deviations of what shuffled values give. Only a linear method has them."""
        return None

    def contributions(self, network: Network, response: Response, gene: int, experiment: int = 0) -> Floats | None:
        """What each gene adds to one gene's score, if the score is such a sum."""
        return None

    def __call__(self, adjacency: Any, log2fc: ArrayLike, **columns: Any) -> Floats:
        """Score a plain matrix and vector. `columns` are further arguments of `Response`."""
        scores = self.score(Network.from_matrix(adjacency), Response(log2fc, **columns))
        return scores[:, 0] if np.ndim(log2fc) == 1 else scores

    def score(self, network: Network, response: Response) -> Floats:
        """Score every gene in every experiment, as genes × experiments."""
        check_same_genes(network, response)
        with np.errstate(over="ignore", invalid="ignore"):
            scores = self._score(network, response)
        if not np.isfinite(scores).all():
            given = ", ".join(f"{name} {value}" for name, value in self.parameters.items())
            raise GenesiftError(
                f"With {given or 'these values'}, the scores of {self.name} overflow. Use smaller ones."
            )
        return scores

    def can_score(self, response: Response) -> Flags:
        """The experiments that have what this ranker needs beyond the measure."""
        return np.ones(response.experiments, dtype=bool)

    @abstractmethod
    def _score(self, network: Network, response: Response) -> Floats: ...


@dataclass(frozen=True)
class AdditiveRanker(Ranker):
    """A method whose score is a weighted sum of the genes' values."""

    def contributions(self, network: Network, response: Response, gene: int, experiment: int = 0) -> Floats:
        """What each gene, this one included, adds to a gene's score. The vector sums to that score."""
        check_same_genes(network, response)
        start = self._start(response)[:, [experiment]]
        indicator = np.zeros_like(start)
        indicator[gene] = 1
        return (self._weights(network, start, indicator) * start)[:, 0]

    def _values(self, response: Response) -> Floats:
        return response.values

    def _sources(self, response: Response) -> Flags:
        """The genes whose values count."""
        return np.ones((response.genes, 1), dtype=bool)

    def _start(self, response: Response) -> Floats:
        return self._values(response) * self._sources(response)

    @abstractmethod
    def _weights(self, network: Network, start: Floats, indicator: Floats) -> Floats:
        """The weight of each gene's value in the score of the indicated gene."""


@dataclass(frozen=True)
class LinearRanker(AdditiveRanker):
    """A method whose weights do not depend on the data: score = W·x."""

    linear: ClassVar[bool] = True

    @abstractmethod
    def operator(self, network: Network) -> Operator:
        """W."""

    def _score(self, network: Network, response: Response) -> Floats:
        return self.operator(network).apply(self._start(response))

    def _weights(self, network: Network, start: Floats, indicator: Floats) -> Floats:
        return self.operator(network).apply_transposed(indicator)

    def z_scores(self, network: Network, response: Response, scores: Floats | None = None) -> Floats:
        """Standardise the scores against permutations of the values over the n measured genes.

        With μ and s² the mean and sample variance of those values, and sums over measured genes j,

            E = μ·Σ W_ij        Var = s²·(Σ W_ij² − (Σ W_ij)² / n)

        A score that no permutation moves has z = 0. The null is far from normal, so z orders genes but
        gives no p-value. Pass `scores` if you have them, to save computing them again.
        """
        scores = self.score(network, response) if scores is None else scores
        operator, measured, values = self.operator(network), response.measured, self._values(response)
        count = measured.sum(axis=0)
        mean = values.sum(axis=0, where=measured) / count
        spread = np.square(values - mean).sum(axis=0, where=measured) / np.maximum(count - 1, 1)
        counted = (measured & self._sources(response)).astype(float)
        total, squares = operator.apply(counted), operator.apply_squared(counted)
        variance = spread * (squares - total**2 / count)
        moves = variance > 1e-12 * squares * (spread + mean**2)
        deviation = np.sqrt(np.where(moves, variance, 1))
        return np.where(moves, (scores - mean * total) / deviation, 0.0)


def check_same_genes(network: Network, response: Response) -> None:
    if network.size != response.genes:
        raise GenesiftError(
            f"The network has {network.size} genes and the expression values have {response.genes}. "
            "Give both over the same genes, with NaN for those that were not measured."
        )
