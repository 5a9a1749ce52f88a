"""A file's rows on their way into the graph, with an account of those that fall out."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from genesift.genes.ids import Ids, ids_of_side
from genesift.model.kinds import KINDS, Shape

# Beside the genes' ids, these columns tell the user which row was dropped.
NAMING_COLUMNS = {
    "id",
    "accession",
    *(kind.link.column for kind in KINDS.values() if kind.shape in (Shape.SETS, Shape.ANNOTATIONS)),
}


@dataclass
class Rows:
    """The rows that are still in, and those that were dropped, by reason.

    `frame` is indexed by line. The ids of a row's gene are in columns such as `gene.symbol` or `a.entrez`.

    A plain list leaves those out, and has the columns that could hold its genes in `undecided`.
    """

    frame: pd.DataFrame
    dropped: dict[str, pd.DataFrame] = field(default_factory=dict)
    version: str | None = None
    undecided: Ids | None = None

    @classmethod
    def of(cls, genes: dict[str, pd.DataFrame], **columns: Any) -> "Rows":
        sides = [ids.add_prefix(f"{side}.") for side, ids in genes.items()]
        return cls(pd.concat(sides, axis=1).assign(**columns))

    def ids(self, side: str) -> pd.DataFrame:
        return ids_of_side(self.frame, side)

    def drop(self, where: ArrayLike, reason: str) -> None:
        where = np.asarray(where, dtype=bool)
        if where.any():
            shown = [name for name in self.frame.columns if "." in name or name in NAMING_COLUMNS]
            gone = self.frame.loc[where, shown]
            self.dropped[reason] = pd.concat([self.dropped[reason], gone]) if reason in self.dropped else gone
            self.frame = self.frame[~where]

    @property
    def drop_counts(self) -> dict[str, int]:
        return {reason: len(rows) for reason, rows in self.dropped.items()}

    def dropped_table(self) -> pd.DataFrame:
        """Each dropped row's line, the reason, and the ids in it."""
        parts = [rows.assign(reason=reason) for reason, rows in self.dropped.items()]
        table = pd.concat(parts).sort_index(kind="stable") if parts else pd.DataFrame(columns=["reason"])
        return table[["reason", *table.columns.drop("reason")]].rename_axis("line").reset_index()
