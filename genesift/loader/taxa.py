"""Columns that say which species each row is of."""

import pandas as pd

from genesift.genes.spellings import unformatted
from genesift.model.species import STRAINS


def taxa_in(column: pd.Series, pattern: str = r"([0-9]{1,9})") -> pd.Series:
    """The taxon id that each cell of a categorical column holds, or 0."""
    found = (
        column.cat.categories.to_series().astype(str).map(unformatted).astype(str).str.extract(pattern, expand=False)
    )
    taxa = pd.to_numeric(found).fillna(0).astype("int32").replace(STRAINS).tolist()
    return pd.Series(pd.Series([*taxa, 0], dtype="int32").to_numpy()[column.cat.codes], index=column.index)
