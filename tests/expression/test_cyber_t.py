import numpy as np
import pandas as pd
import pytest
from scipy import stats

from genesift.expression.cyber_t import cyber_t

IS_CASE = np.array([True, True, True, False, False, False, False])


def regularised(values, levels):
    """The formula in pandas: each gene's mean, s̃ and n."""
    frame = pd.DataFrame(values)
    s, n = frame.std(axis=1), frame.count(axis=1)
    s0 = s.iloc[np.argsort(levels)].dropna().rolling(101, center=True, min_periods=1).mean()
    return np.array([frame.mean(axis=1), np.sqrt((10 * s0**2 + (n - 1) * s**2) / (10 + n - 2)), n])


@pytest.mark.parametrize("missing", [0, 0.2])
def test_follows_the_formula(missing):
    rng = np.random.default_rng(0)
    values = rng.normal(np.linspace(4, 12, 400)[:, None], np.linspace(1, 0.1, 400)[:, None], (400, 7))
    values[rng.random(values.shape) < missing] = np.nan
    groups = [regularised(part, pd.DataFrame(part).mean(axis=1).to_numpy()) for part in np.split(values, [3], 1)]
    with np.errstate(divide="ignore", invalid="ignore"):
        t = stats.ttest_ind_from_stats(*groups[0], *groups[1]).statistic
    t[(groups[0][2] < 2) | (groups[1][2] < 2)] = np.nan
    table = cyber_t(values, IS_CASE)
    np.testing.assert_allclose(table["log2fc"], groups[0][0] - groups[1][0])
    np.testing.assert_allclose(table["statistic"], t)
    np.testing.assert_allclose(table["pvalue"], 2 * stats.t.sf(np.abs(t), groups[0][2] + groups[1][2] + 16))


def test_paired_test_is_on_the_differences_within_patients():
    values = np.random.default_rng(0).normal(size=(300, 7))
    mean, s, n = regularised(values[:, :3] - values[:, [5, 4, 3]], values.mean(axis=1))
    table = cyber_t(values, IS_CASE, np.array([1, 2, 3, 3, 2, 1, 9]))
    np.testing.assert_allclose(table["statistic"], mean / s * np.sqrt(n))
    np.testing.assert_allclose(table["pvalue"], 2 * stats.t.sf(table["statistic"].abs(), 11))


@pytest.mark.parametrize("patients", [None, np.array([0, 1, 2, 0, 1, 2, 3])])
def test_noise_gives_no_discoveries(patients):
    table = cyber_t(np.random.default_rng(0).normal(size=(5000, 7)), IS_CASE, patients)
    assert 0.02 < (table["pvalue"] < 0.05).mean() < 0.06
    assert table["padj"].min() > 0.05


def test_constant_and_empty_genes():
    table = cyber_t(np.array([[0.0] * 7, [0.1] * 7, [7.3] * 7, [np.nan] * 7]), IS_CASE)
    np.testing.assert_array_equal(table["pvalue"], [1, 1, 1, np.nan])


def test_the_order_of_the_rows_decides_nothing():
    rng = np.random.default_rng(0)
    values = rng.integers(4, 9, (600, 7)).astype(float)
    order = rng.permutation(600)
    np.testing.assert_allclose(cyber_t(values[order], IS_CASE), cyber_t(values, IS_CASE).iloc[order], rtol=1e-12)
