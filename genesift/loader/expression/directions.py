"""The words for up and down, in a column of a table or in the name of a sheet."""

import re

import numpy as np

from genesift.arrays import Floats
from genesift.genes.columns import plain
from genesift.genes.ids import mostly
from genesift.loader.table import Table

REGULATED = r"(?:[\s_.-]?reg(?:ulat(?:ed|ion))?)?"
UP = rf"up{REGULATED}|increased?|induced|higher|over[\s_-]?expressed|positive|↑"
DOWN = rf"(?:down|dn){REGULATED}|decreased?|repressed|reduced|lower|under[\s_-]?expressed|negative|↓"
NEITHER = re.compile(
    r"(?i)n\.?s\.?|nc|no|na|none|0|unchanged|stable|neutral"
    r"|(not?|non|in)[\s_.-]?(sig(nificant|\.)?|deg?|diff|changed?)?"
)
# A strand is also + or -, and a flag also 1, so these count only under a heading that says what they are.
SIGNS = {"+": 1, "1": 1, "+1": 1, "pos": 1, "-": -1, "−": -1, "-1": -1, "neg": -1}
SIGN_HEADING = re.compile(r"direction|regulat|^sign$|updown|trend")


def split_direction(name: str) -> tuple[int, str]:
    """1, -1 or 0 for a name such as `KO_up`, and what is left of the name."""
    for sign, words in ((1, UP), (-1, DOWN)):
        if found := re.search(rf"(?i)(?<![^\W_])({words})(?![^\W_])", name):
            return sign, f"{name[: found.start()].rstrip(' _.-(')} {name[found.end() :].lstrip(' _.-)')}".strip()
    return 0, name


def is_headed_direction(table: Table, position: int) -> bool:
    return bool(SIGN_HEADING.search(plain(table.names[position])))


def directions_in(table: Table, position: int) -> Floats | None:
    """1, -1 or 0 for each row, if this column says which way the genes move."""
    signs = SIGNS if is_headed_direction(table, position) else {}

    def sign_of(cell: str) -> int | None:
        if NEITHER.fullmatch(cell):
            return 0
        return signs.get(cell.lower()) or split_direction(cell)[0] or None

    if not mostly(table.sample(position) or ["-"], lambda cell: sign_of(cell) is not None, share=0.9):
        return None
    cells = table.text(position, optional=True, missing=("",))
    found = np.array([*(sign_of(cell) or 0 for cell in cells.cat.categories), 0], dtype=float)[cells.cat.codes]
    return found if found.any() else None
