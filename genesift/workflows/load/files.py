"""Load knowledge into the graph."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar, cast

import pandas as pd

from genesift.errors import GenesiftError, GraphChanged, Premature
from genesift.graph import loads, runs, schema
from genesift.graph.pulls import Pulls
from genesift.graph.snapshot import Snapshot
from genesift.graph.turn import Turn, take_turn
from genesift.loader import knowledge
from genesift.loader.document import Document
from genesift.loader.knowledge.options import Options
from genesift.loader.planning.planner import Planner
from genesift.loader.rows import Rows
from genesift.loader.versions import version_in
from genesift.model.change import Change
from genesift.model.source import Source, new_source_id
from genesift.model.species import SPECIES, name_of, taxon_of
from genesift.model.specs import ReadingOptions
from genesift.notes import log
from genesift.ranking import combination
from genesift.ranking.registry import FAMILIES
from genesift.workflows.requests import LoadRequest
from genesift.workflows.session import Session, consistent

R = TypeVar("R", bound=LoadRequest)

# Below this many relationships, restarting the server costs more than the offline importer saves.
BULK_LINKS = 1_500_000
FILE_ENDINGS = re.compile(
    r"(?i)(\.(gz|zip|bz2|xz|tsv|csv|txt|tab|xlsx?|gmt|gct|hpoa|bgz|gaf|obo|gtf|bed|rpt|soft|annot|chip))+$"
)


@dataclass(frozen=True, kw_only=True)
class ProvidedFile(LoadRequest):
    """A file whose provider we know, and so its terms of use."""

    terms: str | None = None
    dated: str | None = None
    """Its version, if neither the provider nor the file states one."""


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


@consistent
def load_all(
    db: Session, requests: Sequence[R], failed: Callable[[R, GenesiftError], None] | None = None
) -> list[Loaded]:
    """Check all files, in order, and then write them. With `failed`, a bad file is passed to it and skipped."""
    with db.turn_to_load() as turn:
        snapshot = db.pulled()
        planner, outcomes, changes = planner_of(snapshot), [], []
        for request in requests:
            try:
                outcome, change = plan_load(snapshot.sources, planner, request)
            except GenesiftError as error:
                if failed is None or isinstance(error, GraphChanged):
                    raise
                failed(request, error)
                continue
            outcomes.append(outcome)
            changes += [change] if change else []
        _write(db, turn, changes)
        clear_retired(db)
    return outcomes


def planner_of(snapshot: Snapshot) -> Planner:
    return Planner(snapshot.sources, cast("Pulls", snapshot.pulls))


def clear_retired(db: Session) -> None:
    sources = db.pulled().sources
    ready = {source.key: source for source in sources if source.state == "ready"}
    for source in sources:
        if source.state == "retired":
            loads.clear(db.connection, source, ready.get(source.key))


def tell_of_patches(change: Change) -> None:
    """The rows of other sources may now name other genes or terms, or none."""
    for source, _, stale, fresh in change.patches:
        counts = f"{len(stale):,} relationships taken out, {len(fresh):,} put in, {source.rows:,} in all"
        log.info("The %s '%s' follows this change: %s.", source.kind, source.name, counts)


def plan_load(sources: Sequence[Source], planner: Planner, request: LoadRequest) -> tuple[Loaded, Change | None]:
    """Read and check a file, given the `sources` that are there. There is no change if it is one of them."""
    stated = None if request.species is None else taxon_of(request.species)
    document = Document.of(request.file, member=SPECIES[stated].latin if stated in SPECIES else "")
    name = _name(request, document)
    file = document.path.name if document.path else document.name
    options = Options(name, **{each.name: getattr(request, each.name) for each in ReadingOptions.declared()})
    source = Source(
        new_source_id(), name, request.kind, stated, file, document.sha256, options.description, version=request.version
    )
    if isinstance(request, ProvidedFile):
        source = replace(source, terms=request.terms)
    ready = [other for other in sources if other.state == "ready"]
    if not request.replace and (same := next((other for other in ready if _repeats(source, other, request)), None)):
        return Loaded(same, changed=False), None
    rows = knowledge.read(request.kind, document, options)
    source = replace(
        source, version=source.version or rows.version or version_in(document) or getattr(request, "dated", None)
    )
    source = replace(source, species=planner.species_of(document.name, request.kind, rows, stated))
    old = next((other for other in ready if other.key == source.key), None)
    if old and not request.replace:
        raise Premature(
            f"{document.name}: the name '{old.name}' is in use for {old.file}, which differs in content, options or "
            "version. Add ‹replace=True› to replace it, or choose another ‹name›."
        )
    source = replace(source, name=old.name if old else name)
    change = planner.plan(source, rows, old)
    return Loaded(replace(change.source, state="ready"), True, rows), change


def _name(request: LoadRequest, document: Document) -> str:
    if request.name is not None:
        return request.name
    if document.path is None:
        return f"{request.kind}-{hashlib.sha256(document.sha256.encode()).hexdigest()[:6]}"
    return FILE_ENDINGS.sub("", Path(document.name).name) or document.path.name


def _repeats(source: Source, other: Source, request: LoadRequest) -> bool:
    same_file = (source.kind, source.sha256, source.options) == (other.kind, other.sha256, other.options)
    same_name = request.name is None or source.key.name == other.key.name
    same_file &= isinstance(request, ProvidedFile) or source.version in (None, other.version)
    return same_file and same_name and (other.species is None or source.species in (None, other.species))


def _write(db: Session, turn: Turn, changes: Sequence[Change]) -> None:
    if db.remote or sum(change.link_count for change in changes) < BULK_LINKS or not schema.is_empty(db.connection):
        for change in changes:
            _stage(db, change)
            _switch(db, turn, change)
        return
    from genesift.graph.bulk import import_arguments
    from genesift.server.store import import_files

    # There is much to write and the local database is empty, so the offline importer is quicker. It stops the server.
    turn.end()
    import_files(db.server, lambda folder: import_arguments(changes, folder))
    with take_turn(db.connection) as next_turn:
        _complete_schema(db)
        for change in changes:
            _switch(db, next_turn, change)


def _stage(db: Session, change: Change) -> None:
    """What an interrupted load of the same source left goes first."""
    _complete_schema(db)
    for source in db.pulled().sources:
        if source.state == "incomplete" and source.key == change.source.key:
            loads.retire(db.connection, Change(source))
    clear_retired(db)
    loads.stage(db.connection, change)


def _switch(db: Session, turn: Turn, change: Change) -> None:
    turn.confirm()
    loads.switch(db.connection, change)
    tell_of_patches(change)


def _complete_schema(db: Session) -> None:
    if not schema.is_complete(db.connection):
        methods = {name: method().parts for family in FAMILIES.values() for name, method in family.methods.items()}
        schema.create(db.connection, runs.property_names({**methods, combination.NAME: combination.KINDS}))
