"""Rankings as Run nodes. The newest of each method and species is also on the genes."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from genesift.errors import GenesiftError
from genesift.graph.connection import Connection, GraphChanged, Transaction
from genesift.graph.loads import add_genes
from genesift.graph.stored import read_run, run_properties
from genesift.graph.values import as_maps, packed, unpacked
from genesift.model.run import Run

# Each property on 20,000 relationships costs time, so the other columns stay in the run's tables.
ON_RANKED = ("rank", "score", "z", "pvalue", "fdr", "known", "module", "importance")


@dataclass(frozen=True, eq=False)
class Scores:
    """The properties of the RANKED relationships, indexed by node id, and any genes that must be made first."""

    genes: pd.DataFrame
    modules: pd.DataFrame = field(default_factory=pd.DataFrame)
    new_genes: pd.DataFrame = field(default_factory=pd.DataFrame)


def store(
    connection: Connection, run: Run, scores: Scores, tables: Mapping[str, pd.DataFrame], replace_run: bool
) -> Run:
    """Write the run, its tables and the node properties in one transaction."""
    attachments = [[name, packed(table)] for name, table in tables.items()]
    ranked = {"genes": scores.genes, "modules": scores.modules}
    rows = {kind: {"ids": frame.index.tolist(), "rows": as_maps(frame)} for kind, frame in ranked.items()}

    def work(write: Transaction) -> Run:
        number = write("runs/lock", new=1, changes_knowledge=not scores.new_genes.empty)[0]["number"]
        named = replace(run, name=run.name or _free_name(write, f"{run.method}-{number}"))
        for old in map(read_run, write("runs/list", name=named.name)):
            _check_name(old, named, replace_run)
            _delete(write, old)
            _mark_newest(write, old)
        previous = write("runs/newest", method=run.method, species=run.species)
        if not scores.new_genes.empty:
            add_genes(write, run.species, scores.new_genes)
        sources = [source.id for source in run.details.sources]
        write("runs/create", run=run_properties(named, number), attachments=attachments, sources=sources)
        keys = node_properties(run.method)
        if write("runs/rank_genes", name=named.name, **rows["genes"], **keys)[0]["written"] != len(scores.genes):
            raise GraphChanged("Genes were deleted while they were being ranked. Run the command again.")
        if not scores.modules.empty:
            write("runs/rank_modules", name=named.name, **rows["modules"])
        for record in previous:
            write("runs/withdraw", name=record["name"], **keys)
        _mark_newest(write, run)
        return named

    return connection.write(work)


def _check_name(old: Run, new: Run, replace_run: bool) -> None:
    if not (replace_run or _command(new) == _command(old)):
        raise GenesiftError(
            f"There is already another run named '{old.name}'. Choose another name, or add ‹replace_run=True›."
        )


def _command(run: Run) -> str:
    """What two runs of the same command on the same files have in common. The assembly shows in the candidates."""
    asked = {**run.parameters, **run.details.settings, "assembly": None, "weights": None}
    return json.dumps([run.method, asked, sorted(run.details.inputs.values())], sort_keys=True)


def delete(connection: Connection, run: Run) -> None:
    def work(write: Transaction) -> None:
        write("runs/lock", new=0, changes_knowledge=False)
        _delete(write, run)
        _mark_newest(write, run)

    connection.write(work)


def stored(connection: Connection, name: str | None = None) -> list[Run]:
    """Newest first."""
    return [read_run(record) for record in connection("runs/list", name=name)]


def tables_of(connection: Connection, run: Run) -> dict[str, pd.DataFrame]:
    return {name: unpacked(content) for name, content in connection("runs/attachments", name=run.name)}


def node_properties(method: str) -> dict[str, str]:
    return {part: f"{method}_{part}" for part in ("score", "rank", "run")}


def property_names(methods: Mapping[str, Iterable[str]]) -> list[str]:
    """All that runs may write, given each method's name and parts."""
    own = (name for method, parts in methods.items() for name in (*node_properties(method).values(), *parts))
    return [*ON_RANKED, "size", "ncr", "ecr", *own]


def _delete(write: Transaction, run: Run) -> None:
    """Deleting the newest run of a method brings back the one before."""
    newest = write("runs/newest", method=run.method, species=run.species)
    write("runs/withdraw", name=run.name, **node_properties(run.method))
    write("runs/delete", name=run.name)
    if newest and newest[0]["name"] == run.name:
        for record in write("runs/newest", method=run.method, species=run.species):
            write("runs/publish", name=record["name"], **node_properties(run.method))


def _mark_newest(write: Transaction, changed: Run) -> None:
    write("runs/mark_top", species=changed.species)
    if changed.details.family == "modules":
        write("runs/mark_modules", species=changed.species)


def _free_name(write: Transaction, name: str) -> str:
    while write("runs/list", name=name):
        name += "b"
    return name
