"""`rank genes`: a phenotype as people give it, alone and with other evidence."""

import json

import numpy as np
import pandas as pd
import patients
import pytest
from experiment import truth
from patients import HPO, ID, phenopacket
from toy import contents

from genesift.errors import GenesiftError
from genesift.workflows.administer.demo import EXAMPLE

KNOWN = EXAMPLE / "breast_carcinoma.genes.txt"
SEIZURE, PALATE, ATAXIA = ID["Seizure"], ID["High, narrow palate"], ID["Ataxia"]


@pytest.fixture(scope="module")
def clinic(in_memory, tmp_path_factory):
    for file in patients.files(tmp_path_factory.mktemp("hpo")):
        in_memory = in_memory.plus(*file)
    return in_memory


@pytest.fixture
def rank(clinic):
    return lambda phenotype=None, **options: clinic.rank_genes(phenotype, store=False, **options)


def terms_of(ranking):
    return ranking.run.details.asked["phenotype"], ranking.run.details.asked["excluded"]


def of_gene(ranking, gene):
    return ranking.table.set_index("gene").loc[gene]


def test_the_best_disease_is_named_with_the_terms_that_match_and_those_that_do_not(rank):
    ranking = rank(["Seizure", "No social interaction", "Tall stature", "Focal seizure"], excluded="Ataxia")
    table, dravet = ranking.table, of_gene(ranking, "SCN1A")
    assert dravet[["disease", "accession", "matched"]].tolist() == ["Dravet syndrome", "OMIM:1", "2 of 4"]
    assert dravet[["matching", "related", "not_matching", "contradicting"]].tolist() == [
        "Seizure; Focal seizure",
        "No social interaction",
        "Tall stature",
        "Ataxia",
    ]
    assert set(table["gene"][table["has_disease"]]) == set(patients.GENES["gene_symbol"])
    assert dravet["reason"].startswith("is linked to Dravet syndrome, which has 2 of 4 observed terms")
    assert table["probability"].sum() == pytest.approx(1)
    np.testing.assert_allclose(table[list(ranking.run.details.parts)].sum(axis=1), table["score"], atol=1e-5)


def test_genes_without_a_disease_rise_by_their_likeness_and_by_their_mice(rank):
    cancer, eye = rank(["Breast carcinoma", "Ovarian carcinoma"]), rank(["Cataract", "Aniridia"])
    assert set(cancer.diseases["genes"][:2]) == {"BRCA1, BRCA2", "TP53"}
    assert of_gene(cancer, "PALB2")["rank"] < of_gene(eye, "PALB2")["rank"]
    assert of_gene(eye, "CRYAA")["phenotype_mouse_match"] > 0 > of_gene(eye, "LGI1")["phenotype_mouse_match"]


@pytest.mark.parametrize(
    "typed",
    [
        f"{SEIZURE},{PALATE}, not {ATAXIA}",
        f"{SEIZURE.lower()} {PALATE.replace(':', '_')}; no HP:9000099",
        "SEIZURES, high, narrow palate, no ataxia",
        ["epileptic fit", f"High, narrow palate ({PALATE})", "Excluded: ataxia", "seizure"],
        phenopacket(["Seizure", "High, narrow palate"], ["Ataxia"]),
        {"proband": phenopacket(["Seizure", "High, narrow palate"], ["Ataxia"])},
        pd.DataFrame({"HPO ID": [SEIZURE, PALATE, ATAXIA], "Excluded": [False, False, True]}),
    ],
)
def test_any_way_of_typing_gives_the_same_terms(rank, typed):
    assert terms_of(rank(typed)) == ([SEIZURE, PALATE], [ATAXIA])


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff# my patient\r\n{SEIZURE}\tSeizure\r\n\r\n{PALATE}\tthe palate\r\n{ATAXIA}\tAtaxia\tabsent\r\n",
        "Seizure\nHigh, narrow palate\nNOT Ataxia\n",
        'Findings\nterm,present\nSeizure,yes\n"High, narrow palate",Yes\nAtaxia,no\n',
        f"id;observed;excluded\ncase1;{SEIZURE}|{PALATE};{ATAXIA}\n",
        f"Phenotype\tHPO\tStatus\nfits\t{SEIZURE}\tPresent\nx\t{PALATE}\tpresent\nunsteady\t{ATAXIA}\tNot observed\n",
        json.dumps(phenopacket(["Seizure", "High, narrow palate"], ["Ataxia"])).replace("excluded", "negated"),
    ],
)
def test_any_way_of_saving_gives_the_same_terms(rank, write, text):
    assert terms_of(rank(write(text))) == ([SEIZURE, PALATE], [ATAXIA])


