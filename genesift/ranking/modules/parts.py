"""The parts of a consensus score: what each source alone says of a gene's likeness to the known ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from genesift.arrays import Flags, Floats
from genesift.ranking.modules import features
from genesift.ranking.modules.contract import Cohort, Knowledge
from genesift.ranking.modules.likeness import Likeness
from genesift.ranking.modules.membership import Modules
from genesift.ranking.modules.walk import random_walk
from genesift.ranking.network import Network

WALK_STEPS = 4
SOFT_LIMIT = 3
"""Beyond this many standard deviations a part grows only slowly, since one source alone is never that sure."""


@dataclass(frozen=True)
class Part:
    """What a part means, what to say if its source is missing, and its classifier's ridge penalty."""

    meaning: str
    if_missing: str
    penalty: float = 0


_LIKE = "its likeness to the known genes in"
PARTS = {
    "network": Part(
        "how often a random walk from the known genes visits it, allowing for its degree", "No network is loaded"
    ),
    "go": Part(f"{_LIKE} GO terms", "No GO annotations are loaded", 0.01),
    "modules": Part(f"{_LIKE} modules", "No modules of a usable size are loaded", 0.1),
    "mouse": Part(f"{_LIKE} the phenotypes of mouse mutants", "No mouse phenotypes are loaded", 0.03),
    "tissues": Part(f"{_LIKE} expression across tissues", "No tissue expression is loaded", 0.03),
    "constraint": Part(f"{_LIKE} constraint, length and level", "No gene constraint is loaded", 3),
    "expression": Part(f"{_LIKE} expression across the cohort", "No cohort was given", 0.1),
    "study": Part(f"{_LIKE} how well it is studied", "No network, GO annotations or modules are loaded", 3),
}


@dataclass(frozen=True, eq=False)
class Walk:
    """ln(visits/√degree), with a floor of a quarter of the mean.

    Visits alone favour hubs, and visits/degree favours genes whose one edge happens to be to a known gene.
    """

    network: Network
    restart: float
    counts_restarts: bool = True
    """Without them, a known gene scores only by what reaches it along edges."""

    @property
    def described(self) -> Flags:
        return self.network.degree > 0

    def scores(self, seeds: Floats) -> Floats:
        start = seeds * self.described[:, None]
        visits = random_walk(self.network, start, self.restart, WALK_STEPS)
        if not self.counts_restarts:
            visits = np.maximum(0, visits - self.restart * start / np.maximum(start.sum(axis=0), 1e-30))
        visits *= np.sqrt(self.network.inverse_degree)
        return np.asarray(np.log(visits + visits[self.network.connected].mean(axis=0) / 4 + 1e-30))


@dataclass(frozen=True, eq=False)
class Sources:
    """A scorer for each part whose source is at hand. Scores are measured against the `reference` genes."""

    scorers: Mapping[str, Walk | Likeness]
    reference: Flags
    modules: Modules | None

    @classmethod
    def of(cls, knowledge: Knowledge, modules: Modules | None, restart: float, cohort: Cohort | None) -> "Sources":
        makers: dict[str, tuple[object, Callable[[Any], Any]]] = {
            "go": (knowledge.ontology, features.go_features),
            "modules": (modules, features.module_features),
            "mouse": (knowledge.mouse, features.mouse_features),
            "tissues": (knowledge.tissues, features.tissue_features),
            "constraint": (knowledge.constraint, lambda _: features.constraint_features(knowledge)),
            "study": (None if knowledge.counts.empty else knowledge, features.study_features),
        }

        def likeness(name: str) -> Likeness:
            (source, make), key = makers[name], (name, modules.names if modules and name == "modules" else None)
            return knowledge.prepared(key, lambda: Likeness.of(make(source), knowledge.typical, PARTS[name].penalty))

        scorers: dict[str, Walk | Likeness] = {name: likeness(name) for name in makers if makers[name][0] is not None}
        if knowledge.network is not None:
            scorers["network"] = Walk(knowledge.network, restart)
        if cohort is not None and cohort.expression is not None:
            profiles = features.expression_features(cohort, knowledge.rankable)
            scorers["expression"] = Likeness.of(profiles, knowledge.rankable, PARTS["expression"].penalty)
        return cls({name: scorers[name] for name in PARTS if name in scorers}, knowledge.reference, modules)

    def without_restarts(self) -> "Sources":
        scorers = {
            name: replace(each, counts_restarts=False) if isinstance(each, Walk) else each
            for name, each in self.scorers.items()
        }
        return replace(self, scorers=scorers)

    def z(self, name: str, seeds: Floats) -> Floats:
        """One part for genes × lists of known genes, in softly limited standard deviations."""
        return softly_limited(self.scorers[name].scores(seeds), self.reference)


def softly_limited(scores: Floats, reference: Flags) -> Floats:
    return np.asarray(SOFT_LIMIT * np.arcsinh(features.standardised(scores, scores[reference]) / SOFT_LIMIT))
