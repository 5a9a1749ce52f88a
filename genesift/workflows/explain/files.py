"""A run as files: tables, a subnetwork for Cytoscape, and the whole run."""

import os
from dataclasses import replace
from pathlib import Path

import pandas as pd

from genesift.graph.run_file import ENDING, write_run
from genesift.model.ranking import Ranking
from genesift.report import files
from genesift.report.destinations import NETWORK, RANKING, SAVED_RUN, Content, destination, draft_of
from genesift.workflows.explain.reopened import ReopenedRun
from genesift.workflows.rank.subnetwork import edges_of
from genesift.workflows.session import Session, consistent

SHEETS = ("genes", "modules", "diseases", "patient", "unmatched")
EDGE_COLUMNS = ["start", "end", "weight", "networks"]
EXPORTED_TABLE = replace(RANKING, advice=".tsv, .csv, .xlsx, .graphml or .run, which chooses the format")


@consistent
def export(db: Session, out: str | os.PathLike[str], ranking: Ranking, top: int, overwrite: bool) -> Path:
    content = {".graphml": NETWORK, ENDING: SAVED_RUN}.get(Path(out).suffix.lower(), EXPORTED_TABLE)
    path = destination_for(db, out, content, ranking, overwrite)
    if content is SAVED_RUN:
        with draft_of(path) as draft:
            write_run(draft, ranking)
    elif content is NETWORK:
        genes = ranking.each_gene_once.head(top)
        edges = edges_among(ReopenedRun(db.pulled(), ranking), genes, shared=False)
        files.write_graphml(path, genes, edges[EDGE_COLUMNS])
    elif path.suffix.lower() == ".xlsx":
        sheets = {name: ranking.tables[name] for name in SHEETS if name in ranking.tables}
        files.write_workbook(path, sheets | {"parameters": ranking.parameters, "sources": ranking.provenance})
    else:
        files.write_table(path, ranking.table)
    return path


def destination_for(
    db: Session, out: str | os.PathLike[str], content: Content, ranking: Ranking, overwrite: bool
) -> Path:
    own = ranking.run.details.inputs.values()
    return destination(out, content, overwrite, was_an_input=lambda sha256: sha256 in own or db.was_given(sha256))


def edges_among(run: ReopenedRun, best: pd.DataFrame, shared: bool) -> pd.DataFrame:
    if run.drawn_network is None:
        return pd.DataFrame(columns=EDGE_COLUMNS)
    return edges_of(best, run.positions(best["id"]), run.genes, run.drawn_network, shared)
