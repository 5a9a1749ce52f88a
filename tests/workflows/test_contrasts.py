"""A file with several contrasts is read one contrast at a time."""

import numpy as np
import pandas as pd
import pytest
from experiment import expected, measured, save_workbook, truth

from genesift.errors import GenesiftError

KO = truth()
OE = KO.assign(**truth(seed=1)[["log2fc", "statistic", "pvalue", "padj"]])


def limma(genes):
    return genes[["symbol", "log2fc", "statistic", "pvalue"]].set_axis(["gene", "logFC", "t", "P.Value"], axis=1)


def stacked(**columns):
    parts = [
        limma(genes).assign(**{name: pair[n] for name, pair in columns.items()}) for n, genes in enumerate([KO, OE])
    ]
    return pd.concat(parts, ignore_index=True).sample(frac=1, random_state=0).to_csv()


def wide(pattern):
    parts = [
        limma(genes).iloc[:, 1:].rename(columns=lambda c, n=name: pattern.format(c, n))
        for name, genes in [("KO", KO), ("OE", OE)]
    ]
    return pd.concat([KO["symbol"], *parts], axis=1).iloc[:, [0, 6, 1, 5, 3, 4, 2]].to_csv(index=False)


def side_by_side(second):
    return pd.concat([limma(KO), second], axis=1).to_csv(index=False)


SORTED_OE = limma(OE).sort_values("P.Value", ignore_index=True)
FILES = {
    "clusters": (stacked(cluster=[0, 1]), "0", "1"),
    "an unfamiliar heading": (stacked(arm=["KO", "OE"]), "KO", "OE"),
    "two columns": (stacked(cell_type=["T", "T"], day=["d1", "d2"]), "T d1", "T d2"),
    "Cuffdiff": (stacked(sample_1=["WT", "WT"], sample_2=["KO", "OE"]), "KO vs WT", "OE vs WT"),
    "suffixes": (wide("{}_{}"), "KO", "OE"),
    "prefixes": (wide("{1}.vs.WT.{0}"), "KO.vs.WT", "OE.vs.WT"),
    "brackets": (wide("{} ({} vs WT)"), "KO vs WT", "OE vs WT"),
    "two header rows": (",KO,,,OE,,\n" + side_by_side(limma(OE).iloc[:, 1:]), "KO", "OE"),
    "centred titles": (",,KO,,,OE,\n" + side_by_side(limma(OE).iloc[:, 1:]), "KO", "OE"),
    "repeated headings": (side_by_side(limma(OE).iloc[:, 1:]), "1", "2"),
    "tables sorted apart": (side_by_side(SORTED_OE), "1", "2"),
    "pandas' numbered headings": (side_by_side(SORTED_OE.add_suffix(".1")), "logFC", "1"),
    "files joined end to end": (limma(KO).to_csv(index=False) + limma(OE).to_csv(index=False), "1", "2"),
}


def assert_is(ranking, genes):
    for ours, theirs in (("log2fc", "log2fc"), ("de_pvalue", "pvalue"), ("statistic", "statistic")):
        assert measured(ranking, ours) == pytest.approx(expected(genes, theirs))


@pytest.mark.parametrize("form", FILES)
def test_contrasts_are_offered_and_each_keeps_its_own_values(rank, write, form):
    text, first, second = FILES[form]
    with pytest.raises(GenesiftError, match=f"holds 2 contrasts: {first}, {second}. Choose with `contrast`"):
        rank(write(text))
    assert_is(rank(write(text), contrast=first.lower()), KO)
    assert_is(rank(write(text), contrast=second), OE)
    assert [ranking.contrast for ranking in rank(write(text), contrast="all")] == [first, second]


def test_a_named_column_brings_its_own_p_values(rank, write):
    assert_is(rank(write(FILES["suffixes"][0]), log2fc_column="logFC_OE"), OE)
    assert_is(rank(write(FILES["repeated headings"][0]), log2fc_column=5), OE)
    with pytest.raises(GenesiftError, match="the columns 2 and 5 are all headed 'logFC'"):
        rank(write(FILES["repeated headings"][0]), log2fc_column="logFC")
    with pytest.raises(GenesiftError, match=r"P.Value_KO is of another contrast than logFC_OE"):
        rank(write(FILES["suffixes"][0]), log2fc_column="logFC_OE", pvalue_column="P.Value_KO")


