"""The columns of a user's file that could name its genes. `gene_column` chooses among them."""

import re
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from genesift.genes.columns import id_kind, is_row_names, plain
from genesift.genes.ids import WHOLE_NUMBER, Ids, mostly
from genesift.genes.spellings import ENSEMBL_ID
from genesift.loader.table import Table

# Headings of columns that say something about a gene, and do not name it.
ANNOTATIONS = (
    r"chr(om(osome)?)?(name)?|seqnames?|(gene|chrom)?(start|end|stop)|pos(ition)?|strand|width"
    r"|(gene|transcript|effective|eff)?length|(gene)?(bio)?type|cluster|rank|transcriptids|(gene)?(alias(es)?|synonyms?|prev(ious)?)(symbols?|names?)?"
)
# A table with more columns of whole numbers than this holds counts, and those need not all be tried as ids.
MOST_NUMBER_COLUMNS = 10


def id_columns(table: Table, among: Iterable[int] | None = None, chosen: str | int | None = None) -> Ids:
    """Pick out the columns that could hold gene ids.

    `among` are the columns that have no other use, and `chosen` is the one that the user named.
    """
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


def _is_prose(cells: list[str]) -> bool:
    return mostly(
        cells, lambda cell: " " in cell and not re.search(r"///|^\S+ \| |\(\d+\)", cell) and not ENSEMBL_ID.search(cell)
    )
