"""Genes and pairs that differ between two groups in most subsamples: Eq. 1–10 of Su et al. 2018."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped, unused-ignore]

from genesift.arrays import Flags, Floats, Integers
from genesift.errors import GenesiftError
from genesift.expression.deseq2 import deseq2, size_factors
from genesift.expression.design import checked_blocks, independent_terms
from genesift.expression.local_fdr import fit_local_fdr
from genesift.expression.pairs import MIN_SAMPLES, PairBlocks, differential_correlation
from genesift.model.specs import Resampling


@dataclass(frozen=True, eq=False)
class Resampled:
    """DESeq2's `table` and `log_expression` for the whole cohort, and its differential genes and pairs."""

    table: pd.DataFrame
    expression: Floats
    deg: Flags
    dee: sparse.csr_array


def resample(
    counts: Floats,
    is_case: Flags,
    pairs: sparse.csr_array,
    *,
    patients: Integers | None = None,
    paired: bool = False,
    covariates: Floats | None = None,
    settings: Resampling = Resampling(),
    advance: Callable[[float], None] = lambda _: None,
) -> Resampled:
    """Test the rows of `counts`, genes × samples, and `pairs` of them, an upper triangle, in every round.

    The samples of one of `patients` are drawn together, and `paired` also puts the patient in DESeq2's
    design. `covariates` are in that design too, and do not touch the correlations.
    `advance` is called with 1 after each round.
    """
    if paired and patients is None:
        raise GenesiftError("A paired design needs each sample's patient: name that column of the sample sheet.")
    draws = draw_rounds(is_case, patients, settings)
    blocks = PairBlocks.of(pairs)
    gene_votes, pair_votes = np.zeros(len(counts), dtype=np.int32), np.zeros(pairs.nnz, dtype=np.int32)

    def test_genes(samples: Flags) -> pd.DataFrame:
        own = patients[samples] if paired and patients is not None else None
        if covariates is None:
            return deseq2(counts[:, samples], is_case[samples], own)
        terms = independent_terms(covariates[samples], checked_blocks(is_case[samples], own), is_case[samples])
        return deseq2(counts[:, samples], is_case[samples], own, terms)

    def test_pairs(samples: Flags) -> Flags:
        z = differential_correlation(log_expression(counts[:, samples]), is_case[samples], blocks)
        limit = settings.max_local_fdr
        return fit_local_fdr(z, empirical_null=settings.empirical_null, limit=limit).at_most(z, limit)

    # BLAS rounds differently as it splits a product among more threads, so each test keeps to one.
    with threadpool_limits(1, user_api="blas"), ThreadPoolExecutor(1) as beside:
        table = test_genes(np.ones_like(is_case))
        for samples in draws:
            called = beside.submit(test_pairs, samples)
            gene_votes += test_genes(samples)["padj"].fillna(1.0).to_numpy() <= settings.max_padj
            pair_votes += called.result()
            advance(1)
    deg = gene_votes / settings.rounds >= settings.gene_stability
    stable = pair_votes / settings.rounds >= settings.pair_stability
    dee = sparse.csr_array((stable, pairs.indices, pairs.indptr), shape=pairs.shape, copy=True)
    dee.eliminate_zeros()
    return Resampled(table, log_expression(counts), deg, dee)


def log_expression(counts: Floats) -> Floats:
    """log2(normalised count + 1)."""
    return np.log2(counts / size_factors(counts) + 1)


def draw_rounds(is_case: Flags, patients: Integers | None, settings: Resampling) -> list[Flags]:
    """The samples of each round, drawn without replacement.

    Patients are drawn, not samples, and separately from those with cases only, controls only, and both.
    """
    patient = np.arange(len(is_case)) if patients is None else np.unique(patients, return_inverse=True)[1]
    kind = (np.bincount(patient, is_case) > 0) + 2 * (np.bincount(patient, ~is_case) > 0)
    strata = [np.flatnonzero(kind == value) for value in np.unique(kind)]
    rng = np.random.default_rng(settings.seed)
    draws = []
    for _ in range(settings.rounds):
        drawn = [rng.permutation(each)[: int(settings.fraction * len(each) + 0.5)] for each in strata]
        draws.append(np.isin(patient, np.concatenate(drawn)))
    fewest = min(np.sum(draw & group) for draw in draws for group in (is_case, ~is_case))
    if fewest < MIN_SAMPLES:
        raise GenesiftError(
            f"The groups are too small for correlations: drawing {settings.fraction:.0%} of {is_case.sum()} "
            f"cases and {(~is_case).sum()} controls leaves {fewest}, and a group needs {MIN_SAMPLES}. "
            "Add samples, raise the fraction, or use the method consensus, which needs no correlations."
        )
    return draws
