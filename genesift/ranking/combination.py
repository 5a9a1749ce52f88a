"""Several kinds of evidence as one ranking: their log-odds add up."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags, Floats

NAME, FAMILY = "combined", "genes"
DESCRIPTION = "Adds up the log-odds that each kind of evidence gives a gene"
KINDS = ("known_genes", "phenotype", "expression")
SHARED_PART = "study"


@dataclass(frozen=True, eq=False)
class Odds:
    """What one kind of evidence says. `parts` has a row for every gene, and adds up to its log-odds.

    `ranked` are the genes that this kind alone would rank. `silent` are those that it could not have spoken for.
    """

    parts: pd.DataFrame
    meanings: Mapping[str, str]
    ranked: Flags
    silent: Flags | None = None


def combine(kinds: Mapping[str, Odds]) -> tuple[pd.DataFrame, dict[str, str]]:
    """Each gene's `score`, its sum for each of several kinds, and all parts as `KIND_PART`; and what those parts mean.

    How well a gene is studied counts once. Beside other kinds, a gene on which one is silent gets that kind's mean
    odds, which is a likelihood ratio of 1: a gene that is not expressed in blood may still be the cause.
    """
    totals, parts, meanings, has_shared = dict[str, Floats](), dict[str, Floats](), dict[str, str](), False
    for kind in (kind for kind in KINDS if kind in kinds):
        odds = kinds[kind]
        own = odds.parts.drop(columns=[SHARED_PART] * has_shared, errors="ignore")
        has_shared |= SHARED_PART in own
        if len(kinds) > 1 and odds.silent is not None and odds.silent.any():
            spoken = own[~odds.silent].to_numpy().sum(axis=1)
            own = own.mul(~odds.silent, axis=0)
            own["unmeasured"] = odds.silent * (np.logaddexp.reduce(spoken) - np.log(len(spoken)))
        known = {"unmeasured": "it was not measured, and so gets the mean odds of those that were", **odds.meanings}
        totals[kind] = own.to_numpy().sum(axis=1)
        parts |= {f"{kind}_{name}": own[name].to_numpy() for name in own.columns}
        meanings |= {f"{kind}_{name}": known[name] for name in own.columns}
    return pd.DataFrame({"score": sum(totals.values()), **(totals if len(totals) > 1 else {}), **parts}), meanings
