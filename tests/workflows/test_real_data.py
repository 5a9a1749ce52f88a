"""The whole product on real public data."""

import gzip
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from genesift.errors import GenesiftError


@pytest.fixture
def formats(data):
    return data / "expression" / "formats"


def test_heat_equals_a_dense_computation_and_cypher_reads_it_back(real, data):
    """On all of STRING the two steps are written out; nothing here shares code with the product."""
    file = data / "expression/knockouts/tables/MorPhiC_EMX2.tsv.gz"
    ranking = real.rank_network(file, method="heat")
    ours = ranking.table.set_index("id")
    stored = real.query(
        "MATCH (gene:Gene {heat_run: $run}) RETURN gene.id AS id, gene.heat_score AS score", run=ranking.name
    )
    assert stored.set_index("id")["score"].to_dict() == ours["score"].to_dict()

    edges = pd.read_csv(data / "knowledge/string/human.string_v11.0.edges.tsv.gz", sep="\t")
    edges = edges[(edges["entrez_a"] < 3000) & (edges["entrez_b"] < 3000)]
    real.load("network", edges, name="part")
    ours = real.rank_network(file, method="heat", network="part", store=False).table.set_index("id")
    genes, ends = np.unique(edges[["entrez_a", "entrez_b"]], return_inverse=True)
    dense = np.zeros((len(genes), len(genes)))
    dense[tuple(ends.reshape(-1, 2).T)] = edges["combined_score"] / 1000
    dense += dense.T
    part = ours.loc[[f"9606:{gene}" for gene in genes]]
    values = part["log2fc"].abs().where(part["de_pvalue"] < 0.05, 0).to_numpy()
    laplacian = np.eye(len(genes)) - dense / dense.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(
        part["score"], values @ np.linalg.matrix_power(np.eye(len(genes)) - laplacian / 4, 2), atol=1e-12
    )


def test_the_knockout_benchmark(real, cli, data, tmp_path):
    before, out = len(real.runs()), tmp_path / "summary.tsv"
    assert not cli(
        "benchmark",
        "knockouts",
        data / "expression/knockouts/manifest.tsv",
        "--method",
        "simple,neighbours,heat",
        "--out",
        out,
    ).error
    summary = pd.read_csv(out, sep="\t").query("collection == 'all'").set_index(["method", "measure"])
    expected = {
        ("simple", "log2"): 0.930,
        ("simple", "statistic"): 0.945,
        ("neighbours", "significant"): 0.940,
        ("heat", "significant"): 0.944,
    }
    assert summary["auc"][list(expected)].tolist() == pytest.approx(list(expected.values()), abs=0.01)
    assert summary.loc[("heat", "significant"), ["n", "degree_auc"]].tolist() == pytest.approx([182, 0.744], abs=0.01)
    assert out.with_suffix(".ranks.tsv").exists()
    assert out.with_suffix(".roc.html").exists()
    assert len(real.runs()) == before


@pytest.mark.parametrize(
    ("file", "gene"),
    [
        ("edger_toptags_GSE64099_Smchd1.tsv.gz", "Smchd1"),
        ("limma_toptable_GSE119931_FOXA2.csv.gz", "FOXA2"),
        ("geo2r_GSE70302_Il1a.tsv.gz", "Il1a"),
        ("GSE10281.rnk.gz", "OGN"),
        ("deseq2_results_GSE183947_excerpt.csv.gz", "TSPAN6"),
    ],
)
def test_result_tables(real, formats, file, gene):
    table = real.rank_network(formats / file, store=False).table.set_index("gene")
    assert np.isfinite(table.loc[gene, "log2fc"])
    assert table["log2fc"].count() > 4000


def test_matrices_with_their_own_groups_or_a_cls_file(real, formats):
    real.load("ids", formats / "Human_AFFY_HG_U95.chip.gz")
    for file, samples, case, control, gene in [
        ("GDS5077.soft.gz", None, "TMEM88 depletion", "control", "TMEM88"),
        ("P53.txt.gz", "P53.cls", "MUT", "WT", "CDKN1A"),
        ("Leukemia_hgu95av2.gct.gz", "Leukemia.cls", "ALL", "AML", "CD79B"),
    ]:
        options = {"samples": samples and formats / samples, "case": case, "control": control, "near": gene}
        ranking = real.rank_network(expression=formats / file, **options, store=False)
        assert gene in ranking.table["gene"].head(10).tolist(), file


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("GSE99709_series_matrix.txt.gz", "holds no expression values"),
        ("GSE25302_series_matrix.txt.gz", "no group"),
        ("GPL81_platform_2004.soft.gz", "genesift load ids"),
        ("htseq_human.txt.gz", "in a folder"),
        ("star_ReadsPerGene.out.tab.gz", "in a folder"),
        ("gdc_star_gene_counts_small.tsv.gz", "in a folder"),
        ("featurecounts_airway_subset.txt.gz", "`samples`"),
    ],
)
def test_files_that_lack_something_say_what(real, formats, file, message):
    with pytest.raises(GenesiftError, match=message):
        real.rank_network(expression=formats / file, case="a", control="b")


