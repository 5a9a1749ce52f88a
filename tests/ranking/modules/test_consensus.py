from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import sparse

from genesift.errors import GenesiftError
from genesift.ranking.modules import Consensus, Knowledge, Modules
from genesift.ranking.modules.likeness import Likeness
from genesift.ranking.modules.walk import random_walk


def test_the_walk_solves_its_equation(planted):
    adjacency = planted.knowledge.networks["toy"].toarray()
    start = planted.known / 15
    expected = np.linalg.solve(np.eye(300) - 0.7 * adjacency / np.maximum(adjacency.sum(axis=0), 1e-9), 0.3 * start)
    visits = random_walk(planted.knowledge.network, planted.known[:, None] * 1.0, 0.3)
    np.testing.assert_allclose(visits[:, 0], expected, atol=1e-7)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_likeness_is_fishers_discriminant_with_a_ridge_penalty(form):
    features, seeds = np.random.default_rng(0).random((50, 4)), np.random.default_rng(1).random((50, 2)) ** 8
    centred = features - features.mean(axis=0)
    inverse = np.linalg.inv(np.eye(4) + np.cov(features.T, bias=True) / 0.1)
    expected = centred @ inverse @ centred.T @ (seeds / seeds.sum(axis=0))
    np.testing.assert_allclose(Likeness.of(form(features), np.ones(50, bool), 0.1).scores(seeds), expected, atol=1e-5)


def test_of_many_features_the_largest_axes_are_enough():
    random = np.random.default_rng(0)
    features = (random.random((800, 600)) < 0.02 + 0.3 * np.outer(random.random(800), random.random(600) < 0.1)) / 5
    centred, seeds = features - features.mean(axis=0), (np.arange(800) < 20)[:, None] * 1.0
    expected = centred @ np.linalg.solve(np.eye(600) + np.cov(features.T) / 0.03, centred[:20].mean(axis=0))
    found = Likeness.of(sparse.csr_array(features), np.ones(800, bool), 0.03).scores(seeds)[:, 0]
    assert np.corrcoef(found, expected)[0, 1] > 0.995


@pytest.mark.parametrize("source", ["mouse", "tissues", "constraint"])
def test_each_further_source_alone_finds_the_disease_and_is_neutral_where_it_is_silent(planted, source):
    random, is_described = np.random.default_rng(0), np.arange(300) < 270
    tables = {
        "tissues": random.normal(5, 1, (300, 10)) + 4 * np.outer(planted.disease, np.arange(10) == 3),
        "constraint": np.where(planted.disease[:, None], random.normal(0.5, 0.02, (300, 3)), random.random((300, 3))),
    }
    tables = {name: np.where(is_described[:, None], table, np.nan) for name, table in tables.items()}
    phenotypes = planted.knowledge.modules
    tables["mouse"] = Modules(phenotypes.names, sparse.csr_array(phenotypes.membership.multiply(is_described)))
    genes = Consensus().rank(Knowledge(planted.knowledge.rankable, **{source: tables[source]}), planted.known).genes
    assert genes.loc[range(15, 30), "rank"].mean() < 60
    assert genes.loc[range(270, 280), source].abs().max() < 0.02


def test_random_lists_are_no_better_than_chance_and_score_lower_than_a_real_one(planted):
    real, random = Consensus().rank(planted.knowledge, planted.known), np.random.default_rng(0)
    assert "no better than chance" not in " ".join(real.notes)
    lists = [np.isin(np.arange(300), random.choice(range(30, 280), 15, replace=False)) for _ in range(30)]
    rankings = [Consensus().rank(planted.knowledge, known) for known in lists]
    doubted = [each for each in rankings if "no better than chance" in " ".join(each.notes)]
    assert len(doubted) >= 27
    assert max(each.genes["score"].max() for each in doubted) < real.genes["score"].max() / 2


def test_a_file_of_weights_may_lack_parts():
    assert Consensus(weights={"network": 1, "go": 0.5}).part_weights["tissues"] == 0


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
    assert ranking.genes.loc[range(15, 30), "rank"].mean() < 110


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
