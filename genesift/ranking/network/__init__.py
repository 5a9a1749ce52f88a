"""Rank genes from expression and an interaction network (Nitsch et al. 2010).

Every ranker works on a plain SciPy matrix and a vector of log2 ratios:

>>> from scipy.sparse import coo_array
>>> edges = coo_array(([0.9, 0.5, 0.2, 0.1], ([0, 1, 1, 2], [1, 2, 3, 3])), shape=(4, 4))
>>> Heat()(edges + edges.T, [2, 0, -1, 4]).round(3)
array([1.318, 2.139, 1.173, 2.369])
"""

from genesift.ranking.network.arnoldi import Arnoldi
from genesift.ranking.network.blend import Blend
from genesift.ranking.network.contract import AdditiveRanker, LinearRanker, Ranker
from genesift.ranking.network.evidence import TERMS
from genesift.ranking.network.graph import Cache, Network, Preparation, Prepared, combine_networks
from genesift.ranking.network.heat import Heat
from genesift.ranking.network.neighbours import Neighbours
from genesift.ranking.network.permutations import permutation_pvalues
from genesift.ranking.network.response import MEASURES, Measure, Response
from genesift.ranking.network.ridge import Ridge
from genesift.ranking.network.simple import Simple

__all__ = [
    "MEASURES",
    "TERMS",
    "AdditiveRanker",
    "Arnoldi",
    "Blend",
    "Cache",
    "Heat",
    "LinearRanker",
    "Measure",
    "Neighbours",
    "Network",
    "Preparation",
    "Prepared",
    "Ranker",
    "Response",
    "Ridge",
    "Simple",
    "combine_networks",
    "permutation_pvalues",
]
