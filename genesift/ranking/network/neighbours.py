"""Direct neighbourhood ranking (Nitsch et al. 2010, strategy 4)."""

from dataclasses import dataclass

import numpy as np

from genesift.model.parameters import FRACTION, parameter
from genesift.ranking.network.contract import LinearRanker
from genesift.ranking.network.graph import Network
from genesift.ranking.network.operators import Operator, SparseOperator, reweighted


@dataclass(frozen=True)
class Neighbours(LinearRanker):
    """score_i = a·x_i + (1 − a)·mean(x_j : A_ij > ε). A gene with no such neighbour keeps x_i."""

    name = "neighbours"
    description = "a gene's own differential expression, averaged with that of its direct neighbours"

    own_weight: float = parameter(0.5, FRACTION, "a, the weight of the gene's own value")
    epsilon: float = parameter(0.15, FRACTION, "ε, the weight that an edge must exceed")

    def operator(self, network: Network) -> Operator:
        adjacency = network.adjacency
        strong = reweighted(adjacency, (adjacency.data > self.epsilon).astype(float))
        count = strong @ np.ones(network.size)
        strong.data *= np.repeat((1 - self.own_weight) / np.maximum(count, 1), np.diff(adjacency.indptr))
        return SparseOperator(np.where(count > 0, self.own_weight, 1.0)[:, None], strong)
