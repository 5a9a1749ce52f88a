"""A disease is found by any of its names, in all collections, and is never taken for another."""

import pandas as pd
import pytest

from genesift.errors import GenesiftError

FIRST = {"Type 1 diabetes mellitus": ["INS", "PTPN22"], "Parkinson's disease": ["SNCA"], "Prostate cancer": ["AR"]}
SECOND = [
    ("Diabetes Mellitus, Type 2", "umls:C0011860", "TCF7L2"),
    ("Parkinson Disease", "umls:C0030567", "LRRK2"),
    ("Prostatic Neoplasms", "umls:C0033578", "PTEN"),
    ("Marfan syndrome", "OMIM:154700", "FBN1"),
    ("Marfan syndrome", "ORPHA:558", "TGFBR2"),
]
ONTOLOGY = """\
[Term]
id: DOID:9352
name: type 2 diabetes mellitus
synonym: "NIDDM" EXACT []
synonym: "sugar" RELATED []

[Term]
id: DOID:10283
name: prostate cancer
synonym: "PC" EXACT []
xref: UMLS_CUI:C0033578

[Term]
id: DOID:1793
name: pancreatic cancer
synonym: "PC" EXACT []
"""


@pytest.fixture(scope="module")
def diseases(in_memory, tmp_path_factory):
    (ontology := tmp_path_factory.mktemp("do") / "doid.obo").write_text(ONTOLOGY)
    first = pd.Series(FIRST, name="gene").explode().rename_axis("disease").reset_index()
    second = pd.DataFrame(SECOND, columns=["disease", "disease_id", "gene"])
    return (
        in_memory.plus("diseases", first, "one").plus("diseases", second, "two").plus("disease-names", ontology, "do")
    )


@pytest.mark.parametrize(
    ("name", "genes"),
    [
        ("type II diabetes mellitus", {"TCF7L2"}),
        ("niddm", {"TCF7L2"}),
        ("doid:9352", {"TCF7L2"}),
        ("PARKINSONS DISEASE", {"SNCA", "LRRK2"}),
        ("UMLS:c0030567", {"SNCA", "LRRK2"}),
        ("one:Parkinson disease", {"SNCA"}),
        ("prostate cancer", {"AR", "PTEN"}),
        ("Orphanet:558", {"FBN1", "TGFBR2"}),
    ],
)
def test_any_name_finds_the_genes_of_all_collections(diseases, name, genes):
    table = diseases.rank_modules(disease=name, store=False).table
    assert set(table["gene"][table["known"]]) == genes


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("type 2 diabetes", r"nearest names are: Diabetes Mellitus, Type 2\.$"),
        ("PC", "several diseases: pancreatic cancer; prostate cancer"),
        ("sugar", "no disease 'sugar'"),
    ],
)
def test_a_doubtful_name_is_refused_and_another_type_is_never_suggested(diseases, name, message):
    with pytest.raises(GenesiftError, match=message):
        diseases.rank_modules(disease=name, store=False)
