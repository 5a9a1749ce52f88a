import numpy as np
import pytest
from numpy.testing import assert_array_equal

from genesift.errors import GenesiftError
from genesift.ranking.network import Heat, Response, permutation_pvalues
from genesift.ranking.registry import NETWORK


@pytest.mark.parametrize("name", NETWORK.methods)
def test_pvalues_are_uniform_without_signal_although_most_values_are_zero(name, simulate):
    network, response = simulate(genes=300, experiments=12)
    assert (response.values == 0).mean() > 0.8
    pvalues = permutation_pvalues(NETWORK.make(name), network, response, n=49, seed=1)
    tested = pvalues[~np.isnan(pvalues)]
    for level in (0.04, 0.2, 0.5, 0.9):
        assert np.mean(tested <= level) == pytest.approx(level, abs=0.035)


def test_a_planted_neighbourhood_is_found_the_same_way_each_time(simulate):
    network, _ = simulate(genes=300)
    log2fc = np.random.default_rng(0).normal(size=300)
    log2fc[[40, *network.adjacency[[40]].indices]] = 8
    log2fc[-1] = np.nan
    first, again = (permutation_pvalues(Heat(), network, Response(log2fc), 199, seed=5) for _ in range(2))
    assert_array_equal(first, again)
    assert first[40, 0] == 1 / 200
    assert np.isnan(first[-1, 0])


def test_no_permutations_are_refused(simulate):
    with pytest.raises(GenesiftError, match="1 or more permutations"):
        permutation_pvalues(Heat(), *simulate(), n=0)
