"""Load knowledge into the graph."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd
from filelock import FileLock

from genesift.api.database import Database, consistent
from genesift.api.ranking import RUN_PROPERTIES
from genesift.errors import GenesiftError
from genesift.folders import private_folder
from genesift.graph import loads, schema
from genesift.graph.snapshot import Snapshot
from genesift.loader import knowledge
from genesift.loader.document import Document, Readable
from genesift.loader.knowledge.options import Options
from genesift.loader.planner import Planner
from genesift.loader.rows import Rows
from genesift.loader.source import Change, Source, new_source_id
from genesift.loader.species import SPECIES, name_of, taxon_of

# Below this many relationships, restarting the server costs more than the offline importer saves.
BULK_LINKS = 1_500_000
KIND_OF_OPTION = {
    "weight": "network",
    "genetic": "network",
    "disease_column": "diseases",
    "names": "diseases",
    "assembly": "positions",
}
FILE_ENDINGS = re.compile(r"(?i)(\.(gz|zip|bz2|xz|tsv|csv|txt|tab|xlsx?|gmt|gaf|obo|gtf|bed|rpt|soft|annot|chip))+$")


@dataclass(frozen=True)
class Request:
    """One file to load. The fields are those of `load`."""

    kind: str
    file: Readable
    name: str | None = None
    species: str | int | None = None
    replace: bool = False
    options: Options = field(default_factory=lambda: Options(""))
    version: str | None = None
    terms: str | None = None


@dataclass(frozen=True, eq=False)
class Loaded:
    """The outcome of a load. `changed` is False if the same file was there already."""

    source: Source
    changed: bool
    rows: Rows = field(default_factory=lambda: Rows(pd.DataFrame()), repr=False)

    @property
    def kept(self) -> int:
        return self.source.rows

    @property
    def dropped(self) -> pd.DataFrame:
        """Each dropped row's line, the reason, and its ids."""
        return self.rows.dropped_table()

    def __repr__(self) -> str:
        species = f"{name_of(self.source.species)} " if self.source.species else ""
        title = f"{species}{self.source.kind} '{self.source.name}'"
        if not self.changed:
            return f"Already loaded: {title}, {self.kept:,} rows. Nothing changed."
        counts = self.rows.drop_counts
        reasons = "".join(f"\n  {count:>9,}  {reason}" for reason, count in counts.items())
        return f"Loaded {title}: kept {self.kept:,} rows, dropped {sum(counts.values()):,}{reasons}"


def load(
    db: Database,
    kind: str,
    file: Readable,
    *,
    name: str | None = None,
    species: str | int | None = None,
    replace: bool = False,
    weight: str | None = None,
    genetic: bool = False,
    disease_column: str | None = None,
    names: str | os.PathLike[str] | None = None,
    assembly: str | None = None,
) -> Loaded:
    """Load a file as genes, positions, ids, orthologues, go, annotations, modules, diseases or network.

    The whole file is checked before the graph is touched. `weight` names a network's column of weights, and
    `genetic` keeps BioGRID's genetic interactions. `names` is a table of disease ids and their names.
    `assembly` names that of a file of positions, where the file does not show it.
    """
    given = {
        "weight": weight,
        "genetic": genetic,
        "disease_column": disease_column,
        "names": names,
        "assembly": assembly,
    }
    if unused := [option for option, value in given.items() if value and KIND_OF_OPTION[option] != kind]:
        raise GenesiftError(f"--{unused[0].replace('_', '-')} goes with `load {KIND_OF_OPTION[unused[0]]}` only.")
    options = Options("", weight, genetic, disease_column, Document.of(names) if names else None, assembly)
    return load_all(db, [Request(kind, file, name, species, replace, options)])[0]


