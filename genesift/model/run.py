"""The record of one ranking: what was asked, and on which files and sources."""

from collections import Counter
from collections.abc import Iterable, Mapping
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
    - `asked` has every option, other than the method's parameters. A run of format 1 has none.
    - `settings` has those that were off their defaults, and what they turned out to mean.
    - `networks` maps the networks' names to digests of their edges.
    - `parts` maps the columns that add up to the column `total` to their meanings.
    - `tests` names the statistical tests that genesift itself ran on the samples.
    """

    family: str
    description: str
    citation: str
    inputs: Mapping[str, str]
    sources: list[Source]
    notes: list[str] = field(default_factory=list)
    genes: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)
    networks: Mapping[str, str] = field(default_factory=dict)
    parts: Mapping[str, str] = field(default_factory=dict)
    total: str = "score"
    tests: tuple[str, ...] = ()
    version: str = __version__
    asked: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    """One ranking, without its tables.

    `name` is empty until the run is stored. `parameters` are the method's.
    """

    name: str
    method: str
    species: int
    parameters: Mapping[str, Any]
    details: Details
    created: str = ""

    def differences(self, later: "Run") -> list[str]:
        """Where the provenance of a later run differs, in words. What this one did not record is not compared."""
        one, other = self.details, later.details
        options, later_options = {**self.parameters, **one.asked}, {**later.parameters, **other.asked}
        same = {
            "its method": self.method == later.method,
            "its species": self.species == later.species,
            **{f"‹{name}›": value == later_options.get(name, value) for name, value in options.items()},
            "its input files": not Counter(one.inputs.values()) - Counter(other.inputs.values()),
            "its sources": _contents(one.sources) == _contents(other.sources),
        }
        return [what for what, is_same in same.items() if not is_same]


def _contents(sources: Iterable[Source]) -> set[tuple[str, str, str]]:
    return {(source.kind, source.sha256, source.options) for source in sources}
