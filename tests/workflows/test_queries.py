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


def test_names_match_in_any_case_and_results_name_their_run(example):
    found = example.query("neighbourhood", gene="p53", run="BRCA", limit=3)
    assert found[["gene", "run"]].drop_duplicates().to_numpy().tolist() == [["TP53", "brca"]]
    table = example.run("brca").table.set_index("gene").loc[found["neighbour"]]
    assert found[["rank", "log2fc"]].to_numpy().tolist() == table[["rank", "log2fc"]].to_numpy().tolist()
    assert len(example.query("module_members", module="go circadian rhythm"))
    assert len(example.query("genes_under_term", term="dna REPAIR")) == len(
        example.query("genes_under_term", term="go:0006281")
    )
    # The newest run is a knockout's.
    assert set(example.query("novel_candidates", disease="Breast Carcinoma")["run"]) == {"brca"}


@pytest.mark.parametrize(
    ("query", "given", "suggestion"),
    [
        ("neighbourhood", {"gene": "TP53", "run": "brac"}, "brca"),
        ("compare_runs", {"run": "brca", "other": "foxa"}, "foxa2"),
        ("gene_history", {"gene": "BRACA1"}, "BRCA1"),
        ("disease_genes", {"disease": "brest carcinoma"}, "breast carcinoma"),
        ("module_members", {"module": "GO_CIRCADIAN_RYTHM"}, "GO_CIRCADIAN_RHYTHM"),
        ("genes_under_term", {"term": "DNA repar"}, "DNA repair"),
    ],
)
def test_an_unknown_name_is_an_error_with_suggestions(example, query, given, suggestion):
    with pytest.raises(GenesiftError, match=f"nearest names are: {suggestion}"):
        example.query(query, given)


def test_a_cut_list_says_so(example, cli):
    whole = len(example.query("genes_under_term", term="GO:0008150", limit=10**5))
    cut = cli("query", "genes_under_term", "--param", "term=GO:0008150")
    assert (len(cut.table), "cut at 500 rows" in cut.notes) == (500, True)
    assert not example.query("genes_under_term", term="GO:0008150", limit=whole).attrs["is_cut"]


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
