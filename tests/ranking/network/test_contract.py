"""Every method, through the one contract."""

import doctest
import importlib
import pkgutil
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.sparse import block_diag, csr_array

import genesift.ranking.network
from genesift.errors import GenesiftError
from genesift.ranking.network import AdditiveRanker, Network, Response
from genesift.ranking.registry import NETWORK

RANKERS = [
    *(method() for method in NETWORK.methods.values()),
    *(
        NETWORK.make(name, preference=preference)
        for name in ("heat", "arnoldi")
        for preference in ("candidates", "candidate-ones", "differential-ones")
    ),
    NETWORK.make("heat", steps=5, alpha=2),
    NETWORK.make("arnoldi", krylov=12),
    NETWORK.make("neighbours", epsilon=0.8),
    NETWORK.make("ridge", kernel="laplacian", neighbours=5),
    NETWORK.make("ridge", kernel="commute"),
]
ADDITIVE = [ranker for ranker in RANKERS if isinstance(ranker, AdditiveRanker)]


@pytest.mark.parametrize("ranker", RANKERS, ids=repr)
def test_experiments_scored_together_equal_those_scored_alone(ranker, simulate):
    network, response = simulate()
    scores = ranker.score(network, response)
    assert scores.shape == (60, 3)
    assert np.isfinite(scores).all()
    assert_allclose(ranker.score(network, response.select([1]))[:, 0], scores[:, 1], atol=1e-9)
    assert (
        NETWORK.make(
            ranker.name, **{key: value if key == "weights" else str(value) for key, value in ranker.parameters.items()}
        )
        == ranker
    )
    assert ranker.description and ranker.citation


@pytest.mark.parametrize("ranker", RANKERS, ids=repr)
def test_unmeasured_isolated_genes_change_no_score(ranker, simulate):
    network, response = simulate()
    columns = (response.log2fc, response.pvalue, response.statistic)
    padded = Response(
        *(np.pad(column, ((7, 0), (0, 0)), constant_values=np.nan) for column in columns),
        candidates=np.pad(response.candidates, ((7, 0), (0, 0))),
    )
    larger = Network(block_diag([csr_array((7, 7)), network.adjacency]))
    assert_allclose(ranker.score(larger, padded)[7:], ranker.score(network, response), atol=1e-9)


@pytest.mark.parametrize("ranker", ADDITIVE, ids=repr)
def test_contributions_add_up_to_the_score(ranker, simulate):
    network, response = simulate()
    sums = [ranker.contributions(network, response, gene, experiment=2).sum() for gene in range(60)]
    assert_allclose(sums, ranker.score(network, response)[:, 2], atol=1e-9)


@pytest.mark.parametrize("name", ["simple", "neighbours", "heat", "arnoldi", "ridge"])
def test_an_isolated_gene_keeps_its_value(name, simulate):
    network, response = simulate()
    response = replace(response, measure="log2")
    assert_allclose(NETWORK.make(name).score(network, response)[-4:], response.values[-4:])


@pytest.mark.parametrize("name", NETWORK.methods)
@given(genes=st.integers(1, 7), density=st.floats(0, 1), seed=st.integers(0, 1000))
def test_tiny_and_flat_input_gives_finite_scores(name, genes, density, seed):
    random = np.random.default_rng(seed)
    upper = np.triu(random.random((genes, genes)) < density, 1)
    scores = NETWORK.make(name)(upper + upper.T, random.integers(-1, 2, genes))
    assert scores.shape == (genes,)
    assert np.isfinite(scores).all()


@pytest.mark.parametrize("ranker", [ranker for ranker in RANKERS if ranker.linear], ids=repr)
def test_z_scores_equal_those_from_every_permutation(ranker, simulate):
    network, _ = simulate(genes=8, isolated=1)
    log2fc = np.array([2, np.nan, -1, 0.3, 4, np.nan, 0.1, -0.7])
    response = Response(log2fc, np.exp(-4 * np.abs(log2fc)), candidates=np.arange(8) % 2 == 0)
    measured = np.flatnonzero(response.measured)
    donors = np.tile(np.arange(8)[:, None], 720)
    donors[measured] = np.transpose(list(permutations(measured)))
    null = ranker.score(network, response.select(np.zeros(720, int)).taken_from(donors))
    deviation = np.where(null.std(axis=1) > 1e-9, null.std(axis=1), np.inf)
    expected = (null[:, 0] - null.mean(axis=1)) / deviation
    assert_allclose(ranker.z_scores(network, response)[:, 0], expected, atol=1e-7)


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("warm", {}, "no network method 'warm'"),
        ("simple", {"alpha": "1"}, "`alpha` is not used by simple"),
        ("heat", {"kernel": "commute"}, "`kernel` is not used by heat. The parameters are `alpha`"),
        ("heat", {"steps": "2.5"}, "`steps` must be a whole number"),
        ("heat", {"alpha": "nan"}, "above 0"),
        ("heat", {"alpha": 3}, "Lower `alpha` or raise `steps`"),
        ("arnoldi", {"preference": "some"}, "one of all, candidates"),
        ("neighbours", {"own_weight": "much"}, "from 0 to 1, not 'much'"),
        ("ridge", {"kernel": "commute", "alpha": 1}, "below 1"),
    ],
)
def test_bad_parameters_are_refused(name, parameters, message):
    with pytest.raises(GenesiftError, match=message):
        NETWORK.make(name, **parameters)


def test_values_over_other_genes_are_refused(toy):
    with pytest.raises(GenesiftError, match="4 genes and the expression values have 3"):
        NETWORK.make("heat")(toy, [1, 2, 3])


def test_docstring_examples_run():
    package = genesift.ranking.network
    names = [module.name for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]
    results = [doctest.testmod(module) for module in (package, *map(importlib.import_module, names))]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
