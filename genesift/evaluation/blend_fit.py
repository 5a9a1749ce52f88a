"""Fit the weights of `blend` on knockouts, and measure it by nested cross-validation.

The model is a logistic regression on pairs, which tells a target from each rival in its locus by the
difference of their terms. It never sees which gene is which.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.errors import GenesiftError
from genesift.evaluation.knockout_cases import Knockouts, placed_knockouts
from genesift.evaluation.knockouts import rank_targets
from genesift.ranking.network import TERMS, Blend, Ranker, Response
from genesift.ranking.network.evidence import Evidence

RANKERS = (Blend(direction="either"), Blend(direction="down"))
MASKED_WEIGHT = 0.3
"""How much an experiment counts again with its target masked. That is what teaches the network terms."""
MASKINGS = 5
PENALTY = 100
"""The ridge penalty. It divides the sample weights, because scikit-learn's own parameter for it is being renamed."""
SMALLEST_FOLD = 20


def fit_blend(species: Sequence[Knockouts], seed: int = 0) -> str:
    """The content of a weights file, fitted on all the given loss-of-function experiments."""
    placed = placed_knockouts(species)
    pairs = Pairs.of(placed, assign_folds(placed), seed)
    counts = _collections(placed).value_counts().sort_index()
    content = {
        "experiments": {str(name): int(count) for name, count in counts.items()},
        **{ranker.model: pairs.fit(list(ranker.parts)) for ranker in RANKERS},
    }
    return json.dumps(content, indent=2) + "\n"


def cross_validate_blend(
    species: Sequence[Knockouts], rankers: Sequence[Ranker] = RANKERS, seed: int = 0, maskings: int = 1
) -> pd.DataFrame:
    """Ranks as `knockouts.evaluate` gives them, each from terms and weights chosen without its collection."""
    placed = placed_knockouts(species)
    folds = assign_folds(placed)
    if len(set(folds.values())) < 2:
        raise GenesiftError("Cross-validation leaves out whole collections, so it needs two or more.")
    pairs, tables = Pairs.of(placed, folds, seed), []
    for ranker in rankers:
        for fold in sorted(set(folds.values())):
            refitted = ranker.with_parameters(weights=pairs.without(fold).fit(list(ranker.parts)))
            held_out = [name for name in folds if folds[name] == fold]
            for cases in placed:
                if (chosen := _collections([cases]).isin(held_out).to_numpy()).any():
                    tables.append(rank_targets(cases, refitted, seed, maskings)[chosen].assign(parameters=ranker.label))
    return pd.concat(tables, ignore_index=True)


def assign_folds(species: Sequence[Knockouts]) -> dict[str, int]:
    """A fold for each collection. Small collections share one, provided that three folds remain."""
    sizes = _collections(species).value_counts().sort_index()
    apart = np.arange(len(sizes))
    pooled = np.where(sizes < SMALLEST_FOLD, -1, apart)
    return dict(zip(sizes.index, (pooled if len(set(pooled)) >= 3 else apart).tolist(), strict=True))


def _collections(species: Sequence[Knockouts]) -> pd.Series:
    return pd.concat([cases.experiments for cases in species])["collection"].astype(str)


@dataclass(frozen=True, eq=False)
class Pairs:
    """A row for each target and rival: a column for each term's difference, the fold, and a weight."""

    table: pd.DataFrame

    @classmethod
    def of(cls, species: Sequence[Knockouts], folds: dict[str, int], seed: int) -> "Pairs":
        tables = []
        for cases in species:
            random = np.random.default_rng(seed)
            fold = np.repeat(_collections([cases]).map(folds).to_numpy(), list(map(len, cases.rivals)))
            tables.append(_differences(cases, cases.response).assign(fold=fold, weight=1.0))
            for _ in range(MASKINGS):
                masked = _differences(cases, cases.masked(random))
                tables.append(masked.assign(fold=fold, weight=MASKED_WEIGHT / MASKINGS))
        return cls(pd.concat(tables, ignore_index=True))

    def without(self, fold: int) -> "Pairs":
        return Pairs(self.table[self.table["fold"] != fold])

    def fit(self, terms: list[str]) -> dict[str, float]:
        """Weights with every fold counting alike. Evidence never counts against a gene: such a term goes."""
        from sklearn.linear_model import LogisticRegression

        weight = self.table["weight"]
        totals = weight.groupby(self.table["fold"]).transform("sum")
        balanced = weight / totals * weight.sum() / self.table["fold"].nunique()
        # A classifier needs two classes, and a pair says the same whichever way round it is put.
        side = np.resize([1, -1], len(self.table))
        model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
        fitted = model.fit(self.table[terms].to_numpy() * side[:, None], side, balanced / PENALTY).coef_[0]
        if fitted.min() < 0 and len(terms) > 1:
            return self.fit([term for term in terms if term != terms[fitted.argmin()]])
        return dict(zip(terms, fitted.round(3).tolist(), strict=True))


def _differences(cases: Knockouts, response: Response) -> pd.DataFrame:
    experiment = np.repeat(np.arange(len(cases.targets)), list(map(len, cases.rivals)))
    target, rival = cases.targets[experiment], np.concatenate(cases.rivals)
    evidence = Evidence(cases.network, response, "down")
    terms = ((name, term.compute(evidence)) for name, term in TERMS.items())
    return pd.DataFrame({name: term[target, experiment] - term[rival, experiment] for name, term in terms})
