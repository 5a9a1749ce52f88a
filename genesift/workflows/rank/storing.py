"""From a ranking to a run in the graph."""

from dataclasses import replace

import pandas as pd

from genesift.errors import GenesiftError
from genesift.model.ranking import Ranking
from genesift.model.run import Run
from genesift.model.specs import Storage
from genesift.notes import log
from genesift.workflows.session import Session, consistent


def check_name(db: Session, run: Run, storage: Storage) -> None:
    """`run` needs only its provenance, so this can come before the work."""
    if storage.store and db.has_graph and run.name:
        from genesift.graph import runs

        runs.check_name(db.connection, run, storage.replace_run)


def stored(db: Session, ranking: Ranking, storage: Storage, new_genes: pd.DataFrame | None = None) -> Ranking:
    """Store the ranking if that was asked for, and there is a graph."""
    if not (storage.store and db.has_graph):
        return ranking
    return _store(db, ranking, ranking.each_gene_once, storage.replace_run, new_genes)


@consistent
def store_later(db: Session, ranking: Ranking, name: str | None, replace_run: bool) -> Ranking:
    """The graph may have changed since the run was ranked. The run's own tables are stored whole in any case."""
    genes, table = db.pulled().genes(ranking.run.species), ranking.each_gene_once
    is_there = genes.positions(table["id"]) >= 0
    if not is_there.any():
        raise GenesiftError("This database has none of the run's genes. Load the same catalogue of genes first.")
    if not is_there.all():
        log.warning(
            "Genes of the run that this database lacks, which are only in the run's tables: %d", (~is_there).sum()
        )
    rows = table.assign(id=genes.present_ids(table["id"]))[is_there].drop_duplicates("id")
    return _store(db, replace(ranking, run=replace(ranking.run, name=name or ranking.name)), rows, replace_run)


def _store(
    db: Session, ranking: Ranking, rows: pd.DataFrame, replace_run: bool, new_genes: pd.DataFrame | None = None
) -> Ranking:
    from genesift.graph import runs

    details = ranking.run.details
    further = details.parts if details.family == "modules" else details.settings.get("evidence", ())
    genes = rows.set_index("id").filter([*runs.ON_RANKED, *further])
    if "reason" in genes:
        genes = genes.assign(reason=genes["reason"].head(runs.WITH_A_REASON))
    scores = runs.Scores(genes.sort_index())  # Neo4j is quicker if it meets the genes in the order of their index.
    if "modules" in ranking.tables:
        ranked = ranking.modules.set_index("id").drop(columns="module").rename(columns={"importance": "score"})
        scores = replace(scores, modules=ranked)
    if "patient" in ranking.tables:
        scores = replace(scores, terms=ranking.tables["patient"], diseases=ranking.diseases[["id", "rank", "score"]])
    if new_genes is not None:
        scores = replace(scores, new_genes=new_genes)
    return replace(ranking, run=runs.store(db.connection, ranking, scores, replace_run))
