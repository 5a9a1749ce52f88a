"""From scores to a ranking's table, and from a ranking to a run in the graph."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from genesift.graph import runs
from genesift.graph.runs import ON_RANKED, WITH_A_REASON, Scores
from genesift.model.ranking import Ranking
from genesift.model.run import Run
from genesift.model.specs import Storage
from genesift.workflows.inputs.candidates import Locus
from genesift.workflows.session import Session

GENE_FACTS = ["gene", "id", "name", "chromosome", "start", "end"]


def with_gene_facts(scores: pd.DataFrame, locus: Locus) -> pd.DataFrame:
    """A ranking's table. The `scores` are best first, and indexed by the genes' positions."""
    facts = locus.genes.table.iloc[scores.index].rename(columns={"symbol": "gene"})[GENE_FACTS]
    facts = facts.astype({"start": "Int64", "end": "Int64"})
    parts = [scores[["rank"]], facts[["gene"]], scores.drop(columns="rank"), facts.drop(columns="gene")]
    table = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    return table.assign(assembly=locus.assembly) if locus.assembly else table


def check_name(db: Session, run: Run, storage: Storage) -> None:
    """`run` needs only its provenance, so this can come before the work."""
    if storage.store and run.name:
        runs.check_name(db.connection, run, storage.replace_run)


def stored(
    db: Session, ranking: Ranking, storage: Storage, parts: Iterable[str] = (), new_genes: pd.DataFrame | None = None
) -> Ranking:
    """Store the ranking if that was asked for. `parts` are further columns to put on its RANKED relationships."""
    if not storage.store:
        return ranking
    genes = ranking.each_gene_once.set_index("id").filter([*ON_RANKED, *parts])
    scores = Scores(genes.assign(reason=genes["reason"].head(WITH_A_REASON)))
    if "modules" in ranking.tables:
        ranked = ranking.modules.set_index("id").drop(columns="module").rename(columns={"importance": "score"})
        scores = replace(scores, modules=ranked)
    if "patient" in ranking.tables:
        scores = replace(scores, terms=ranking.tables["patient"], diseases=ranking.diseases[["id", "rank", "score"]])
    if new_genes is not None:
        scores = replace(scores, new_genes=new_genes)
    return replace(ranking, run=runs.store(db.connection, ranking, scores, storage.replace_run))
