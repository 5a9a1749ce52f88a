"""Runs, knowledge and analysts' additions, case by case. `test_any_sequence` tries them in combination."""

import networkx
import pandas as pd
import pytest
from toy import GENES, HEAT, NETWORK, OBO, POSITIONS, TABLE, contents, one, scores

import genesift
from genesift.errors import GenesiftError

TWO_RATIOS = "gene\tlogFC_A\tlogFC_B\nALPHA\t2\t0.1\nBETA\t0.5\t3\nGAMMA\t-1\t1\nDELTA\t4\t0.2\n"


def gene(db, symbol):
    return one(db, "MATCH (gene:Gene {symbol: $symbol}) RETURN gene", symbol=symbol)


def test_another_run_never_takes_a_name_unasked_and_is_refused_before_the_work(toy, write, monkeypatch):
    table = write(TWO_RATIOS, "table.tsv")
    toy.load("genes", write("#tax_id\tGeneID\tSymbol\n10090\t21\tAlpha\n10090\t22\tBeta\n"))
    toy.load("network", write("Alpha\tBeta\n"), name="toy", species="mouse")
    first = {"log2fc_column": "logFC_A", "method": "heat", "name": "paper", "species": "human"}
    toy.rank_network(table, **first)
    monkeypatch.setattr("genesift.workflows.rank.network.Measurements", None)
    for changed, difference in [
        ({"log2fc_column": "logFC_B"}, "`log2fc_column`"),
        ({"alpha": 0.1}, "`alpha`"),
        ({"method": "simple"}, "its method"),
        ({"species": "mouse"}, "its species"),
        ({"candidates": ["ALPHA"]}, "`candidates`"),
    ]:
        with pytest.raises(GenesiftError, match=f"run named 'paper', which differs in .*{difference}"):
            toy.rank_network(table, **first | changed)
    with pytest.raises(GenesiftError, match="differs in its input files"):
        toy.rank_network(write(TWO_RATIOS.replace("4", "5")), **first)
    toy.load("network", write(NETWORK.replace("0.9", "0.8")), name="toy", species="human", replace=True)
    with pytest.raises(GenesiftError, match="differs in its sources"):
        toy.rank_network(table, **first)


def test_other_modules_or_another_scale_make_another_run(toy, write):
    for name in ("one", "two"):
        toy.load("modules", write(f"{name}\t\tALPHA\tBETA\n"), name=name)
    toy.rank_modules(known=["ALPHA"], modules="one", name="known")
    with pytest.raises(GenesiftError, match="differs in its sources"):
        toy.rank_modules(known=["ALPHA"], modules="two", name="known")
    matrix = pd.DataFrame([[1, 2, 7, 9], [5, 6, 5, 4], [3, 3.5, 1, 2], [8, 9, 8, 7]], list(HEAT), list("abcd"))
    groups = {"samples": pd.DataFrame({"sample": list("abcd"), "group": list("xxyy")}), "case": "x", "control": "y"}
    toy.rank_network(expression=matrix, scale="log", name="scaled", **groups)
    with pytest.raises(GenesiftError, match="differs in `scale`"):
        toy.rank_network(expression=matrix, scale="linear", name="scaled", **groups)


def test_the_same_run_again_keeps_all_notes_and_becomes_the_newest(toy, cli, write):
    table = write(TABLE)
    toy.rank_network(table, method="heat", name="paper")
    toy.query("MATCH (run:Run)-[ranked:RANKED {rank: 1}]->() SET run.note = 'a', ranked.note = 'b'", write=True)
    toy.rank_network(table, method="heat", alpha=0.1)
    toy.rank_network(table, method="heat", name="paper")
    assert one(toy, "MATCH (run)-[ranked:RANKED {note: 'b'}]->(gene) RETURN [run.note, gene.heat_run]") == [
        "a",
        "paper",
    ]
    assert toy.runs()["name"][0] == "paper"
    assert f"Made by genesift {genesift.__version__} on 20" in cli("runs", "show", "paper").out

    toy.query("MATCH ()-[edge:INTERACTS_WITH]->() SET edge.weight = 1", write=True)
    with pytest.raises(GenesiftError, match="differs in its result"):
        toy.rank_network(table, method="heat", name="paper")
    toy.rank_network(table, method="simple", name="paper", replace_run=True)
    assert one(toy, "MATCH (run:Run {name: 'paper'}) RETURN [run.method, run.note]") == ["simple", "a"]


