"""Compiled fits of DESeq2's negative binomial model (Love, Huber and Anders 2014), gene by gene.

The model is `μ_j = s_j·exp(b[block_j] + terms_j·β)`, with variance `μ + α·μ²`. A block is a patient, and an
unpaired design is a single block. The terms are any covariates and, last, whether the sample is a case.

Matrices are genes × samples. No gene's fit depends on another's, or on the number of cores.
"""

import math

import numpy as np

from genesift.arrays import Flags, Floats
from genesift.expression.block_algebra import Cells, factorise, step, unit_leverages, workspace
from genesift.expression.compiling import compiled

MAX_STEPS = 100
TOLERANCE = 1e-5  # on a step in a log coefficient or a log dispersion
FLAT_DISPERSION = 1e-6  # below this the likelihood is Poisson's, up to rounding


@compiled
def _cell_means(cells: Cells, coefficients: Floats, out: Floats) -> None:
    _, block, terms = cells
    for cell in range(len(block)):
        total = coefficients[block[cell]]
        for term in range(terms.shape[1]):
            total += terms[cell, term] * coefficients[term - terms.shape[1]]
        out[cell] = math.exp(total)


@compiled
def fit_coefficients(
    counts: Floats, factors: Floats, cells: Cells, dispersions: Floats, min_mu: float, coefficients: Floats
) -> tuple[Floats, Flags]:
    """Move `coefficients` to the fixed point of DESeq2's IRLS; return the means and which genes got there.

    Steps use the observed information, which converges quadratically where Fisher scoring crawls. A mean
    below `min_mu` is treated as DESeq2 treats it, which keeps the fold change of an all-zero group finite.
    """
    mu, converged = np.empty(counts.shape), np.zeros(len(counts), np.bool_)
    means, weights, scores = np.zeros((3, len(cells.block)))
    cell, work = cells.of_sample, workspace(cells)
    for gene in range(len(counts)):
        alpha = dispersions[gene]
        for number in range(MAX_STEPS):
            _cell_means(cells, coefficients[gene], means)
            weights[:] = 0
            scores[:] = 0
            for j in range(len(cell)):
                score, weight = _coefficient_score(counts[gene, j], factors[j] * means[cell[j]], alpha, min_mu)
                scores[cell[j]] += score
                weights[cell[j]] += weight
            # The limit shrinks, so that steps cannot bounce between the likelihood's two flat tails.
            if step(cells, weights, scores, 8 / (4 + number), work, coefficients[gene]) < TOLERANCE:
                converged[gene] = True
                break
        _cell_means(cells, coefficients[gene], means)
        for j in range(len(cell)):
            mu[gene, j] = factors[j] * means[cell[j]]
    return mu, converged


@compiled
def _coefficient_score(count: float, mu: float, alpha: float, min_mu: float) -> tuple[float, float]:
    """One sample's first and negated second derivative of the log likelihood in log μ."""
    if mu < min_mu:
        weight = min_mu / (1 + alpha * min_mu)
        return weight * (math.log(min_mu / mu) + count / min_mu - 1), weight
    shrink = 1 / (1 + alpha * mu)
    return (count - mu) * shrink, mu * (1 + alpha * count) * shrink * shrink


@compiled
def precision(mu: Floats, cells: Cells, dispersions: Floats, min_mu: float) -> tuple[Floats, Floats]:
    """The standard error of each gene's last β, and the diagonal of its hat matrix W^½X(XᵀWX)⁻¹XᵀW^½."""
    errors, leverages = np.empty(len(mu)), np.empty(mu.shape)
    weights, unit = np.zeros((2, len(cells.block)))
    cell, work = cells.of_sample, workspace(cells)
    for gene in range(len(mu)):
        weights[:] = 0
        for j in range(len(cell)):
            mean = max(mu[gene, j], min_mu)
            leverages[gene, j] = mean / (1 + dispersions[gene] * mean)
            weights[cell[j]] += leverages[gene, j]
        errors[gene] = factorise(cells, weights, work)
        unit_leverages(cells, work, unit)
        for j in range(len(cell)):
            leverages[gene, j] *= unit[cell[j]]
    return errors, leverages


