import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from genesift.evaluation.choices import Choice, balanced, fit_weights
from genesift.evaluation.placings import placing, summarise_by_gene

NAMES = ["a", "b", "c"]


def drawn_choices(count, genes, weights):
    random = np.random.default_rng(0)
    for _ in range(count):
        terms = pd.DataFrame(random.normal(size=(genes, 3)), columns=NAMES)
        right = random.choice(genes, p=softmax(terms @ weights))
        yield Choice.among(terms.iloc[right], terms.drop(right), random)


def test_between_two_genes_it_is_logistic_regression_on_their_difference():
    choices = list(drawn_choices(300, 2, [1, 0.5, 2]))
    sides = np.resize([1, -1], 300)
    differences = np.array([choice.terms.iloc[0] - choice.terms.iloc[1] for choice in choices]) * sides[:, None]
    expected = LogisticRegression(C=1 / (2 * 0.001 * 300), fit_intercept=False).fit(differences, sides).coef_[0]
    assert list(fit_weights(choices, NAMES).values()) == pytest.approx(expected, abs=0.01)


def test_a_sample_of_a_genomes_rivals_gives_back_the_true_weights_and_none_is_negative():
    weights = fit_weights(list(drawn_choices(300, 2000, [1.5, 0.5, -0.5])), NAMES)
    assert list(weights.values()) == pytest.approx([1.5, 0.5, 0], abs=0.15)


def test_every_group_counts_alike():
    choices = [Choice(pd.DataFrame(), np.ones(0), group) for group in "aaab"]
    assert [choice.weight for choice in balanced(choices, 6)] == [1, 1, 1, 3]


def test_a_gene_with_many_cases_counts_once_and_ties_share_their_rank():
    scores, rivals = np.array([3.0, 2, 2, 1, 9]), np.array([True] * 4 + [False])
    rows = [{"method": "m", "gene": gene} | placing(scores, gene, rivals, [0], True) for gene in (0, 0, 0, 1)]
    assert [row["rank"] for row in rows] == [1, 1, 1, 2.5]
    assert rows[0]["probability"] == pytest.approx(softmax(scores[:4])[0])
    assert summarise_by_gene(pd.DataFrame(rows), ["method"]).loc[0, ["genes", "first", "auc"]].tolist() == [
        2,
        0.5,
        0.75,
    ]