@pytest.mark.parametrize("text", ["// saved today\n{}", "```json\n{}\n```", "id: SECRET\nphenotypicFeatures:\n- type"])
def test_a_phenopacket_that_is_not_json_is_refused_and_never_read_as_text(rank, write, text):
    with pytest.raises(GenesiftError, match="not a phenopacket in JSON") as refusal:
        rank(write(text.format(json.dumps(phenopacket(["Seizure"])))))
    assert "SECRET" not in str(refusal.value)


def test_a_term_that_is_not_known_is_counted_and_never_guessed(rank):
    given = ["No social interaction", "Seizur", "Spell", "Epilepsy", "HP:7777777", "Autosomal dominant inheritance"]
    ranking = rank([*given, "HP:9000098"], excluded="Abnormal brain")
    assert terms_of(ranking) == ([ID["No social interaction"], ID["Cataract"]], [])
    assert len(ranking.unmatched) == 6
    assert f"'Seizur': unknown; the nearest are Seizure ({SEIZURE})" in " ".join(ranking.run.details.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give some evidence"),
        ({"excluded": "Ataxia", "known": KNOWN}, "`excluded` goes with `phenotype` only"),
        ({"phenotype": "Ataxia", "direction": "down"}, "`direction` goes with"),
        ({"phenotype": "Sezure"}, "no observed term of HPO.*nearest are Seizure"),
        ({"phenotype": "patient.json"}, "no such file"),
        ({"phenotype": {"members": []}}, "no phenotypicFeatures"),
        ({"phenotype": {"phenotypicFeatures": [{"type": 3}]}}, "not a phenopacket"),
        ({"phenotype": pd.DataFrame({"hpo": [SEIZURE], "present": ["maybe"]})}, "neither yes nor no"),
        ({"phenotype": [SEIZURE] * 1001}, "limit of 1,000 terms"),
        ({"phenotype": "Ataxia", "weights": {"go": 1}}, "benchmark patients"),
    ],
)
def test_refusals(rank, options, message):
    with pytest.raises(GenesiftError, match=message):
        rank(**options)


def test_one_kind_alone_is_that_kinds_default_ranking(clinic, rank):
    pairs = [
        (rank(table=truth(), direction="down"), clinic.rank_network(truth(), direction="down", store=False)),
        (rank(known=KNOWN, near="BRCA1"), clinic.rank_modules(known=KNOWN, near="BRCA1", store=False)),
    ]
    for ours, theirs in pairs:
        columns = ["gene", "score", "probability"]
        pd.testing.assert_frame_equal(ours.table[columns], theirs.table[columns])
        assert ours.top()["gene"].tolist() == theirs.top()["gene"].tolist()


def test_kinds_add_up_with_study_once_and_a_gene_that_was_not_measured_is_not_ruled_out(rank):
    weights = {"match": 1.4, "rivalry": 1.4, "network": 0.4, "study": 0.3}
    alone, table = rank("Aniridia", weights=weights), truth().query("symbol != 'PAX6'")
    ranking = rank("Aniridia", table=table, known=KNOWN, weights=weights)
    both = ranking.table.merge(alone.table, on="id", suffixes=("", "_alone"))
    np.testing.assert_allclose(both["score"], both[["phenotype", "expression", "known_genes"]].sum(axis=1))
    np.testing.assert_allclose(both["phenotype"], both["score_alone"] - both["phenotype_study"], atol=1e-6)
    assert [part for part in ranking.run.details.parts if part.endswith("study")] == ["known_genes_study"]
    measured = ranking.table["expression"][ranking.table["log2fc"].notna()]
    assert np.exp(of_gene(ranking, "PAX6")["expression"]) == pytest.approx(np.exp(measured).mean())


def test_a_disease_is_found_by_the_name_that_its_phenotypes_give_it(rank):
    table = rank(disease="marfan syndrome").table
    assert table["gene"][table["known"]].tolist() == ["FBN1"]


