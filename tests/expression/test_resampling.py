from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from genesift.errors import GenesiftError
from genesift.expression.resampling import draw_rounds, resample
from genesift.model.specs import Resampling

IS_CASE, PATIENTS = np.arange(60) < 30, np.arange(60) % 30


def all_pairs(genes, of):
    return sparse.csr_array(np.triu(np.outer(*[np.arange(of) < genes] * 2), 1))


@pytest.fixture(scope="module")
def counts():
    """Genes 0 to 9 are up in the cases, and genes 10 to 19 move together in the cases alone."""
    rng = np.random.default_rng(0)
    logs = rng.normal(0, 0.2, (300, 60)) + rng.uniform(5, 8, (300, 1))
    logs[:10, IS_CASE] += 1.5
    logs[10:20, IS_CASE] += rng.normal(0, 0.8, 30)
    return rng.poisson(np.exp(logs)).astype(float)


@pytest.mark.parametrize("paired", [False, True])
def test_finds_the_planted_genes_and_pairs(counts, paired):
    steps = []
    found = resample(
        counts,
        IS_CASE,
        all_pairs(60, 300),
        patients=PATIENTS,
        paired=paired,
        settings=Resampling(rounds=5),
        advance=steps.append,
    )
    assert found.deg[:10].all()
    assert found.deg[20:].sum() <= 2
    assert found.dee[10:20, 10:20].nnz >= 42
    assert found.dee.nnz <= 55
    assert (found.table["log2fc"][:10] > 1.5).all()
    assert sum(steps) == 5


def test_stricter_stability_keeps_a_subset(counts):
    loose, strict = (
        resample(
            counts,
            IS_CASE,
            all_pairs(60, 300),
            settings=Resampling(4, max_padj=0.9, max_local_fdr=0.9, gene_stability=share, pair_stability=share),
        )
        for share in (0.25, 1)
    )
    assert (strict.deg <= loose.deg).all()
    assert strict.deg.sum() < loose.deg.sum()
    assert (strict.dee > loose.dee).nnz == 0
    assert strict.dee.nnz < loose.dee.nnz


def test_rounds_are_seeded_and_keep_a_patients_samples_together():
    is_case, patients = np.append(IS_CASE, [True] * 10), np.append(PATIENTS, np.arange(100, 110))
    draws = np.array(draw_rounds(is_case, patients, Resampling()))
    np.testing.assert_array_equal(draws[:, :30], draws[:, 30:60])
    assert set(draws[:, is_case].sum(axis=1)) == {32}
    assert set(draws[:, ~is_case].sum(axis=1)) == {24}
    assert len(np.unique(draws, axis=0)) == 30
    assert np.array_equal(draws, draw_rounds(is_case, patients, Resampling()))
    assert not np.array_equal(draws, draw_rounds(is_case, patients, Resampling(seed=1)))


def test_five_samples_a_group_are_enough_and_four_are_not():
    example = files("genesift") / "example"
    samples = pd.read_csv(example / "brca.samples.tsv", sep="\t")
    counts = pd.read_csv(example / "brca.counts.tsv.gz", sep="\t", nrows=2000)[samples["sample"]].to_numpy()
    is_case, pairs = (samples["group"] == "tumour").to_numpy(), all_pairs(300, 2000)
    assert resample(counts, is_case, pairs, settings=Resampling(rounds=2)).deg.sum() > 50
    with pytest.raises(GenesiftError, match="too small for correlations"):
        resample(counts[:, 1:], is_case[1:], pairs)


@pytest.mark.parametrize("setting", [{"rounds": 0}, {"seed": -1}, {"fraction": 80}, {"max_padj": float("nan")}])
def test_bad_settings_are_refused(setting):
    with pytest.raises(GenesiftError, match=next(iter(setting))):
        Resampling(**setting)


def test_a_paired_design_needs_patients(counts):
    with pytest.raises(GenesiftError, match="patient"):
        resample(counts, IS_CASE, all_pairs(60, 300), paired=True)
