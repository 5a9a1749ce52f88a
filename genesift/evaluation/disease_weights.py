"""Fit the weights of the consensus ranking: how far to trust each source, over many diseases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genesift.arrays import Flags
from genesift.errors import GenesiftError
from genesift.evaluation.choices import Choice, balanced, fit_weights
from genesift.evaluation.disease_lists import without_disease_lists
from genesift.evaluation.diseases import split_known
from genesift.ranking.modules import Cohort, Consensus, Knowledge
from genesift.ranking.modules.parts import PARTS

OPTIONAL_PARTS = ("mouse", "tissues", "constraint")
LATER_WEIGHT = 3
"""Genes that were discovered later count so many times as much as hidden ones, which are much easier to find."""


@dataclass(frozen=True, eq=False)
class Disease:
    name: str
    knowledge: Knowledge
    known: Flags
    cohort: Cohort | None = None


def fit_consensus(later: Sequence[Choice] = (), hidden: Sequence[Choice] = ()) -> dict[str, float]:
    """A weight for each part. One that does not help, or that no case has, gets 0.

    Each case counts a second time without the optional parts, so that the weights also suit a database that lacks them.
    Hidden genes would make the probabilities too sure, so the later ones alone set the weights' common scale.
    """
    if not (choices := [*balanced(later, LATER_WEIGHT), *balanced(hidden)]):
        raise GenesiftError("Give at least one disease to fit the weights of consensus on.")
    weights = fit_weights([*choices, *(choice.without(OPTIONAL_PARTS) for choice in choices)], list(PARTS))
    if not later:
        return weights
    scale = fit_weights([choice.summed(weights) for choice in balanced(later)], ["sum"])["sum"]
    return {name: round(scale * weight, 3) for name, weight in weights.items()}


def hidden_choices(disease: Disease, folds: int = 3, seed: int = 0) -> Iterator[Choice]:
    """Each known gene, while it is hidden, against the genes that are not known."""
    knowledge, _, _ = without_disease_lists(disease.knowledge, disease.known, disease.name)
    random = np.random.default_rng(seed)
    for fold in split_known(knowledge, disease.known, None, folds, seed):
        parts = unweighted_parts(Consensus(), knowledge, fold.given, disease.cohort)
        rivals = parts[fold.rivals]
        yield from (Choice.among(parts.iloc[gene], rivals, random, disease.name) for gene in fold.hidden)


def unweighted_parts(ranker: Consensus, knowledge: Knowledge, known: Flags, cohort: Cohort | None) -> pd.DataFrame:
    """Each gene's z in each source."""
    sources, seeds = ranker.sources(knowledge, cohort), known[:, None].astype(np.float32)
    return pd.DataFrame({name: sources.z(name, seeds)[:, 0] for name in sources.scorers})


def weights_as_toml(weights: Mapping[str, float]) -> str:
    """The text of a file for the parameter `weights`."""
    return "# Written by genesift's benchmark.\n" + "".join(f"{name} = {weight}\n" for name, weight in weights.items())