def test_an_analysts_own_run_node_is_not_taken_for_ours(toy, write):
    toy.query("CREATE (:Run {name: 'miseq', species: 9606, method: 'heat'}), (:Source {state: 'lost'})", write=True)
    toy.rank_network(write(TABLE), method="heat")
    assert one(toy, "RETURN COUNT { (:TopGene) }") == len(toy.query("top_genes")) == 4
    assert len(toy.query("neighbourhood")) == 2
    with pytest.raises(GenesiftError, match="did not write is named 'miseq'"):
        toy.rank_network(write(TABLE), name="miseq", replace_run=True)


def test_annotations_follow_terms_that_are_merged_or_retired(toy, write):
    def term(number, *lines):
        return "\n".join(["[Term]", f"id: GO:000000{number}", f"name: term {number}", *lines, "", ""])

    under_root = "is_a: GO:0000001"
    toy.load("go", write(term(1) + "".join(term(number, under_root) for number in (2, 3, 4, 5))), name="go")
    pairs = {"ALPHA": 2, "BETA": 3, "GAMMA": 4, "DELTA": 4, "LONER": 5}
    toy.load("annotations", write("gene\tGO_ID\n" + "".join(f"{gene}\tGO:000000{n}\n" for gene, n in pairs.items())))

    def similarities():
        return [toy.similarity(*pair).table["s_fms"][0] for pair in (("ALPHA", "BETA"), ("GAMMA", "DELTA"))]

    assert similarities() == pytest.approx([0, 1])
    later = term(1) + term(2, under_root, "alt_id: GO:0000003") + term(4, "is_obsolete: true") + term(5, under_root)
    toy.load("go", write(later), name="go", replace=True)
    assert similarities() == pytest.approx([1, 0])
    assert one(toy, "RETURN COUNT { (:GOTerm) }") == 3


def test_part_of_counts_in_queries_and_consensus_but_not_in_the_sugeno_measure(toy, write):
    parts = "".join(
        f"[Term]\nid: GO:000001{n}\nname: part\nis_a: GO:0000001\nrelationship: part_of GO:0000002 ! child\n"
        "relationship: regulates GO:0000003\n\n"
        for n in range(3)
    )
    annotated = {"ALPHA": "GO:0000010", "BETA": "GO:0000011", "LONER": "GO:0000012"}
    annotated |= dict.fromkeys(["GAMMA", "DELTA", "SEPTIN2"], "GO:0000001")
    found = []
    for text in (parts.replace("part_of", "has_part"), parts):
        toy.load("go", write(text + OBO.partition("\n\n")[2]), name="go", replace=True)
        toy.load("annotations", pd.Series(annotated, name="GO_ID").rename_axis("gene").reset_index())
        go = toy.rank_modules(known=["ALPHA"], store=False).table.set_index("gene")["go"]
        under = toy.query("genes_under_term", term="GO:0000002")["gene"].tolist()
        found.append((under, go["LONER"] > go["SEPTIN2"] + 0.1, toy.similarity("ALPHA", "BETA").table["s_fms"][0]))
    assert found == [([], False, 0), (["ALPHA", "BETA", "LONER"], True, 0)]


