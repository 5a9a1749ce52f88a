"""Ratios as signed log2 ratios, and p-values as p-values, from whatever scale a table has them on.

The heading says what to expect, and the values overrule it where they cannot be on that scale.
"""

import math

import numpy as np
import pandas as pd

from genesift.arrays import Floats
from genesift.loader.expression.headings import Heading

# Cuffdiff writes the largest double, 1.79769e+308, for infinity.
AS_GOOD_AS_INFINITE = 1e300
ENOUGH_ROWS = 10
LOGS = {2: "log2", 10: "log10", math.e: "natural log"}


def log2_ratios(values: Floats, heading: Heading | None, pvalue: Floats, statistic: Floats) -> tuple[Floats, str]:
    """The log2 ratios, and what the values were taken for if not for that."""
    values = with_infinities(values)
    says_linear = heading is not None and bool(heading.stem) and heading.log_base is None
    base = (heading.log_base if heading else None) or 2
    finite = values[np.isfinite(values)]
    if (finite < 0).any() and (np.abs(finite[finite != 0]) < 1).any():
        is_linear = False
    else:
        is_linear = says_linear or _rests_at_one(values, pvalue, statistic, says_log=bool(heading and heading.stem))
    if not is_linear:
        is_as_headed = base == 2 and not says_linear
        return values * math.log2(base), "" if is_as_headed else f"{LOGS[base]} ratios"
    with np.errstate(divide="ignore"):
        logs = np.log2(np.abs(values))
    if not (finite < 0).any():
        return logs, "linear ratios"
    # Among signed fold changes, where -2 is a halving, 0 can only stand for no change.
    return np.where(values == 0, 0, np.where(values < 0, -logs, logs)), "signed linear fold changes"


def _rests_at_one(values: Floats, pvalue: Floats, statistic: Floats, says_log: bool) -> bool:
    """Whether a gene that does not change has a value of about ±1, as on a linear scale, and not of about 0."""
    size, is_signed = np.abs(values), (values < 0).any()
    tested = np.isfinite(size) & (np.abs(statistic) > 0)
    if not is_signed and min((statistic[tested] < 0).sum(), (statistic[tested] > 0).sum()) >= 3:
        return bool(np.mean((size > 1)[tested] == (statistic > 0)[tested]) > 0.95)
    if len(unchanged := size[(pvalue > 0.5) & np.isfinite(size)]) >= ENOUGH_ROWS / 2:
        return bool(0.8 < np.median(unchanged) < 1.25)
    # On a linear scale, the further a ratio is below 1 the smaller its p-value. On a log scale it is the reverse.
    if np.count_nonzero(low := (size < 1) & ~np.isnan(pvalue)) >= ENOUGH_ROWS:
        return rank_correlation(size[low], pvalue[low]) > 0.3 + 2 / math.sqrt(low.sum())
    if len(size := size[np.isfinite(size)]) < 2 * ENOUGH_ROWS:
        return False
    if is_signed:
        # Log ratios that were cut at ±1 have the same gap, but do not pile up against it.
        return bool(np.median(size) < (1.15 if says_log else 1.3))
    lower, middle, upper = np.quantile(size, [0.25, 0.5, 0.75])
    return bool(0.85 < middle < 1.18 and upper < 2 * lower and (size.min() < 0.5 or upper < 1.3 * lower))


def probabilities(values: Floats, heading: Heading | None, size: Floats) -> tuple[Floats, str]:
    """The p-values, and what the values were taken for if not for that. `size` is that of each row's effect."""
    base, known = heading.log_base if heading else None, values[~np.isnan(values)]
    rows = ~np.isnan(values) & ~np.isnan(size)
    # A -log p grows with the effect, and a p-value shrinks.
    trend = rank_correlation(np.abs(values[rows]), size[rows]) if rows.sum() >= ENOUGH_ROWS / 2 else 0
    outside = np.count_nonzero((known < 0) | (known > 1))
    if base is None and outside >= max(3, len(known) / 50) and trend > 0.1:
        base = 10
    if base is None or (not outside and trend < -0.5 and len(known) >= 2 * ENOUGH_ROWS):
        return values, ""
    return np.power(float(base), -np.abs(values)), f"{'' if (known <= 0).all() else '-'}{LOGS[base]} p"


def with_infinities(values: Floats) -> Floats:
    return np.where(np.abs(values) > AS_GOOD_AS_INFINITE, np.copysign(np.inf, values), values)


def capped(values: Floats) -> Floats:
    """Infinite values count as the largest finite one."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=1)
    return np.clip(values, -largest, largest)


def rank_correlation(first: Floats, second: Floats) -> float:
    """Spearman's, and 0 where either does not vary. SciPy's takes longer to import than a table takes to read."""
    one, two = (pd.Series(values).rank().to_numpy() for values in (first, second))
    return float(np.corrcoef(one, two)[0, 1]) if np.ptp(one) and np.ptp(two) else 0.0
