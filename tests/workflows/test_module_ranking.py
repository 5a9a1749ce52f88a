import pandas as pd
import pytest
from toy import one

from genesift.errors import GenesiftError
from genesift.workflows.administer.demo import EXAMPLE

COHORT = [
    "--expression",
    EXAMPLE / "brca.counts.tsv.gz",
    "--samples",
    EXAMPLE / "brca.samples.tsv",
    "--case",
    "tumour",
    "--control",
    "normal",
]


def test_mgogp_writes_genes_with_their_parts_and_modules(example):
    run = example.run("brca")
    best, module = run.table.iloc[0], run.modules.iloc[0]
    ranked = one(example, "MATCH (:Run {name: 'brca'})-[ranked:RANKED]->(:Gene {mgogp_rank: 1}) RETURN ranked")
    assert ranked["significance"] + ranked["correlation"] + ranked["info"] == pytest.approx(best["importance"])
    assert (
        one(
            example,
            "MATCH (:Run {name: 'brca'})-[r:RANKED]->(:Module {name: $name}) RETURN r.score",
            name=module["module"],
        )
        == module["importance"]
    )
    assert module["importance"] == pytest.approx(
        (module["ncr"] + module["ecr"]) / 2 * (module["known"] + 1) / module["size"]
    )


def test_a_module_run_is_explained_from_what_it_stored(example):
    table = example.run("brca").table
    gene = table[~table["known"]].iloc[0]
    answer = example.explain(gene["gene"], "brca")
    assert answer.table["value"].sum() == pytest.approx(gene["importance"])
    assert answer.tables["The module that picked it"]["module"].item() == gene["module"]
    nearest = list(answer.tables.values())[-1].iloc[0]
    pair = example.similarity(gene["gene"], nearest["known"])
    assert pair.table["similarity"].item() == pytest.approx(nearest["similarity"])
    assert "in no module" in str(example.explain(table["gene"][table["reason"] == "in no module"].iloc[0], "brca"))


def test_consensus_is_the_default_and_needs_no_cohort(example, cli, tmp_path):
    files = {option: tmp_path / f"{option}.tsv" for option in ("--out", "--modules-out", "--members-out")}
    outcome = cli(
        "rank", "modules", "--known", EXAMPLE / "breast_carcinoma.genes.txt", "--no-store", *sum(files.items(), ())
    )
    genes, modules, members = (pd.read_csv(file, sep="\t") for file in files.values())
    assert "ranked by consensus" in outcome.notes
    assert genes[["network", "go", "modules", "study"]].sum(axis=1).to_numpy() == pytest.approx(
        genes["score"].to_numpy()
    )
    assert set(members["module"]) == set(modules["module"])


def test_an_unknown_disease_gets_the_nearest_names(example):
    with pytest.raises(GenesiftError, match="nearest names are: breast carcinoma"):
        example.rank_modules(disease="brest cancer")


def test_the_most_similar_gene_to_a_mismatch_repair_gene_is_another(example, cli):
    assert {"MSH3", "MSH6"} & set(example.similarity("MSH2", top=5).table["gene"])
    assert "mismatch repair" in cli("similarity", "msh2", "MLH1").out


def test_the_disease_benchmark_stores_nothing_and_has_controls(example, cli):
    before = len(example.runs())
    table = cli("benchmark", "diseases", "--disease", "Breast Carcinoma", *COHORT, "--rounds", 2).table.set_index(
        "method"
    )
    assert table.loc["consensus", "auc"] > table.loc[table["control"], "auc"].min() + 0.2
    assert "mgogp" in table.index
    assert len(example.runs()) == before


def test_differential_needs_no_database(cli, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "not an address")
    outcome = cli("differential", *COHORT)
    assert "Took the values as counts" in outcome.notes
    assert len(outcome.table) == 20_530
    assert outcome.table.set_index("gene").loc["MMP11|4320", "log2fc"] > 3


def test_modules_show_the_newest_run_of_either_method(example):
    shown = "MATCH (module:Module) RETURN collect(DISTINCT module.importance_run)"
    example.rank_modules(disease="breast carcinoma", name="newer")
    assert one(example, shown) == ["newer"]
    example.delete_run("newer")
    assert one(example, shown) == ["brca"]
