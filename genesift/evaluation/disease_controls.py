"""Simple scores to set beside a disease ranking. Well-studied genes do well on most of them."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from genesift.arrays import Flags, Floats
from genesift.ranking.modules import Cohort, Knowledge
from genesift.ranking.modules.walk import random_walk

Scorer: TypeAlias = Callable[[Flags], Floats]
"""Scores every gene, higher first, given the known ones."""

RESTART = 0.5


def controls(knowledge: Knowledge, cohort: Cohort | None) -> dict[str, Scorer]:
    """Each control that the sources at hand allow."""
    ontology, network, counts = knowledge.ontology, knowledge.network, knowledge.counts
    found: dict[str, Scorer] = {}
    if cohort is not None:
        found["padj alone"] = lambda _: -cohort.padj
    if network is not None:
        found["degree"] = lambda _: network.degree
    if "modules" in counts:
        found["number of modules"] = lambda _: counts["modules"].to_numpy()
    if network is not None:
        found["random walk with restart"] = lambda given: random_walk(network, given[:, None] * 1.0, RESTART)[:, 0]
    if ontology is not None:
        found["mean S_FMS"] = lambda given: ontology.similarity(np.flatnonzero(given)).mean(axis=1)
    return found
