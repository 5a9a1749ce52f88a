"""The four preference vectors p0 from which a diffusion starts."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from genesift.arrays import Flags, Floats
from genesift.errors import GenesiftError
from genesift.model.parameters import POSITIVE, one_of, parameter
from genesift.ranking.network.contract import AdditiveRanker
from genesift.ranking.network.response import Response

Preference: TypeAlias = Literal["all", "candidates", "candidate-ones", "differential-ones"]


@dataclass(frozen=True)
class DiffusionRanker(AdditiveRanker):
    """A method that diffuses p0 at the rate α.

    p0 holds `all` expression values, those of the `candidates` only, 1 for each candidate
    (`candidate-ones`), or 1 for each differentially expressed gene (`differential-ones`).
    """

    alpha: float = parameter(0.5, POSITIVE, "α, the rate of diffusion")
    preference: Preference = parameter(
        "all", one_of(Preference), "p0, what is diffused: all, candidates, candidate-ones or differential-ones"
    )

    @property
    def uses_candidates(self) -> bool:
        return self.preference in ("candidates", "candidate-ones")

    @property
    def uses_values(self) -> bool:
        return not self.preference.endswith("-ones")

    @property
    def uses_significance(self) -> bool:
        return self.preference == "differential-ones"

    def can_score(self, response: Response) -> Flags:
        return response.has_significance | (self.preference != "differential-ones")

    def _values(self, response: Response) -> Floats:
        if not self.can_score(response).all():
            raise GenesiftError(
                "The preference differential-ones needs p-values, or a test statistic and ‹stat_threshold›."
            )
        if self.preference == "differential-ones":
            return (response.significant & response.measured).astype(float)
        return np.ones_like(response.values) if self.preference == "candidate-ones" else response.values

    def _sources(self, response: Response) -> Flags:
        if not self.uses_candidates:
            return super()._sources(response)
        if response.candidates is None:
            raise GenesiftError(
                f"The preference {self.preference} needs candidates: give ‹candidates›, ‹region› or ‹near›."
            )
        return response.candidates
