"""The record of one ranking: what was asked, and on which files and sources."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from genesift import __version__
from genesift.model.source import Source


@dataclass(frozen=True)
class Details:
    """What a report needs beyond the tables.

    - `family` is `network` or `modules`, and `description` and `citation` are the method's.
    - `inputs` maps the user's files to their SHA-256.
    - `sources` are copies, so that they outlive a replacement.
    - `genes` is how many were ranked.
    - `settings` has all that was asked for, other than the method's parameters, and what that turned out to mean.
    - `networks` maps the networks' names to digests of their edges.
    - `parts` maps the columns that add up to the column `total` to their meanings.
    - `tests` names the statistical tests that genesift itself ran on the samples.
    """

    family: str
    description: str
    citation: str
    inputs: Mapping[str, str]
    sources: list[Source]
    notes: list[str]
    genes: int
    settings: Mapping[str, Any] = field(default_factory=dict)
    networks: Mapping[str, str] = field(default_factory=dict)
    parts: Mapping[str, str] = field(default_factory=dict)
    total: str = "score"
    tests: tuple[str, ...] = ()
    version: str = __version__


@dataclass(frozen=True)
class Run:
    """`name` is empty until the run is stored. `parameters` are the method's."""

    name: str
    method: str
    species: int
    parameters: Mapping[str, Any]
    details: Details
    created: str = ""
