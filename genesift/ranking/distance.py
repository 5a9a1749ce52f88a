"""What a gene's distance from a lead variant says, before any other evidence."""

import numpy as np
import pandas as pd

NEAREST_SHARE = 0.55
"""The nearest gene is the causal one in half to two thirds of GWAS loci."""
SOFTENING = 20_000
MEANING = "how near it is to the locus' position"


def distance_part(members: pd.DataFrame) -> pd.Series:
    """Log-odds for each row of `locus`, `distance` and `coding`, and 0 in a locus that is no position.

    The nearest protein-coding gene gets 55% of the probability. The others share the rest by 1 / (distance + 20 kb).
    """

    def total(values: pd.Series) -> pd.Series:
        return values.groupby(members["locus"]).transform("sum")

    eligible = members["distance"].where(members["coding"] | (total(members["coding"]) == 0))
    is_nearest = eligible == eligible.groupby(members["locus"]).transform("min")
    nearness = (1 / (members["distance"] + SOFTENING)).where(~is_nearest, 0)
    nearest_share = NEAREST_SHARE / total(is_nearest)
    others = np.minimum((1 - NEAREST_SHARE) * nearness / total(nearness), nearest_share)
    shares = nearest_share.where(is_nearest, others)
    return pd.Series(np.log(shares / total(shares) * total(shares * 0 + 1)), members.index).where(
        members["distance"].notna(), 0.0
    )
