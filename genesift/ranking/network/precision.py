"""How precisely each log2 ratio is known, from whichever columns a table has."""

import numpy as np
from scipy.special import ndtri

from genesift.arrays import Floats
from genesift.ranking.network.response import Response, known

GENES_IN_A_BAND = 500
LARGEST_RATIO = 8
"""Where one group has no reads, a fitted log2 ratio may run off to 30 or more, and take its statistic along."""
# The median size of a standard normal value.
MEDIAN_SIZE = 0.6745


def standard_errors_from_zero(response: Response) -> Floats:
    """z: the size of each ratio over its standard error, as genes × experiments, and NaN if it was not measured.

    It is the size of the statistic, or else what the p-value amounts to. A row that lacks a p-value where others have
    one gets 0, since that is how DESeq2 marks a ratio that comes from one outlying sample. A ratio counts up to
    `LARGEST_RATIO`, and keeps its standard error.
    """
    log2fc, pvalue, statistic = response.log2fc, response.pvalue, response.statistic
    z = np.where(known(statistic), np.abs(statistic), np.nan)
    # A statistic that stands alone may be on any scale, such as a correlation's.
    for column in np.flatnonzero(~known(log2fc) & ~known(pvalue)):
        z[:, column] /= min(1, _spread(z[:, column]))
    for column in np.flatnonzero(~known(statistic)):
        if known(pvalue)[column]:
            z[:, column] = -ndtri(np.maximum(pvalue[:, column], np.finfo(float).tiny) / 2)
        else:
            z[:, column] = _against_like_genes(np.abs(log2fc[:, column]), response.mean[:, column])
    has_test = known(statistic) | known(pvalue)
    z *= np.where(has_test, LARGEST_RATIO / np.fmax(np.abs(log2fc), LARGEST_RATIO), 1)
    is_measured = ~np.isnan(log2fc) | ~np.isnan(z)
    return np.where(is_measured & (np.isnan(z) | (known(pvalue) & np.isnan(pvalue))), 0, z)


def _against_like_genes(size: Floats, mean: Floats) -> Floats:
    """Without a test, the error of a ratio is the spread of the ratios of genes that are expressed as highly."""
    measured = np.flatnonzero(~np.isnan(size))
    has_mean = measured[~np.isnan(mean[measured])]
    spread = np.full(len(size), _spread(size[measured]))
    if (count := len(has_mean) // GENES_IN_A_BAND) > 1:
        bands = np.array_split(has_mean[np.lexsort([size[has_mean], mean[has_mean]])], count)
        centres, spreads = zip(*((np.median(mean[band]), _spread(size[band])) for band in bands), strict=True)
        spread[has_mean] = np.interp(mean[has_mean], centres, spreads)
    return np.asarray(size / spread)


def _spread(sizes: Floats) -> float:
    """A robust standard deviation. Ratios of exactly 0 are mostly those of genes without reads."""
    return float(np.median(sizes[sizes > 0]) / MEDIAN_SIZE) if (sizes > 0).any() else np.inf
