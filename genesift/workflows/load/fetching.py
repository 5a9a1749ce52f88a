"""Download public reference data, and load it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, partial
from pathlib import Path

from genesift.errors import GenesiftError, Premature
from genesift.fetch import geo
from genesift.fetch.download import discard, discard_older, download
from genesift.fetch.providers import Provided, provided_for
from genesift.genes.resolver import names_platform
from genesift.loader.planning.planner import NoRowLeft
from genesift.loader.soft import Soft
from genesift.model.kinds import GENE_KINDS
from genesift.model.species import taxon_of
from genesift.notes import log
from genesift.workflows.load.files import Loaded, ProvidedFile, load_all
from genesift.workflows.load.sources import set_default
from genesift.workflows.session import Session


@dataclass(frozen=True)
class Fetched:
    """The outcome of a fetch.

    `failed` maps a source's name to the reason. Fetching again tries only those.
    """

    loaded: list[Loaded]
    failed: dict[str, str]


def fetch(db: Session, species: str | int, only: Sequence[str], update: bool) -> Fetched:
    """Download and load a species' reference data. `update` gets and replaces what is already there."""
    taxon, snapshot = taxon_of(species), db.pulled()
    offered = provided_for(taxon, snapshot.taxa)
    if unknown := set(only) - {each.name for each in offered}:
        raise GenesiftError(
            f"There is no source '{min(unknown)}'. Choose from: {', '.join(each.name for each in offered)}."
        )
    ready = {source.key: source for source in snapshot.sources if source.state == "ready"}
    present, requests, failed = [], list[ProvidedFile](), dict[str, str]()
    downloaded = cache(partial(download, again=update))
    for each in (each for each in offered if not only or each.name in only):
        if not update and each.key in ready:
            present.append(Loaded(ready[each.key], changed=False))
            continue
        try:
            path = downloaded(each.url)
            further = {option: downloaded(url) for option, url in each.further.items()}
        except GenesiftError as error:
            failed[each.name] = str(error)
            continue
        requests.append(
            ProvidedFile(
                each.kind,
                path,
                name=each.name,
                species=each.species,
                replace=update,
                names=further.get("names"),
                homology=further.get("homology"),
                version=each.version,
                terms=each.terms,
                dated=f"as of {date.fromtimestamp(path.stat().st_mtime)}",
            )
        )

    suspect: set[Path] = set()

    def note_failure(request: ProvidedFile, error: GenesiftError) -> None:
        failed[str(request.name)] = str(error)
        # A file may fail for want of the ids that another was to bring, and then says nothing of itself.
        waits = any(each.kind in GENE_KINDS and each.name in failed and each.name != request.name for each in offered)
        if not isinstance(error, Premature) and not (waits and isinstance(error, NoRowLeft)):
            suspect.update(_files_of(request))

    # Without its catalogue, a species' other files would be loaded under their own, unrelated ids.
    if "ncbi-gene" in failed and taxon not in snapshot.taxa:
        failed |= {str(each.name): "downloaded, and waiting for ncbi-gene" for each in requests}
        return Fetched(present, failed)
    loaded = load_all(db, requests, note_failure)
    good = {path for request in requests if request.name not in failed for path in _files_of(request)}
    for path in good:
        discard_older(path)
    for path in suspect - good:
        discard(path)
    _choose_defaults(db, offered, loaded, {source.name for source in ready.values() if source.default})
    return Fetched(present + loaded, failed)


def _files_of(request: ProvidedFile) -> list[Path]:
    return [file for file in (request.file, request.names, request.homology) if isinstance(file, Path)]


def load_platform(db: Session, soft: Soft) -> None:
    """Load the probes of a series' platform as an id map, unless they are there."""
    snapshot, taxon, platform = db.pulled(), soft.taxon, soft.first("(sample|series)_platform_id") or ""
    if taxon not in snapshot.taxa or not re.fullmatch(r"GPL\d+", platform):
        return
    if not any(names_platform(source.name, platform) for source in snapshot.ready("ids", taxon)):
        try:
            log.info(
                "%s",
                load_all(db, [ProvidedFile("ids", geo.download_platform(platform), name=platform, species=taxon)])[0],
            )
        except GenesiftError as error:
            log.info("No probe map for %s: %s", platform, error)


def _choose_defaults(db: Session, offered: list[Provided], loaded: list[Loaded], defaults: set[str]) -> None:
    """A preferred source that arrives late takes over from the one that stood in for it, not from the user's own."""
    for each in offered:
        arrived = any(outcome.source.key == each.key for outcome in loaded) and each.name not in defaults
        if each.default and arrived:
            current = [source.name for source in db.pulled().ready(each.kind, each.species) if source.default]
            if set(current) <= {other.name for other in offered}:
                set_default(db, each.name, each.kind, each.species)
