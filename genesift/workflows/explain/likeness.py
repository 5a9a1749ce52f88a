"""What a gene has in common with the known genes, or with those whose diseases match a patient."""

import numpy as np
import pandas as pd

from genesift.model.answer import Answer, Section
from genesift.model.marks import KNOWN, compared_genes
from genesift.ranking import modules
from genesift.ranking.registry import MODULES
from genesift.reasons.disease_names import names_a_disease
from genesift.workflows.explain.reopened import ReopenedRun
from genesift.workflows.explain.similarity import go_similarity

NEAREST = 3
FINDINGS = {
    "matching": "the disease has it",
    "related": "the disease has a related term",
    "not_matching": "not described for the disease",
    "contradicting": "excluded in the patient, and usual in the disease",
}


def of_patient(row: pd.Series) -> Answer:
    if not row["has_disease"]:
        return Answer(
            ["It has no described disease yet, so it ranks by its likeness to the genes whose diseases match."]
        )
    sentence = f"Its best disease is {row['disease']} ({row['accession']}), which has {row['matched']} observed terms."
    rows = [(term, text) for name, text in FINDINGS.items() if pd.notna(row[name]) for term in row[name].split("; ")]
    return Answer(
        [sentence], {"terms": Section("The patient's terms", pd.DataFrame(rows, columns=["phenotype", "finding"]))}
    )


def partners(run: ReopenedRun, row: pd.Series, top: int) -> Answer:
    """Its neighbours that are known genes, or whose diseases are among those that match best."""
    gene, compared = run.position_of(row), compared_genes(run.ranking.tables)
    if compared.empty or gene < 0 or run.network is None:
        return Answer([])
    weights = np.append(run.network.network.adjacency[[gene]].toarray()[0], 0)
    table = compared.assign(weight=weights[run.positions(compared["id"])]).query("weight > 0")
    table = table.sort_values("weight", ascending=False, kind="stable", ignore_index=True)
    kinds = " and ".join(compared["mark"].unique())
    title = f"The {kinds} genes that it interacts with" + f", {top} of {len(table):,}" * (len(table) > top)
    shown = table[["gene", "weight", "disease"]].head(top).dropna(axis=1, how="all")
    return Answer([], {"partners": Section(title, shown)} if len(table) else {})


def shared_sets(run: ReopenedRun, row: pd.Series) -> Answer:
    shared = run.ranking.tables.get("shared", pd.DataFrame(columns=["rank"]))
    own = shared[shared["rank"] == row["rank"]].drop(columns="rank").reset_index(drop=True)
    return Answer([], {"shared": Section("Its most enriched set in each source", own)} if len(own) else {})


def in_modules(run: ReopenedRun, row: pd.Series) -> Answer:
    stored, sentences, sections = run.ranking.tables, [], {}
    if pd.notna(row.get("padj")):
        sentences.append(f"In the cohort its log2 ratio is {row['log2fc']:.3g}, with padj {row['padj']:.3g}.")
    if pd.notna(row.get("module")):
        role = MODULES.methods.get(run.ranking.run.method, modules.Ranker).module_role
        module = stored["modules"][stored["modules"]["module"] == row["module"]]
        sections["module"] = Section(
            role, module.drop(columns=["id", "names_a_disease"], errors="ignore").dropna(axis=1)
        )
        if names_a_disease(row["module"]):
            sentences.append("Its module is named for a disease, so being in it is no independent reason.")
    if "partners" in stored:
        paired = stored["partners"][stored["partners"]["gene"].eq(row["id"])]
        if len(paired):
            count, best = paired["partners"].iloc[0], ", ".join(paired["partner"])
            sentences.append(f"Its correlation with {count:,} genes differs between the groups, among them {best}.")
        else:
            sentences.append("It has no differential partners.")
    return Answer(sentences, sections)


def nearest_known(run: ReopenedRun, row: pd.Series) -> Answer:
    """By the GO that is loaded now."""
    compared, gene = compared_genes(run.ranking.tables), run.position_of(row)
    known = compared[(compared["mark"] == KNOWN) & (compared["id"] != row["id"])]
    if known.empty or gene < 0 or (similarity := go_similarity(run.snapshot, run.genes.taxon)) is None:
        return Answer([])
    positions = run.positions(known["id"])
    values = np.append(similarity.to(gene), 0)[positions]
    best = np.argsort(-values, kind="stable")[: min(NEAREST, np.count_nonzero(values))]
    table = pd.DataFrame({"known": known["gene"].to_numpy()[best], "similarity": values[best]}).assign(
        percentile=similarity.percentile(values[best]),
        shared_terms=["; ".join(similarity.telling_terms(gene, other)) for other in positions[best]],
    )
    return Answer([], {"nearest": Section("The nearest known genes by GO", table)} if len(table) else {})
