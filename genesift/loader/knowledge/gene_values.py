"""Numbers for each gene: expression in tissues, as from GTEx, and constraint, as from gnomAD."""

import numpy as np
import pandas as pd

from genesift.loader.document import Document
from genesift.loader.expression import matrix
from genesift.loader.knowledge.options import Options
from genesift.loader.rows import Rows
from genesift.loader.table import Table

FEWEST_TISSUES, MOST_TISSUES = 3, 500
LARGEST_LOG = 30
CONSTRAINT_COLUMNS = {
    "loeuf": "loeuf|oelofupper|lofoeciupper",
    "pli": "(lof)?pli",
    "coding_length": "(cds|coding)length",
}


def read_tissues(document: Document, options: Options) -> Rows:
    """Genes × tissues. Linear values, such as TPM, are kept as log2(1 + x)."""
    found = matrix.read_table(document)
    if not FEWEST_TISSUES <= len(found.samples) <= MOST_TISSUES:
        raise document.error(
            f"it has {len(found.samples):,} columns of numbers, and {FEWEST_TISSUES} to {MOST_TISSUES} tissues are "
            "needed. Give one value for each tissue, as in GTEx's file of medians."
        )
    levels, lines = np.where(np.isfinite(found.values), found.values, np.nan), found.ids.columns.index
    if not (levels < 0).any() and (levels > LARGEST_LOG).any():
        levels = np.log2(1 + levels)
    names = [f"{number} {name}" for number, name in enumerate(found.samples, 1)]
    return Rows(pd.DataFrame(levels.astype(np.float32), lines, names), undecided=found.ids)


def read_constraint(document: Document, options: Options) -> Rows:
    """gnomAD's tables of v2 and v4, or any with a LOEUF for each gene."""
    table = Table.read(document, only="|".join([*CONSTRAINT_COLUMNS.values(), "canonical|maneselect"]))
    table.need("LOEUF", CONSTRAINT_COLUMNS["loeuf"])
    positions = {name: table.find(pattern) for name, pattern in CONSTRAINT_COLUMNS.items()}
    values = {name: np.nan if at is None else table.numbers(at) for name, at in positions.items()}
    rows = Rows.of({"gene": table.genes()}, **values)
    if (wrong := (rows.frame[list(values)].lt(0) | rows.frame[list(values)].eq(np.inf)).any(axis=1)).any():
        raise document.error("LOEUF, pLI and the coding length cannot be negative or infinite.", wrong.idxmax())
    if marks := table.find_all("canonical|maneselect"):
        is_marked = [table.text(at).astype("string").str.lower().isin(["true", "yes", "1"]) for at in marks]
        rows.drop(~np.any(is_marked, axis=0), "not the gene's main transcript")
        # v4 marks the main transcripts of both Ensembl and RefSeq, which may differ. MANE Select is the one they share.
        if (mane := table.find("maneselect")) is not None and "gene.symbol" in rows.frame:
            is_mane, symbols = is_marked[marks.index(mane)][rows.frame.index], rows.frame["gene.symbol"].str.upper()
            rows.drop(~is_mane & symbols.isin(symbols[is_mane].dropna()), "not the gene's main transcript")
    rows.drop(rows.frame[list(values)].isna().all(axis=1), "no value")
    return rows
