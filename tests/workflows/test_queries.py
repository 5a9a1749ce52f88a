import pytest
from toy import contents

from genesift.cypher.library import library
from genesift.errors import GenesiftError

GIVEN = {
    "gene": "TP53",
    "other": "BRCA1",
    "disease": "breast carcinoma",
    "module": "GO_CIRCADIAN_RHYTHM",
    "term": "GO:0006281",
    "text": "BREAST",
    "run": "brca",
}
NEED_A_PATIENT = {"gene_phenotypes", "matching_diseases", "patient_terms"}
SPECIAL = {"compare_runs": {"other": "foxa2"}, "supported_edges": {"networks": 1}}


def arguments(query):
    return {name: GIVEN[name] for name in [*query.required, *{"run", "gene"} & set(query.defaults)]} | SPECIAL.get(
        query.name, {}
    )


@pytest.mark.parametrize("query", library().values(), ids=library())
def test_each_query_answers_by_name_and_when_pasted(example, query):
    named = example.query(query.name, arguments(query))
    assert len(named) == len(example.query(query.for_browser(arguments(query))))
    assert len(named) or query.name in NEED_A_PATIENT


@pytest.mark.parametrize("query", library().values(), ids=library())
def test_no_query_scans_the_genes_or_the_edges(example, query):
    def steps(plan):
        yield plan["operatorType"].partition("@")[0], plan["args"].get("Details", "")
        for child in plan.get("children", []):
            yield from steps(child)

    with example.connection.session() as session:
        plan = session.run(f"EXPLAIN {query.text}", query.arguments(arguments(query))).consume().plan
    small = (":Run", ":Source", ":Disease")
    assert [step for step in steps(plan) if "Scan" in step[0] and not any(label in step[1] for label in small)] == []


def test_answers_agree_with_the_run_and_the_ontology(example):
    table = example.run("brca").table
    assert example.query("top_genes", run="brca", limit=5)["gene"].tolist() == table["gene"].head(5).tolist()
    novel = example.query("novel_candidates", run="brca", disease="breast carcinoma", limit=5)
    assert novel["gene"].tolist() == table["gene"][~table["known"]].head(5).tolist()
    shared = list(example.similarity("TP53", "BRCA1").tables.values())[1]
    assert set(example.query("shared_go_terms", gene="TP53", other="BRCA1")["id"]) == set(shared["id"])
    assert "MSH3" in example.query("genes_under_term", term="GO:0006259", limit=2000)["gene"].tolist()


def test_edges_that_several_networks_support(toy, write):
    toy.load("network", write("BETA\tALPHA\nALPHA\tGAMMA\n"), name="second")
    assert toy.query("supported_edges", gene="ALPHA")["partner"].tolist() == ["BETA"]


def test_a_query_only_reads_unless_allowed(toy, cli):
    before = contents(toy)
    for change in ("MATCH (gene:Gene) DETACH DELETE gene", "DROP INDEX genesift_gene_symbol"):
        assert "Add --write" in cli("query", change).error
    assert contents(toy) == before
    assert (
        cli("query", "RETURN $n + 1 AS n, $text AS text", "--param", "n=1", "--param", "text=a=b").out
        == "n\ttext\n2\ta=b\n"
    )
    assert "Invalid input" in cli("query", "MATCH nonsense here").error
    assert len(cli("query").table) >= 15


def test_parameters_stay_text(toy, write):
    name = "x\"}) DETACH DELETE n // \\u0022 ' $limit"
    toy.load("diseases", write("ALPHA\n"), name=name)
    assert len(toy.query("disease_genes", disease=name)) == 1
    assert len(toy.query(library()["disease_genes"].for_browser({"disease": name}))) == 1
    with pytest.raises(GenesiftError, match="needs the parameter disease"):
        toy.query("disease_genes")


@pytest.mark.filterwarnings("ignore")
def test_py2neo(toy):
    graph = toy.py2neo()
    assert graph.nodes.match("Gene", symbol="ALPHA").first()["entrez"] == 11
    graph.service.connector.close()
