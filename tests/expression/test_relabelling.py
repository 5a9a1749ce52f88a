import numpy as np
import pytest

from genesift.expression.relabelling import groups_stand_out

IS_CASE = np.arange(10) < 5


def people(random):
    """Each sample has genes of its own that stand out, and all share a few strong factors."""
    return random.standard_t(3, (500, 10)) * 0.2 + random.normal(0, 0.3, (500, 3)) @ random.normal(size=(3, 10))


@pytest.mark.parametrize("patients", [None, np.arange(10) % 5])
def test_arbitrary_groups_seldom_stand_out_and_one_lost_gene_is_enough(patients):
    random = np.random.default_rng(0)
    assert sum(groups_stand_out(people(random), IS_CASE, patients) for _ in range(100)) <= 12
    logs = people(random)
    logs[3] = random.normal(8, 0.1, 10) - 8 * IS_CASE
    assert groups_stand_out(logs, IS_CASE, patients)
