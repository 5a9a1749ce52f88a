"""The ids in a file, before it is known which of its columns names the genes."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import pandas as pd

from genesift.arrays import Flags, Integers
from genesift.genes.columns import GENE_COLUMNS

WHOLE_NUMBER = re.compile(r"'?\d+(\.0)?|\d{1,3}([,\s']\d{3})+|\d(\.\d+)?[eE]\+0?\d")


@dataclass(frozen=True, eq=False)
class Ids:
    """A row for each row of the file `name`, and a column for each that could hold its ids, the likeliest first.

    `stated` is set if the user or the format says that these columns hold the ids. `platform` and `taxon` are
    set if the file names its array and its species.
    """

    name: str
    columns: pd.DataFrame
    stated: bool = False
    platform: str | None = None
    taxon: int | None = None

    def __len__(self) -> int:
        return len(self.columns)

    def take(self, rows: Integers | Flags | slice) -> "Ids":
        return replace(self, columns=self.columns.iloc[rows])

    def mostly_like(self, pattern: str, share: float = 0.5) -> bool:
        """Whether most cells of some column start with the pattern."""
        some = self.columns.iloc[:: len(self) // 200 + 1].astype(object)
        return any(mostly(cells.dropna().map(str), re.compile(pattern).match, share) for _, cells in some.items())


def mostly(cells: Iterable[str], test: Callable[[str], object], share: float = 0.5) -> bool:
    passed = [bool(test(cell)) for cell in cells]
    return sum(passed) > share * len(passed)


def ids_of_side(frame: pd.DataFrame, side: str) -> pd.DataFrame:
    """A reader's columns of ids for one gene of each row: for the side `a`, `a.entrez`, `a.symbol` and so on."""
    names = {f"{side}.{kind}": kind for kind in GENE_COLUMNS if f"{side}.{kind}" in frame}
    return frame[list(names)].rename(columns=names)
