"""Cyber-T, the regularised t-test of Baldi and Long (2001), Bioinformatics 17:509."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

from genesift.arrays import Flags, Floats, Integers
from genesift.expression.design import checked_blocks
from genesift.expression.fdr import benjamini_hochberg

WINDOW = 101
CONFIDENCE = 10
LEVEL_DECIMALS = 9  # equal means can differ in their last digits, with the order of the samples
ROUNDING = 1e-12  # a smaller difference or error is left over from arithmetic on equal values


def cyber_t(values: Floats, is_case: Flags, patients: Integers | None = None) -> pd.DataFrame:
    """Test case against control for each row of a genes × samples matrix of log2 values.

    The columns are `mean`, `log2fc`, `pvalue`, `padj` and `statistic`. NaN is a missing value: each gene is
    tested on the values that it has, and needs two in each group (or two pairs) for a p-value.
    """
    blocks = checked_blocks(is_case, patients)
    level = _row_means(values)
    if patients is None:
        test = _two_sample(_Group.of(values[:, is_case]), _Group.of(values[:, ~is_case]))
    else:
        test = _one_sample(_Group.of(_patient_differences(values, is_case, blocks), level))
    effect, error, freedom = test
    # Without any variance, no difference is no evidence, and a difference cannot be judged.
    statistic = np.where(error < ROUNDING, np.where(np.abs(effect) < ROUNDING, 0, np.nan), _ratio(effect, error))
    p = 2 * stdtr(freedom, -np.abs(statistic))
    return pd.DataFrame(
        {"mean": level, "log2fc": effect, "pvalue": p, "padj": benjamini_hochberg(p), "statistic": statistic}
    )


def background_deviation(deviations: Floats, levels: Floats) -> Floats:
    """s₀: the running mean of the standard deviations of genes sorted by level, cut short at the ends.

    Genes of one level have no order among themselves, so they share their deviations and their result.
    """
    known = np.flatnonzero(~np.isnan(deviations))
    order = known[np.lexsort([deviations[known], levels[known].round(LEVEL_DECIMALS)])]
    _, level, ties = np.unique(levels[order].round(LEVEL_DECIMALS), return_inverse=True, return_counts=True)

    def tie_means(values: Floats) -> Floats:
        return np.asarray((np.bincount(level, values) / ties)[level])

    totals = np.concatenate([[0], np.cumsum(tie_means(deviations[order]))])
    starts = np.maximum(np.arange(len(order)) - WINDOW // 2, 0)
    stops = np.minimum(np.arange(len(order)) + WINDOW // 2 + 1, len(order))
    background = np.full(len(deviations), np.nan)
    background[order] = tie_means((totals[stops] - totals[starts]) / (stops - starts))
    return background


@dataclass(frozen=True)
class _Group:
    """Each gene's number of values, their mean, and s̃² = (conf·s₀² + (n − 1)·s²) / (conf + n − 2)."""

    n: Integers
    mean: Floats
    variance: Floats

    @classmethod
    def of(cls, values: Floats, levels: Floats | None = None) -> "_Group":
        n, mean = np.count_nonzero(~np.isnan(values), axis=1), _row_means(values)
        squares = np.nansum((values - mean[:, None]) ** 2, axis=1)
        background = background_deviation(np.sqrt(_ratio(squares, n - 1)), mean if levels is None else levels)
        return cls(n, mean, (CONFIDENCE * background**2 + squares) / (CONFIDENCE + n - 2))


def _two_sample(case: _Group, control: _Group) -> tuple[Floats, Floats, Integers]:
    """The difference of means, its pooled standard error, and nA + nB + 2·conf − 4 degrees of freedom."""
    n = case.n + control.n
    pooled = _ratio((case.n - 1) * case.variance + (control.n - 1) * control.variance, n - 2)
    return case.mean - control.mean, np.sqrt(_ratio(pooled * n, case.n * control.n)), n + 2 * CONFIDENCE - 4


def _one_sample(changes: _Group) -> tuple[Floats, Floats, Integers]:
    """The mean change within patients, its standard error, and n + conf − 2 degrees of freedom."""
    return changes.mean, np.sqrt(_ratio(changes.variance, changes.n)), changes.n + CONFIDENCE - 2


def _patient_differences(values: Floats, is_case: Flags, blocks: Integers) -> Floats:
    own_samples = (blocks == block for block in range(blocks.max() + 1))
    return np.column_stack(
        [_row_means(values[:, own & is_case]) - _row_means(values[:, own & ~is_case]) for own in own_samples]
    )


def _row_means(values: Floats) -> Floats:
    return _ratio(np.nansum(values, axis=1), np.count_nonzero(~np.isnan(values), axis=1))


def _ratio(numerator: Floats, denominator: Floats | Integers) -> Floats:
    """NaN where the denominator is not positive."""
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.nan))
