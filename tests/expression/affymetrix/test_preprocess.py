from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genesift.errors import GenesiftError
from genesift.expression.affymetrix import METHODS, preprocess
from genesift.expression.affymetrix.gcrma import probe_affinities
from genesift.expression.affymetrix.rma import median_polish, quantile_normalise
from genesift.loader.affymetrix import read_arrays

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture(scope="module")
def probes():
    return read_arrays(sorted(FIXTURES.glob("affy.*.CEL.gz")), probes=FIXTURES / "affy.probe_tab.gz")


@pytest.mark.parametrize("method", ["rma", "mas5"])
def test_agrees_with_r(probes, method):
    expected = pd.read_csv(FIXTURES / f"affy.{method}.r.tsv", sep="\t", index_col=0)
    np.testing.assert_allclose(preprocess(method, probes), expected.loc[list(probes.probe_sets)], atol=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_array_order_does_not_matter_and_input_is_kept(probes, method):
    before = probes.pm.copy()
    backwards = preprocess(method, replace(probes, pm=probes.pm[:, ::-1], mm=probes.mm[:, ::-1]))
    np.testing.assert_allclose(backwards[:, ::-1], preprocess(method, probes))
    np.testing.assert_array_equal(probes.pm, before)


@pytest.mark.parametrize(
    ("method", "change", "message"),
    [
        ("plier", {}, "rma, mas5, gcrma"),
        ("mas5", {"mm": None}, "mismatch"),
        ("mas5", {"shape": (620, 62)}, "16 zones"),
        ("gcrma", {"sequences": None}, "`probes`"),
        ("rma", {"pm": np.ones((1922, 3))}, "background"),
    ],
)
def test_refusals(probes, method, change, message):
    with pytest.raises(GenesiftError, match=message):
        preprocess(method, replace(probes, **change))


@given(st.integers(0, 10**6), st.integers(1, 12), st.integers(1, 6))
def test_polish_recovers_additive_effects(seed, size, arrays):
    rng = np.random.default_rng(seed)
    levels, affinities = rng.normal(8, 2, (5, 1, arrays)), rng.normal(size=(5, size, 1))
    np.testing.assert_allclose(median_polish(levels + affinities), levels[:, 0] + np.median(affinities, axis=1))


def test_quantile_normalisation_shares_ties():
    values = np.array([[1.0, 30], [3, 10], [3, 50]])
    quantile_normalise(values)
    np.testing.assert_allclose(values, [[5.5, 16.5], [21.5, 5.5], [21.5, 26.5]])


def test_affinities_learnt_on_mismatches_carry_over_to_perfect_matches():
    sequences = np.random.default_rng(0).integers(0, 4, (2000, 25))
    effects = np.outer([-1, 2, 0.5, 0], 1 - np.linspace(-1, 1, 25) ** 2)
    mismatched = np.where(np.arange(25) == 12, 3 - sequences, sequences)
    truth = [effects[bases, np.arange(25)].sum(axis=1) for bases in (sequences, mismatched)]
    np.testing.assert_allclose(probe_affinities(sequences, truth[1]), truth, atol=1e-8)


def test_spiked_fold_changes_lead_and_gcrma_compresses_them_less(data):
    folder = data / "expression" / "cel" / "HG_U95A_spikein"
    amounts = pd.read_csv(folder / "sampleinfo.txt", sep="\t", index_col=0)
    arrays = read_arrays([folder / name for name in amounts.index], probes=folder / "HG-U95Av2_probe_tab.gz")
    doubled = amounts.columns[(amounts.iloc[3] == 2 * amounts.iloc[0])]
    bias = {}
    for method in ("rma", "gcrma"):
        changes = pd.Series(preprocess(method, arrays) @ np.repeat([-1 / 3, 1 / 3], 3), arrays.probe_sets)
        assert changes.abs().nlargest(20).index.isin(amounts.columns).sum() >= 8
        bias[method] = abs(changes[doubled].mean() - 1)
    assert bias["gcrma"] < bias["rma"]
