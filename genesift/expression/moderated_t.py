"""limma's linear model and moderated t (Smyth 2004, Stat Appl Genet Mol Biol 3:3), for log values with covariates."""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import digamma, polygamma, stdtr

from genesift.arrays import Flags, Floats, Integers
from genesift.expression.design import checked_blocks
from genesift.expression.fdr import benjamini_hochberg


def moderated_t(values: Floats, is_case: Flags, patients: Integers | None, covariates: Floats) -> pd.DataFrame:
    """As R's `eBayes(lmFit(values, design))`. The columns are those of `cyber_t`, and NaN is a missing value."""
    blocks = checked_blocks(is_case, patients)
    others, is_there = np.column_stack([np.eye(blocks.max() + 1)[blocks], covariates]), ~np.isnan(values)
    fits = np.full((4, len(values)), np.nan)
    pattern = np.unique(np.packbits(is_there, axis=1), axis=0, return_inverse=True)[1].ravel()
    for genes in pd.Series(pattern).groupby(pattern).indices.values():
        if (samples := is_there[genes[0]]).any():
            fits[:, genes] = _fit(values[genes][:, samples], others[samples], is_case[samples] * 1.0)
    effect, unscaled, squares, freedom = fits
    variances = squares / np.where(freedom > 0, freedom, np.nan)
    prior_freedom, prior = _prior(variances[freedom > 0], freedom[freedom > 0])
    posterior = prior if np.isinf(prior_freedom) else (prior_freedom * prior + squares) / (prior_freedom + freedom)
    statistic = effect / (unscaled * np.sqrt(posterior))
    p = 2 * stdtr(np.minimum(freedom + prior_freedom, np.nansum(freedom)), -np.abs(statistic))
    mean = np.nansum(values, axis=1) / np.where(is_there.any(axis=1), is_there.sum(axis=1), np.nan)
    return pd.DataFrame(
        {"mean": mean, "log2fc": effect, "pvalue": p, "padj": benjamini_hochberg(p), "statistic": statistic}
    )


def _fit(values: Floats, others: Floats, case: Floats) -> list[Floats]:
    """Each gene's effect, its standard error at a variance of 1, the residual squares, and their degrees of freedom."""
    axes, sizes, _ = np.linalg.svd(others, full_matrices=False)
    axes = axes[:, sizes > 1e-8 * sizes[0]]
    own, left = case - axes @ (axes.T @ case), values - values @ axes @ axes.T
    length = float(np.linalg.norm(own))
    is_estimable = length > 1e-7
    effect = left @ own / length**2 if is_estimable else np.full(len(values), np.nan)
    squares = np.square(left - np.outer(np.nan_to_num(effect), own)).sum(axis=1)
    return list(np.broadcast_arrays(effect, 1 / max(length, 1e-7), squares, len(case) - axes.shape[1] - is_estimable))


def _prior(variances: Floats, freedom: Floats) -> tuple[float, float]:
    """d₀ and s₀² of the scaled F distribution whose log has the same two moments as the log variances."""
    if len(variances) < 2:
        return 0, 0
    variances = np.maximum(variances, 1e-5 * (np.median(variances) or 1))
    logs = np.log(variances) - digamma(freedom / 2) + np.log(freedom / 2)
    if (excess := logs.var(ddof=1) - polygamma(1, freedom / 2).mean()) <= 1e-8:
        return np.inf, float(variances.mean())
    half = brentq(lambda x: polygamma(1, x) - excess, 1e-6, 1e9)
    return 2 * half, float(np.exp(logs.mean() + digamma(half) - np.log(half)))
