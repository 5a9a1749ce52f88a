"""Telling counts, linear values and log values apart."""

import numpy as np

from genesift.arrays import Floats
from genesift.model.specs import Scale

LARGEST_LOG = 30  # 2³⁰ is a billion reads for one gene, and far beyond any scanner


def guess_scale(values: Floats, from_array: bool = False) -> Scale:
    """The scale of a genes × samples matrix, judged by its finite values.

    Small values are logs, unless all are whole and none is negative. Large ones are counts if none is
    negative and many are whole, unless they look like rounded TPM or rounded array signals. Values that are
    known to come `from_array` are never counts.
    """
    finite = np.isfinite(values)
    seen = values[finite]
    negative = bool((seen < 0).any())
    # One value in a thousand may be larger: a stray cell does not change the scale of a matrix.
    small = np.count_nonzero(np.abs(seen) > LARGEST_LOG) <= seen.size / 1000
    if not seen.any() or (small and (negative or (seen != np.rint(seen)).any())):
        return "log"
    if negative or from_array or not _often_whole(seen):
        return "linear"
    filled = np.where(finite, values, 0)
    return "linear" if _per_million(filled) or _array_signals(filled) else "counts"


def _often_whole(seen: Floats) -> bool:
    """Estimated counts are whole wherever no read is shared between genes; one decimal makes a tenth whole.

    The lowest value is left out, as it may be a floor, and so are large values where there are enough small
    ones, as four significant digits make them whole.
    """
    above = seen[seen > seen.min()]
    low = above[above < 100]
    judged = low if low.size >= 100 else above if above.size else seen
    return bool(np.mean(judged == np.rint(judged)) >= 0.25)


def _per_million(values: Floats) -> bool:
    return bool(np.allclose(values.sum(axis=0), 1e6, rtol=0.01))


def _array_signals(values: Floats) -> bool:
    """A whole chip, scaled to a common level, with background in place of zeros and a saturated top.

    Sequencing has no ceiling: its largest count is tens to hundreds of times its 99th percentile.
    """
    if len(values) < 5000 or np.mean(values == 0) > 0.02:
        return False
    levels = np.quantile(values, 0.75, axis=0)
    return bool(levels.std() < 0.05 * levels.mean() and values.max() < 10 * np.quantile(values, 0.99))
