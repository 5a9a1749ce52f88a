"""Whether a table of results holds more than chance would give."""

import numpy as np
from scipy.special import ndtr

from genesift.arrays import Floats
from genesift.ranking.network.evidence import upper_tail
from genesift.ranking.network.graph import Network
from genesift.ranking.network.operators import reweighted
from genesift.ranking.network.precision import standard_errors_from_zero
from genesift.ranking.network.response import SIGNIFICANCE_LEVEL, Response, known
from genesift.ranking.odds import LEAST_TRUST, NO_SIGNAL, Verdict

# With fewer changed genes or measured pairs, a real experiment need not show on the network.
ENOUGH_CHANGED, ENOUGH_PAIRS = 20, 100_000
LEAST_COHERENCE = 3


def check_table(network: Network, single: Response, groups_differ: bool = True) -> Verdict:
    """One experiment fails if no gene stands out, or if those that do lie on the network at random.

    It also fails if its samples are at hand, and have shown that its groups do not differ.
    """
    pvalues = single.pvalue if known(single.pvalue)[0] else 2 * ndtr(-standard_errors_from_zero(single))
    pvalues = np.sort(pvalues[~np.isnan(pvalues)])
    passing = np.flatnonzero(pvalues <= SIGNIFICANCE_LEVEL * np.arange(1, len(pvalues) + 1) / len(pvalues))
    if not groups_differ:
        cause = "other splits of the same samples differ as much as the two groups do."
    elif not len(passing):
        cause = f"none of its {len(pvalues):,} genes changes at an FDR of {SIGNIFICANCE_LEVEL}."
    elif passing[-1] + 1 >= ENOUGH_CHANGED and coherence(network, single) < LEAST_COHERENCE:
        cause = (
            "genes that interact do not change together, as they do in real experiments. "
            "Check that each row's values belong to its gene."
        )
    else:
        return Verdict()
    return Verdict(LEAST_TRUST, (f"The expression data look {NO_SIGNAL}: {cause}",))


def coherence(network: Network, single: Response) -> float:
    """Moran's I of the ranks of the changes' sizes, in standard deviations of what shuffled rows give.

    It is NaN where too few pairs were measured to tell.
    """
    tails: Floats = upper_tail(np.abs(single.log2fc if known(single.log2fc)[0] else single.statistic))[:, 0]
    adjacency, is_usable = network.adjacency, ~np.isnan(tails) & (network.degree > 0)
    if is_usable @ (reweighted(adjacency, np.ones(adjacency.nnz)) @ is_usable) < 2 * ENOUGH_PAIRS:
        return np.nan
    centred = np.where(is_usable, tails - tails[is_usable].mean(), 0)
    variance = 2 * centred**2 @ (reweighted(adjacency, adjacency.data**2) @ centred**2)
    return float(centred @ (adjacency @ centred) / np.sqrt(variance)) if variance else np.nan
