import anndata
import numpy as np
import pandas as pd
import pytest
from toy import HEAT, TABLE, one, scores

from genesift.errors import GenesiftError
from genesift.graph.pulls import Pulls
from genesift.workflows.administer.demo import EXAMPLE

FOXA2 = {"expression": EXAMPLE / "foxa2.expression.tsv.gz", "samples": EXAMPLE / "foxa2.samples.tsv"}
GROUPS = {"case": "knockout", "control": "control"}
ON_NODES = """MATCH (gene:Gene) WHERE gene.heat_run IS NOT NULL
RETURN gene.symbol AS gene, gene.heat_score AS score, gene.heat_run AS run"""


@pytest.fixture
def table(write):
    return write(TABLE, "table.tsv")


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("heat", list(HEAT.values())),
        ("neighbours", [1, 1.166667, 0.5, 2]),
        ("arnoldi", [1.297589, 1.818485, 1.089639, 2.650283]),
        ("simple", [2, 0, 1, 4]),
    ],
)
def test_check_values_through_the_cli(toy, cli, table, tmp_path, method, expected):
    printed = cli("rank", "network", "--table", table, "--method", method, "--out", tmp_path / "out.tsv").table
    written = pd.read_csv(tmp_path / "out.tsv", sep="\t")
    stored = toy.query(f"MATCH (gene:Gene) RETURN gene.symbol AS gene, gene.{method}_score AS score").dropna()
    for ranks in (printed, written, stored):
        assert ranks.set_index("gene")["score"][list(HEAT)].tolist() == pytest.approx(expected, abs=1e-6)
    assert list(written)[:3] == ["rank", "gene", "score"]
    assert written["score"].is_monotonic_decreasing


def test_measures(toy, write):
    table = write(TABLE.replace("0.001", "0.2"))
    delta = {
        measure: scores(toy.rank_network(table, method="simple", measure=measure))["DELTA"]
        for measure in (None, "log2", "statistic")
    }
    assert delta == {None: 0, "log2": 4, "statistic": 6}
    with pytest.raises(GenesiftError, match="needs a test statistic"):
        toy.rank_network(write("ALPHA\t1.5\nBETA\t2\n"), method="simple", measure="statistic")


@pytest.mark.parametrize(
    ("locus", "genes"),
    [
        ({"region": "chr1:1.05Mb-2Mb"}, {"ALPHA", "BETA"}),
        ({"near": "gamma", "nearest": 2}, {"GAMMA", "BETA"}),
        ({"candidates": ["11", "delta", "LONER", "NOPE"]}, {"ALPHA", "DELTA", "LONER"}),
    ],
)
def test_a_locus_keeps_the_scores_of_the_whole_network(toy, table, locus, genes):
    expected = {gene: HEAT.get(gene, 0) for gene in genes}
    assert scores(toy.rank_network(table, method="heat", **locus)) == pytest.approx(expected, abs=1e-6)
    assert "not among the candidates" in str(toy.explain("SEPTIN2"))


def test_of_several_rows_for_a_gene_the_current_symbol_wins_and_the_rest_are_reported(toy, write):
    ranking = toy.rank_network(write(TABLE + "OLD1\t9\t0.0001\t9\nNOPE\t1\t0.5\t1\nLONER\tNA\tNA\tNA\n"), method="heat")
    assert scores(ranking) == pytest.approx(HEAT, abs=1e-6)
    assert ranking.unmatched["reason"].tolist() == ["another row is the same gene", "unknown id", "no value"]


def test_networks_combine_and_cut(toy, write, table):
    toy.load("network", write("ALPHA\tBETA\nALPHA\tDELTA\n"), name="plain")
    toy.load("network", write("ALPHA\tBETA\t0.95\nALPHA\tDELTA\t0.5\nBETA\tGAMMA\t0.5\n"), name="by hand")
    combined = toy.rank_network(table, method="heat", network=["toy", "plain"], min_score=500)
    assert scores(combined) == pytest.approx(scores(toy.rank_network(table, method="heat", network="by hand")))
    assert "toy, plain" in str(toy.explain("BETA", combined.name))


