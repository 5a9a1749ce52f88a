"""A fitted blend of a gene's own response and its neighbours'."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from genesift.arrays import Floats
from genesift.errors import GenesiftError
from genesift.model.parameters import number, one_of, parameter, weights_file
from genesift.ranking.network.contract import NITSCH_2010, Ranker, check_same_genes
from genesift.ranking.network.evidence import TERMS, Direction, Evidence
from genesift.ranking.network.graph import Network
from genesift.ranking.network.response import Response, known

WEIGHTS = weights_file(json.loads)
ANY_NUMBER = number("numbers")


@dataclass(frozen=True)
class Blend(Ranker):
    """log-odds = Σ weight·term, over the terms in `evidence` and the fitted weights in blend.json.

    With `either` the signs of the table do not matter. `up` is the mirror image of `down`.

    >>> Blend(direction="down")(np.zeros((3, 3)), [2.0, -2.0, 0.1], pvalue=[0.01, 0.01, 0.8]).argmax().item()
    1
    """

    name = "blend"
    description = "a fitted sum of how surely a gene changes and, where it does not, how its neighbours do"
    citation = f"genesift's own method, which builds on {NITSCH_2010}"
    uses_measure = False
    gives_log_odds = True

    direction: Direction = parameter(
        "either", one_of(Direction), "how the causal gene's own transcript should move: down, up or either"
    )
    weights: Any = parameter(None, WEIGHTS, "other weights than the shipped ones")
    """Given as a file or a mapping, and kept as the weight of each term."""

    def __post_init__(self) -> None:
        super().__post_init__()
        given = WEIGHTS.read(Path(__file__).with_name("blend.json")) if self.weights is None else self.weights
        weights = given.get(self.model, given)
        if not isinstance(weights, dict) or not weights or not weights.keys() <= self.parts.keys():
            terms = ", ".join(self.parts)
            raise GenesiftError(f"‹weights› must give blend weights for some of {terms}. ‹refit› writes such a file.")
        self._settle("weights", {name: ANY_NUMBER.checked("weights", weight) for name, weight in weights.items()})

    @property
    def model(self) -> str:
        """The section of the weights file that this direction uses."""
        return "either" if self.direction == "either" else "directed"

    @property
    def parts(self) -> dict[str, str]:
        directed = self.direction != "either"
        return {name: term.description for name, term in TERMS.items() if directed or not term.directed}

    def part_scores(self, network: Network, response: Response, experiment: int = 0) -> dict[str, Floats]:
        check_same_genes(network, response)
        single = response.select(np.array([experiment]))
        return {name: part[:, 0] for name, part in self._weighted_terms(network, single)}

    def evidence(self, response: Response) -> str:
        used = [name for name in ("log2fc", "statistic", "pvalue") if known(getattr(response, name))[0]]
        return ", ".join([*used, "mean"] if used == ["log2fc"] and known(response.mean)[0] else used)

    def _score(self, network: Network, response: Response) -> Floats:
        return np.asarray(sum(part for _, part in self._weighted_terms(network, response)))

    def _weighted_terms(self, network: Network, response: Response) -> Iterator[tuple[str, Floats]]:
        evidence = Evidence(network, response, self.direction)
        return ((name, weight * TERMS[name].compute(evidence)) for name, weight in self.weights.items())
