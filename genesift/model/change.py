"""What loading or removing one source changes in the graph."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from genesift.model.kinds import Link
from genesift.model.source import Source

RETIRED = "genesift_retired"
"""This property marks a node that no source has any more, and that stays for the sake of a run or an analyst."""


class Nodes(NamedTuple):
    """The terms or sets that these `sources` now have, by id and with their own `source`. Their others retire."""

    label: str
    rows: pd.DataFrame
    sources: list[str]


class Merge(NamedTuple):
    """A gene that hands all it has to another, but for those of its properties that are `ours`, and then goes."""

    old: str
    new: str
    ours: list[str]


@dataclass(frozen=True, eq=False)
class GeneChange:
    """First some genes get new ids, then `values` are set, and then the `merges` are made.

    Each table of `values` is indexed by id, and has just the properties that change for those genes.
    """

    renames: dict[str, str] = field(default_factory=dict)
    values: list[pd.DataFrame] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)

    @property
    def successors(self) -> dict[str, str]:
        """The present id of each gene that loses its own."""
        return self.renames | {merge.old: merge.new for merge in self.merges}


class Patch(NamedTuple):
    """A change to the links of another source, whose rows now name other genes or terms.

    Its links between the `stale` pairs of nodes go, and the `fresh` ones are made.
    """

    source: Source
    link: Link
    stale: pd.DataFrame
    fresh: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Change:
    """All that is to be written for one source.

    `links` are the source's own. Each table has the ids `start` and `end`, as categories, and the properties.

    `kept_rows` has, by source id, the checked rows to keep, from which the knowledge can be worked out again.

    `values` has a gene's `id`, a property's `name`, and its `old` and `new` value, for numbers such as `loeuf`.
    """

    source: Source
    links: dict[Link, pd.DataFrame] = field(default_factory=dict)
    nodes: list[Nodes] = field(default_factory=list)
    genes: GeneChange = field(default_factory=GeneChange)
    patches: list[Patch] = field(default_factory=list)
    kept_rows: dict[str, pd.DataFrame] = field(default_factory=dict)
    values: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def link_count(self) -> int:
        return sum(map(len, self.links.values()))
