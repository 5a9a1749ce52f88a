"""Random walk with restart from the known genes (Köhler et al. 2008, Am J Hum Genet 82:949)."""

import numpy as np

from genesift.arrays import Floats
from genesift.ranking.network import Network

TOLERANCE = 1e-6


def random_walk(network: Network, seeds: Floats, restart: float, steps: int | None = None) -> Floats:
    """Repeat p = restart·p0 + (1 − restart)·A·D⁻¹·p, by default up to its fixed point.

    `seeds` and the result are genes × lists, and p0 is each list's share of weight on each gene.
    """
    totals = seeds.sum(axis=0)
    visits = start = np.asarray(seeds / np.where(totals > 0, totals, 1))
    for _ in range(steps or int(np.log(TOLERANCE) / np.log1p(-restart)) + 1):
        visits = restart * start + (1 - restart) * network.spread(visits)
    return visits
