"""A run as a report: what its page needs from the graph, beyond the run's own tables."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from genesift.model.marks import OTHER, marks_of
from genesift.model.ranking import Ranking
from genesift.reasons.neighbours import strongest_neighbours
from genesift.report import files
from genesift.report.destinations import PAGE
from genesift.report.page import Neighbours, render
from genesift.workflows.explain.files import destination_for, edges_among
from genesift.workflows.explain.reopened import ReopenedRun
from genesift.workflows.session import Session, consistent

NEIGHBOURS = 12
UNMARKED = 0.001
"""The strength of a neighbour of which the run says nothing, so that it comes after all others."""


@consistent
def report(db: Session, out: str | os.PathLike[str], ranking: Ranking, top: int, overwrite: bool) -> Path:
    path, run = destination_for(db, out, PAGE, ranking, overwrite), ReopenedRun(db.pulled(), ranking)
    tables = dict(ranking.tables)
    if run.drawn_network:
        tables["edges"] = edges_among(run, ranking.worth_showing(top), shared=True)
    if "expression" in tables and "gene" not in tables["expression"]:
        tables["expression"] = tables["expression"].assign(gene=_symbols(run, tables["expression"]["id"]))
    other_names = np.array([*run.snapshot.other_names(run.genes.taxon), ""], dtype=object)[
        run.genes.positions(ranking.table["id"])
    ]
    files.write_text(path, render(replace(ranking, tables=tables), top, other_names.tolist(), _neighbours(run)))
    return path


def _symbols(run: ReopenedRun, ids: pd.Series) -> pd.Series:
    """A run of format 1 has the symbols of its ranked genes only. Others get their present one, or their id."""
    positions = run.genes.positions(ids)
    present = np.where(positions >= 0, np.append(run.genes.symbols, "")[positions], ids)
    return ids.map(run.ranking.each_gene_once.set_index("id")["gene"]).fillna(pd.Series(present, ids.index))


def _neighbours(run: ReopenedRun) -> Neighbours | None:
    if (chosen := run.drawn_network) is None:
        return None
    marks, rows = marks_of(run.ranking.tables), run.positions(run.ranking.table["id"])
    marks = marks.set_axis(run.positions(marks.index.to_series()))
    marks = marks[~marks.index.duplicated()].reindex(range(len(run.genes.table)))
    # The further row has no edges, and stands for a gene that is gone.
    edges = chosen.over(len(marks) + 1).adjacency[rows]
    best, degrees = strongest_neighbours(edges, marks["strength"].fillna(0).to_numpy() + UNMARKED, NEIGHBOURS)
    drawn = np.unique(best[best >= 0])
    ranks = pd.Series(np.arange(1, len(rows) + 1), rows).groupby(level=0).min()
    genes = marks.iloc[drawn].assign(gene=run.genes.symbols[drawn], rank=ranks).fillna({"mark": OTHER})
    lists = [own[own >= 0].tolist() for own in np.where(best >= 0, drawn.searchsorted(best), -1)]
    name = " + ".join(chosen.parts) + ", as it is loaded now" * (chosen is not run.network)
    return Neighbours(name, genes[["gene", "mark", "log2fc", "rank"]], lists, degrees.tolist())