def test_a_symbol_that_moves_to_a_new_id_is_one_gene(toy, write):
    toy.rank_network(write(TABLE), method="heat", name="before")
    toy.query("MATCH (gene:Gene {symbol: 'DELTA'}) SET gene.note = 'mine'", write=True)
    toy.load("genes", write(GENES.replace("\t14\t", "\t99\t")), name="genes", replace=True)
    ranking = toy.rank_network(write(TABLE), method="heat")
    assert (len(ranking.table), scores(ranking)) == (4, pytest.approx(HEAT, abs=1e-6))
    assert {"id": "9606:99", "note": "mine", "start": 1_000_000}.items() <= gene(toy, "DELTA").items()
    assert "4 genes in common" in toy.compare_runs("before", ranking).sentences[0]


def test_a_symbol_that_another_gene_takes_does_not_bring_the_notes(toy, write):
    toy.query("MATCH (gene:Gene {symbol: 'DELTA'}) SET gene.note = 'mine'", write=True)
    later = "".join(line.replace("LONER", "DELTA") for line in GENES.splitlines(True) if "\t14\t" not in line)
    toy.load("genes", write(later), name="genes", replace=True)
    assert one(toy, "MATCH (gene {note: 'mine'}) RETURN [gene.id, gene.genesift_retired]") == ["9606:14", True]
    assert toy.ids(["DELTA"])["gene_id"][0] == "9606:15"
    toy.load("genes", write(GENES), name="genes", replace=True)
    assert {"note": "mine", "name": "the fourth"}.items() <= gene(toy, "DELTA").items()
    assert "genesift_retired" not in gene(toy, "DELTA")


def test_a_catalogue_takes_over_all_that_was_put_on_provisional_genes(db, write, tmp_path):
    db.load("network", write(NETWORK + "OLD1\tBETA\t0.3\n"), species="human")
    db.rank_network(write(TABLE), method="heat", name="before")
    db.query(
        """MATCH (a:Gene {symbol: 'ALPHA'}), (old:Gene {symbol: 'OLD1'}), (b:Gene {symbol: 'BETA'})
        SET a:Hit, a.source = 'lab', a.note = 'first', old:Doubt, old.note = 'second', old.collection = 'freezer'
        CREATE (a)-[:INTERACTS_WITH {source: 'lab', n: 1}]->(b), (old)-[:INTERACTS_WITH {source: 'lab', n: 2}]->(b)""",
        write=True,
    )
    db.load("genes", write(GENES))
    alpha = gene(db, "ALPHA")
    assert [alpha[key] for key in ("source", "collection", "note", "note_2")] == ["lab", "freezer", "first", "second"]
    assert one(db, "MATCH (gene:Hit:Doubt)-[link {source: 'lab'}]->() RETURN count(link)") == 2
    assert one(db, "MATCH (:Run)-[ranked:RANKED]->(:Hit) RETURN collect(ranked.score)") == [alpha["heat_score"]]
    assert len(networkx.read_graphml(db.export(tmp_path / "old.graphml", "before")).edges) >= 4
    assert "4 genes in common" in db.compare_runs("before", db.rank_network(write(TABLE))).sentences[0]


@pytest.mark.parametrize("method", ["blend", "heat"])
def test_an_old_run_reads_as_it_did_after_its_genes_got_new_ids(db, write, tmp_path, method):
    db.load("network", write(NETWORK), species="human")
    db.rank_network(write(TABLE), method=method)

    def readings():
        return repr(db.explain("BETA")), sorted(networkx.read_graphml(db.export(tmp_path / "run.graphml")).edges)

    before = readings()
    db.load("genes", write(GENES))
    assert readings() == before
    assert db.explain("12").sentences == db.explain("BETA").sentences


def test_a_gene_that_had_no_edges_in_a_run_gets_none_by_merging(db, write):
    db.load("network", write("entrez_a\tentrez_b\n11\t12\n12\t13\n"), species="human")
    db.rank_network(write("gene\tlog2fc\n12\t1\n13\t2\nOLD1\t9\n"), method="heat")
    before = db.explain("12")["neighbours"]["contribution"].tolist()
    db.load("genes", write(GENES))
    assert db.explain("12")["neighbours"]["contribution"].tolist() == before
    assert db.explain("OLD1").sentences[-1] == "It had no neighbours."


