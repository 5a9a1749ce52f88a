import pandas as pd
import pytest
from toy import GENES, HEAT, NETWORK, OBO, POSITIONS, TABLE, contents, one, scores

import genesift
from genesift.errors import GenesiftError

EDGES = "MATCH ()-[edge:INTERACTS_WITH]->() RETURN count(edge)"


def test_genes_have_the_documented_properties(toy):
    gene = one(toy, "MATCH (gene:Gene {id: '9606:11'}) RETURN gene")
    expected = {"symbol": "ALPHA", "name": "the first", "species": 9606, "entrez": 11, "ensembl": "ENSG00000000011"}
    expected |= {"aliases": ["OLD1", "SHARED"], "chromosome": "1", "start": 1_000_000, "end": 1_100_000}
    assert expected.items() <= gene.items()
    assert one(toy, "MATCH ()-[edge]->(), (:Source {id: edge.source, name: 'toy'}) RETURN count(edge)") == 4


def test_dropped_rows_are_counted_and_written(toy, cli, write, tmp_path):
    file = write("from\tto\n11\t12\nBETA\tALPHA\nALPHA\tOLD1\nALPHA\tSHARED\nGAMMA\tNOPE\n")
    outcome = cli("load", "network", file, "--dropped", tmp_path / "dropped.tsv")
    assert "kept 1 rows, dropped 4" in outcome.out
    dropped = pd.read_csv(tmp_path / "dropped.tsv", sep="\t")
    assert dropped["line"].tolist() == [3, 4, 5, 6]
    assert dropped["reason"].tolist()[1:] == ["self-loop", "ambiguous id", "unknown id"]


def test_the_same_file_again_changes_nothing(toy, write):
    before = contents(toy)
    assert not toy.load("network", write(NETWORK, "a copy.txt")).changed
    assert contents(toy) == before


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("network", NETWORK.replace("0.9", "0.8"), "Add `replace=True`"),
        ("network", NETWORK[:-9], "line 5: the file ends"),
        ("network", "X1\tX2\nX3\tX4\n", "only 0 of 2 ids|Add `replace=True`"),
        ("genes", NETWORK, "no column holds taxon ids"),
        ("go", NETWORK, "this is not OBO"),
        ("go", OBO.replace("id: GO:0000001", "id: GO:0000004"), "line 8: the term is_a GO:0000001"),
        ("annotations", "gene\tGO_ID\nALPHA\tGO:0000002\n", "need the ontology"),
    ],
)
def test_a_refused_file_leaves_the_graph_unchanged(toy, write, kind, text, message):
    before = contents(toy)
    with pytest.raises(GenesiftError, match=message):
        toy.load(kind, write(text), name="toy")
    assert contents(toy) == before


def test_replacing_keeps_the_default_the_runs_and_what_analysts_added(toy, write):
    toy.load("network", write("11\t13\n"), name="second")
    toy.rank_network(write(TABLE), method="heat", name="before")
    toy.query("MATCH (gene:Gene {symbol: 'ALPHA'}) SET gene.note = 'mine'", write=True)
    toy.load("network", write("11\t14\n"), name="toy", replace=True)
    toy.load("genes", write(GENES.replace("the first", "renamed")), name="genes", replace=True)
    assert one(toy, EDGES) == 2
    assert toy.sources().query("default")["name"].tolist() == ["toy"]
    gene = one(toy, "MATCH (gene:Gene {symbol: 'ALPHA'}) RETURN gene")
    assert (gene["note"], gene["name"], gene["start"], gene["heat_run"]) == ("mine", "renamed", 1_000_000, "before")
    assert "network has changed" in str(toy.explain("ALPHA"))


def test_removing_a_source_undoes_its_load(toy, write):
    before = contents(toy)
    files = {
        "go": OBO,
        "annotations": "gene\tGO_ID\nALPHA\tGO:0000009\n",
        "modules": "SET\t\tALPHA\tBETA\n",
        "diseases": "ALPHA\n",
        "ids": "probe\tsymbol\n1_at\tALPHA\n",
        "positions": POSITIONS.replace("000\n", "777\n"),
        "genes": GENES.replace("ALPHA\t", "ALEPH\t") + "9606\t19\tNEW\t-\t-\t3\tnew\tncRNA\n",
    }
    for kind, text in files.items():
        toy.load(kind, write(text), name="extra")
    assert (
        one(toy, "MATCH (:Gene {symbol: 'ALEPH'})-[:ANNOTATED_WITH]->(term)-[:IS_A]->() RETURN term.id") == "GO:0000002"
    )
    for kind in files:
        toy.remove_source("extra", kind=kind)
    assert contents(toy) == before


def test_a_network_works_under_its_own_ids(db, write):
    db.load("network", write(NETWORK), species="7227")
    ranking = db.rank_network(write(TABLE + "LONER\t3\t0.01\t5\n"), method="heat")
    assert scores(ranking) == pytest.approx(HEAT | {"LONER": 3}, abs=1e-6)
    assert one(db, "MATCH (gene:Gene {id: '7227:LONER'}) RETURN gene.heat_rank") == 1