def test_a_test_of_all_contrasts_together_is_not_given_to_one(rank):
    table = pd.DataFrame(
        {"gene": KO["symbol"], "logFC.KO": KO["log2fc"], "logFC.OE": OE["log2fc"], "PValue": KO["pvalue"]}
    )
    assert rank(table, contrast="OE").table["de_pvalue"].isna().all()
    assert rank(table, contrast="OE", pvalue_column="PValue").table["de_pvalue"].count() == len(KO)


@pytest.mark.parametrize(
    "extra",
    [
        {"group": np.where(KO["pvalue"] > 0.05, "NS", np.where(KO["log2fc"] > 0, "Up", "Down"))},
        {"biotype": np.where(KO["mean"] > 99, "a", "b"), "cluster": 3},
        {"logFC_shrunk": KO["log2fc"] / 2, "logFC SE": 0.3, "FC": 2 ** KO["log2fc"], "GC ratio": 0.4},
    ],
)
def test_what_is_not_a_second_contrast(rank, extra):
    assert_is(rank(limma(KO).assign(**extra)), KO)


def test_seurats_row_names_are_not_genes(rank, write):
    rows = ["KLF1,1,0,KLF1", "MYC,2,0,MYC", "KLF11,-3,1,KLF1", "SOX1,4,1,SOX1", "SOX11,5,2,SOX1", "KLF12,6,2,KLF1"]
    file = write("\n".join([",avg_log2FC,cluster,gene", *rows]))
    found = [measured(ranking) for ranking in rank(file, contrast=[1, 2])]
    assert found == [{"KLF1": -3, "SOX1": 4}, {"SOX1": 5, "KLF1": 6}]


def test_sheets(rank, tmp_path):
    notes = pd.DataFrame({"About": ["Knockout against wild type", "Made with limma"]})
    sheets = {"README": notes, "KO_vs_WT": limma(KO), "OE_vs_WT": limma(OE[:20]), "hits": limma(KO[:9])}
    file = save_workbook(tmp_path / "two.xlsx", **sheets)
    with pytest.raises(GenesiftError, match="2 contrasts: KO_vs_WT, OE_vs_WT"):
        rank(file)
    with pytest.raises(GenesiftError, match="'WT vs KO' does not name one of its contrasts"):
        rank(file, contrast="WT vs KO")
    ranking = rank(file, contrast="oe")
    assert_is(ranking, OE[:20])
    assert all(f"Left out the sheet '{name}'" in " ".join(ranking.run.details.notes) for name in ("README", "hits"))


@pytest.mark.parametrize("names", [("Up", "Down"), ("KO up-regulated", "KO down-regulated"), ("In KO", "In WT")])
def test_halves_are_read_together(rank, tmp_path, names):
    halves = [limma(KO[KO["log2fc"] > 0]), limma(KO[KO["log2fc"] <= 0])]
    if names[1] == "Down":
        halves[1] = halves[1].rename(columns=str.upper)
    assert_is(rank(save_workbook(tmp_path / "halves.xlsx", **dict(zip(names, halves, strict=True)))), KO)


def test_the_name_of_a_half_gives_its_sign(rank, tmp_path):
    sizes = pd.DataFrame({"gene": KO["symbol"], "Fold change": 2 ** KO["log2fc"].abs()})
    file = save_workbook(tmp_path / "halves.xlsx", Up=sizes[KO["log2fc"] > 0], Down=sizes[KO["log2fc"] <= 0])
    assert measured(rank(file)) == pytest.approx(expected(KO))


def test_a_run_and_a_file_for_each_contrast(example, cli, write, tmp_path):
    file = write(stacked(contrast=["KO/WT", "OE/WT"]), "both.csv")
    best = cli("rank", "network", "--table", file, "--contrast", "all", "--name", "x", "--out", tmp_path / "out").table
    assert list(best["contrast"].unique()) == ["KO/WT", "OE/WT"]
    assert sorted(file.name for file in (tmp_path / "out").iterdir()) == [
        "both.KO_WT.ranks.tsv",
        "both.OE_WT.ranks.tsv",
    ]
    assert_is(example.run("x-OE/WT"), OE)
    assert "--replace" in cli("rank", "network", "--table", file, "--contrast", "KO", "--name", "x-OE/WT").error
    for name in ("x-KO/WT", "x-OE/WT"):
        example.delete_run(name)
