from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import sparse

from genesift.errors import GenesiftError
from genesift.ranking.modules import Consensus, Knowledge
from genesift.ranking.modules.parts import classifier_part
from genesift.ranking.modules.walk import random_walk


def test_the_walk_solves_its_equation(planted):
    adjacency = planted.knowledge.networks["toy"].toarray()
    start = planted.known / 15
    expected = np.linalg.solve(np.eye(300) - 0.7 * adjacency / np.maximum(adjacency.sum(axis=0), 1e-9), 0.3 * start)
    np.testing.assert_allclose(random_walk(planted.knowledge.network, planted.known, 0.3), expected, atol=1e-7)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_classifier_is_ridge_regression_with_classes_of_equal_weight(form):
    features, known = np.random.default_rng(0).random((50, 4)), np.arange(50) < 5
    design, weights = np.column_stack([features, np.ones(50)]), np.where(known, 0.5 / 5, 0.5 / 45)
    normal = design.T * weights @ design + np.diag([0.1] * 4 + [0])
    expected = design @ np.linalg.solve(normal, design.T * weights @ np.where(known, 1, -1))
    np.testing.assert_allclose(classifier_part(form(features), known, ~known, 0.1).scores, expected, atol=1e-3)


@pytest.mark.parametrize("present", [each for each in product([True, False], repeat=4) if any(each[:3])])
def test_works_with_any_sources_and_says_which(planted, present):
    network, go, modules, expression = present
    full = planted.knowledge
    knowledge = Knowledge(
        full.rankable,
        full.modules if modules else None,
        full.ontology if go else None,
        full.networks if network else {},
    )
    ranking = Consensus().rank(knowledge, planted.known, planted.cohort if expression else None)
    for name, there in zip(["network", "go", "modules", "expression"], present, strict=True):
        assert (name in ranking.parts) == there
        assert any(f"no {name} part" in note for note in ranking.notes) != there
    assert ranking.modules.empty == ranking.members.empty == (not modules)
    np.testing.assert_allclose(ranking.genes[list(ranking.parts)].sum(axis=1), ranking.genes["score"])
    assert ranking.genes.loc[range(15, 30), "rank"].mean() < 90


def test_coexpression_with_the_known_genes_is_found_from_a_cohort_alone(planted):
    shared = np.outer(planted.disease, np.random.default_rng(1).normal(0, 2, 12))
    cohort = replace(planted.cohort, expression=planted.cohort.expression + shared)
    genes = Consensus().rank(Knowledge(planted.knowledge.rankable), planted.known, cohort).genes
    assert genes.loc[range(15, 30), "rank"].mean() < 35


def test_modules_that_mark_the_known_genes_rank_first(planted):
    ranking = Consensus().rank(planted.knowledge, planted.known)
    assert set(ranking.modules["module"][:5]) == {"M00", "M01", "M02", "M03", "M04"}
    held = planted.knowledge.modules.membership.toarray()
    for module, members in ranking.members.groupby("module"):
        assert members["gene"].tolist() == [gene for gene in ranking.genes.index if held[int(module[1:]), gene]]
    marking = ranking.modules.query("importance > 0")["module"]
    for gene, module in ranking.genes["module"].fillna("").items():
        assert module == next((name for name in marking if held[int(name[1:]), gene]), "")


def test_one_known_gene_is_enough_even_if_it_was_not_measured(planted):
    knowledge = replace(planted.knowledge, rankable=planted.knowledge.rankable & (np.arange(300) != 0))
    expression = planted.cohort.expression * knowledge.rankable[:, None]
    ranking = Consensus().rank(knowledge, np.arange(300) == 0, replace(planted.cohort, expression=expression))
    assert "expression" not in ranking.parts
    assert any("little to learn" in note for note in ranking.notes)
    assert ranking.genes.loc[range(1, 30), "rank"].mean() < 90


def test_unusable_modules_and_weights_of_zero_leave_parts_out(planted):
    ranking = Consensus(min_size=200, go_weight=0).rank(planted.knowledge, planted.known)
    assert list(ranking.parts) == ["network", "study"]


def test_refusals(planted):
    with pytest.raises(GenesiftError, match="needs known genes"):
        Consensus().rank(planted.knowledge, np.zeros(300, dtype=bool))
    with pytest.raises(GenesiftError, match="nothing to rank by"):
        Consensus().rank(Knowledge(planted.knowledge.rankable), planted.known)
    with pytest.raises(GenesiftError, match="restart"):
        Consensus(restart=1)
    with pytest.raises(GenesiftError, match="`go_weight` must be"):
        Consensus(go_weight=-1)
