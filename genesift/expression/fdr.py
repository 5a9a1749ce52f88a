"""False discovery rates from p-values."""

import numpy as np

from genesift.arrays import Floats


def benjamini_hochberg(p: Floats) -> Floats:
    """Adjusted p-values: q₍ᵢ₎ = min over j ≥ i of m·p₍ⱼ₎/j (Benjamini and Hochberg 1995).

    A NaN stays NaN and is not counted among the m tests. SciPy has this too, but importing `scipy.stats`
    takes a third as long as a whole ranking.
    """
    p = np.asarray(p, dtype=np.float64)
    tests = np.count_nonzero(~np.isnan(p))
    descending = np.argsort(p)[:tests][::-1]
    adjusted = np.full(p.shape, np.nan)
    adjusted[descending] = np.minimum.accumulate(p[descending] * (tests / np.arange(tests, 0, -1)))
    return adjusted
