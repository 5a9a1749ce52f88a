"""The block solvers against dense algebra and SciPy's optimisers, on patients with unequal samples and a covariate."""

import numpy as np
import pytest
from scipy.optimize import minimize, minimize_scalar
from scipy.stats import nbinom

from genesift.expression import negative_binomial
from genesift.expression.block_algebra import cells_of, least_squares

BLOCKS = np.array([0, 0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 4])
IS_CASE = np.array([0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1])
TERMS = np.column_stack([[0.3, -1, -1, 0, 2, 0.5, 0.5, 1, -0.4, 0, 1.2, 0], IS_CASE])
CELLS, DESIGN = cells_of(BLOCKS, TERMS), np.column_stack([np.eye(5)[BLOCKS], TERMS])
FACTORS = np.linspace(0.6, 1.7, 12)
COUNTS = 1.0 + np.random.default_rng(0).negative_binomial(3, 3 / np.geomspace(20, 1e6, 8)[:, None], (8, 12))
DISPERSIONS = np.full(8, 0.3)


def log_likelihood(counts, mu, alpha):
    return nbinom.logpmf(counts, 1 / alpha, 1 / (1 + alpha * mu)).sum()


def information(mu, alpha):
    return DESIGN.T * (mu / (1 + alpha * mu)) @ DESIGN


def fit():
    coefficients = least_squares(np.log(COUNTS), CELLS)
    mu, converged = negative_binomial.fit_coefficients(COUNTS, FACTORS, CELLS, DISPERSIONS, 0.5, coefficients)
    assert converged.all()
    return coefficients, mu


def test_least_squares():
    expected = np.linalg.lstsq(DESIGN, COUNTS.T)[0].T
    np.testing.assert_allclose(least_squares(COUNTS, CELLS), expected, atol=1e-6)


def test_coefficients_maximise_the_likelihood():
    for counts, found in zip(COUNTS, fit()[0], strict=True):
        best = minimize(lambda b, y=counts: -log_likelihood(y, FACTORS * np.exp(DESIGN @ b), 0.3), found + 0.2)
        np.testing.assert_allclose(found, best.x, atol=1e-3)


def test_errors_and_leverages():
    means = fit()[1]
    for mu, error, leverages in zip(means, *negative_binomial.precision(means, CELLS, DISPERSIONS, 0.5), strict=True):
        covariance = np.linalg.inv(information(mu, 0.3))
        assert error == pytest.approx(np.sqrt(covariance[-1, -1]))
        np.testing.assert_allclose(leverages, np.diag(DESIGN @ covariance @ DESIGN.T) * mu / (1 + 0.3 * mu))


@pytest.mark.parametrize("prior", [0.0, 2.0])
@pytest.mark.parametrize("start", [1e-3, 5.0])
def test_dispersions_maximise_the_adjusted_likelihood(prior, start):
    def loss(log_alpha, counts, mu):
        adjustment = np.linalg.slogdet(information(mu, np.exp(log_alpha)))[1] / 2
        penalty = prior * (log_alpha - np.log(start)) ** 2 / 2
        return adjustment + penalty - log_likelihood(counts, mu, np.exp(log_alpha))

    means = fit()[1]
    found = negative_binomial.fit_dispersions(COUNTS, means, CELLS, np.full(8, start), prior, 12.0)
    expected = [minimize_scalar(loss, bounds=(-12, 2.4), args=gene).x for gene in zip(COUNTS, means, strict=True)]
    np.testing.assert_allclose(np.log(found), expected, atol=1e-3)
