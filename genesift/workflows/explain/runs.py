"""Stored runs: list, open, compare and delete them."""

from difflib import get_close_matches
from os import PathLike
from pathlib import Path, PurePath

import pandas as pd

from genesift.errors import GenesiftError
from genesift.graph import runs as stored_runs
from genesift.graph.run_file import ENDING, read_saved_run
from genesift.model.answer import Answer, Section
from genesift.model.ranking import Ranking
from genesift.model.run import Run
from genesift.model.species import name_of
from genesift.workflows.session import Session


def list_runs(db: Session) -> pd.DataFrame:
    rows = [
        (
            run.name,
            run.method,
            name_of(run.species),
            run.details.genes,
            run.created[:19].replace("T", " "),
            _input(run),
        )
        for run in stored_runs.stored(db.connection)
    ]
    return pd.DataFrame(rows, columns=["name", "method", "species", "genes", "created", "input"])


def open_run(db: Session, name: str | PathLike[str] | Ranking | None) -> Ranking:
    if isinstance(name, Ranking):
        return name
    if isinstance(name, PathLike) or (str(name).lower().endswith(ENDING) and not _is_stored(db, str(name))):
        return read_saved_run(Path(str(name)).expanduser())
    found = find_run(db, name)
    return Ranking(found, stored_runs.tables_of(db.connection, found))


def delete_run(db: Session, name: str) -> None:
    if stored_runs.delete(db.connection, find_run(db, name)):
        from genesift.graph.loads import sweep

        with db.turn_to_load():
            sweep(db.connection)


def describe_run(ranking: Ranking) -> Answer:
    sections = {
        "genes": Section("Best genes", ranking.top()),
        **(
            {"patient": Section("The patient's terms", ranking.tables["patient"])}
            if "patient" in ranking.tables
            else {}
        ),
        "parameters": Section("Parameters", ranking.parameters),
        "sources": Section("Inputs and sources", ranking.provenance),
    }
    made = f"Made by genesift {ranking.run.details.version}{ranking.run.created and f' on {ranking.run.created[:10]}'}."
    return Answer([f"{ranking.title}.", made, *ranking.run.details.notes], sections)


def compare_runs(db: Session, one: Ranking, two: Ranking, top: int) -> Answer:
    if one.run.species != two.run.species:
        raise GenesiftError("The two runs are of different species.")
    genes = db.pulled().genes(one.run.species)
    first, second = (
        table[["gene", "rank", "score"]].assign(id=genes.present_ids(table["id"])).drop_duplicates("id")
        for table in (one.table, two.table)
    )
    both = first.merge(second, how="outer", on="id", suffixes=("", "_other"))
    both = both.assign(gene=both["gene"].fillna(both["gene_other"])).astype({"rank": "Int64", "rank_other": "Int64"})
    common = both.dropna(subset=["rank", "rank_other"])
    best = both[["rank", "rank_other"]].le(top).fillna(False)
    sentences = [f"They rank {len(common):,} genes in common, and share {best.all(axis=1).sum()} of their top {top}."]
    if len(common) > 2:
        correlation = common["rank"].astype(float).rank().corr(common["rank_other"].astype(float).rank())
        sentences.append(f"Spearman's correlation of the ranks is {correlation:.3f}.")
    table = both[best.any(axis=1)].sort_values(["rank", "rank_other"], ignore_index=True)
    shown = table[["gene", "rank", "rank_other", "score", "score_other"]]
    return Answer(sentences, {"genes": Section(f"{one.name} and {two.name}", shown)})


def find_run(db: Session, name: str | None) -> Run:
    if found := stored_runs.stored(db.connection, name):
        return found[0]
    if not (names := [other.name for other in stored_runs.stored(db.connection)]):
        raise GenesiftError("There are no runs yet. Make one with `genesift rank`.")
    if len(same := [other for other in names if other.casefold() == str(name).strip().casefold()]) == 1:
        return stored_runs.stored(db.connection, same[0])[0]
    raise GenesiftError(
        f"There is no run '{name}'. The nearest names are: {', '.join(get_close_matches(name or '', names, 5, 0))}."
    )


def _is_stored(db: Session, name: str) -> bool:
    """A run of the graph may be named like a file."""
    return db.has_graph and not Path(name).expanduser().is_file() and bool(stored_runs.stored(db.connection, name))


def _input(run: Run) -> str:
    if terms := run.details.asked.get("phenotype"):
        return f"a phenotype of {len(terms):,} terms"
    return PurePath(next(iter(run.details.inputs), "")).name or str(run.details.settings.get("disease", ""))