@compiled
def _split_digamma(x: float) -> tuple[float, float]:
    """(z, rest) with ψ(x) = ln z + rest, by recurrence and the asymptotic series."""
    rest = 0.0
    while x < 8:
        rest -= (2 * x + 1) / (x * (x + 1))
        x += 2
    inverse = 1 / x
    square = inverse * inverse
    return x, rest - inverse / 2 - square * (1 / 12 - square * (1 / 120 - square * (1 / 252 - square / 240)))


@compiled
def _dispersion_score(counts: Floats, mu: Floats, cells: Cells, alpha: float, sums: Floats, work: Floats) -> float:
    """The derivative in log α of the Cox–Reid adjusted log likelihood, ℓ(α) − ½·ln det XᵀWX.

    With r = 1/α, that of ℓ is −r·Σ [ψ(y + r) − ψ(r) + ln(r/(r + μ)) + (μ − y)/(r + μ)]. Its logarithms are
    taken of a running product, which leaves about one for a gene instead of two for every sample.
    """
    sums[:] = 0
    cell, weights, squares, unit = cells.of_sample, sums[0], sums[1], sums[2]
    size = 1 / alpha
    base, base_rest = _split_digamma(size)
    total, product, scale = 0.0, 1.0, size / base
    for j in range(len(cell)):
        shifted, rest = _split_digamma(counts[j] + size)
        inverse = 1 / (size + mu[j])
        total += rest - base_rest + (mu[j] - counts[j]) * inverse
        product *= shifted * scale * inverse
        if not 1e-200 < product < 1e200:
            total, product = total + math.log(product), 1.0
        weight = mu[j] * size * inverse
        weights[cell[j]] += weight
        squares[cell[j]] += weight * weight
    factorise(cells, weights, work)
    unit_leverages(cells, work, unit)
    adjustment = 0.0
    for each in range(len(unit)):
        adjustment += unit[each] * squares[each]
    return alpha * adjustment / 2 - size * (total + math.log(product))


@compiled
def _climb(
    counts: Floats, mu: Floats, cells: Cells, start: float, prior: float, ceiling: float, sums: Floats, work: Floats
) -> float:
    """The nearest maximum in log α, by secant steps kept inside a bracket. `prior` is 1/variance."""
    floor = math.log(FLAT_DISPERSION / 2)
    below, above = -np.inf, np.inf
    here, last, last_score = min(max(start, floor), ceiling), np.nan, np.nan
    curvature = (len(counts) - len(work) + 2) / 2 + prior
    for _ in range(MAX_STEPS):
        score = _dispersion_score(counts, mu, cells, math.exp(here), sums, work) - prior * (here - start)
        below, above = (here, above) if score > 0 else (below, here)
        if not math.isnan(last):
            curvature = (last_score - score) / (here - last)
        move = min(max(score / curvature, -2.0), 2.0) if curvature > 0 else math.copysign(1.0, score)
        target = min(max(here + move, floor), ceiling)
        if not below <= target <= above:
            target = (below + above) / 2
        if target == here or (abs(target - here) < 10 * TOLERANCE and not math.isnan(last)):
            return target
        here, last, last_score = target, here, score
    return here


@compiled
def fit_dispersions(
    counts: Floats, mu: Floats, cells: Cells, starts: Floats, prior: float, max_dispersion: float
) -> Floats:
    """Each gene's most likely α, or with `prior` > 0 its posterior mode under log α ~ N(log start, 1/prior).

    Zero stands for a gene no more variable than Poisson. As in DESeq2, one that starts there stays there.
    """
    dispersions = np.zeros(len(counts))
    sums, work = np.empty((3, len(cells.block))), workspace(cells)
    for gene in range(len(counts)):
        if prior > 0 or starts[gene] >= FLAT_DISPERSION:
            start, ceiling = math.log(starts[gene]), math.log(max_dispersion)
            alpha = math.exp(_climb(counts[gene], mu[gene], cells, start, prior, ceiling, sums, work))
            dispersions[gene] = alpha if alpha >= FLAT_DISPERSION else 0.0
    return dispersions