def test_the_benchmark_tells_a_patients_own_phenotype_from_anothers(clinic, write):
    newer = write(HPO + f"\n[Term]\nid: HP:9000040\nname: New\nis_a: {ID['Aniridia']}\n", "newer.obo")
    rows = [(genes[0], "|".join(map(ID.get, terms))) for _, genes, terms in patients.DISEASES.values() if genes]
    cases = pd.DataFrame(
        [*rows, ("PAX6", "HP:9000040"), ("PALB2", ID["Ovarian carcinoma"])], columns=["gene", "observed"]
    )
    result = clinic.benchmark_patients(cases, newer_hpo=newer, cross_validate=True)
    summary = result.summary.set_index(["set", "method"])
    assert summary["genes"]["known", "phenotype"] == 6
    assert summary["first"]["known", "phenotype"] > 0.4 > summary["first"]["known", "another patient's phenotype"]
    assert result.ranks.query("method == 'phenotype'")["set"].tolist() == ["known"] * 7 + ["later"]


def test_through_every_door_and_nothing_but_the_terms_is_kept(example, cli, tmp_path):
    for kind, file, name in patients.files(tmp_path):
        example.load(kind, file, name=name)
    (folder := tmp_path / "patients").mkdir()
    (folder / "SECRET.json").write_text(json.dumps(phenopacket(["Aniridia", "Cataract"], ["Ataxia"])))
    (folder / "broken.json").write_text("{")
    outcome = cli(
        "rank", "genes", "--phenotype", folder, "--name", "clinic", "--near", "PAX6", "--out", tmp_path / "out"
    )
    assert "1 of 2 phenopackets were not ranked" in outcome.error
    assert pd.read_csv(tmp_path / "out" / "SECRET.ranks.tsv", sep="\t")["gene"][0] == "PAX6"

    run = example.run("clinic-1")
    assert example.query("MATCH (gene:Gene {combined_rank: 1}) RETURN gene.symbol").iloc[0, 0] == "PAX6"
    assert example.query("matching_diseases").loc[0, ["disease", "genes"]].tolist() == ["Aniridia", ["PAX6"]]
    findings = example.query("patient_terms", top=1)
    assert findings[["finding", "phenotype", "diseases"]].to_numpy().tolist() == [
        ["observed", "Aniridia", ["Aniridia"]],
        ["observed", "Cataract", ["Aniridia"]],
        ["excluded", "Ataxia", []],
    ]
    assert example.query("gene_diseases", gene="FBN1")["disease"].tolist() == ["Marfan syndrome"]
    assert example.query("gene_phenotypes", gene="SCN1A")["frequency"].tolist() == [0.9, 0.55]
    assert "Its best disease is Aniridia (OMIM:3), which has 2 of 2" in cli("explain", "PAX6").out
    assert "no described disease" in cli("explain", "WT1").out
    page = example.report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Aniridia; Cataract" in page
    sheets = pd.read_excel(example.export(tmp_path / "run.xlsx"), sheet_name=None)
    stored = example.query("MATCH (run:Run {name: 'clinic-1'}) RETURN properties(run)").iloc[0, 0]
    tables = [table.to_csv() for table in (*run.tables.values(), *sheets.values())]
    assert "SECRET" not in "".join([page, repr(stored), *tables])


def test_descriptions_pool_their_frequencies_and_follow_the_ontology(db, write):
    hpoa = write(
        patients.HPOA
        + f"OMIM:3\tAniridia\t\tHP:9000098\t0/4\nOMIM:3\tAniridia\t\t{ATAXIA}\t0/1\nOMIM:3\tAniridia\t\tHP:9000040\t\n",
        "phenotype.hpoa",
    )
    newer = write(HPO + f"\n[Term]\nid: HP:9000040\nname: New\nis_a: {ID['Aniridia']}\n", "newer.obo")

    def links():
        query = "MATCH (disease:Disease)-[link]->(term) RETURN disease.name, type(link), term.name, link.frequency"
        return sorted(map(tuple, db.query(query).fillna(-1).to_numpy()))

    with pytest.raises(GenesiftError, match="load hpo"):
        db.load("phenotypes", hpoa)
    db.load("hpo", write(HPO, "hp.obo"))
    assert len(db.load("phenotypes", hpoa).dropped) == 3
    before = links()
    assert {
        ("Aniridia", "HAS_PHENOTYPE", "Cataract", 0.3),
        ("Dravet syndrome", "LACKS_PHENOTYPE", "Tall stature", -1),
    } < set(before)
    db.load("hpo", newer, name="hp", replace=True)
    assert links() == sorted([*before, ("Aniridia", "HAS_PHENOTYPE", "New", -1)])
    db.remove_source("phenotype")
    db.remove_source("hp")
    assert contents(db) == [[], []]