@consistent
def load_all(
    db: Database, requests: Sequence[Request], failed: Callable[[Request, GenesiftError], None] | None = None
) -> list[Loaded]:
    """Check all files, in order, and then write them. With `failed`, a bad file is passed to it and skipped."""
    with load_lock(db):
        snapshot = db.snapshot()
        planner, outcomes, changes = planner_of(snapshot), [], []
        for request in requests:
            try:
                outcome, change = _plan(snapshot, planner, request)
            except GenesiftError as error:
                if failed is None:
                    raise
                failed(request, error)
                continue
            outcomes.append(outcome)
            changes += [change] if change else []
        _write(db, changes)
        clear_retired(db)
    return outcomes


def load_lock(db: Database) -> FileLock:
    """Loads from one home take turns, since each plans against the genes that the last one left."""
    return FileLock(private_folder(db.cache) / "load.lock")


def planner_of(snapshot: Snapshot) -> Planner:
    return Planner(snapshot.taxa, snapshot.catalogue, snapshot.current_terms)


def clear_retired(db: Database) -> None:
    for source in db.snapshot().sources:
        if source.state == "retired":
            loads.clear(db.connection, source)


def _plan(snapshot: Snapshot, planner: Planner, request: Request) -> tuple[Loaded, Change | None]:
    stated = None if request.species is None else taxon_of(request.species)
    document = Document.of(request.file, member=SPECIES[stated].latin if stated in SPECIES else "")
    name = _name(request, document)
    file = document.path.name if document.path else document.name
    source = Source(new_source_id(), name, request.kind, stated, file, document.sha256, request.options.description)
    ready = [other for other in snapshot.sources if other.state == "ready"]
    if not request.replace and (same := next((other for other in ready if _repeats(source, other, request)), None)):
        return Loaded(same, changed=False), None
    rows = knowledge.read(request.kind, document, replace(request.options, name=name))
    source = replace(source, species=planner.species_of(document.name, request.kind, rows, stated))
    old = next((other for other in ready if other.slot == source.slot), None)
    if old and not request.replace:
        raise document.error(
            f"the name '{old.name}' is in use for {old.file}, which differs in content or options. "
            "Add --replace to replace it, or choose another --name."
        )
    source = replace(source, name=old.name if old else name, version=request.version, terms=request.terms)
    change = planner.plan(source, rows, old)
    return Loaded(replace(change.source, state="ready"), True, rows), change


def _name(request: Request, document: Document) -> str:
    if request.name is not None:
        if not request.name.strip() or len(request.name) > 200:
            raise GenesiftError("A source's name must have 1 to 200 characters.")
        return request.name.strip()
    if document.path is None:
        return f"{request.kind}-{hashlib.sha256(document.sha256.encode()).hexdigest()[:6]}"
    return FILE_ENDINGS.sub("", Path(document.name).name) or document.path.name


def _repeats(source: Source, other: Source, request: Request) -> bool:
    same_file = (source.kind, source.sha256, source.options) == (other.kind, other.sha256, other.options)
    same_name = request.name is None or source.slot[2] == other.slot[2]
    return same_file and same_name and (other.species is None or source.species in (None, other.species))


def _write(db: Database, changes: Sequence[Change]) -> None:
    if not changes:
        return
    imported = _import(db, changes)
    if not schema.check(db.connection):
        schema.create(db.connection, RUN_PROPERTIES)
    for change in changes:
        if not imported:
            for source in db.snapshot().sources:
                if source.state == "incomplete" and source.slot == change.source.slot:
                    loads.retire(db.connection, Change(source))
            clear_retired(db)
            loads.stage(db.connection, change)
        loads.switch(db.connection, change)


def _import(db: Database, changes: Sequence[Change]) -> bool:
    """Use the offline importer, where there is much to write and the local database is still empty."""
    if db.remote or sum(len(change.links) for change in changes) < BULK_LINKS or not schema.is_empty(db.connection):
        return False
    from genesift.graph.bulk import import_arguments
    from genesift.server.store import import_files

    import_files(db.server, lambda folder: import_arguments(changes, folder))
    return True
