"""What loading or removing one source changes in the graph."""

from dataclasses import dataclass, field

import pandas as pd

from genesift.model.kinds import Link
from genesift.model.source import Source


@dataclass(frozen=True, eq=False)
class Change:
    """What to write for one source.

    - `links`: for each type, a table with the node ids `start` and `end`, as categories, and the properties.
    - `nodes`: the terms or sets, indexed by id.
    - `genes`: the properties that change, indexed by id. `merges` maps provisional genes to their real ids.
    - `table`: for `GENE_KINDS`, the checked rows, from which genes are merged again when any of them changes.
    """

    source: Source
    links: dict[Link, pd.DataFrame] = field(default_factory=dict)
    nodes: pd.DataFrame = field(default_factory=pd.DataFrame)
    genes: pd.DataFrame = field(default_factory=pd.DataFrame)
    merges: dict[str, str] = field(default_factory=dict)
    table: pd.DataFrame | None = None

    @property
    def link_count(self) -> int:
        return sum(map(len, self.links.values()))
