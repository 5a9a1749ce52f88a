"""The folder of files as users bring them, through the command line and through Python."""

import pandas as pd
import pytest
from experiment import measured

from genesift.errors import GenesiftError

COUNTS = {"samples": "sheet.tsv", "case": "KO", "control": "WT"}


@pytest.fixture(params=["command", "python"])
def ranked(request, real, cli, data, monkeypatch, tmp_path):
    """The ranking's table, by gene."""
    monkeypatch.chdir(data / "inputs")

    def run(**options):
        if request.param == "python":
            return real.rank_network(store=False, **options).table.set_index("gene")
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]
        if error := cli("rank", "network", *flags, "--no-store", "--out", tmp_path / "out.tsv").error:
            raise GenesiftError(error)
        return pd.read_csv(tmp_path / "out.tsv", sep="\t", index_col="gene")

    return run


# Two of the Ensembl ids each belong to two of NCBI's genes, and are left out as ambiguous.
@pytest.mark.parametrize(
    ("options", "least"),
    [
        ({"table": "rownumbers_deseq2_merged.csv"}, 498),
        ({"table": "two_contrasts_same_headings.xlsx", "contrast": "KO vs WT"}, 500),
        ({"table": "sheets_up_down.xlsx"}, 274),
        ({"table": "sheets_contrasts.xlsx", "contrast": "KO_vs_WT"}, 500),
        ({"table": "partek_flow.txt"}, 500),
        ({"table": "linear_ratio_only.txt"}, 500),
        ({"table": "absolute_fold_change.tsv"}, 500),
        ({"table": "seurat3_natural_log.csv"}, 500),
        ({"table": "sleuth_wald.tsv"}, 500),
        ({"table": "minus_log10_p.tsv"}, 500),
        ({"table": "galaxy_deseq2.tabular"}, 498),
        ({"table": "short_header_via_excel.csv"}, 498),
    ],
    ids=str,
)
def test_tables(ranked, options, least):
    table, clean = ranked(**options).dropna(subset="log2fc"), ranked(table="clean.tsv")
    assert len(table) >= least
    assert table["log2fc"].tolist() == pytest.approx(clean["log2fc"][table.index].tolist(), abs=2e-4)
    if options["table"] != "linear_ratio_only.txt":
        assert table["de_pvalue"].tolist() == pytest.approx(clean["de_pvalue"][table.index].tolist())


@pytest.mark.parametrize(
    "options",
    [
        {"expression": "kallisto_gencode_names.tsv"},
        {"expression": "salmon"},
        {"expression": "counts.tsv", "samples": "nfcore_sheet_lanes.csv"},
    ],
    ids=str,
)
def test_counts(ranked, options):
    table, clean = ranked(**COUNTS | options).dropna(subset="log2fc"), ranked(expression="counts.tsv", **COUNTS)
    assert (len(table) >= 498, round(table["log2fc"]["FOXA2"], 3)) == (True, 1.119)
    assert table["log2fc"].tolist() == pytest.approx(clean["log2fc"][table.index].tolist(), abs=1e-4)


def test_candidates(ranked):
    listed = set(pd.read_csv("rownumbers_candidates.csv")["x"])
    assert set(ranked(table="clean.tsv", candidates="rownumbers_candidates.csv").index) == listed
    assert {"FOXA2", "RHBDL2", "HEG1"} <= set(ranked(table="clean.tsv", candidates="candidates_chr.bed").index)


def test_contrasts(ranked):
    with pytest.raises(GenesiftError, match="3 contrasts: 0, 1, 2"):
        ranked(table="seurat_allmarkers.csv")
    second = ranked(table="seurat_allmarkers.csv", contrast=2)["log2fc"].dropna()
    assert (second["KLF1"], "KLF12" in second) == (4, False)
    other = ranked(table="two_contrasts_same_headings.xlsx", contrast="OE vs WT").loc["FOXA2"]
    assert (round(other["log2fc"], 3), other["de_pvalue"]) == (-1.084, 0.5)


def test_odd_cells(ranked):
    cuffdiff = ranked(table="cuffdiff_dblmax.diff")
    assert cuffdiff["log2fc"][["ITGA10", "PCGF3"]].tolist() == [2.8658, -2.8658]
    assert pd.isna(ranked(table="excel_error_cells.csv")["log2fc"]["F2RL2"])
    with pytest.raises(GenesiftError, match="column XFD and row 1,048,576"):
        ranked(table="far_cell.xlsx")
    with pytest.raises(GenesiftError, match="These are transcripts"):
        ranked(expression="transcript_ids.tsv", **COUNTS)


def test_what_was_assumed_or_left_out_is_said(real, data):
    geo = real.rank_network(expression=data / "inputs/geo_one_empty_sample.soft", case="KO", control="WT", store=False)
    assert "left out: GSM7. Comparing 3 'KO' with 3 'WT'" in " ".join(geo.run.details.notes)
    assert len(measured(geo)) == 500
    errors = real.rank_network(data / "inputs/excel_error_cells.csv", store=False).unmatched
    assert errors.set_index("id")["reason"]["F2RL2"] == "no value"
