"""The kinds of evidence that `rank genes` adds up, a module for each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from genesift.model.source import Source
from genesift.ranking.combination import Odds
from genesift.workflows.inputs.measurements import Measurements


@dataclass(frozen=True, eq=False)
class Contribution:
    """`facts` are further columns of the ranking, indexed by gene. The run keeps the `tables`.

    `compared` has the genes to which the others are likened, as `compared_genes` gives them.
    """

    odds: Odds
    facts: pd.DataFrame
    unmatched: pd.DataFrame
    tables: Mapping[str, pd.DataFrame]
    measured: Measurements | None = None
    compared: pd.DataFrame | None = None


@dataclass(frozen=True, eq=False)
class Evidence:
    """One kind of evidence, with all that a run records of it. The work is left to `weigh`."""

    kind: str
    citation: str
    weights: Mapping[str, float]
    inputs: Mapping[str, str]
    sources: Sequence[Source]
    asked: Mapping[str, Any]
    weigh: Callable[[], Contribution]
    networks: Mapping[str, str] = field(default_factory=dict)
