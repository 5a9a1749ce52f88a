import numpy as np
import pytest

from genesift.errors import GenesiftError
from genesift.ranking.network import Response

LOG2FC, PVALUE, STATISTIC = [2, -1, 0.5, np.nan], [0.01, 0.05, np.nan, np.nan], [1, -3, 2, np.nan]


@pytest.mark.parametrize(
    ("columns", "measure", "values"),
    [
        ({"log2fc": LOG2FC, "pvalue": PVALUE}, "significant", [2, 0, 0, 0]),
        ({"log2fc": LOG2FC, "pvalue": [np.nan] * 4, "statistic": STATISTIC}, "log2", [2, 1, 0.5, 0]),
        ({"log2fc": LOG2FC, "statistic": STATISTIC, "stat_threshold": 1.3}, "significant", [0, 1, 0.5, 0]),
        ({"log2fc": LOG2FC, "statistic": STATISTIC, "measure": "statistic"}, "statistic", [1, 3, 2, 0]),
        ({"statistic": STATISTIC}, "statistic", [1, 3, 2, 0]),
    ],
)
def test_measures(columns, measure, values):
    response = Response(**columns)
    assert response.measure == measure
    assert response.values[:, 0].tolist() == values
    assert response.measured[:, 0].tolist() == [True, True, True, False]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"log2fc": LOG2FC, "statistic": STATISTIC, "measure": "significant"}, "`stat_threshold`"),
        ({"log2fc": LOG2FC, "measure": "statistic"}, "This table can give log2"),
        ({"log2fc": LOG2FC, "measure": "fold"}, "no measure 'fold'"),
        ({"log2fc": LOG2FC, "stat_threshold": 2}, "needs a test statistic"),
        ({"log2fc": LOG2FC, "statistic": STATISTIC, "stat_threshold": -2}, "0 or more"),
        ({"log2fc": LOG2FC, "pvalue": STATISTIC}, "outside 0 to 1"),
        ({"log2fc": LOG2FC, "pvalue": [0.1]}, "same genes"),
        ({"log2fc": LOG2FC, "candidates": [0, 2]}, "one flag for each"),
        ({"log2fc": [np.inf]}, "infinite"),
        ({"log2fc": ["high"]}, "must hold numbers"),
        ({"log2fc": [np.nan]}, "nothing to rank"),
    ],
)
def test_what_a_table_cannot_give_is_refused(columns, message):
    with pytest.raises(GenesiftError, match=message):
        Response(**columns)