def test_values_set_by_hand_outlast_other_loads(toy, write):
    toy.query("MATCH (gene:Gene {symbol: 'ALPHA'}) SET gene.start = 5, gene.name = 7", write=True)
    toy.query("MATCH ()-[edge {weight: 0.5}]->() SET edge.weight = 0.55", write=True)
    toy.load("ids", write("probe\tsymbol\n1_at\tALPHA\n"))
    toy.load("positions", write(POSITIONS.replace("000\n", "777\n")), name="positions", replace=True)
    assert [gene(toy, "ALPHA")[key] for key in ("start", "end", "name")] == [5, 1_100_777, 7]
    assert one(toy, "RETURN COUNT { ()-[{weight: 0.55}]->() }") == 1


def test_a_retired_gene_that_a_run_brings_back_keeps_what_was_set_by_hand(db, write):
    db.load("network", write(NETWORK), name="toy", species="human")
    db.query("MATCH (gene:Gene {symbol: 'DELTA'}) SET gene.name = 'mine'", write=True)
    db.load("network", write("ALPHA\tBETA\n"), name="toy", replace=True)
    assert gene(db, "DELTA")["genesift_retired"]
    db.rank_network(write(TABLE), method="heat", species="human")
    assert {"name": "mine", "heat_rank": 1}.items() <= gene(db, "DELTA").items()


def test_notes_on_relationships_outlast_a_replacement(toy, write):
    toy.query("MATCH ()-[edge:INTERACTS_WITH]->() WHERE edge.weight >= 0.5 SET edge.note = edge.weight", write=True)
    notes = (
        "MATCH ()-[link]->() WHERE link.note > 0 WITH link ORDER BY link.note RETURN collect([type(link), link.weight])"
    )
    toy.load("network", write("a\tb\tweight\nBETA\tALPHA\t0.7\n"), name="toy", replace=True)
    assert one(toy, notes) == [["NOTES_ON_LINK", None], ["INTERACTS_WITH", 0.7]]
    toy.load("network", write(NETWORK), name="toy", replace=True)
    assert one(toy, notes) == [["INTERACTS_WITH", 0.5], ["INTERACTS_WITH", 0.9]]


def test_what_only_a_run_needed_goes_with_it(db, write):
    db.load("genes", write(GENES), name="genes")
    db.load("network", write(NETWORK), name="toy")
    name = db.rank_network(write(TABLE)).name
    for source in ("toy", "genes"):
        db.remove_source(source)
    assert sorted(db.query("overview")["sources"][0]) == ["genes", "toy"]
    assert db.sources().empty
    db.delete_run(name)
    assert contents(db) == [[], []]


def test_orthologues_follow_the_other_species_catalogue(toy, write):
    mouse = "#tax_id\tGeneID\tSymbol\n10090\t21\tAlpha\n10090\t22\tBeta\n"
    toy.load("genes", write(mouse), name="mouse")
    toy.load("orthologues", write("mouse gene,human gene\nAlpha,ALPHA\nBeta,BETA\n"))
    toy.load("genes", write(GENES.replace("ALPHA\tOLD1", "ALEPH\tOLD1")), name="genes", replace=True)
    pairs = toy.query("MATCH (a)-[:ORTHOLOGUE_OF]->(b) RETURN a.symbol, b.symbol ORDER BY a.symbol")
    # ALPHA is now only an alias of BETA.
    assert pairs.to_numpy().tolist() == [["Alpha", "BETA"], ["Beta", "BETA"]]


def test_the_default_stays_where_it_is(toy, write):
    for name in ("second", "third"):
        toy.load("network", write(f"11\t13\n# {name}\n"), name=name)
    toy.remove_source("toy")
    toy.load("network", write("11\t14\n"), name="second", replace=True)
    assert toy.sources().query("default")["name"].tolist() == ["second"]
