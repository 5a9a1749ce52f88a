import numpy as np
import pytest
from scipy import sparse, stats

from genesift.ranking.modules import Modules
from genesift.reasons.disease_names import names_a_disease
from genesift.reasons.enrichment import Enrichment
from genesift.reasons.neighbours import shared_neighbours, strongest_neighbours
from genesift.reasons.similarity import GoSimilarity


def sets_of(held, names=None):
    return Modules(tuple(names or map(str, range(len(held)))), sparse.csr_array(held.astype(float)))


@pytest.mark.parametrize("seed", range(3))
def test_enrichment_is_fishers_test_with_benjamini_hochberg(seed):
    random = np.random.default_rng(seed)
    given = random.random(4000) < [0.01, 0.1, 0.5][seed]
    held = random.random((80, 4000)) < random.uniform(0.002, 0.06, (80, 1)) * (
        1 + given * random.uniform(0, 2, (80, 1))
    )
    table, universe = Enrichment.of(sets_of(held), given).table.dropna(), held.any(axis=0)
    expected = stats.hypergeom.sf(table["overlap"] - 1, universe.sum(), table["size"], (given & universe).sum())
    is_exact = table["pvalue"] < 1
    np.testing.assert_allclose(table["pvalue"][is_exact], expected[is_exact], rtol=1e-8)
    assert is_exact.sum() > 10
    assert ((expected > 0.3) | (table["overlap"] < 2))[~is_exact].all()
    np.testing.assert_allclose(table["fdr"], stats.false_discovery_control(table["pvalue"]))


def test_a_genes_best_set_is_enriched_small_and_not_named_for_a_disease():
    genes = np.arange(5000)
    held = np.array([genes < 20, (genes >= 5) & (genes < 40), genes < 600, genes >= 4900, genes >= 0])
    names = ["WP_MALE_INFERTILITY", "repair", "cytoplasm", "unrelated", "all"]
    best = Enrichment.of(sets_of(held, names), genes < 20).best_sets
    assert best[[0, 10, 30, 100, 4950]].tolist() == [-1, 1, 1, -1, -1]


def test_names_of_diseases():
    diseases = (
        "WP_MALIGNANT_PLEURAL_MESOTHELIOMA KEGG_GLIOMA KEGG_ASTHMA WP_CILIOPATHIES KEGG_TYPE_II_DIABETES_MELLITUS "
        "REACTOME_DEFECTIVE_CFTR KEGG_VIRAL_MYOCARDITIS WP_FAMILIAL_HYPERLIPIDEMIA HP_SEIZURE KEGG_ALZHEIMERS_DISEASE"
    )
    others = (
        "HALLMARK_APOPTOSIS GO_TUMOR_NECROSIS_FACTOR_PRODUCTION stroma soma mitosis PID_ATM_PATHWAY chromatin archive"
    )
    assert all(map(names_a_disease, diseases.split()))
    assert not any(map(names_a_disease, others.split()))


def test_similarity_is_the_weighted_jaccard_index():
    held = np.random.default_rng(0).random((40, 60)) < np.linspace(0.1, 0.9, 40)[:, None]
    information, measure = -np.log(held.mean(axis=1)), GoSimilarity(sets_of(held))
    expected = np.array([[information[a & b].sum() / information[a | b].sum() for b in held.T] for a in held.T])
    np.testing.assert_allclose(measure.to(7), expected[7])
    pairs = expected[np.triu_indices(60, 1)]
    assert measure.percentile(np.quantile(pairs, [0.25, 0.9])) == pytest.approx([25, 90], abs=0.1)


def test_the_strongest_neighbours_are_those_of_a_dense_sort():
    random = np.random.default_rng(0)
    edges, strength = (
        random.random((50, 30)) * (random.random((50, 30)) < 0.2),
        random.random(30) * (random.random(30) < 0.6),
    )
    best, totals = strongest_neighbours(sparse.csr_array(edges), strength, 3)
    order = np.argsort(-edges * strength, axis=1)[:, :3]
    assert totals.tolist() == np.count_nonzero(edges * strength, axis=1).tolist()
    assert best.tolist() == np.where(np.arange(3) < totals[:, None], order, -1).tolist()


def test_a_shared_neighbour_joins_lone_genes_and_is_no_hub():
    pairs = np.array([(0, 1), (2, 4), (3, 4), *((5, other) for other in (0, 2, 3, *range(6, 20)))]).T
    upper = sparse.csr_array((np.ones(pairs.shape[1]), pairs), (20, 20))
    assert shared_neighbours(upper + upper.T, np.arange(4), 5).tolist() == [4]
