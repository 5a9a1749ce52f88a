"""Rankings as Run nodes. The newest of each method and species is also on the genes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from genesift.errors import GenesiftError, GraphChanged
from genesift.graph.connection import Connection, Transaction
from genesift.graph.genes import change_genes
from genesift.graph.stored import read_run, run_properties
from genesift.graph.values import as_maps, packed, unpacked
from genesift.model.change import RETIRED, GeneChange
from genesift.model.ranking import Ranking
from genesift.model.run import Run

# Each property on 20,000 relationships costs time, so the other columns stay in the run's tables.
ON_RANKED = (
    "rank",
    "score",
    "probability",
    "log2fc",
    "z",
    "pvalue",
    "fdr",
    "known",
    "module",
    "importance",
    "locus",
    "locus_rank",
    "reason",
)
WITH_A_REASON = 200
"""So many of the best genes have their reason on the relationship too."""


@dataclass(frozen=True, eq=False)
class Scores:
    """The properties of the RANKED relationships, indexed by node id, and any genes that must be made first.

    For a patient, `terms` has each `id` and whether it is `excluded`, and `diseases` has `id`, `rank` and `score`.
    """

    genes: pd.DataFrame
    modules: pd.DataFrame = field(default_factory=pd.DataFrame)
    new_genes: pd.DataFrame = field(default_factory=pd.DataFrame)
    terms: pd.DataFrame = field(default_factory=pd.DataFrame)
    diseases: pd.DataFrame = field(default_factory=pd.DataFrame)


def store(connection: Connection, ranking: Ranking, scores: Scores, replace_run: bool) -> Run:
    """Write the run, its tables and the node properties in one transaction."""
    run, attachments = ranking.run, [[name, packed(table)] for name, table in ranking.tables.items()]
    ranked = {"genes": scores.genes, "modules": scores.modules}
    rows = {kind: {"ids": frame.index.tolist(), "rows": as_maps(frame)} for kind, frame in ranked.items()}
    keys = node_properties(run.method)

    def work(write: Transaction) -> Run:
        number = write("runs/lock", new=1, changes_knowledge=not scores.new_genes.empty)[0]["number"]
        named = replace(run, name=run.name or _free_name(write, f"{run.method}-{number}"))
        if (old := _run_named(write, named, replace_run)) and not replace_run:
            return _renewed(write, old, ranking, number)
        if old:
            _empty(write, old)
        previous = write("runs/newest", method=run.method, species=run.species)
        if not scores.new_genes.empty:
            # One of them may be there, retired, with values that an analyst set.
            names = scores.new_genes.dropna(axis=1, how="all").assign(**{RETIRED: None})
            change_genes(write, run.species, GeneChange(values=[names]))
        sources = [source.id for source in run.details.sources]
        write(
            "runs/create",
            run=run_properties(named, number),
            created=run.created or None,
            attachments=attachments,
            sources=sources,
        )
        if write("runs/rank_genes", name=named.name, **rows["genes"], **keys)[0]["written"] != len(scores.genes):
            raise GraphChanged("Genes were deleted while they were being ranked. Run the command again.")
        if not scores.modules.empty:
            write("runs/rank_modules", name=named.name, **rows["modules"])
        if not scores.terms.empty:
            ids, is_excluded = scores.terms["id"], scores.terms["excluded"]
            terms = {"observed": ids[~is_excluded].tolist(), "excluded": ids[is_excluded].tolist()}
            write("runs/link_patient", name=named.name, diseases=as_maps(scores.diseases), **terms)
        for record in previous:
            write("runs/withdraw", name=record["name"], **keys)
        _mark_newest(write, run)
        return named

    return connection.write(work)


def check_name(connection: Connection, run: Run, replace_run: bool) -> None:
    """Refuse, before the work of ranking, a name that belongs to another run."""
    _run_named(connection, run, replace_run)


def delete(connection: Connection, run: Run) -> bool:
    """Returns whether it was holding nodes that are no knowledge any more, and may now be swept away."""

    def work(write: Transaction) -> bool:
        write("runs/lock", new=0, changes_knowledge=False)
        held: bool = write("runs/holds_leftovers", name=run.name)[0]["holds"]
        _empty(write, run)
        write("runs/delete", name=run.name)
        return held

    return connection.write(work)


def stored(connection: Connection, name: str | None = None) -> list[Run]:
    """Newest first."""
    return [read_run(record) for record in connection("runs/list", name=name)]


def tables_of(query: Connection | Transaction, run: Run) -> dict[str, pd.DataFrame]:
    return {name: unpacked(pieces) for name, pieces in query("runs/attachments", name=run.name)}


def node_properties(method: str) -> dict[str, str]:
    return {part: f"{method}_{part}" for part in ("score", "rank", "run")}


def property_names(methods: Mapping[str, Iterable[str]]) -> list[str]:
    """All that runs may write, given each method's name and parts."""
    own = (name for method, parts in methods.items() for name in (*node_properties(method).values(), *parts))
    return [*ON_RANKED, "size", "ncr", "ecr", "names_a_disease", "enriched", *own]


def _run_named(query: Connection | Transaction, new: Run, replace_run: bool) -> Run | None:
    """The stored run that has this one's name. It must have the same provenance, unless it is to be replaced."""
    if not query("runs/named", name=new.name):
        return None
    if not (records := query("runs/list", name=new.name)):
        raise GenesiftError(f"A Run node that genesift did not write is named '{new.name}'. Choose another name.")
    old = read_run(records[0])
    if not replace_run and (differences := old.differences(new)):
        raise _in_use(old, ", ".join(differences))
    return old


def _renewed(write: Transaction, old: Run, again: Ranking, number: int) -> Run:
    """The same ranking once more leaves its run as it is, with all notes on it, and makes it the newest."""
    if not again.ranks_like(tables_of(write, old)["genes"]):
        raise _in_use(old, "its result, since the graph or genesift has changed")
    keys, (previous,) = node_properties(old.method), write("runs/newest", method=old.method, species=old.species)
    if previous["name"] != old.name:
        write("runs/withdraw", name=previous["name"], **keys)
        write("runs/publish", name=old.name, **keys)
    write("runs/renumber", name=old.name, number=number)
    _mark_newest(write, old)
    return old


def _in_use(old: Run, difference: str) -> GenesiftError:
    return GenesiftError(
        f"There is already another run named '{old.name}', which differs in {difference}. "
        "Choose another name, or add ‹replace_run=True›."
    )


def _empty(write: Transaction, run: Run) -> None:
    """Take all that we wrote off a run's node. If it was its method's newest, the genes show the one before."""
    newest = write("runs/newest", method=run.method, species=run.species)
    write("runs/withdraw", name=run.name, **node_properties(run.method))
    write("runs/empty", name=run.name)
    if newest and newest[0]["name"] == run.name:
        for record in write("runs/newest", method=run.method, species=run.species):
            write("runs/publish", name=record["name"], **node_properties(run.method))
    _mark_newest(write, run)


def _mark_newest(write: Transaction, changed: Run) -> None:
    write("runs/mark_top", species=changed.species)
    if changed.details.family == "modules":
        write("runs/mark_modules", species=changed.species)


def _free_name(write: Transaction, name: str) -> str:
    while write("runs/named", name=name):
        name += "b"
    return name
