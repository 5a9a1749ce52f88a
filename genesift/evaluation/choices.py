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

    `group` is what cross-validation leaves out as a whole, and `weight` how much the case counts. A gene that
    can be the right one in several ways has a row for each, and the first `ways` rows are the right gene's.
    """

    terms: pd.DataFrame
    counts: Floats
    group: object = None
    weight: float = 1.0
    ways: int = 1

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

    def beside(self, other: "Choice", is_right_too: bool) -> "Choice":
        """Add another way of being the right gene, which has other terms. Its first row may be only a placeholder."""
        rows = [(self, slice(1)), (other, slice(int(is_right_too))), (self, slice(1, None)), (other, slice(1, None))]
        terms = pd.concat([choice.terms.iloc[own] for choice, own in rows], ignore_index=True).fillna(0.0)
        counts = np.concatenate([choice.counts[own] for choice, own in rows])
        return replace(self, terms=terms, counts=counts, ways=1 + is_right_too)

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


def fit_weights(choices: Sequence[Choice], names: Sequence[str], signed: Collection[str] = ()) -> dict[str, float]:
    """The likeliest weights. Evidence never counts against a gene, so only the `signed` ones may be negative."""
    terms = np.zeros((len(choices), max(len(choice.terms) for choice in choices), len(names)))
    offsets = np.full(terms.shape[:2], -np.inf)
    for row, choice in enumerate(choices):
        terms[row, : len(choice.terms)] = choice.terms.reindex(columns=list(names), fill_value=0.0)
        offsets[row, : len(choice.terms)] = np.log(choice.counts)
    shares = np.array([choice.weight for choice in choices])
    shares /= shares.sum()

    ways = np.array([choice.ways for choice in choices])
    is_right = np.arange(ways.max()) < ways[:, None]

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = terms @ weights + offsets
        value, gradient = PENALTY * weights @ weights, 2 * PENALTY * weights
        for sign, own in ((1, scores), (-1, np.where(is_right, scores[:, : ways.max()], -np.inf))):
            totals = logsumexp(own, axis=1)
            chances = np.exp(own - totals[:, None]) * shares[:, None]
            value += sign * shares @ totals
            gradient += sign * np.tensordot(chances, terms[:, : own.shape[1]], 2)
        return float(value), gradient

    bounds = [(None if name in signed else 0, None) for name in names]
    fitted = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))
