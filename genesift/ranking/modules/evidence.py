"""A few differential partners for each ranked gene: enough to explain a run after its input files are gone."""

import numpy as np
import pandas as pd
from scipy import sparse

from genesift.ranking.modules.contract import ModuleRanking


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
