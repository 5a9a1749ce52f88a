"""All the knowledge that rankings need, as one file. It holds no runs.

Its format is the plain rows of the pulls, as JSON and Arrow files, which any later release can read. Under `prepared/`
it also has what this very release works out from those. Another release passes that over, and works it out again.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from genesift.graph import cache
from genesift.graph.archives import Archive, as_json, write_archive
from genesift.graph.pulls import Pairs, Reader
from genesift.graph.snapshot import Snapshot
from genesift.graph.stored import read_source, source_properties
from genesift.graph.values import arrow_file, from_arrow_file
from genesift.model.kinds import KINDS, Kind, Link, Shape
from genesift.model.source import Source

T = TypeVar("T")

FORMAT = 1


def write_snapshot(path: Path, live: Snapshot, prepare: Callable[[Snapshot], None]) -> None:
    """`prepare` asks a snapshot for all that jobs should not have to work out themselves."""
    prepare(recording := _Recording(live))
    sources = [source_properties(source) for source in live.sources if source.state == "ready"]
    record = {"id": live.version, "created": datetime.now(UTC).isoformat(timespec="seconds"), "sources": sources}

    def members() -> Iterator[tuple[str, bytes]]:
        yield from _rows(live)
        yield from ((_prepared_name(key), cache.encoded(value)) for key, value in recording.values.items())

    write_archive(path, "snapshot", FORMAT, record, members())


class FileSnapshot(Snapshot):
    """What the file lacks is kept in the `folder`, if that can be written."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.archive = Archive(path, "snapshot", FORMAT)
        super().__init__(_FileReader(self.archive), f"file {self.archive.record['id']}", folder)

    def prepared(self, key: object, kind: type[T], compute: Callable[[], T], basis: cache.Basis | None = None) -> T:
        def find() -> T:
            if (name := _prepared_name(key)) in self.archive:
                return cache.decoded(self.archive.read(name), kind)
            return cache.cached(self.folder, key, self.version, kind, compute)

        return self.remember(key, find)


class _Recording(Snapshot):
    def __init__(self, live: Snapshot) -> None:
        super().__init__(live.pulls, live.version, live.folder)
        self.values: dict[object, Any] = {}

    def prepared(self, key: object, kind: type[T], compute: Callable[[], T], basis: cache.Basis | None = None) -> T:
        self.values[key] = value = super().prepared(key, kind, compute, basis)
        return value


def _prepared_name(key: object) -> str:
    return f"prepared/{cache.digest((key, cache.BUILD)).hex()}"


def _rows(live: Snapshot) -> Iterator[tuple[str, bytes]]:
    pulls, hidden = live.pulls, [source.id for source in live.sources if source.state != "ready"]
    for taxon in live.taxa:
        yield _table(f"genes/{taxon}", pulls.genes(taxon).reset_index())
        yield f"successors/{taxon}.json", as_json(pulls.successors(taxon))
    for kind in KINDS.values():
        if kind.shape is Shape.ONTOLOGY:
            yield _table(f"terms/{kind.name}", pulls.terms(kind))
        taxa: list[int | None] = [*live.taxa] if kind.shape in (Shape.ANNOTATIONS, Shape.ORTHOLOGUES) else []
        for own in [None] if kind.shape is Shape.ONTOLOGY else taxa:
            yield from ((f"{_links(link, own)}.json", as_json(pulls.links(link, own, hidden))) for link in kind.links)
    for source in (source for source in live.sources if source.state == "ready"):
        kind = KINDS[source.kind]
        if not kind.links and (rows := pulls.kept_rows(source)) is not None:
            yield f"rows/{source.id}.arrow", arrow_file(rows)
        elif kind.shape is Shape.SETS:
            table, pairs = pulls.sets(source, hidden)
            yield from (_table(f"sets/{source.id}", table), (f"members/{source.id}.json", as_json(pairs)))
        elif kind.shape is Shape.DESCRIPTIONS:
            yield from (
                _table(f"{link.type}/{source.id}", pulls.descriptions(source, link, hidden)) for link in kind.links
            )
        elif kind.shape is Shape.PAIRS and source.species:
            edges, ids = live.network(source).upper.tocoo(), live.genes(source.species).index
            ends = {
                "start": pd.Categorical.from_codes(edges.row, ids),
                "end": pd.Categorical.from_codes(edges.col, ids),
            }
            yield f"edges/{source.id}.arrow", arrow_file(pd.DataFrame(ends | {"weight": edges.data}))


def _table(name: str, table: pd.DataFrame) -> tuple[str, bytes]:
    return f"{name}.json", as_json({"columns": list(table.columns), "rows": table.to_numpy(object).tolist()})


def _links(link: Link, taxon: int | None) -> str:
    return f"links/{link.start}-{link.type}-{taxon or 'all'}"


class _FileReader(Reader):
    """The file has only the sources that were ready, so nothing in it is `hidden`."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive

    def sources(self) -> list[Source]:
        return list(map(read_source, self.archive.record["sources"]))

    def genes(self, taxon: int) -> pd.DataFrame:
        return self._table(f"genes/{taxon}", object).set_index("id")

    def successors(self, taxon: int) -> dict[str, str]:
        return dict(self.archive.json(f"successors/{taxon}"))

    def kept_rows(self, source: Source) -> pd.DataFrame | None:
        name = f"rows/{source.id}.arrow"
        return from_arrow_file(self.archive.read(name)) if name in self.archive else None

    def terms(self, ontology: Kind) -> pd.DataFrame:
        return self._table(f"terms/{ontology.name}")

    def links(self, link: Link, taxon: int | None, hidden: Sequence[str]) -> Pairs:
        return list(self.archive.json(_links(link, taxon)))

    def sets(self, source: Source, hidden: Sequence[str]) -> tuple[pd.DataFrame, Pairs]:
        return self._table(f"sets/{source.id}"), self.archive.json(f"members/{source.id}")

    def descriptions(self, source: Source, link: Link, hidden: Sequence[str]) -> pd.DataFrame:
        return self._table(f"{link.type}/{source.id}")

    def edges(self, source: Source, hidden: Sequence[str], genes: pd.Index) -> tuple[np.ndarray, ...]:
        table = from_arrow_file(self.archive.read(f"edges/{source.id}.arrow"))
        ends = (genes.get_indexer(table[end].cat.categories)[table[end].cat.codes] for end in ("start", "end"))
        return *ends, table["weight"].to_numpy()

    def _table(self, name: str, dtype: type | None = None) -> pd.DataFrame:
        table = self.archive.json(name)
        return pd.DataFrame(table["rows"], columns=table["columns"], dtype=dtype)
