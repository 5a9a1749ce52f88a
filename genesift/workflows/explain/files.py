"""A run as files: tables, a subnetwork for Cytoscape, and a report."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import triu

from genesift.model.ranking import Ranking
from genesift.notes import log
from genesift.report import files
from genesift.report.destinations import NETWORK, PAGE, RANKING, Content, destination
from genesift.workflows.explain.gene import Explainer
from genesift.workflows.explain.reopened import ReopenedRun
from genesift.workflows.inputs.networks import choose_network
from genesift.workflows.session import Session, consistent

SHEETS = ("genes", "modules", "diseases", "patient", "unmatched")
EXPORTED_TABLE = replace(RANKING, advice=".tsv, .csv, .xlsx or .graphml, which chooses the format")


@consistent
def export(db: Session, out: str | os.PathLike[str], ranking: Ranking, top: int, overwrite: bool) -> Path:
    is_network = Path(out).suffix.lower() == ".graphml"
    path = _destination(db, out, NETWORK if is_network else EXPORTED_TABLE, ranking, overwrite)
    if is_network:
        genes = ranking.each_gene_once.head(top)
        files.write_graphml(path, genes, _edges_among(ReopenedRun(db.snapshot(), ranking), genes["id"]))
    elif path.suffix.lower() == ".xlsx":
        sheets = {name: ranking.tables[name] for name in SHEETS if name in ranking.tables}
        files.write_workbook(path, sheets | {"parameters": ranking.parameters, "sources": ranking.provenance})
    else:
        files.write_table(path, ranking.table)
    return path


@consistent
def report(db: Session, out: str | os.PathLike[str], ranking: Ranking, top: int, overwrite: bool) -> Path:
    from genesift.report.page import Contents, render

    path = _destination(db, out, PAGE, ranking, overwrite)
    explainer, best = Explainer(db.snapshot(), ranking), ranking.worth_showing(top)
    explanations = {row["rank"]: explainer.of_row(row)._repr_html_() for _, row in best.iterrows()}
    volcano = ranking.tables.get("expression")
    if volcano is not None:
        volcano = volcano.assign(gene=_symbols(explainer, volcano["id"]))
    elif "padj" in ranking.table:
        volcano = ranking.each_gene_once[["id", "gene", "log2fc", "padj"]]
    contents = Contents(
        ranking.run,
        ranking.tables,
        ranking.parameters,
        ranking.provenance,
        explanations,
        _edges_among(explainer, best["id"]),
        volcano,
    )
    files.write_text(path, render(contents))
    return path


def _destination(db: Session, out: str | os.PathLike[str], content: Content, ranking: Ranking, overwrite: bool) -> Path:
    own = ranking.run.details.inputs.values()
    return destination(out, content, overwrite, was_an_input=lambda sha256: sha256 in own or db.was_given(sha256))


def _symbols(run: ReopenedRun, ids: pd.Series) -> pd.Series:
    """As the run has them. A gene that it did not rank has its present symbol, or else its id."""
    positions = run.genes.positions(ids)
    present = np.where(positions >= 0, np.append(run.genes.symbols, "")[positions], ids)
    return ids.map(run.ranking.each_gene_once.set_index("id")["gene"]).fillna(pd.Series(present, ids.index))


def _edges_among(run: ReopenedRun, ids: pd.Series) -> pd.DataFrame:
    """In the run's network or, if it had none or that has changed, in today's default."""
    snapshot, taxon, columns = (
        run.snapshot,
        run.ranking.run.species,
        ["start", "end", "weight", "networks"],
    )
    if not snapshot.ready("network", taxon):
        return pd.DataFrame(columns=columns)
    if (chosen := run.network) is None:
        log.info("The run's network has changed, so the subnetwork is drawn from the present default")
        chosen = choose_network(snapshot, taxon, None)
    positions = run.positions(ids)
    own_ids, positions = ids.to_numpy()[positions >= 0], positions[positions >= 0]
    among = triu(chosen.network.adjacency[positions][:, positions]).tocoo()
    start, end = positions[among.row], positions[among.col]
    held = {name: np.asarray(part[start, end]) > 0 for name, part in chosen.parts.items()} if len(start) else {}
    networks = [", ".join(name for name in held if held[name][edge]) for edge in range(len(start))]
    values = own_ids[among.row], own_ids[among.col], among.data, networks
    return pd.DataFrame(dict(zip(columns, values, strict=True)))
