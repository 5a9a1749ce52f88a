"""A run as files: tables, a subnetwork for Cytoscape, and a report."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import triu

from genesift.errors import GenesiftError
from genesift.model.ranking import Ranking
from genesift.notes import log
from genesift.report import files
from genesift.workflows.explain.gene import Explainer
from genesift.workflows.inputs.networks import choose_network
from genesift.workflows.session import Session, consistent


@consistent
def export(db: Session, out: str | os.PathLike[str], ranking: Ranking, top: int) -> Path:
    path = files.writable(out)
    if path.suffix.lower() == ".graphml":
        genes = ranking.table.head(top)
        files.write_graphml(path, genes, _edges_among(Explainer(db.snapshot(), ranking), genes["id"]))
    elif path.suffix.lower() == ".xlsx":
        sheets = {name: ranking.tables[name] for name in ("genes", "modules", "unmatched") if name in ranking.tables}
        files.write_workbook(path, sheets | {"parameters": ranking.parameters, "sources": ranking.provenance})
    elif path.suffix.lower() in (".tsv", ".csv", ".txt", ".gz"):
        files.write_table(path, ranking.table)
    else:
        raise GenesiftError(f"{out}: end the name in .tsv, .csv, .xlsx or .graphml, which chooses the format.")
    return path


@consistent
def report(db: Session, out: str | os.PathLike[str], ranking: Ranking, top: int) -> Path:
    from genesift.report.page import Contents, render

    path = files.writable(out)
    explainer, best = Explainer(db.snapshot(), ranking), ranking.worth_showing(top)
    explanations = {row["rank"]: explainer.of_row(row)._repr_html_() for _, row in best.iterrows()}
    volcano = ranking.tables.get("expression")
    if volcano is not None:
        volcano = volcano.merge(explainer.genes.table[["id", "symbol"]].rename(columns={"symbol": "gene"}), on="id")
    elif "padj" in ranking.table:
        volcano = ranking.table[["id", "gene", "log2fc", "padj"]]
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


def _edges_among(explainer: Explainer, ids: pd.Series) -> pd.DataFrame:
    """In the run's network or, if it had none or that has changed, in today's default."""
    snapshot, taxon, columns = (
        explainer.snapshot,
        explainer.ranking.run.species,
        ["start", "end", "weight", "networks"],
    )
    if not snapshot.ready("network", taxon):
        return pd.DataFrame(columns=columns)
    if (chosen := explainer.network) is None:
        log.info("The run's network has changed, so the subnetwork is drawn from the present default")
        chosen = choose_network(snapshot, taxon, None)
    positions = explainer.genes.index.get_indexer(pd.Index(ids))
    positions = positions[positions >= 0]
    among = triu(chosen.network.adjacency[positions][:, positions]).tocoo()
    start, end = positions[among.row], positions[among.col]
    held = {name: np.asarray(part[start, end]) > 0 for name, part in chosen.parts.items()} if len(start) else {}
    networks = [", ".join(name for name in held if held[name][edge]) for edge in range(len(start))]
    values = explainer.genes.index[start], explainer.genes.index[end], among.data, networks
    return pd.DataFrame(dict(zip(columns, values, strict=True)))