@pytest.mark.parametrize(
    "file", ["htseq_human.txt.gz", "htseq_mouse_with_header.tsv.gz", "star_ReadsPerGene.out.tab.gz"]
)
def test_a_folder_of_count_files(real, formats, tmp_path, file):
    """Four samples are drawn from one real file, with one gene knocked down."""
    lines = [line.split("\t") for line in gzip.decompress((formats / file).read_bytes()).decode().splitlines()]
    target = next(cells[0] for cells in lines if cells[0].startswith("ENS") and int(cells[1]) > 1000)
    random = np.random.default_rng(0)
    for name in ("ko1", "ko2", "wt1", "wt2"):
        share = {target: 0.05} if "ko" in name else {}
        drawn = (
            [gene, *(str(random.poisson(int(n) * share.get(gene, 1))) if n.isdigit() else n for n in counts)]
            for gene, *counts in lines
        )
        (tmp_path / f"{name}.counts.txt").write_text("\n".join(map("\t".join, drawn)) + "\n")
    sheet = pd.DataFrame({"sample": ["KO1", "ko2", "wt1", "wt2"], "group": ["ko", "ko", "wt", "wt"]})
    ranking = real.rank_network(
        expression=tmp_path, samples=sheet, case="ko", control="wt", method="simple", measure="statistic", store=False
    )
    assert ranking.table["gene"].iloc[0] == real.ids([target])["gene"].item()


def test_raw_arrays_rank_the_spiked_genes_near_the_top(real, data, formats):
    folder = data / "expression/cel/HG_U95A_spikein"
    real.load("ids", formats / "Human_AFFY_HG_U95.chip.gz")
    spiked = set(real.ids(list(pd.read_csv(folder / "sampleinfo.txt", sep="\t").columns[1:]), species="human")["gene"])
    options = {
        "samples": folder / "samples.tsv",
        "case": "b",
        "control": "a",
        "probes": folder / "HG-U95Av2_probe_tab.gz",
    }
    ranking = real.rank_network(expression=folder, **options, store=False)
    assert len(spiked & set(ranking.table["gene"].head(20))) >= 8


def test_a_mouse_table_is_never_ranked_as_human(real, data):
    with pytest.raises(GenesiftError, match="are mouse, not human"):
        real.rank_network(data / "expression/knockouts/tables/GSE411_Socs3.tsv.gz", species="human")


def test_mgogp_on_a_paired_cohort(real, data):
    cohort = {"samples": data / "expression/cohorts/TCGA-PRAD.samples.tsv", "case": "tumour", "control": "normal"}
    ranking = real.rank_modules(
        data / "expression/cohorts/TCGA-PRAD.counts.tsv.gz",
        method="mgogp",
        disease="prad",
        paired="patient",
        rounds=3,
        **cohort,
    )
    importance = real.query("MATCH (module:Module {species: 9606}) RETURN max(module.importance)").iloc[0, 0]
    assert importance == ranking.modules["importance"].iloc[0] > 0
    assert "differs between the groups" in str(real.explain(ranking.table["gene"].iloc[0]))


def test_published_patients_with_both_releases_of_hpo(in_memory, data):
    """In memory, on the example's network and GO, since loading into Neo4j is tested on small files."""
    folder = data / "phenotype"
    for release in ("2020-10", "2025-01"):
        db = in_memory.plus("hpo", folder / f"hpo_{release}/hp.obo.gz", "hpo")
        db = db.plus("phenotypes", folder / f"hpo_{release}/phenotype.hpoa.gz", "hpoa")
        assert db.changes[-1].source.version.startswith(release)
        assert db.changes[-1].source.rows > 200_000
    db = db.plus("diseases", data / "knowledge/disease/hpo.genes_to_disease.txt.gz", "genes")
    typed = re.search('--phenotype "(.*)"', (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8"))[1]
    tutorial, packet = (db.rank_genes(each, store=False) for each in (typed, folder / "phenopackets/example5.json"))
    assert tutorial.run.details.asked["phenotype"] == packet.run.details.asked["phenotype"]
    assert tutorial.table.loc[0, ["gene", "disease"]].tolist() == ["FOXE1", "Bamforth-Lazarus syndrome"]
