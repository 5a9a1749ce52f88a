"""PyDESeq2's `Inference` interface, answered by the compiled fits of `negative_binomial`."""

from typing import Any

import numpy as np
import pandas as pd
from pydeseq2.default_inference import DefaultInference
from scipy.special import ndtr

from genesift.arrays import Flags, Floats, Integers
from genesift.expression import negative_binomial
from genesift.expression.block_algebra import cells_of, least_squares

MIN_MU = 0.5


class BlockInference(DefaultInference):  # type: ignore[misc]
    """Inference for one design: an indicator column for each block, any covariates, and one for the cases.

    The design is fixed when the backend is made, so the matrix that PyDESeq2 passes to each call is not read.
    PyDESeq2's arrays are samples × genes.
    """

    def __init__(self, blocks: Integers, is_case: Flags, covariates: Floats | None = None) -> None:
        super().__init__(n_cpus=1)
        terms = np.column_stack([is_case] if covariates is None else [covariates, is_case])
        self.cells = cells_of(blocks, terms)
        self.design = np.column_stack([np.eye(blocks.max() + 1)[blocks], terms])

    def lin_reg_mu(self, counts: Integers, size_factors: Floats, min_mu: float, **_: Any) -> Floats:
        means = self._linear_fit(_by_gene(counts) / size_factors)
        means *= size_factors
        return np.maximum(means, min_mu, out=means).T

    def fit_rough_dispersions(self, normed_counts: Floats, design_matrix: Floats) -> Floats:
        """α = Σ ((y − μ)² − μ)/μ² / (m − p), around the least squares means."""
        normalised = _by_gene(normed_counts)
        inverse = 1 / np.maximum(self._linear_fit(normalised), 1)
        excess = ((normalised * inverse - 1) ** 2 - inverse).sum(axis=1)
        return np.asarray(np.maximum(excess / (self.design.shape[0] - self.design.shape[1]), 0))

    def irls(
        self, counts: Integers, size_factors: Floats, disp: Floats, min_mu: float, **_: Any
    ) -> tuple[Floats, Floats, Floats, Flags]:
        observed, factors, dispersions = _by_gene(counts), np.array(size_factors), np.array(disp)
        coefficients = least_squares(np.log(observed / factors + 0.1), self.cells)
        mu, converged = negative_binomial.fit_coefficients(
            observed, factors, self.cells, dispersions, min_mu, coefficients
        )
        leverages = negative_binomial.precision(mu, self.cells, dispersions, min_mu)[1]
        return coefficients, mu.T, leverages.T, converged

    def alpha_mle(
        self,
        counts: Integers,
        mu: Floats,
        alpha_hat: Floats,
        max_disp: float,
        prior_disp_var: float = np.inf,
        **_: Any,
    ) -> tuple[Floats, Flags]:
        means = np.maximum(mu.T, MIN_MU, order="C")
        dispersions = negative_binomial.fit_dispersions(
            _by_gene(counts), means, self.cells, np.array(alpha_hat), 1 / prior_disp_var, float(max_disp)
        )
        return dispersions, np.isfinite(dispersions)

    def wald_test(self, disp: Floats, lfc: Floats, mu: Floats, **_: Any) -> tuple[Floats, Floats, Floats]:
        """The two-sided test of β = 0: p-values, statistics and standard errors."""
        errors = negative_binomial.precision(_by_gene(mu), self.cells, np.array(disp), MIN_MU)[0]
        statistics = lfc[:, -1] / errors
        return 2 * ndtr(-np.abs(statistics)), statistics, errors

    def dispersion_trend_gamma_glm(self, covariates: pd.Series, targets: pd.Series) -> tuple[Floats, Floats, bool]:
        """Gamma regression with the identity link, as least squares reweighted by 1/fitted²."""
        x, y = covariates.to_numpy(), targets.to_numpy()
        coefficients = np.array([0.1, 1.0])
        for _ in range(negative_binomial.MAX_STEPS):
            fitted = coefficients[0] + coefficients[1] * x
            line = _weighted_line(x, y, 1 / (fitted * fitted))
            if np.allclose(line, coefficients, rtol=negative_binomial.TOLERANCE, atol=0):
                return line, fitted, True
            coefficients = np.maximum(line, coefficients / 10)
        return coefficients, fitted, False

    def _linear_fit(self, values: Floats) -> Floats:
        coefficients = least_squares(values, self.cells)
        by_cell = coefficients[:, self.cells.block]
        for term, coefficient in zip(self.cells.terms.T[::-1], coefficients.T[::-1], strict=False):
            by_cell += coefficient[:, None] * term
        return by_cell.take(self.cells.of_sample, axis=1)


def _weighted_line(x: Floats, y: Floats, weights: Floats) -> Floats:
    """Intercept and slope. Plain sums, since those of a threaded BLAS depend on the number of cores."""
    weights = weights / weights.sum()
    centre = (weights * x).sum()
    leverage = weights * (x - centre)
    slope = (leverage * y).sum() / max((leverage * (x - centre)).sum(), 1e-100)
    return np.array([(weights * y).sum() - slope * centre, slope])


def _by_gene(values: Floats | Integers) -> Floats:
    return np.require(values.T, np.float64, ["C", "W"])
