"""Rankings as Run nodes. The newest of each method and species is also on the genes."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import pandas as pd

from genesift import __version__
from genesift.errors import GenesiftError
from genesift.graph.connection import Connection, GraphChanged, Transaction
from genesift.graph.loads import add_genes
from genesift.graph.values import as_maps, packed, unpacked
from genesift.loader.source import Source


@dataclass(frozen=True)
class Details:
    """What a report needs beyond the tables. The sources are copies, which outlive a replacement.

    `family` is `network` or `modules`. `inputs` maps file names to their SHA-256, `networks` maps names to the
    digests of their edges, and `parts` maps the columns that add up to `total` to their meanings.
    """

    family: str
    description: str
    citation: str
    inputs: Mapping[str, str]
    sources: list[Source]
    notes: list[str]
    genes: int
    settings: Mapping[str, Any] = field(default_factory=dict)
    networks: Mapping[str, str] = field(default_factory=dict)
    parts: Mapping[str, str] = field(default_factory=dict)
    total: str = "score"
    version: str = __version__


@dataclass(frozen=True)
class Run:
    """`name` is empty until the run is stored."""

    name: str
    method: str
    species: int
    parameters: Mapping[str, Any]
    details: Details
    created: str = ""

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> "Run":
        details = json.loads(record["details"])
        details["sources"] = [Source(**source) for source in details["sources"]]
        parameters = json.loads(record["parameters"])
        return cls(
            record["name"], record["method"], record["species"], parameters, Details(**details), record["created"]
        )

    def repeats(self, other: "Run") -> bool:
        """Whether both come from the same command on the same files. The assembly shows in the candidates."""
        first, second = (
            json.dumps(
                [
                    run.method,
                    run.parameters,
                    {**run.details.settings, "assembly": None},
                    sorted(run.details.inputs.values()),
                ],
                sort_keys=True,
            )
            for run in (self, other)
        )
        return first == second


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
        for old in map(Run.of, write("runs/list", name=named.name)):
            _check_name(old, named, replace_run)
            _delete(write, old)
            _mark_newest(write, old)
        previous = write("runs/newest", method=run.method, species=run.species)
        if not scores.new_genes.empty:
            add_genes(write, run.species, scores.new_genes)
        sources = [source.id for source in run.details.sources]
        write("runs/create", run=_properties(named, number), attachments=attachments, sources=sources)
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
    if not (replace_run or new.repeats(old)):
        raise GenesiftError(f"There is already another run named '{old.name}'. Choose another name, or add --replace.")


def delete(connection: Connection, run: Run) -> None:
    def work(write: Transaction) -> None:
        write("runs/lock", new=0, changes_knowledge=False)
        _delete(write, run)
        _mark_newest(write, run)

    connection.write(work)


def stored(connection: Connection, name: str | None = None) -> list[Run]:
    """Newest first."""
    return [Run.of(record) for record in connection("runs/list", name=name)]


def tables_of(connection: Connection, run: Run) -> dict[str, pd.DataFrame]:
    return {name: unpacked(content) for name, content in connection("runs/attachments", name=run.name)}


def node_properties(method: str) -> dict[str, str]:
    return {part: f"{method}_{part}" for part in ("score", "rank", "run")}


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


def _properties(run: Run, number: int) -> dict[str, Any]:
    texts = {"parameters": json.dumps(run.parameters), "details": json.dumps(asdict(run.details))}
    return {
        "name": run.name,
        "method": run.method,
        "species": run.species,
        "number": number,
        "family": run.details.family,
    } | texts
