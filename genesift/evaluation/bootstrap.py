"""Bootstrap intervals for the benchmarks' figures."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import bootstrap


def mean_interval(values: ArrayLike, level: float = 0.95, resamples: int = 2000, seed: int = 0) -> tuple[float, float]:
    """The percentile interval of the mean (Efron 1979). NaN is left out, and one value gives no interval."""
    sample = np.asarray(values, dtype=float)
    sample = sample[~np.isnan(sample)]
    if len(sample) < 2:
        return np.nan, np.nan
    random = np.random.default_rng(seed)
    found = bootstrap([sample], np.mean, n_resamples=resamples, confidence_level=level, method="percentile", rng=random)
    return float(found.confidence_interval.low), float(found.confidence_interval.high)
