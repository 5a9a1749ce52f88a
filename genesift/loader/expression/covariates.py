"""A column of a sample sheet as a factor, such as a batch, or as a number, such as an age."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from genesift.errors import GenesiftError
from genesift.genes.columns import plain
from genesift.loader.layout import MISSING
from genesift.loader.numbers import NotANumber, parse_numbers
from genesift.loader.table import LOOKS_NUMERIC, listed

STATED = re.compile(r"(?i)(.+):\s*(factor|number)")
LABELS = re.compile(
    r".*(batch|lane|plate|run|flowcell|chip|slide|site|cent(er|re)|litter|cage|pair|patient|donor|subject|individual"
    r"|rep(licate)?|date|sex|gender|cohort|pool)(id|no|nr|num|number)?"
)
AMOUNTS = re.compile(r"age.*|.*age(years?|months?|weeks?|days?)|rin|pmi|bmi|weight|dose|purity|(pc|sv|w)\d+")


def split_kind(asked: str) -> tuple[str, str | None]:
    """'batch:factor' says what a column of numbers is."""
    found = STATED.fullmatch(asked.strip())
    return (found[1], found[2].lower()) if found else (asked, None)


def covariate(sheet: str, name: str, cells: pd.Series, kind: str | None) -> pd.Series:
    """Categories or floats. Numbers are labels if the heading says so, or if they count up and each is repeated."""
    if (is_blank := cells.isin(MISSING)).any():
        raise GenesiftError(f"{sheet}: no {name} is given for {listed(list(cells.index[is_blank]))}.")
    is_numeric = cells.map(lambda cell: bool(LOOKS_NUMERIC.fullmatch(cell)))
    is_label, is_amount = (bool(pattern.fullmatch(plain(name))) for pattern in (LABELS, AMOUNTS))
    if kind == "factor" or (kind is None and (is_label or is_numeric.mean() < 0.5)):
        return cells.astype("category")
    try:
        numbers = parse_numbers(pa.array(cells.tolist(), pa.string()))
    except NotANumber as fault:
        advice = f"If the column holds labels, write ‹covariate={name}:factor›."
        raise GenesiftError(f"{sheet}: the {name} '{cells.iloc[fault.position]}' {fault.cause} {advice}") from None
    if not np.isfinite(numbers).all():
        raise GenesiftError(f"{sheet}: every {name} must be a finite number.")
    levels, counts = np.unique(numbers, return_counts=True)
    are_codes = levels[0] in (0, 1) and (np.diff(levels) == 1).all() and counts.min() > 1
    return pd.Series(numbers, cells.index).astype("category" if are_codes and not (kind or is_amount) else float)
