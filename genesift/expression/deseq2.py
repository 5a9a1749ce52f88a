"""Differential expression of counts: PyDESeq2's pipeline on a compiled backend.

Love, Huber and Anders (2014), Genome Biology 15:550; Muzellec et al. (2023), Bioinformatics 39:btad547.
"""

from typing import Any

import numpy as np
import pandas as pd
from pydeseq2.dds import DeseqDataSet
from pydeseq2.ds import DeseqStats
from pydeseq2.utils import lowess, mean_absolute_deviation
from scipy.special import fdtri
from scipy.stats import trim_mean

from genesift.arrays import Flags, Floats, Integers
from genesift.errors import GenesiftError
from genesift.expression.deseq2_backend import MIN_MU, BlockInference
from genesift.expression.design import checked_blocks
from genesift.expression.dispersion_prior import parametric_trend, prior_variance
from genesift.expression.fdr import benjamini_hochberg
from genesift.expression.negative_binomial import FLAT_DISPERSION

FILTER_FDR = 0.05
MIN_REFERENCE_GENES = 10
# Samples with one row of the design that DESeq2 needs to call a count an outlier, and to replace it.
MIN_TO_FLAG, MIN_TO_REPLACE = 3, 7
OUTLIER_QUANTILE = 0.99


def deseq2(
    counts: Floats, is_case: Flags, patients: Integers | None = None, covariates: Floats | None = None
) -> pd.DataFrame:
    """DESeq2's Wald test of case against control for each row of a genes × samples matrix.

    The columns are `mean`, `log2fc`, `pvalue`, `padj` and `statistic`. Counts are rounded. As in R, a gene
    without reads has only its mean, one with an outlier that cannot be replaced has no p-value, and one
    removed by independent filtering has no padj.
    """
    backend = BlockInference(checked_blocks(is_case, patients), is_case, covariates)
    whole = _whole_counts(counts)
    expressed = np.flatnonzero(whole.any(axis=1))
    fit = _DataSet(whole[expressed], backend)
    del whole
    fit.deseq2()
    table = _wald_tests(fit).set_axis(expressed).reindex(range(len(counts))).fillna({"mean": 0.0})
    table.insert(3, "padj", independent_filtering(table["mean"].to_numpy(), table["pvalue"].to_numpy()))
    return table


