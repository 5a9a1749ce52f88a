"""A small, made-up ontology of phenotypes, with diseases of the example's real genes."""

import pandas as pd

TERMS = {
    "0000001": ("All", None),
    "0000118": ("Phenotypic abnormality", "0000001"),
    "0000006": ("Autosomal dominant inheritance", "0000001"),
    "9000001": ("Abnormal brain", "0000118"),
    "9000002": ("Seizure", "9000001"),
    "9000003": ("Focal seizure", "9000002"),
    "9000004": ("Ataxia", "9000001"),
    "9000005": ("No social interaction", "9000001"),
    "9000010": ("Abnormal eye", "0000118"),
    "9000011": ("Aniridia", "9000010"),
    "9000012": ("Cataract", "9000010"),
    "9000020": ("Abnormal skeleton", "0000118"),
    "9000021": ("High, narrow palate", "9000020"),
    "9000022": ("Tall stature", "9000020"),
    "9000030": ("Neoplasm", "0000118"),
    "9000031": ("Breast carcinoma", "9000030"),
    "9000032": ("Ovarian carcinoma", "9000030"),
}
MORE = {
    "9000002": 'synonym: "Epileptic fit" EXACT []\nsynonym: "Spell" EXACT []\nsynonym: "Epilepsy" RELATED []\n',
    "9000004": 'synonym: "Spell" EXACT []\nalt_id: HP:9000099\n',
}
HPO = "format-version: 1.2\ndata-version: made up\n" + "".join(
    f"\n[Term]\nid: HP:{term}\nname: {name}\n{MORE.get(term, '')}" + f"is_a: HP:{parent}\n" * bool(parent)
    for term, (name, parent) in TERMS.items()
)
HPO += "\n[Term]\nid: HP:9000098\nname: obsolete Lens opacity\nis_obsolete: true\nreplaced_by: HP:9000012\n"
ID = {name: f"HP:{term}" for term, (name, _) in TERMS.items()}
DISEASES = {
    "OMIM:1": ("Dravet syndrome", ["SCN1A"], {"Focal seizure": "9/10", "Ataxia": "HP:0040282", "Tall stature": "NOT"}),
    "OMIM:2": ("Episodic ataxia", ["KCNA1"], {"Ataxia": "100%", "Seizure": "1/20", "No social interaction": ""}),
    "OMIM:3": ("Aniridia", ["PAX6"], {"Aniridia": "", "Cataract": "3/6", "Autosomal dominant inheritance": ""}),
    "OMIM:4": ("Marfan syndrome", ["FBN1"], {"Tall stature": "", "High, narrow palate": "", "Cataract": "HP:0040283"}),
    "OMIM:5": ("Breast-ovarian cancer", ["BRCA1", "BRCA2"], {"Breast carcinoma": "", "Ovarian carcinoma": ""}),
    "OMIM:6": ("Li-Fraumeni syndrome", ["TP53"], {"Breast carcinoma": "1/2", "Neoplasm": ""}),
    "OMIM:7": ("Unsolved ataxia", [], {"Ataxia": ""}),
}
HPOA = "#version: made-up\ndatabase_id\tdisease_name\tqualifier\thpo_id\tfrequency\n" + "".join(
    f"{accession}\t{name}\t{'NOT' * (frequency == 'NOT')}\t{ID[term]}\t{frequency.replace('NOT', '')}\n"
    for accession, (name, _, terms) in DISEASES.items()
    for term, frequency in terms.items()
)
GENES = pd.DataFrame(
    [(gene, accession) for accession, (_, genes, _) in DISEASES.items() for gene in genes],
    columns=["gene_symbol", "disease_id"],
)
MOUSE = "MP:0000001 cataracts\t\tCRYAA\tGJA8\tMIP\nMP:0000002 focal seizures\t\tGABRG2\tLGI1\tKCNQ2\n"


def files(folder):
    """Each kind, file and name, in the order of loading."""
    for kind, text in (("hpo", HPO), ("phenotypes", HPOA), ("mouse-phenotypes", MOUSE)):
        (folder / kind).write_text(text)
        yield kind, folder / kind, kind
    yield "diseases", GENES, "omim"


def phenopacket(observed, excluded=()):
    features = [
        {"type": {"id": ID[name], "label": "SECRET"}, "excluded": name in excluded} for name in (*observed, *excluded)
    ]
    return {"id": "SECRET", "subject": {"id": "SECRET", "dateOfBirth": "SECRET"}, "phenotypicFeatures": features}
