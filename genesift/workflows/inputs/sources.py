"""The loaded sources that a user names."""

from collections.abc import Sequence

from genesift.errors import GenesiftError
from genesift.graph.snapshot import Snapshot
from genesift.model.source import Source, SourceKey
from genesift.model.species import name_of


class NoSuchSource(GenesiftError):
    """The network or the modules asked for are not loaded, or not fully."""


def choose_sources(snapshot: Snapshot, kind: str, taxon: int, names: str | Sequence[str] | None) -> list[Source]:
    """The named sources, `all` of them, or the default. A part of a name will do where only one has it."""
    ready = snapshot.ready(kind, taxon)
    if not names:
        if (default := snapshot.default(kind, taxon)) is None:
            raise _missing(snapshot, kind, taxon, None)
        return [default]
    chosen = []
    for name in [names] if isinstance(names, str) else names:
        key = name.strip().casefold()
        exact = [source for source in snapshot.sources if source.key == SourceKey(kind, taxon, key)]
        found = [source for source in ready if source in exact or (not exact and key in source.key.name)]
        if not exact and ("," in key or key == "all"):
            chosen += choose_sources(snapshot, kind, taxon, name.split(",") if "," in key else [s.name for s in ready])
        elif len(found) == 1:
            chosen += found
        else:
            raise _missing(snapshot, kind, taxon, name)
    return list(dict.fromkeys(chosen))


def _missing(snapshot: Snapshot, kind: str, taxon: int, name: str | None) -> NoSuchSource:
    what = f"{name_of(taxon)} {kind}"
    for source in snapshot.sources:
        if source.state == "incomplete" and source.key == SourceKey(kind, taxon, (name or source.name).casefold()):
            return NoSuchSource(f"The load of the {what} '{source.name}' has not finished. Run it again.")
    if loaded := [source.name for source in snapshot.ready(kind, taxon)]:
        return NoSuchSource(f"'{name}' does not name one {what} source. Choose from: {', '.join(loaded)}.")
    return NoSuchSource(
        f"No {what} source is loaded. Run `genesift fetch {name_of(taxon)}` or `genesift load {kind} FILE`."
    )
