"""From scores to places: each gene's rank, its place in its locus, and its probability."""

import numpy as np
import pandas as pd

from genesift.loader.table import listed
from genesift.notes import Notes
from genesift.ranking import distance
from genesift.ranking.odds import probabilities
from genesift.workflows.inputs.candidates import Locus

DISTANCE_PART = "part_distance"
GENE_FACTS = ["gene", "id", "name", "chromosome", "start", "end"]


def placed(
    scores: pd.DataFrame, locus: Locus, are_log_odds: bool, notes: Notes, only_new: bool = False
) -> pd.DataFrame:
    """`scores` is indexed by gene, best first. A gene that lies in several loci gets a row for each.

    With `only_new`, the gene sought is none of those that are `known`, unless there are loci to explain.
    """
    if only_new and locus.flags is not None and locus.members is None and scores["known"].any():
        known = listed(list(locus.genes.symbols[scores.index[scores["known"]]]))
        notes.add(
            f"Look first at the candidates that are known genes: {known}. The probabilities are among the others."
        )
    table, loci = scores, np.zeros(len(scores), dtype=int)
    if locus.members is not None:
        table = _in_loci(scores, locus, are_log_odds, notes)
        loci = pd.factorize(table["locus"])[0]
    front = {"rank": np.arange(1, len(table) + 1), "score": table["score"].to_numpy()}
    if are_log_odds:
        possible = ~table["known"].to_numpy() if only_new and locus.members is None else np.ones(len(table), dtype=bool)
        front["probability"] = np.zeros(len(table))
        for rows in pd.Series(loci).groupby(loci).indices.values():
            front["probability"][rows] = probabilities(front["score"][rows], possible[rows])
    if locus.members is not None:
        front |= {
            "locus": table["locus"].to_numpy(),
            "locus_rank": pd.Series(loci).groupby(loci).cumcount().to_numpy() + 1,
        }
    return table.assign(**front)[[*front, *table.columns.drop(list(front), errors="ignore")]]


def with_gene_facts(scores: pd.DataFrame, locus: Locus) -> pd.DataFrame:
    """A ranking's table. The `scores` are best first, and indexed by the genes' positions."""
    facts = locus.genes.table.iloc[scores.index].rename(columns={"symbol": "gene"})[GENE_FACTS]
    facts = facts.astype({"start": "Int64", "end": "Int64"})
    parts = [scores[["rank"]], facts[["gene"]], scores.drop(columns="rank"), facts.drop(columns="gene")]
    table = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    return table.assign(assembly=locus.assembly) if locus.assembly else table


def further_parts(table: pd.DataFrame) -> dict[str, str]:
    """The meanings of the parts that `placed` added."""
    return {DISTANCE_PART: distance.MEANING} if DISTANCE_PART in table else {}


def _in_loci(scores: pd.DataFrame, locus: Locus, are_log_odds: bool, notes: Notes) -> pd.DataFrame:
    assert locus.members is not None
    members = locus.members.assign(place=scores.index.get_indexer(pd.Index(locus.members["gene"])))
    members = members[members["place"] >= 0].sort_values("place", kind="stable")
    table = scores.iloc[members["place"]].assign(locus=members["locus"].to_numpy())
    if members["distance"].isna().all():
        return table
    table["distance"] = members["distance"].astype("Int64").array
    if not are_log_odds:
        notes.add("This method's scores are no log-odds, so the distance is shown and does not count.")
        return table
    table[DISTANCE_PART] = distance.distance_part(members.assign(coding=locus.genes.is_coding[members["gene"]])).array
    table["score"] += table[DISTANCE_PART]
    return table.sort_values("score", ascending=False, kind="stable")