def size_factors(counts: Floats) -> Floats:
    """Each sample's median ratio to the genes' geometric means, over the genes that have no zero.

    Where hardly any gene is without a zero, the ratios are those of each sample's positive counts, and the
    factors are scaled to a geometric mean of 1 (DESeq2's "poscounts").
    """
    positive = counts > 0
    if (empty := np.flatnonzero(~positive.any(axis=0))).size:
        raise GenesiftError(
            f"Sample {empty[0] + 1} of the {counts.shape[1]} compared has no reads at all. "
            "Remove it from the sample sheet."
        )
    complete, expressed = positive.all(axis=1), positive.any(axis=1)
    if complete.sum() >= min(MIN_REFERENCE_GENES, expressed.sum()):
        logs = np.log(counts[complete].T, order="C")
        ratios = np.sort(logs - logs.mean(axis=0))  # vectorised, and so faster than np.median's selection
        return np.asarray(np.exp((ratios[:, ratios.shape[1] // 2] + ratios[:, ~(ratios.shape[1] // 2)]) / 2))
    logs = np.log(np.where(positive, counts, 1))
    ratios = logs - logs.mean(axis=1, keepdims=True)
    medians = np.array([np.median(ratio[seen]) for ratio, seen in zip(ratios.T, positive.T, strict=True)])
    return np.asarray(np.exp(medians - medians.mean()))


def independent_filtering(means: Floats, p: Floats) -> Floats:
    """Adjust p over the genes above the lowest cut on the mean that gives nearly the most discoveries."""
    silent = np.mean(means == 0)
    quantiles = np.linspace(silent, 0.95 if silent < 0.95 else 1, 50)
    cuts = np.quantile(means, quantiles)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    ascending, their_means = p[order], means[order]
    found = np.array([_discoveries(ascending[their_means >= cut]) for cut in cuts])
    chosen = 0
    if found.max() > 10:
        smooth = lowess(quantiles, found, frac=1 / 5)
        noise = np.sqrt(np.mean((found - smooth)[found > 0] ** 2))
        chosen = int(np.argmax(found > smooth.max() - noise))
    return benjamini_hochberg(np.where(means >= cuts[chosen], p, np.nan))


def _discoveries(ascending: Floats) -> int:
    passing = np.flatnonzero(ascending * len(ascending) < FILTER_FDR * np.arange(1, len(ascending) + 1))
    return int(passing[-1]) + 1 if passing.size else 0


def _whole_counts(counts: Floats) -> Integers:
    if (bad := np.count_nonzero(~((counts >= 0) & (counts < 2.0**53)))) > 0:
        raise GenesiftError(
            f"Counts cannot be negative, missing or infinite, and {bad:,} of these values are. "
            "If they are not counts, give ‹scale=linear› or ‹scale=log›."
        )
    whole = np.rint(counts).astype(np.int64, order="C")
    if not whole.any():
        raise GenesiftError("Every count rounds to zero. If they are not counts, give ‹scale=linear› or ‹scale=log›.")
    return whole


def _wald_tests(fit: DeseqDataSet) -> pd.DataFrame:
    effects = fit.varm["LFC"]
    contrast = (effects.columns == "case").astype(float)
    tests = DeseqStats(fit, contrast, inference=fit.inference, quiet=True)
    tests.run_wald_test()
    return pd.DataFrame(
        {
            "mean": tests.base_mean,
            "log2fc": effects["case"] / np.log(2),
            "pvalue": tests.p_values.mask(fit.cooks_outlier()),
            "statistic": tests.statistics,
        }
    )


class _DataSet(DeseqDataSet):  # type: ignore[misc]
    """PyDESeq2's data set, for genes that all have reads.

    The steps replaced are those that `Inference` does not reach, and that either walk the genes one by one
    in pandas or differ from R's DESeq2 enough to change which genes are called.
    """

    def __init__(self, counts: Integers, backend: BlockInference) -> None:
        genes, samples = (pd.RangeIndex(size).astype(str) for size in counts.shape)
        terms = [*map(str, range(backend.design.shape[1] - 1)), "case"]
        replicates = np.bincount(backend.cells.of_sample)[backend.cells.of_sample]
        super().__init__(
            counts=pd.DataFrame(counts.T, samples, genes, copy=False),
            metadata=pd.DataFrame(index=samples),
            design=pd.DataFrame(backend.design, samples, terms),
            inference=backend,
            min_mu=MIN_MU,
            refit_cooks=replicates.max() >= MIN_TO_REPLACE,
            min_replicates=MIN_TO_REPLACE,
            low_memory=True,
            quiet=True,
        )
        self.is_replicated = replicates >= MIN_TO_FLAG

    def fit_size_factors(self, **_: Any) -> None:
        self.obs["size_factors"] = factors = size_factors(self.X.T)
        self.layers["normed_counts"] = self.X / factors[:, None]
        self.var["_normed_means"] = self.layers["normed_counts"].mean(axis=0)

    def fit_dispersion_trend(self) -> None:
        means, dispersions = self.var[["_normed_means", "genewise_dispersions"]].to_numpy().T
        varied = dispersions >= FLAT_DISPERSION
        trend = parametric_trend(means[varied], dispersions[varied], self.inference)
        if trend is None:
            trend = np.array([trim_mean(dispersions[varied], 0.001) if varied.any() else self.min_disp, 0])
        self.uns.update(disp_function_type="parametric", trend_coeffs=trend)
        self.var["fitted_dispersions"] = self.disp_function(means)

    def fit_dispersion_prior(self) -> None:
        dispersions, trend = self.var[["genewise_dispersions", "fitted_dispersions"]].to_numpy().T
        residuals = np.log(dispersions / trend)[dispersions >= FLAT_DISPERSION]
        spread = mean_absolute_deviation(residuals) ** 2 if residuals.size else 0.0
        variance = prior_variance(residuals, spread, self.n_obs - self.inference.design.shape[1])
        self.uns.update(_squared_logres=spread, prior_disp_var=np.float64(variance))

    def calculate_cooks(self) -> None:
        if self.is_replicated.any():
            # A sample that is alone in its batch is fitted exactly, and has no distance.
            with np.errstate(divide="ignore", invalid="ignore"):
                super().calculate_cooks()
            np.nan_to_num(self.layers["cooks"], copy=False, posinf=0)

    def cooks_outlier(self) -> Flags:
        if not self.is_replicated.any():
            return np.zeros(self.n_vars, bool)
        samples, terms = self.inference.design.shape
        if terms == 2:
            return np.asarray(super().cooks_outlier())
        # PyDESeq2 spares an outlier if three samples have more reads. R does so only for two plain groups.
        distances = self.layers.get("replace_cooks", self.layers["cooks"])[self.is_replicated]
        return np.asarray((distances > fdtri(terms, samples - terms, OUTLIER_QUANTILE)).any(axis=0))
