"""Fit the weights of the consensus ranking: how far to trust each source, over many diseases."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.evaluation.disease_lists import without_disease_lists
from genesift.evaluation.diseases import split_known
from genesift.ranking.modules import Cohort, Consensus, Knowledge
from genesift.ranking.modules.parts import PARTS

RIVALS = 1000


@dataclass(frozen=True, eq=False)
class Disease:
    name: str
    knowledge: Knowledge
    known: Flags
    cohort: Cohort | None = None


def fit_consensus(diseases: Iterable[Disease], *, folds: int = 3, seed: int = 0) -> dict[str, float]:
    """A weight for each part, from a logistic regression of hidden genes against a sample of the rest.

    The regression sees only the parts' z-scores, so it learns nothing about any gene. Every disease counts
    the same. A part that does not help, or that no disease has, gets 0.
    """
    from sklearn.linear_model import LogisticRegression

    folded = [_examples(disease, folds, seed) for disease in diseases]
    if not folded:
        raise GenesiftError("Give at least one disease to fit the weights of consensus on.")
    examples = pd.concat(folded).reindex(columns=[*PARTS, "hidden", "weight"]).fillna(0.0)
    # Large sample weights leave the default penalty next to no effect.
    model = LogisticRegression().fit(examples[list(PARTS)], examples["hidden"], 100 * examples["weight"])
    return {name: round(max(float(weight), 0.0), 2) for name, weight in zip(PARTS, model.coef_[0], strict=True)}


def weights_as_toml(weights: dict[str, float], trained_on: str) -> str:
    """The text of a weights file for `consensus`."""
    lines = [f"# {line}" for line in f"Written by fit_consensus, from {trained_on}".splitlines()]
    return "\n".join([*lines, *(f"{name} = {weight}" for name, weight in weights.items())]) + "\n"


def _examples(disease: Disease, folds: int, seed: int) -> pd.DataFrame:
    knowledge, _, _ = without_disease_lists(disease.knowledge, disease.known, disease.name)
    unweighted = Consensus(network_weight=1, go_weight=1, modules_weight=1, expression_weight=1, study_weight=1)
    rng = np.random.default_rng(seed)
    examples = []
    for fold in split_known(knowledge, disease.known, None, folds, seed):
        genes = unweighted.rank(knowledge, fold.given, disease.cohort).genes
        rivals = rng.permutation(np.flatnonzero(fold.rivals))[:RIVALS]
        for hidden, chosen in ((True, fold.hidden), (False, rivals)):
            examples.append(genes.loc[chosen].assign(hidden=hidden, weight=1 / len(chosen)))
    return pd.concat(examples).filter([*PARTS, "hidden", "weight"])
