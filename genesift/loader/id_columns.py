"""The columns of a user's file that could name its genes. `gene_column` chooses among them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import pandas as pd

from genesift.arrays import Flags, Integers
from genesift.loader.columns import id_kind, is_row_names, plain
from genesift.loader.spellings import ENSEMBL_ID
from genesift.loader.table import Table

WHOLE_NUMBER = re.compile(r"'?\d+(\.0)?|\d{1,3}([,\s']\d{3})+|\d(\.\d+)?[eE]\+0?\d")
# Headings of columns that say something about a gene, and do not name it.
ANNOTATIONS = (
    r"chr(om(osome)?)?(name)?|seqnames?|(gene|chrom)?(start|end|stop)|pos(ition)?|strand|width"
    r"|(gene|transcript|effective|eff)?length|(gene)?(bio)?type|cluster|rank|transcriptids|(gene)?(alias(es)?|synonyms?|prev(ious)?)(symbols?|names?)?"
)
# A table with more columns of whole numbers than this holds counts, and those need not all be tried as ids.
MOST_NUMBER_COLUMNS = 10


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


def id_columns(table: Table, among: Iterable[int] | None = None, chosen: str | int | None = None) -> Ids:
    """`among` are the columns that have no other use, and `chosen` is the one that the user named."""
    if chosen is not None:
        return stated_ids(table, [table.chosen(chosen)])
    free = [position for position in (range(table.layout.width) if among is None else among) if table.sample(position)]
    free = [position for position in free if not re.fullmatch(ANNOTATIONS, plain(table.names[position]))] or [
        position for position in free if not table.is_numeric(position)
    ]
    headed = [position for position in free if names_ids(table.names[position])]
    numeric = [position for position in free if table.is_numeric(position)]
    texts = [position for position in free if position not in numeric]
    names = [position for position in texts if position in headed or not _is_prose(table.sample(position))]
    numbers = [position for position in numeric if holds_whole_numbers(table, position)][:MOST_NUMBER_COLUMNS]
    possible = sorted(
        {*headed, *names, *numbers} or texts,
        key=lambda position: (position in numeric, position not in headed and position > 0, position),
    )
    if not possible:
        raise table.lacks("gene ids")
    return replace(stated_ids(table, possible), stated=False)


def stated_ids(table: Table, positions: Iterable[int]) -> Ids:
    cells = {table.label(position): table.text(position, optional=True) for position in positions}
    return Ids(table.document.name, pd.DataFrame(cells), stated=True)


def names_ids(heading: str) -> bool:
    """Whether a heading says that its column holds ids of some kind."""
    return bool(id_kind(heading)) and not is_row_names(heading)


def holds_whole_numbers(table: Table, position: int) -> bool:
    cells = table.sample(position)
    return sum(bool(WHOLE_NUMBER.fullmatch(cell)) for cell in cells) >= 0.9 * len(cells) > 0


def mostly(cells: Iterable[str], test: Callable[[str], object], share: float = 0.5) -> bool:
    passed = [bool(test(cell)) for cell in cells]
    return sum(passed) > share * len(passed)


def _is_prose(cells: list[str]) -> bool:
    return mostly(
        cells, lambda cell: " " in cell and not re.search(r"///|^\S+ \| |\(\d+\)", cell) and not ENSEMBL_ID.search(cell)
    )
