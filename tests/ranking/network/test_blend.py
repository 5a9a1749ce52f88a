from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.stats import norm, rankdata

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
    "columns",
    [["log2fc", "statistic", "pvalue"], ["log2fc", "pvalue"], ["log2fc", "statistic"], ["log2fc"], ["statistic"]],
)
@pytest.mark.parametrize("direction", ["either", "down"])
def test_parts_add_up_whichever_columns_the_table_has(columns, direction, simulate):
    network, full = simulate()
    response, blend = Response(**{name: getattr(full, name) for name in columns}), Blend(direction=direction)
    parts = blend.part_scores(network, response, experiment=1)
    assert_allclose(sum(parts.values()), blend.score(network, response)[:, 1])
    assert blend.evidence(response) == ", ".join(columns)


def test_signs_matter_only_when_a_direction_is_stated(simulate):
    network, response = simulate()
    flipped = replace(response, log2fc=-response.log2fc, statistic=-response.statistic)
    assert_allclose(Blend().score(network, flipped), Blend().score(network, response))
    down = Blend(direction="down").score(network, response)
    assert_allclose(Blend(direction="up").score(network, flipped), down)
    assert not np.allclose(Blend(direction="down").score(network, flipped), down)


def test_the_scale_of_the_weights_does_not_matter(simulate):
    network, response = simulate()
    assert_allclose(Blend().score(Network(network.adjacency * 1000), response), Blend().score(network, response))


def null_table(genes=2000):
    """Ratios with a standard error of 0.2, on a network without edges."""
    statistic = np.random.default_rng(0).normal(size=genes)
    return csr_array((genes, genes)), {"log2fc": 0.2 * statistic, "statistic": statistic}


def test_a_huge_but_vague_ratio_loses_to_a_precise_one_and_that_to_one_that_is_also_large():
    adjacency, table = null_table()
    table["log2fc"][:3], table["statistic"][:3] = [35, 0.2, -1.5], [6, 14, -12]
    scores = Blend()(adjacency, **table)
    assert scores.argmax() == 2
    assert rankdata(-scores)[0] > 100


def test_a_ratio_that_deseq2_gave_no_pvalue_counts_as_no_change():
    adjacency, table = null_table()
    table["log2fc"][0], table["statistic"][0] = 25, 9
    pvalue = np.r_[np.nan, 2 * norm.sf(np.abs(table["statistic"][1:]))]
    assert Blend()(adjacency, **table, pvalue=pvalue).argmin() == 0


def test_pvalues_stand_in_for_a_wald_statistic_exactly():
    adjacency, table = null_table()
    by_pvalue = Blend()(adjacency, table["log2fc"], pvalue=2 * norm.sf(np.abs(table["statistic"])))
    assert_allclose(by_pvalue, Blend()(adjacency, **table))


def test_without_a_test_the_mean_tells_a_precise_ratio_from_a_noisy_one():
    adjacency, table = null_table()
    mean = np.geomspace(1, 10_000, 2000)
    log2fc = table["statistic"] * 3 / np.sqrt(mean)
    log2fc[-1] = 1.5
    assert Blend()(adjacency, log2fc, mean=mean).argmax() == 1999
    assert rankdata(-Blend()(adjacency, log2fc))[1999] > 100


def test_an_unchanged_gene_rises_when_its_neighbours_respond(simulate):
    network, _ = simulate(genes=300)
    log2fc = np.random.default_rng(0).normal(size=300)
    log2fc[network.adjacency[[10]].indices] *= 10
    log2fc[10] = 0
    assert rankdata(-Blend()(network.adjacency, log2fc))[10] < 100


def test_an_undirected_blend_refuses_directed_weights():
    with pytest.raises(GenesiftError, match="weights for some of measured"):
        Blend(weights={"expected_direction": 1})
