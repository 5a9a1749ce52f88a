from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from genesift.errors import GenesiftError
from genesift.ranking.modules import Cohort
from genesift.ranking.registry import MODULES


@pytest.mark.parametrize("name", MODULES.methods)
def test_every_method_ranks_each_rankable_gene_and_finds_the_planted_ones(name, planted):
    ranking = MODULES.make(name).rank(planted.knowledge, planted.known, planted.cohort)
    genes = ranking.genes
    assert sorted(genes.index) == list(range(280))
    assert genes["rank"].tolist() == list(range(1, 281))
    assert genes["score"].is_monotonic_decreasing
    assert sorted(genes.index[genes["known"]]) == list(range(15))
    np.testing.assert_allclose(genes[list(ranking.parts)].sum(axis=1), genes[ranking.total])
    assert genes.loc[range(15, 30), "rank"].mean() < 90


@pytest.mark.parametrize("name", MODULES.methods)
def test_every_method_says_when_go_is_missing(name, planted):
    ranking = MODULES.make(name).rank(replace(planted.knowledge, ontology=None), planted.known, planted.cohort)
    assert any("No GO annotations" in note for note in ranking.notes)


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("heat", {}, "Choose from"),
        ("mgogp", {"min_size": "ten"}, "whole number"),
        ("mgogp", {"alpha": 1}, "`alpha` is not used by mgogp"),
        ("mgogp", {"min_size": 1}, "2 or more"),
    ],
)
def test_bad_methods_and_parameters_are_refused(name, parameters, message):
    with pytest.raises(GenesiftError, match=message):
        MODULES.make(name, **parameters)


def test_parameters_may_be_text():
    ranker = MODULES.make("mgogp", charge_all="False", min_size=None, max_size="50")
    assert (ranker.min_size, ranker.max_size, ranker.charge_all) == (10, 50, False)
    assert MODULES.make("consensus", **MODULES.make("consensus", restart="0.3").parameters).restart == 0.3


def test_a_cohort_is_spread_over_the_index():
    table = pd.DataFrame({"padj": [0.01, np.nan], "log2fc": [2, np.nan]})
    dee = sparse.csr_array([[False, True], [False, False]])
    cohort = Cohort.of_measured(np.array([False, True, True]), table, np.eye(2), np.array([True, False]), dee)
    assert cohort.padj.tolist() == [1, 0.01, 1]
    assert cohort.log2fc.tolist() == [0, 2, 0]
    assert cohort.expression.tolist() == [[0, 0], [1, 0], [0, 1]]
    assert np.arange(3)[cohort.deg].tolist() == [1]
    assert np.argwhere(cohort.dee.toarray()).tolist() == [[1, 2]]
