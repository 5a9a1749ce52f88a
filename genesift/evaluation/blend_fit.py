"""Fit the weights of `blend` on knockouts, and measure it by cross-validation."""

import json
from collections.abc import Sequence

import numpy as np
import pandas as pd

from genesift.errors import GenesiftError
from genesift.evaluation.choices import Choice, balanced, fit_weights
from genesift.evaluation.knockout_cases import Knockouts, placed_knockouts
from genesift.evaluation.knockouts import rank_targets
from genesift.ranking.network import TERMS, Blend, Ranker
from genesift.ranking.network.evidence import Evidence

RANKERS = (Blend(direction="either"), Blend(direction="down"))
SMALLEST_FOLD = 20


def fit_blend(species: Sequence[Knockouts], seed: int = 0) -> str:
    """The content of a weights file, fitted on all the given loss-of-function experiments."""
    placed = placed_knockouts(species)
    choices = balanced(_choices(placed, assign_folds(placed), seed))
    counts = _collections(placed).value_counts().sort_index()
    content = {
        "experiments": {str(name): int(count) for name, count in counts.items()},
        **{ranker.model: fit_weights(choices, list(ranker.parts)) for ranker in RANKERS},
    }
    return json.dumps(content, indent=2) + "\n"


def cross_validate_blend(
    species: Sequence[Knockouts], rankers: Sequence[Ranker] = RANKERS, seed: int = 0, maskings: int = 1
) -> pd.DataFrame:
    """Ranks as `knockouts.evaluate` gives them, each from weights that were fitted without its collection."""
    placed = placed_knockouts(species)
    folds = assign_folds(placed)
    if len(set(folds.values())) < 2:
        raise GenesiftError("Cross-validation leaves out whole collections, so it needs two or more.")
    choices, tables = _choices(placed, folds, seed), []
    for ranker in rankers:
        for fold in sorted(set(folds.values())):
            others = balanced([choice for choice in choices if choice.group != fold])
            refitted = ranker.with_parameters(weights=fit_weights(others, list(ranker.parts)))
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


def _choices(species: Sequence[Knockouts], folds: dict[str, int], seed: int) -> list[Choice]:
    """Each target twice: against its locus, and against the genome."""
    choices, random = [], np.random.default_rng(seed)
    for cases in species:
        evidence = Evidence(cases.network, cases.response, "down")
        terms = {name: term.compute(evidence) for name, term in TERMS.items()}
        for experiment, collection in enumerate(_collections([cases])):
            table = pd.DataFrame({name: term[:, experiment] for name, term in terms.items()})
            target = table.iloc[cases.targets[experiment]]
            for rivals in (cases.rivals[experiment], cases.genome_rivals[:, experiment]):
                choices.append(Choice.among(target, table.iloc[rivals], random, folds[collection]))
    return choices
