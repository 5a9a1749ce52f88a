"""The loaded sources: list them, choose the default, remove one."""

from dataclasses import asdict, fields

import pandas as pd

from genesift.errors import GenesiftError
from genesift.graph import loads
from genesift.graph.snapshot import Snapshot
from genesift.model.change import Change
from genesift.model.kinds import KINDS
from genesift.model.source import Source
from genesift.model.species import name_of, taxon_of
from genesift.workflows.load.files import clear_retired, planner_of, tell_of_patches
from genesift.workflows.session import Session


def sources(db: Session) -> pd.DataFrame:
    snapshot = db.pulled()
    rows = [
        asdict(source)
        | {"species": source.species and name_of(source.species)}
        | {"default": KINDS[source.kind].has_default and source == snapshot.default(source.kind, source.species)}
        for source in snapshot.sources
        if source.state != "retired"
    ]
    table = pd.DataFrame(rows, columns=[column.name for column in fields(Source)])
    return table[["name", "kind", "species", "rows", "state", "default", "file", "version", "terms", "sha256"]]


def remove_source(db: Session, name: str, kind: str | None, species: str | int | None) -> Source:
    with db.turn_to_load() as turn:
        snapshot = db.pulled()
        found = _named(snapshot, name, kind, species)
        for source in found:
            change = planner_of(snapshot).removal(source) if source.state == "ready" else Change(source)
            turn.confirm()
            loads.retire(db.connection, change)
            tell_of_patches(change)
        clear_retired(db)
    return found[0]


def set_default(db: Session, name: str, kind: str | None, species: str | int | None) -> Source:
    source = _named(db.pulled(), name, kind, species)[0]
    if not KINDS[source.kind].has_default or source.state != "ready":
        kinds = ", ".join(name for name, each in KINDS.items() if each.has_default)
        raise GenesiftError(f"Only a fully loaded source of one of these kinds can be a default: {kinds}.")
    loads.set_default(db.connection, source)
    return source


def _named(snapshot: Snapshot, name: str, kind: str | None, species: str | int | None) -> list[Source]:
    """The ready source of that name, and any unfinished replacement of it."""
    taxon = None if species is None else taxon_of(species)
    found = [
        source
        for source in snapshot.sources
        if source.key.name == name.casefold() and kind in (None, source.kind) and taxon in (None, source.species)
    ]
    if not found:
        raise GenesiftError(f"There is no such source as '{name}'. `genesift sources` lists them.")
    if len({source.key for source in found}) > 1:
        raise GenesiftError(f"Several sources are named '{name}'. Add ‹kind› or ‹species›.")
    return sorted(found, key=lambda source: source.state != "ready")
