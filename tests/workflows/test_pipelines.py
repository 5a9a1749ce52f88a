"""Folders of quantifications, transcripts, sample sheets and probes, as pipelines leave them."""

import numpy as np
import pandas as pd
import pytest
from experiment import GROUPS, SHEET, counts, measured, truth
from toy import one

from genesift.errors import GenesiftError

GENES = truth()
COUNTS = counts(GENES)
TRANSCRIPTS = pd.DataFrame(
    {"id": [f"ENST{n:011}.1" for n in range(600)], "ensembl": [*GENES["ensembl"]] * 2, "symbol": [*GENES["symbol"]] * 2}
)
HALVES = pd.concat([COUNTS // 2] * 2, ignore_index=True)
GENCODE = TRANSCRIPTS["id"] + "|" + TRANSCRIPTS["ensembl"] + "|-|-|X-201|" + TRANSCRIPTS["symbol"] + "|1234|ncRNA|"
QUANTIFIERS = {
    "{}/quant.genes.sf": lambda sample: {"Name": GENES["ensembl"], "EffectiveLength": 900, "NumReads": COUNTS[sample]},
    "{}_quant/quant.sf": lambda sample: {"Name": GENCODE, "EffectiveLength": 900, "NumReads": HALVES[sample]},
    "{}/kallisto/abundance.tsv": lambda sample: {
        "target_id": GENCODE,
        "eff_length": 9,
        "est_counts": HALVES[sample],
        "tpm": 1,
    },
    "{}.genes.results": lambda sample: {
        **{"gene_id": GENES["ensembl"] + "_" + GENES["symbol"], "transcript_id(s)": TRANSCRIPTS["id"][:300]},
        **{"effective_length": 900, "expected_count": COUNTS[sample], "FPKM": 1},
    },
    "rsem/{}.isoforms.results": lambda sample: {
        **{"transcript_id": TRANSCRIPTS["id"], "gene_id": TRANSCRIPTS["ensembl"]},
        **{"effective_length": 900, "expected_count": HALVES[sample], "IsoPct": 50},
    },
    "{}/counts.txt": lambda sample: {"gene": GENES["symbol"], "reads": COUNTS[sample]},
}


@pytest.fixture
def clean(rank):
    return pytest.approx(measured(rank(expression=COUNTS.set_axis(GENES["symbol"]), **GROUPS)), abs=1e-4)


@pytest.mark.parametrize("layout", QUANTIFIERS)
def test_folders(rank, clean, tmp_path, layout):
    for sample in COUNTS:
        (file := tmp_path / layout.format(sample)).parent.mkdir(parents=True, exist_ok=True)
        pd.DataFrame(QUANTIFIERS[layout](sample)).to_csv(file, sep="\t", index=False)
        (file.parent / "run_info.json").write_text("{}")
    assert measured(rank(expression=tmp_path, **GROUPS)) == clean


def test_sheets_with_a_row_for_each_lane_or_with_groups_in_the_names(rank, clean):
    lanes = pd.concat([SHEET.assign(fastq_1=SHEET["sample"] + lane) for lane in ("_L1.fq.gz", "_L2.fq.gz")])
    matrix = COUNTS.set_axis(GENES["symbol"])
    for sheet in (lanes, lanes.drop(columns="group")):
        assert measured(rank(expression=matrix, **GROUPS | {"samples": sheet})) == clean
    with pytest.raises(GenesiftError, match="with different groups, patients or covariates: WT_1"):
        rank(expression=matrix, **GROUPS | {"samples": pd.concat([SHEET, SHEET[:1].assign(group="KO")])})


def gtf(kind):
    line = '1\tx\t{}\t5\t9\t.\t+\t.\tgene_id "{}"; transcript_id "{}"; gene_name "{}";\n'
    return "".join(line.format(kind, row.ensembl, row.id, row.symbol) for row in TRANSCRIPTS.itertuples())


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("ids", gtf("transcript")),
        ("positions", gtf("exon")),
        ("ids", TRANSCRIPTS.to_csv(header=False, index=False)),
        ("ids", TRANSCRIPTS.iloc[:, :2].to_csv(header=["TXNAME", "GENEID"])),
        ("ids", TRANSCRIPTS.iloc[:, 1::-1].to_csv(header=["Gene stable ID", "Transcript stable ID"], index=False)),
    ],
    ids=["GTF", "GTF of exons", "no header", "tx2gene", "BioMart"],
)
def test_transcripts_are_summed_once_their_genes_are_known(in_memory, rank, clean, write, kind, text):
    matrix = HALVES.set_axis(TRANSCRIPTS["id"])
    with pytest.raises(GenesiftError, match="These are transcripts"):
        rank(expression=matrix, **GROUPS)
    with_transcripts = in_memory.plus(kind, write(text), "transcripts")
    assert measured(with_transcripts.rank_network(expression=matrix, store=False, **GROUPS)) == clean


def test_a_refseq_gtf(toy, write):
    line = '{}\tBestRefSeq\tgene\t{}\t99\t.\t+\t.\tgene_id "{}"; transcript_id ""; db_xref "GeneID:{}"; gene "{}";\n'
    rows = [("NC_000017.11", 5, "ALPHA", 11, "ALPHA"), ("NW_025791802.1", 6, "ALPHA_1", 11, "ALPHA")]
    rows += [("NC_060926.1", 7, "RENAMED", 14, "RENAMED")]
    assert toy.load("positions", write("".join(line.format(*row) for row in rows))).kept == 2
    placed = "MATCH (gene:Gene) WHERE gene.start > 0 RETURN collect([gene.symbol, gene.chromosome, gene.start])"
    assert sorted(one(toy, placed)) == [["ALPHA", "17", 5], ["DELTA", "2", 7]]


@pytest.mark.parametrize("probe", ["{}_s_at", "ILMN_{}", "79{:05}"])
def test_probes_are_never_counts(in_memory, rank, probe):
    matrix = COUNTS.assign(ID=list(map(probe.format, range(300))), Symbol=GENES["symbol"])
    assert rank(expression=matrix, **GROUPS).run.details.settings["test"] == "Cyber-T"
    with pytest.raises(GenesiftError, match="probes, so its values are not counts"):
        in_memory.differential(matrix.drop(columns="Symbol"), scale="counts", **GROUPS)


def test_the_ranking_keeps_the_padj_that_was_computed(in_memory, rank):
    matrix = COUNTS.set_axis(GENES["symbol"])
    tested = in_memory.differential(matrix, **GROUPS).set_index("gene")["padj"]
    np.testing.assert_array_equal(pd.Series(measured(rank(expression=matrix, **GROUPS), "padj"))[tested.index], tested)
