"""A few related genes for each ranked gene: enough to explain a run after its input files are gone."""

import numpy as np
import pandas as pd
from scipy import sparse

from genesift.arrays import Flags, Integers
from genesift.ranking.modules.contract import ModuleRanking
from genesift.ranking.modules.sugeno import BLOCK, Ontology


def nearest_known(ontology: Ontology, known: Flags, genes: Integers, count: int = 3) -> pd.DataFrame:
    """Up to `count` rows of `gene`, `known` and `similarity` for each of `genes`, nearest first by S_FMS.

    A gene is not its own neighbour, nor is one that shares no term with it.
    """
    chosen = np.flatnonzero(known)
    best, nearest = np.empty((len(genes), 0)), np.empty((len(genes), 0), dtype=np.int64)
    for start in range(0, len(chosen), BLOCK):
        block = chosen[start : start + BLOCK]
        best = np.hstack([best, ontology.similarity(block)[genes] * (genes[:, None] != block)])
        nearest = np.hstack([nearest, np.broadcast_to(block, (len(genes), len(block)))])
        keep = np.argsort(-best, axis=1, kind="stable")[:, :count]
        best, nearest = np.take_along_axis(best, keep, axis=1), np.take_along_axis(nearest, keep, axis=1)
    row, column = np.nonzero(best)
    return pd.DataFrame({"gene": genes[row], "known": nearest[row, column], "similarity": best[row, column]})


def differential_partners(ranking: ModuleRanking, dee: sparse.csr_array, count: int = 5) -> pd.DataFrame:
    """Up to `count` rows of `gene` and `partner` for each ranked gene, its best ranked partners first.

    `partners` is how many the gene has in all, over every module.
    """
    genes = ranking.genes.index.unique().to_numpy()
    by_rank = sparse.csr_array(dee + dee.T)[genes][:, genes]
    by_rank.sort_indices()
    partners = np.diff(by_rank.indptr)
    row, place = np.nonzero(np.arange(count) < partners[:, None])
    partner = genes[by_rank.indices[by_rank.indptr[row] + place]]
    return pd.DataFrame({"gene": genes[row], "partner": partner, "partners": partners[row]})
