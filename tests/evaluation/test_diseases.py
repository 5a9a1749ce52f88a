import tomllib
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score

from genesift.errors import GenesiftError
from genesift.evaluation.disease_lists import without_disease_lists
from genesift.evaluation.disease_weights import Disease, fit_consensus, hidden_choices, weights_as_toml
from genesift.evaluation.diseases import evaluate_disease, score_fold, split_known
from genesift.ranking.modules import Cohort, Consensus, Knowledge, Modules, Ontology

GENES = np.arange(900)
FIRST, SECOND = GENES < 30, (GENES >= 30) & (GENES < 60)


@pytest.fixture(scope="module")
def knowledge():
    """Two diseases of hubs, each linked within itself. GO and modules are noise."""
    rng = np.random.default_rng(0)
    activity = np.where(GENES < 200, 3, 1) * 0.1
    chance = np.outer(activity, activity) + 0.3 * (np.outer(FIRST, FIRST) | np.outer(SECOND, SECOND))
    edges = np.triu(rng.random((900, 900)) < chance, 1) * 1.0
    modules = Modules(tuple(f"M{i}" for i in range(40)), sparse.csr_array(rng.random((40, 900)) < 0.04))
    ontology = Ontology(sparse.csr_array(rng.random((900, 50)) < 0.1), sparse.csr_array((50, 50)))
    return Knowledge(GENES > 0, modules, ontology, {"toy": sparse.csr_array(edges + edges.T)})


def test_each_rankable_known_gene_is_hidden_once_and_never_given(knowledge):
    folds = split_known(knowledge, FIRST, SECOND | (GENES < 10), 3, 0)
    assert sorted(np.concatenate([fold.hidden for fold in folds])) == list(range(1, 30))
    for fold in folds:
        assert not (fold.given | fold.decoys | fold.rivals)[fold.hidden].any()
        assert fold.given.sum() + len(fold.hidden) == 30
        assert fold.rivals[fold.matches].all()


def test_auc_is_scikit_learns_and_known_genes_take_no_places(knowledge):
    fold = split_known(knowledge, FIRST, None, 3, 0)[0]
    scores = np.random.default_rng(0).integers(0, 9, 900) + FIRST * 2.0
    pool = np.append(fold.hidden, np.flatnonzero(fold.rivals))
    assert score_fold(lambda _: scores, fold)["auc"].mean() == pytest.approx(roc_auc_score(FIRST[pool], scores[pool]))
    np.testing.assert_allclose(sorted(score_fold(lambda given: given * 999.0 - GENES, fold)["rank"]), range(1, 11))


def test_controls_tell_hub_bias_from_knowledge_of_the_disease(knowledge):
    cohort = Cohort(np.ones(900), np.zeros(900))
    table = evaluate_disease([Consensus()], knowledge, FIRST, cohort, other_known=SECOND).set_index("method")
    assert table["control"].tolist() == [False] + [True] * 5
    assert (table["n"] == 29).all()
    assert table["auc"].between(table["auc_low"], table["auc_high"]).all()
    assert table.loc["padj alone", ["auc", "top100"]].tolist() == [0.5, 0]
    consensus, degree = table.loc["consensus"], table.loc["degree"]
    assert consensus["auc"] > consensus["auc_other"] + 0.05
    assert consensus["auc_matched"] > degree["auc_matched"]
    assert degree["auc"] > degree["auc_matched"] + 0.1


def test_lists_of_disease_genes_are_left_out():
    names = (
        "KEGG_PROSTATE_CANCER",
        "KEGG_GLIOMA",
        "KEGG_ASTHMA",
        "MOSTLY_KNOWN",
        "CHROMATIN",
        "TUMOR_NECROSIS_FACTOR",
    )
    sets = sparse.csr_array([(40 if name == "MOSTLY_KNOWN" else 100) > GENES for name in names])
    knowledge = Knowledge(GENES >= 0, Modules(names, sets), Ontology(sets.T.tocsr(), sparse.csr_array((6, 6))))
    left, modules, terms = without_disease_lists(knowledge, FIRST, "asthma")
    assert (left.modules.names, modules, terms) == (names[4:], 4, 1)
    assert left.ontology.direct.sum(axis=0).tolist() == [100, 100, 100, 0, 100, 100]


def test_fitted_weights_trust_the_source_that_knows(knowledge):
    diseases = [Disease("first", knowledge, FIRST), Disease("second", knowledge, SECOND)]
    weights = fit_consensus(hidden=[choice for disease in diseases for choice in hidden_choices(disease)])
    assert weights["network"] > 2 * max(weights["go"], weights["modules"])
    assert weights["expression"] == 0
    assert tomllib.loads(weights_as_toml(weights)) == weights


def test_refusals(knowledge):
    with pytest.raises(GenesiftError, match="Cannot hide 2 known genes"):
        evaluate_disease([], replace(knowledge, rankable=GENES > 27), FIRST)
    with pytest.raises(GenesiftError, match="no gene of its own"):
        evaluate_disease([], knowledge, FIRST, other_known=FIRST)
