"""Write a source beside what is there, switch to it in one transaction, and clear away what it replaces."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from genesift.cypher import for_label, for_link
from genesift.errors import GenesiftError
from genesift.genes.catalogue import PROPERTIES
from genesift.graph.connection import Connection, Transaction
from genesift.graph.stored import source_properties
from genesift.graph.values import as_list, as_maps, packed
from genesift.model.change import Change
from genesift.model.kinds import KINDS, Link
from genesift.model.source import Source
from genesift.notes import progress

BATCH = 25_000
WRITERS = 2
OUR_PROPERTIES = [
    *("id", "species", "source", "collection", *PROPERTIES),
    *(name for kind in KINDS.values() for name in kind.properties),
]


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
    source = change.source

    def work(run: Transaction) -> None:
        _require(run("load/switch", id=source.id), source)
        _update_genes(run, change)
        if label := KINDS[source.kind].label:
            run(for_label("load/nodes", label), rows=as_maps(change.nodes.reset_index()), source=source.id)
        if change.table is not None:
            run("load/attach", id=source.id, content=packed(change.table))

    connection.write(work)


def retire(connection: Connection, change: Change) -> None:
    """Take a source out of use, with what that changes on the genes."""

    def work(run: Transaction) -> None:
        run("load/retire", id=change.source.id)
        _update_genes(run, change)

    connection.write(work)


def set_default(connection: Connection, source: Source) -> None:
    connection("load/set_default", id=source.id)


def clear(connection: Connection, source: Source) -> None:
    """Delete a retired source. The Source node goes last, so that an interrupted clearing is taken up again."""
    with progress(f"Clearing the old {source.name}"):
        for link in KINDS[source.kind].links:
            connection(for_link("load/delete_links", link), id=source.id)
        connection("load/delete_nodes", ours=OUR_PROPERTIES)
        connection("load/delete_source", id=source.id)


def add_genes(run: Transaction, taxon: int | None, genes: pd.DataFrame) -> None:
    run("load/genes", rows=as_maps(genes.rename_axis("id").reset_index()), species=taxon)


def _update_genes(run: Transaction, change: Change) -> None:
    if not change.genes.empty:
        add_genes(run, change.source.species, change.genes)
    if change.merges:
        run("load/merge_genes", merges=list(map(list, change.merges.items())), ours=OUR_PROPERTIES)
        run("load/merge_links", ids=list(set(change.merges.values())))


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