def test_the_genes_show_the_newest_run_and_deleting_it_brings_back_the_one_before(toy, table):
    toy.rank_network(table, method="heat", name="first")
    toy.rank_network(table, method="heat", name="second", candidates=["BETA"])
    assert toy.query(ON_NODES)[["gene", "run"]].to_numpy().tolist() == [["BETA", "second"]]
    toy.delete_run("second")
    assert toy.query(ON_NODES).set_index("gene")["score"].to_dict() == pytest.approx(HEAT, abs=1e-6)
    toy.delete_run("first")
    assert toy.query(ON_NODES).empty
    assert one(toy, "MATCH (gene:TopGene) RETURN count(gene)") == 0


def test_a_name_in_use_is_kept_unless_the_run_is_the_same(toy, table):
    for _ in range(2):
        toy.rank_network(table, name="mine")
    with pytest.raises(GenesiftError, match="replace_run=True"):
        toy.rank_network(table, name="mine", method="heat")
    toy.rank_network(table, name="mine", method="heat", replace_run=True)
    toy.rank_network(table, store=False)
    assert toy.runs()[["name", "method"]].to_numpy().tolist() == [["mine", "heat"]]


@pytest.mark.parametrize(
    ("edit", "alpha"),
    [
        ("MATCH (:Gene {symbol: 'ALPHA'})-[edge]-(:Gene) DELETE edge", 2),
        (
            "MATCH ()-[edge:INTERACTS_WITH]->() "
            "SET edge.weight = CASE edge.weight WHEN 0.9 THEN 0.1 WHEN 0.1 THEN 0.9 ELSE edge.weight END",
            None,
        ),
        (
            "MATCH (a:Gene {symbol: 'ALPHA'}), (b:Gene {symbol: 'DELTA'}) "
            "CREATE (b)-[:INTERACTS_WITH {network: 'toy'}]->(a)",
            None,
        ),
    ],
)
def test_the_next_ranking_sees_an_analysts_edit(toy, cli, table, edit, alpha):
    command = ["rank", "network", "--table", table, "--method", "heat"]
    cli(*command)
    cli("query", edit, "--write")
    seen = cli(*command).table.set_index("gene")["score"]
    assert seen["ALPHA"] != pytest.approx(HEAT["ALPHA"], abs=1e-3)
    assert seen["ALPHA"] == pytest.approx(
        alpha or scores(toy.rank_network(table, method="heat", refresh=True))["ALPHA"]
    )


@pytest.mark.parametrize("method", ["heat", "blend"])
def test_storing_and_deleting_runs_does_not_make_the_network_be_pulled_again(toy, cli, table, monkeypatch, method):
    pulls, pull = [], Pulls.edges
    monkeypatch.setattr(Pulls, "edges", lambda *arguments: pulls.append(1) or pull(*arguments))
    for name in "abc":
        assert not cli("rank", "network", "--table", table, "--method", method, "--name", name).error
        cli("runs", "delete", "b")
    assert len(pulls) == 1


def test_a_damaged_cache_is_pulled_again(toy, cli, table):
    toy.rank_network(table, method="heat")
    files = list(toy.cache.rglob("*.cache"))
    for file in files:
        file.write_bytes(file.read_bytes()[:-40] + bytes(40))
    ranks = cli("rank", "network", "--table", table, "--method", "heat").table
    assert files
    assert ranks.set_index("gene")["score"].to_dict() == pytest.approx(HEAT, abs=1e-6)


