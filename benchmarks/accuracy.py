"""The knockouts and the hidden genes of docs/accuracy.md. Preparing ridge's kernels takes most of the time.

uv run python benchmarks/accuracy.py DATA
"""

from pathlib import Path

import pandas as pd
from harness import GENE_FEATURES, HUMAN, cohort, data_folder, load, scratch_database, show

from genesift import Genesift

MORE_HUMAN = [
    ("network", "knowledge/biogrid/human.biogrid.entrez_pairs.tsv.gz", "biogrid"),
    ("diseases", "knowledge/disease/menche2015.DataS2_disease_genes.tsv", "menche"),
]
MOUSE = [
    ("genes", "knowledge/genes/Mus_musculus.gene_info.gz", "ncbi-gene"),
    ("positions", "knowledge/genes/mouse.GRCm38.ensembl100.gene_positions.tsv.gz", "ensembl"),
    ("network", "knowledge/string/mouse.string_v11.0.edges.tsv.gz", "string"),
    ("network", "knowledge/biogrid/mouse.biogrid.entrez_pairs.tsv.gz", "biogrid"),
    ("network", "knowledge/i2d/mouse.i2d_2.9.entrez_pairs.tsv.gz", "i2d"),
]
CANCERS = ("PRAD", "LUAD", "LIHC")
PREFERENCES = ["all", "candidates", "candidate-ones", "differential-ones"]


def manifest_of(data: Path) -> pd.DataFrame:
    """With the two small collections pooled, as cross-validation pools them."""
    folder = data / "expression" / "knockouts"
    manifest = pd.read_csv(folder / "manifest.tsv", sep="\t")
    manifest["collection"] = manifest["collection"].replace(["pathwayko", "single"], "other")
    return manifest.assign(**{name: f"{folder}/" + manifest[name] for name in ("file", "matrix", "samples")})


def knockouts(db: Genesift, manifest: pd.DataFrame) -> None:
    def overall(title: str, **options: object) -> None:
        summary = db.benchmark_knockouts(manifest, **options).summary.query("collection == 'all'")
        show(title, summary[["network", "method", "parameters", "measure", "n", "auc", "top10", "top20", "degree_auc"]])

    directions = {"direction": ["either", "down"]}
    main = db.benchmark_knockouts(manifest, grid=directions, cross_validate=True, maskings=5)
    show("STRING", main.summary)
    overall("BioGRID", networks=["biogrid"], measures=["significant"], grid=directions, cross_validate=True)
    paper = ["simple", "neighbours", "heat", "arnoldi"]
    overall(
        "Mouse", methods=paper, networks=["string", "biogrid", "i2d", "all"], species="mouse", measures=["significant"]
    )
    grid = {"epsilon": [0.15, 0.4, 0.7], "krylov": [1, 2, 3, 5, 10], "preference": PREFERENCES}
    overall("Sweeps", methods=paper[1:], measures=["significant"], grid=grid)
    shared = manifest[manifest["gene"].isin(["Hdac1", "Socs3"])]
    ranks = db.benchmark_knockouts(shared, methods=paper, from_matrices=True).ranks
    show("From their matrices", ranks[["gene", "method", "measure", "rank"]])


def ridge(db: Genesift, manifest: pd.DataFrame) -> None:
    grid = {"kernel": ["diffusion", "laplacian", "commute"], "ridge_lambda": [0.01, 0.1, 1, 10], "neighbours": [30, 50]}
    summary = db.benchmark_knockouts(manifest, methods=["ridge"], measures=["significant"], grid=grid).summary
    show("Ridge", summary[(summary["collection"] == "all") | (summary["parameters"] == "")])


def diseases(db: Genesift, data: Path) -> None:
    cohorts = pd.DataFrame([cohort(data, cancer) for cancer in CANCERS])
    show("Hidden drivers", db.benchmark_diseases(cohorts, other_disease="menche:asthma"))
    kept = db.benchmark_diseases(cohorts, methods=["mgogp"], keep_disease_lists=True)
    show("With disease lists kept", kept)
    show(
        "Given breast cancer's drivers",
        db.benchmark_diseases(cohorts, methods=["consensus"], other_disease="BRCA").query("not control"),
    )


def other_diseases(db: Genesift) -> None:
    names = db.query(
        "MATCH (disease:Disease {collection: 'menche'}) RETURN 'menche:' + disease.name AS disease ORDER BY disease"
    )
    held_out = names.iloc[1::2]
    not_cancer = ~held_out["disease"].str.contains(
        "neoplas|carcinoma|sarcoma|leukemia|lymphoma|glioma|melanoma|tumor|myeloma"
    )
    menche = db.benchmark_diseases(held_out[not_cancer].iloc[::4], species="human")
    show(
        f"Menche, {menche['disease'].nunique()} diseases",
        menche.groupby("method", as_index=False)[["auc", "auc_matched"]].mean(),
    )


def prostate(db: Genesift, data: Path) -> None:
    ranking = db.rank_modules(method="mgogp", store=False, **cohort(data, "PRAD"))
    show("MGOGP on PRAD", ranking.table.head(10)[["gene", "known", "module"]])
    show("Its modules", ranking.modules.head(10).drop(columns="id"))


if __name__ == "__main__":
    data = data_folder(__doc__)
    with scratch_database() as db:
        load(db, data, HUMAN + MORE_HUMAN)
        load(db, data, MOUSE, "mouse")
        knockouts(db, manifest_of(data))
        diseases(db, data)
        other_diseases(db)
        load(db, data, GENE_FEATURES)
        diseases(db, data)
        other_diseases(db)
        prostate(db, data)
        ridge(db, manifest_of(data))
