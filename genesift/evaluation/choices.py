"""Fit weights by conditional logit (McFadden 1974), so that a softmax of the weighted sums is a probability.

The fit sees only the terms of each gene, and never which gene is which.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import logsumexp

from genesift.arrays import Floats

# Of a genome's rivals, the strongest are all kept, and a sample stands for the rest.
STRONGEST = SAMPLED = 300
PENALTY = 0.001


@dataclass(frozen=True, eq=False)
class Choice:
    """One case. `terms` has a row for the right gene and then for its rivals, each of which stands for `counts` genes.

    `group` is what cross-validation leaves out as a whole, and `weight` how much the case counts.
    """

    terms: pd.DataFrame
    counts: Floats
    group: object = None
    weight: float = 1.0

    @classmethod
    def among(
        cls, right: pd.Series, rivals: pd.DataFrame, random: np.random.Generator, group: object = None
    ) -> "Choice":
        values, counts = rivals.to_numpy(), np.ones(len(rivals))
        if len(rivals) > STRONGEST + SAMPLED:
            order = np.argsort(-(values / (values.std(axis=0) + 1e-9)).sum(axis=1), kind="stable")
            values = values[np.r_[order[:STRONGEST], random.choice(order[STRONGEST:], SAMPLED, replace=False)]]
            counts = np.repeat([1, (len(rivals) - STRONGEST) / SAMPLED], [STRONGEST, SAMPLED])
        terms = pd.DataFrame(np.vstack([right[rivals.columns].to_numpy(float), values]), columns=rivals.columns)
        return cls(terms, np.r_[1, counts], group)

    def summed(self, weights: Mapping[str, float]) -> "Choice":
        """The same case with one term, `sum`."""
        total = self.terms.to_numpy() @ np.array([weights[name] for name in self.terms.columns])
        return replace(self, terms=pd.DataFrame({"sum": total}))

    def without(self, names: Collection[str]) -> "Choice":
        return replace(self, terms=self.terms.drop(columns=list(names), errors="ignore"))


def balanced(choices: Sequence[Choice], total: float = 1.0) -> list[Choice]:
    """The same cases, weighted so that every group counts alike, and all of them together count `total`."""
    groups = pd.Series([choice.group for choice in choices], dtype=object)
    weights = total / (groups.nunique(dropna=False) * groups.groupby(groups, dropna=False).transform("size"))
    return [replace(choice, weight=weight) for choice, weight in zip(choices, weights, strict=True)]


def fit_weights(choices: Sequence[Choice], names: Sequence[str]) -> dict[str, float]:
    """The most likely weight of each term. Evidence never counts against a gene, so none is negative."""
    terms = np.zeros((len(choices), max(len(choice.terms) for choice in choices), len(names)))
    offsets = np.full(terms.shape[:2], -np.inf)
    for row, choice in enumerate(choices):
        terms[row, : len(choice.terms)] = choice.terms.reindex(columns=list(names), fill_value=0.0)
        offsets[row, : len(choice.terms)] = np.log(choice.counts)
    shares = np.array([choice.weight for choice in choices])
    shares /= shares.sum()

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = terms @ weights + offsets
        totals = logsumexp(scores, axis=1)
        expected = np.tensordot(np.exp(scores - totals[:, None]) * shares[:, None], terms, 2)
        value = shares @ (totals - scores[:, 0]) + PENALTY * weights @ weights
        return value, expected - shares @ terms[:, 0] + 2 * PENALTY * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, bounds=[(0, None)] * len(names)).x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))