def test_many_tables_in_one_command(toy, cli, write, table, tmp_path):
    other = write(TABLE.replace("ALPHA\t2", "ALPHA\t9"), "other.tsv")
    best = cli(
        "rank", "network", "--table", table, other, "--method", "heat", "--top", 1, "--out", tmp_path / "all"
    ).table
    assert best[["table", "gene"]].to_numpy().tolist() == [["table", "DELTA"], ["other", "ALPHA"]]
    assert sorted(file.name for file in (tmp_path / "all").iterdir()) == ["other.ranks.tsv", "table.ranks.tsv"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--method", "hot"], "no network method 'hot'"),
        (["--method", "heat", "--kernel", "commute"], "--kernel is not used by heat"),
        (["--network", "nope"], "Choose from: toy"),
        (["--region", "9:1-2"], "No human gene lies in"),
        (["--near", "SHARED"], "ambiguous"),
        (["--near", "ALPHA", "--region", "1"], "only one of"),
        (["--species", "mouse"], "Nothing is loaded for mouse"),
        (["--case", "ko"], "goes with --expression"),
        (["--out", "TABLE"], "also an input"),
    ],
)
def test_bad_options_get_a_message_and_store_nothing(toy, cli, table, options, message):
    assert (
        message
        in cli("rank", "network", "--table", table, *(table if each == "TABLE" else each for each in options)).error
    )
    assert toy.runs().empty


@pytest.mark.parametrize("method", ["simple", "neighbours", "heat", "arnoldi", "blend"])
def test_an_explanation_adds_up_to_the_score(example, method):
    ranking = example.rank_network(**FOXA2, **GROUPS, method=method, near="TP53", store=False)
    for gene in ("TP53", ranking.table["gene"].iloc[0]):
        table = example.explain(gene, ranking).table
        assert table["value" if method == "blend" else "contribution"].sum() == pytest.approx(scores(ranking)[gene])


def test_the_example_finds_its_knockout_from_a_file_a_frame_or_anndata(example):
    matrix, sheet = (
        pd.read_csv(FOXA2["expression"], sep="\t", index_col=0),
        pd.read_csv(FOXA2["samples"], sep="\t", index_col=0),
    )
    annotated = anndata.AnnData(matrix.T.to_numpy(), obs=sheet.loc[matrix.columns], var=matrix[[]])
    stored = example.run("foxa2").table
    assert "FOXA2" in stored["gene"].head(5).tolist()
    for inputs in (
        {"expression": matrix, "samples": sheet},
        {"expression": annotated},
        {"table": example.differential(**FOXA2, **GROUPS)},
    ):
        again = example.rank_network(**inputs, **({} if "table" in inputs else GROUPS), near="FOXA2", store=False)
        np.testing.assert_allclose(again.table["score"], stored["score"])


def test_z_scores_and_permutations(example):
    options = {"method": "heat", "near": "FOXA2", "rank_by": "z", "permutations": 99, "store": False}
    table = example.rank_network(**FOXA2, **GROUPS, **options).table
    assert table["z"].is_monotonic_decreasing
    assert table["pvalue"].iloc[0] <= 0.05 < table["pvalue"].median()
    assert (table["fdr"] >= table["pvalue"])[table["pvalue"].notna()].all()


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("PANC1.WT.Rep1,control\nPANC1.FOXA2KO.Rep1,knockout\n", "replicate|samples"),
        ("PANC1.WT.Rep1,control\nPANC1.FOXA2KO.Rep1,ko\nPANC1.FOXA2KO.Rep2,ko\n", "no group 'knockout'.*control | ko"),
        ("PANC1.WT.Rep1,control\nPANC1.FOXA2KO.Rep9,knockout\n", "not in the matrix.*Rep9"),
        ("a,control\nb,knockout\n", "names none of the matrix's samples"),
    ],
)
def test_a_sheet_that_does_not_fit_is_named(example, write, sheet, message):
    with pytest.raises(GenesiftError, match=message):
        example.rank_network(expression=FOXA2["expression"], samples=write(f"sample,group\n{sheet}"), **GROUPS)
