"""What a run of `rank genes` adds to a gene's explanation: its disease, and its partners among the telling genes."""

import numpy as np
import pandas as pd

from genesift.model.answer import Answer, Section
from genesift.workflows.explain.reopened import ReopenedRun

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
    telling: dict[str, str] = {}
    if "diseases" in run.ranking.tables:
        diseases = run.ranking.diseases[::-1]
        telling = {
            gene: name for name, genes in diseases[["disease", "genes"]].to_numpy() for gene in genes.split(", ")
        }
    if "known" in run.ranking.tables:
        telling |= dict.fromkeys(run.ranking.tables["known"]["gene"], "a known gene")
    sentences = ["It is one of the known genes."] if row.get("known") else []
    gene = int(run.positions(pd.Series([row["id"]]))[0])
    if not telling or gene < 0 or not run.ranking.run.details.settings["networks"] or run.network is None:
        return Answer(sentences)
    edges = run.network.network.adjacency[[gene]]
    order = np.argsort(-edges.data, kind="stable")
    table = pd.DataFrame({"gene": run.genes.symbols[edges.indices[order]], "weight": edges.data[order]})
    table = table.assign(disease=table["gene"].map(telling)).dropna().head(top).reset_index(drop=True)
    return Answer(
        sentences, {"partners": Section("The telling genes that it interacts with", table)} if len(table) else {}
    )
