"""Write a source beside what is there, switch to it in one transaction, and clear away what it replaces."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from genesift.cypher import for_label, for_link
from genesift.errors import GenesiftError
from genesift.genes.succession import IDENTITY
from genesift.graph.connection import Connection, Transaction
from genesift.graph.genes import change_genes
from genesift.graph.stored import StoredSource, source_properties
from genesift.graph.values import as_list, as_maps, packed
from genesift.model.change import RETIRED, Change, Patch
from genesift.model.kinds import KINDS, Link, Shape
from genesift.model.source import Source
from genesift.notes import log, progress

BATCH = 25_000
WRITERS = 2
# What we write on a node that no source has any more. If it has nothing else, it is deleted.
LEFT_BEHIND = {
    "Gene": ["id", "species", "sources", RETIRED, *IDENTITY],
    "Source": ["created", "batches", *StoredSource.__struct_fields__],
    **{
        kind.label: [
            "id",
            "source",
            "name",
            RETIRED,
            *kind.properties,
            *["title"] * (kind.label == "Module"),
            *["species", "collection"] * (kind.shape is not Shape.ONTOLOGY),
        ]
        for kind in KINDS.values()
        if kind.label
    },
}


class _AlreadyWritten(Exception):
    """The driver tried a batch again whose commit had gone through."""


def stage(connection: Connection, change: Change) -> None:
    """Write the relationships, in batches, under a source that is still marked incomplete."""
    source = change.source
    connection("load/begin", source=source_properties(source))
    batches = [(link, rows) for link, links in change.links.items() for rows in _in_batches(links)]

    def write(number: int) -> int:
        link, rows = batches[number]
        _write_batch(connection, source, number, link, _batch(source, link, change.links[link].iloc[rows]))
        return len(rows)

    # All nodes are made first, since two batches that both made one would deadlock.
    for number, (link, links) in enumerate(change.links.items(), 1):
        ends = links[~links["start"].duplicated() | ~links["end"].duplicated()]
        _write_batch(connection, source, -number, link, _batch(source, link, ends) | {"count": 0})
    pool = ThreadPoolExecutor(WRITERS)
    try:
        with progress(f"Loading {source.name}", change.link_count) as advance:
            for written in pool.map(write, range(len(batches))):
                advance(written)
    finally:
        pool.shutdown(cancel_futures=True)


def switch(connection: Connection, change: Change) -> None:
    """Make the source ready, with all that follows for the rest of the graph, in one transaction."""
    kept = _packed_rows(change)

    def work(run: Transaction) -> None:
        _require(run("load/switch", id=change.source.id), change.source)
        _apply(run, change, kept)
        _return_notes(run, change.source)

    connection.write(work)


def retire(connection: Connection, change: Change) -> None:
    """Take a source out of use, with all that follows for the rest of the graph, in one transaction."""
    kept = _packed_rows(change)

    def work(run: Transaction) -> None:
        run("load/retire", id=change.source.id)
        _apply(run, change, kept)

    connection.write(work)


def set_default(connection: Connection, source: Source) -> None:
    connection("load/set_default", id=source.id)


def clear(connection: Connection, source: Source, replacement: Source | None) -> None:
    """Delete a retired source. Its own node changes last, so that an interrupted clearing is taken up again."""
    with progress(f"Clearing the old {source.name}"):
        for link in KINDS[source.kind].links:
            connection(for_link("load/delete_links", link), **_notes_of(source, link))
        if replacement:
            connection.write(lambda run: _return_notes(run, replacement))
        connection("load/forget_source", id=source.id)
        sweep(connection)
    for link in KINDS[source.kind].links:
        if count := connection("load/count_notes", **_notes_of(source, link))[0]["count"]:
            log.info("Your properties on %s relationships that are gone are kept on NOTES_ON_LINK ones.", f"{count:,}")


def sweep(connection: Connection) -> None:
    """Delete the nodes that are no knowledge any more, unless a run or an analyst needs them."""
    connection("load/delete_nodes", ours=LEFT_BEHIND)


def _packed_rows(change: Change) -> dict[str, list[str]]:
    return {source: packed(rows) for source, rows in change.kept_rows.items()}


def _apply(run: Transaction, change: Change, kept: dict[str, list[str]]) -> None:
    # Old values go before genes are renamed or merged, and new ones come afterwards.
    _revalue(run, change.values.assign(new=None), "old")
    change_genes(run, change.source.species, change.genes)
    _revalue(run, change.values, "new")
    for label, rows, sources in change.nodes:
        run(for_label("load/nodes", label), rows=as_maps(rows.reset_index()))
        run(for_label("load/retire_nodes", label), sources=sources, kept=rows.index.tolist())
    for patch in change.patches:
        _patch(run, patch)
    for source, pieces in kept.items():
        run("load/attach", id=source, pieces=pieces)


def _revalue(run: Transaction, values: pd.DataFrame, needed: str) -> None:
    if len(values):
        run("load/revalue_genes", rows=as_maps(values.dropna(subset=needed)))


def _patch(run: Transaction, patch: Patch) -> None:
    source, link, stale, fresh = patch
    run(for_link("load/delete_pairs", link), pairs=stale.to_numpy().tolist(), **_notes_of(source, link))
    run(for_link("load/links", link), **_batch(source, link, fresh))
    run("load/count_rows", id=source.id, rows=source.rows)
    _return_notes(run, source)


def _notes_of(source: Source, link: Link) -> dict[str, Any]:
    """The parameters of the queries that set aside, and put back, what analysts wrote on a source's links."""
    ours = ["source", *link.properties, *filter(None, [link.name_property])]
    return {"source": source.id, "origin": f"{link.type} {source.key.name}", "ours": dict.fromkeys(ours)}


def _return_notes(run: Transaction, source: Source) -> None:
    for link in KINDS[source.kind].links:
        run(for_link("load/return_notes", link), **_notes_of(source, link))


def _write_batch(connection: Connection, source: Source, number: int, link: Link, batch: dict[str, Any]) -> None:
    def work(run: Transaction) -> None:
        run(for_link("load/links", link), **batch)
        signed = run("load/sign_batch", source=source.id, batch=number)
        _require([record for record in signed if record["wanted"]], source)
        if signed[0]["repeated"]:
            raise _AlreadyWritten

    with suppress(_AlreadyWritten):
        connection.write(work)


def _in_batches(links: pd.DataFrame) -> list[np.ndarray]:
    """The rows of each batch. They go in order of node, so that a batch locks few nodes."""
    order = np.lexsort([links["end"].cat.codes, links["start"].cat.codes])
    return [order[first : first + BATCH] for first in range(0, len(order), BATCH)]


def _batch(source: Source, link: Link, links: pd.DataFrame) -> dict[str, Any]:
    """The parameters of load/links."""

    def side(nodes: pd.Series, label: str) -> dict[str, Any]:
        used, rows = np.unique(nodes.cat.codes, return_inverse=True)
        credit = {"sources": [source.id]} if label == "Gene" else {"source": source.id}
        return {"ids": nodes.cat.categories[used].tolist(), "rows": rows.tolist(), "credit": credit}

    return {
        "start": side(links["start"], link.start),
        "end": side(links["end"], link.end),
        "count": len(links),
        "source": source.id,
        "name": source.name,
        "properties": {name: as_list(links[name]) for name in link.properties},
    }


def _require(records: list[Any], source: Source) -> None:
    if not records:
        raise GenesiftError(f"The load of {source.name} was cut short by another one. Run it again.")
