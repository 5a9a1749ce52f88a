import numpy as np
import pytest
from scipy import sparse
from scipy.stats import norm

from genesift.ranking.network import Network, Response
from genesift.ranking.network.signal import check_table, coherence

GENES = 3000


@pytest.fixture(scope="module")
def network():
    """Thirty cliques of a hundred genes."""
    return Network.from_matrix(sparse.kron(sparse.eye_array(30), np.ones((100, 100))))


def table(statistic):
    return Response(statistic / 4, 2 * norm.sf(np.abs(statistic)), statistic)


def test_tables_without_a_change_fail_and_one_changed_gene_is_enough(network):
    tables = np.random.default_rng(0).normal(size=(40, GENES))
    assert sum("no better than chance" in "".join(check_table(network, table(each)).notes) for each in tables) >= 36
    tables[0, 7] = 9
    assert check_table(network, table(tables[0])).trust == 1


def test_a_table_fails_once_its_rows_are_shuffled(network):
    random = np.random.default_rng(0)
    statistic = random.normal(size=GENES) * np.where(np.arange(GENES) < 300, 6, 1)
    assert check_table(network, table(statistic)).notes == ()
    assert "belong to its gene" in check_table(network, table(random.permutation(statistic))).notes[0]
    shuffled = [coherence(network, table(random.permutation(statistic))) for _ in range(100)]
    assert (np.mean(shuffled), np.std(shuffled)) == pytest.approx((0, 1), abs=0.25)