def test_a_catalogue_that_comes_later_takes_over_the_provisional_genes(db, write):
    db.load("network", write(NETWORK + "OLD1\tBETA\t0.3\n"), species="human")
    db.query("MATCH (gene:Gene {symbol: 'ALPHA'}) SET gene.note = 'mine'", write=True)
    db.load("genes", write(GENES))
    assert (one(db, "MATCH (gene:Gene) RETURN count(gene)"), one(db, EDGES)) == (8, 4)
    assert one(db, "MATCH (gene:Gene {id: '9606:11'}) RETURN gene.note") == "mine"
    assert scores(db.rank_network(write(TABLE), method="heat")) == pytest.approx(HEAT, abs=1e-6)


def test_protein_names_that_come_later_rename_string_ids(db, write):
    db.load("network", write("protein1 protein2 combined_score\n9606.ENSP1 9606.ENSP2 900\n"))
    db.load("ids", write("#string_protein_id\tpreferred_name\n9606.ENSP1\tALPHA\n9606.ENSP2\tBETA\n"), name="info")
    assert sorted(one(db, "MATCH (gene:Gene)-[:INTERACTS_WITH]-() RETURN collect(gene.symbol)")) == ["ALPHA", "BETA"]


def test_species_share_a_database_and_meet_only_through_orthologues(toy, write):
    mouse = "#tax_id\tGeneID\tSymbol\n" + "".join(
        f"10090\t2{n}\t{name}\n" for n, name in enumerate(["Alpha", "Beta", "Gamma"])
    )
    toy.load("genes", write(mouse))
    toy.load("network", write("Alpha\tBeta\nBeta\tGamma\n"), name="toy")
    toy.load("diseases", write("ALPHA\n"), name="flu")
    assert toy.rank_network(write("gene\tlog2fc\nAlpha\t1\nBeta\t2\n")).run.species == 10090
    with pytest.raises(GenesiftError, match="No mouse diseases"):
        toy.rank_modules(disease="flu", species="mouse")
    toy.load("orthologues", write("mouse gene,human gene\nAlpha,ALPHA\nBeta,BETA\n"))
    table = toy.rank_modules(disease="flu", species="mouse", orthologues="human").table
    assert table.loc[table["known"], "gene"].tolist() == ["Alpha"]


def test_other_peoples_nodes_survive(db, write):
    db.query("CREATE (:Patient {id: 1})-[:KNOWS {source: 'x'}]->(:Patient {id: 2})", write=True)
    before = contents(db)
    db.load("genes", write(GENES), name="genes")
    db.load("network", write(NETWORK), name="toy")
    db.delete_run(db.rank_network(write(TABLE)).name)
    db.remove_source("toy")
    db.remove_source("genes")
    assert contents(db) == before


def test_nodes_that_analysts_add_under_our_labels_survive(toy):
    toy.query("CREATE (:Gene {id: '9606:99'}), (:Module {name: 'mine', source: 'lab'}), (:Disease)", write=True)
    for name in ("toy", "positions", "genes"):
        toy.remove_source(name)
    assert one(toy, "MATCH (node:Gene|Module|Disease) RETURN count(node)") == 3


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ("CREATE (:Gene {name: 'theirs'})", "Gene nodes that genesift did not write"),
        ("CREATE (:Genesift {name: 'genesift', format: 99})", "newer genesift"),
    ],
)
def test_a_foreign_or_newer_database_is_refused_untouched(db, write, setup, message):
    db.query(setup, write=True)
    with genesift.connect() as fresh, pytest.raises(GenesiftError, match=message):
        fresh.load("genes", write(GENES))
    assert one(db, "MATCH (node) RETURN count(node)") == 1


def test_a_version_comes_from_the_user_or_from_the_header(toy, write):
    assert toy.load("network", write("ALPHA\tBETA\n", "one.txt"), version="12.0").source.version == "12.0"
    assert (
        toy.load("network", write("#date: 2024-06-17T10:00\nALPHA\tGAMMA\n", "two.txt")).source.version == "2024-06-17"
    )
    with pytest.raises(GenesiftError, match="differs in content, options or version"):
        toy.load("network", write("ALPHA\tBETA\n", "one.txt"), version="12.5")


def test_predicted_pairs_and_biological_regions_are_dropped_and_counted(toy, write):
    rows = ["ALPHA\tBETA\texp|pred", "ALPHA\tGAMMA\tpred", "BETA\tDELTA\tortho;pred", "\t\t"]
    iid = write("symbol1\tsymbol2\tevidence_type\tliver\n" + "".join(f"{row}\t1\n" for row in rows), "iid.txt")
    loaded = toy.load("network", iid)
    assert (loaded.kept, loaded.dropped["line"].tolist()) == (1, [3, 4, 5])
    assert toy.load("network", iid, name="all", predicted=True).kept == 3
    regions = "9606\t99\tLOC99\t-\t-\t1\tenhancer\tbiological-region\n"
    loaded = toy.load("genes", write(GENES + regions), name="newer")
    assert loaded.dropped[["line", "reason"]].to_numpy().tolist() == [[10, "a biological region, which is no gene"]]
