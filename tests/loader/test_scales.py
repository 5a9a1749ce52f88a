"""Ratios and p-values on every scale that tables have them on, under the headings that programs give them."""

import numpy as np
import pandas as pd
import pytest
from experiment import truth

from genesift.errors import GenesiftError
from genesift.loader.expression.column_groups import Columns
from genesift.loader.expression.results import read_results

GENES = truth()
LOG2, P, T = GENES["log2fc"], GENES["pvalue"], GENES["statistic"]
LN, RATIO, SIZE = LOG2 * np.log(2), 2**LOG2, 2 ** LOG2.abs()
SIGNED, WAY = SIZE * np.sign(LOG2), np.where(LOG2 > 0, "up", "down")

TABLES = {
    "scanpy": {"scores": T, "logfoldchanges": LOG2, "pvals": P, "pvals_adj": GENES["padj"]},
    "Seurat 3": {"p_val": P, "avg_logFC": LN, "pct.1": 0.5, "p_val_adj": GENES["padj"]},
    "Seurat 5": {"p_val": P, "avg_log2FC": LOG2, "p_val_adj": GENES["padj"]},
    "sleuth": {"pval": P, "qval": GENES["padj"], "b": LN, "se_b": 0.1},
    "limma": {"logFC": LOG2, "t": T, "P.Value": P, "adj.P.Val": GENES["padj"], "B": -T},
    "Galaxy": {"Base mean": GENES["mean"], "log2(FC)": LOG2, "StdErr": 0.2, "Wald-Stats": T, "P-value": P},
    "Partek": {
        "p-value(Type)": 0.5,
        "p-value(KO vs. WT)": P,
        "Ratio(KO vs. WT)": RATIO,
        "Fold-Change(KO vs. WT)": SIGNED,
    },
    "IPA": {"Expr Fold Change": SIGNED, "Expr p-value": P, "Expr False Discovery Rate (q-value)": GENES["padj"]},
    "IPA in logs": {"Expr Log Ratio": LOG2, "Expr p-value": P},
    "CLC": {"Log₂ fold change": LOG2, "Fold change": SIGNED, "P-value": P, "FDR p-value": GENES["padj"]},
    "ratio": {"Fold change (KO/WT)": RATIO, "p": P},
    "log10": {"log10 ratio": LOG2 * np.log10(2), "p": P},
    "ln": {"lnFC": LN, "p": P},
    "sign in words": {"FC (abs)": SIZE, "Regulation": WAY, "p": P, "strand": "-"},
    "sign in marks": {"abs_log2FC": LOG2.abs(), "Direction": np.where(LOG2 > 0, "+", "-"), "p": P},
    "sign in the statistic": {"FoldChange": SIZE, "t": T, "p": P},
    "sign twice": {"FoldChange": RATIO, "change": WAY, "p": P},
    "logs headed as linear": {"FoldChange": LOG2, "p": P},
    "ratios headed as logs": {"log2FC": RATIO, "p": P},
    "signed changes headed as logs": {"logFC": SIGNED, "p": P},
    "-log10 p": {"log2FC": LOG2, "-log10(p-value)": -np.log10(P)},
    "log10 p": {"log2FC": LOG2, "log10P": np.log10(P)},
    "-log10 p headed as p": {"log2FC": LOG2, "pvalue": -np.log10(P)},
}


def read(columns, rows=slice(None), **named):
    return read_results(pd.DataFrame({"gene": GENES["symbol"], **columns})[rows], Columns(**named)).values


@pytest.mark.parametrize("form", TABLES)
def test_ratios_and_p_values(form):
    values = read(TABLES[form])
    np.testing.assert_allclose(values["log2fc"], LOG2, atol=1e-9)
    np.testing.assert_allclose(values["pvalue"], P)
    if any(column is GENES["padj"] for column in TABLES[form].values()):
        np.testing.assert_allclose(values["padj"], GENES["padj"])


@pytest.mark.parametrize("ratios", [LOG2, RATIO, SIGNED])
@pytest.mark.parametrize("others", [{}, {"p": P}, {"t": T}])
def test_the_values_settle_the_scale_of_a_named_column(ratios, others):
    np.testing.assert_allclose(read({"effect": ratios, **others}, log2fc="effect")["log2fc"], LOG2, atol=1e-9)


def test_the_values_settle_the_scale_of_named_p_values():
    np.testing.assert_allclose(read({"logFC": LOG2, "y": -np.log10(P)}, pvalue="y")["pvalue"], P)


@pytest.mark.parametrize("rows", [LOG2.abs() > 1, LOG2 > 0.25, LOG2 > 0.58, LOG2 > 1, LOG2 > 0, LOG2 < -1])
@pytest.mark.parametrize("others", [{}, {"p": P}, {"t": T}])
def test_filtered_log_ratios_stay_log_ratios(rows, others):
    np.testing.assert_array_equal(read({"log2FC": LOG2, **others}, rows)["log2fc"], LOG2[rows])


def test_signs_that_cannot_be_read_are_not_ignored():
    with pytest.raises(GenesiftError, match="'Direction' seems to hold their signs, as KO, WT"):
        read({"FC": SIZE, "Direction": np.where(LOG2 > 0, "KO", "WT")})


def test_an_unnamed_last_column_does_not_shift_the_headings(write):
    for columns in (["log2fc", "pvalue", "symbol"], ["entrez", "log2fc"]):
        table = GENES[columns].assign(**{"": range(len(GENES))})
        np.testing.assert_array_equal(read_results(write(table.to_csv(index=False))).values["log2fc"], LOG2)


def test_the_largest_double_is_infinity():
    huge = LOG2.where(LOG2.index > 1, [1.79769e308, -1.79769e308, *LOG2[2:]])
    values = read({"log2(fold_change)": huge, "test_stat": -huge})
    assert values["log2fc"][:2].tolist() == values["statistic"][:2].tolist() == [LOG2.abs().max(), -LOG2.abs().max()]


def test_deseq2s_columns_without_a_header(write):
    table = GENES.assign(error=0.2)[["ensembl", "mean", "log2fc", "error", "statistic", "pvalue", "padj"]]
    results = read_results(write(table.to_csv(sep="\t", header=False, index=False)))
    np.testing.assert_allclose(results.values, GENES[list(results.values)])
    assert "no header" in " ".join(results.notes)
