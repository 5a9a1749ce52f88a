from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import rankdata

from genesift.errors import GenesiftError
from genesift.ranking.network import Blend, Network, Response
from genesift.ranking.network.evidence import neighbourhood_z, upper_tail


@given(st.lists(st.sampled_from([np.nan, -1.0, 0.0, 0.5, 3.0]), min_size=1))
def test_tails_agree_with_scipy(values):
    column = np.array(values)[:, None]
    expected = (rankdata(-column, axis=0, nan_policy="omit") - 0.5) / max(np.isfinite(column).sum(), 1)
    assert_allclose(upper_tail(column), expected)


def test_the_neighbourhood_z_of_random_values_is_standard_at_any_degree(simulate):
    network, _ = simulate(genes=1000)
    z = neighbourhood_z(network, np.random.default_rng(0).random((1000, 1000)))
    for genes in (network.degree > 15, (network.degree > 0) & (network.degree < 1)):
        assert z[genes].mean() == pytest.approx(0, abs=0.03)
        assert z[genes].std() == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize(
    ("columns", "absent"),
    [
        (["log2fc", "statistic", "pvalue"], []),
        (["log2fc", "pvalue"], []),
        (["log2fc", "statistic"], ["significant_fold_change"]),
        (["log2fc"], ["statistic", "significant_fold_change"]),
        (["statistic"], ["fold_change", "significant_fold_change"]),
    ],
)
@pytest.mark.parametrize("direction", ["either", "down"])
def test_parts_add_up_and_name_only_what_the_table_has(columns, absent, direction, simulate):
    network, full = simulate()
    response, blend = Response(**{name: getattr(full, name) for name in columns}), Blend(direction=direction)
    parts = blend.part_scores(network, response, experiment=1)
    assert_allclose(sum(parts.values()), blend.score(network, response)[:, 1])
    assert not set(absent) & set(parts)
    assert blend.evidence(response) == ", ".join(columns)


def test_signs_matter_only_when_a_direction_is_stated(simulate):
    network, response = simulate()
    flipped = replace(response, log2fc=-response.log2fc, statistic=-response.statistic)
    assert_allclose(Blend().score(network, flipped), Blend().score(network, response))
    down = Blend(direction="down").score(network, response)
    assert_allclose(Blend(direction="up").score(network, flipped), down)
    assert not np.allclose(Blend(direction="down").score(network, flipped), down)


def test_the_scales_of_the_table_and_of_the_weights_do_not_matter(simulate):
    network, response = simulate()
    rescaled = replace(response, log2fc=response.log2fc * 8, statistic=response.statistic**3)
    assert_allclose(Blend().score(Network(network.adjacency * 1000), rescaled), Blend().score(network, response))


def test_an_unchanged_gene_rises_when_its_neighbours_respond(simulate):
    network, _ = simulate(genes=300)
    log2fc = np.random.default_rng(0).normal(size=300)
    log2fc[network.adjacency[[10]].indices] *= 10
    log2fc[10] = 0
    assert rankdata(-Blend()(network.adjacency, log2fc))[10] < 60


def test_an_undirected_blend_refuses_directed_weights():
    with pytest.raises(GenesiftError, match="weights for some of measured"):
        Blend(weights={"expected_direction": 1})
