"""Scores as log-odds: the probabilities that follow from them, and how far the evidence behind them is trusted."""

from dataclasses import dataclass

import numpy as np

from genesift.arrays import Flags, Floats

NO_SIGNAL = "no better than chance"
"""A run's notes have these words if, and only if, some of its evidence fails its check."""
LEAST_TRUST = 0.2


@dataclass(frozen=True)
class Verdict:
    """What a check of the evidence found. Scores are multiplied by `trust`, which keeps their order."""

    trust: float = 1.0
    notes: tuple[str, ...] = ()


def probabilities(scores: Floats, possible: Flags | None = None) -> Floats:
    """The softmax: the chance that each gene is the one sought, given that one of the `possible` ones is."""
    if possible is not None and possible.any():
        scores = np.where(possible, scores, -np.inf)
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())
