"""Numbers that a source gives for each gene, such as its expression in tissues."""

import numpy as np
import pandas as pd

from genesift.arrays import Integers
from genesift.genes.catalogue import best_rows
from genesift.genes.ids import ids_of_side
from genesift.genes.resolver import Matches, Resolver


def values_by_gene(rows: pd.DataFrame, resolver: Resolver) -> pd.DataFrame:
    """The numbers of each gene that has a row, indexed by its position in the resolver."""
    matches = resolver.resolve(ids_of_side(rows, "gene"))
    chosen = fullest_rows(rows, matches)
    return _numbers(rows).iloc[chosen].set_axis(matches.gene[chosen])


def fullest_rows(rows: pd.DataFrame, matches: Matches) -> Integers:
    """One row for each gene: of the surest matches, that with the fewest gaps, and then with the largest values."""
    numbers = _numbers(rows).to_numpy()
    return best_rows(matches, np.isnan(numbers).sum(axis=1), -np.nansum(numbers, axis=1))


def _numbers(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.select_dtypes(["float32", "float64"])
