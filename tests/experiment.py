"""One made-up experiment on 300 real genes of the bundled catalogue, for tests to save in many ways."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, norm

from genesift.workflows.administer.demo import EXAMPLE


@cache
def catalogue():
    """The example's genes that have an Ensembl id of their own, and a symbol of their own."""
    genes = pd.read_csv(EXAMPLE / "genes.gene_info.gz", sep="\t", keep_default_na=False)
    ensembl = genes["dbXrefs"].str.findall(r"ENSG\d+")
    genes = pd.DataFrame({"symbol": genes["Symbol"], "entrez": genes["GeneID"], "ensembl": ensembl.str[0]})
    shared = ensembl.explode()[lambda ids: ids.duplicated(keep=False)].index
    return genes.drop(shared.unique()).dropna().drop_duplicates("symbol", keep=False)


def truth(rows=300, seed=0):
    random = np.random.default_rng(seed)
    log2fc = (random.normal(0, 0.25, rows) + random.normal(0, 2, rows) * (random.random(rows) < 0.2)).round(4)
    statistic = (log2fc / random.uniform(0.2, 0.4, rows)).round(4)
    pvalue = 2 * norm.sf(np.abs(statistic))
    return (
        catalogue()
        .sample(rows, random_state=seed, ignore_index=True)
        .assign(log2fc=log2fc, statistic=statistic, pvalue=pvalue, padj=false_discovery_control(pvalue))
        .assign(mean=random.lognormal(5.5, 1, rows).round(2))
    )


SHEET = pd.DataFrame({"sample": ["WT_1", "WT_2", "WT_3", "KO_1", "KO_2", "KO_3"], "group": [*["WT"] * 3, *["KO"] * 3]})
GROUPS = {"samples": SHEET, "case": "KO", "control": "WT"}


def counts(genes):
    """Genes × the samples of `SHEET`, in even numbers, so that they can be split between two transcripts."""
    means = genes["mean"].to_numpy()[:, None] * 2 ** np.outer(genes["log2fc"], SHEET["group"] == "KO")
    drawn = np.random.default_rng(0).negative_binomial(40, 40 / (40 + means / 2))
    return pd.DataFrame(2 * drawn, columns=SHEET["sample"].tolist())


def measured(ranking, column="log2fc"):
    """The value that each gene of a ranking was given."""
    return ranking.table.dropna(subset="log2fc").set_index("gene")[column].to_dict()


def expected(genes, column="log2fc"):
    return dict(zip(genes["symbol"], genes[column], strict=True))


def save_workbook(path, **sheets):
    with pd.ExcelWriter(path) as writer:
        for name, sheet in sheets.items():
            sheet.to_excel(writer, sheet_name=name, index=False)
    return path
