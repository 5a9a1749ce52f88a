"""The same relationships as `loads.stage` writes, as files for Neo4j's offline importer."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from genesift.graph.stored import FORMAT, source_properties
from genesift.model.change import Change
from genesift.model.kinds import Link
from genesift.model.source import Source

# The importer's names for Arrow's types. Any other column is text.
TYPES = {pa.int64(): "long", pa.float64(): "double", pa.bool_(): "boolean"}


def import_arguments(changes: Sequence[Change], folder: Path) -> list[str]:
    """Write the files, and return the options of `neo4j-admin database import full` that read them."""
    nodes = _node_ids(changes)
    arguments = ["--id-type=integer", "--multiline-fields=false"]

    def add(option: str, name: str, columns: dict[str, object]) -> None:
        path = folder / f"{len(arguments)}.csv"
        table = pa.table(columns)
        headings = [
            f"{each.name}:{TYPES[each.type]}" if each.type in TYPES and ":" not in each.name else each.name
            for each in table.schema
        ]
        pyarrow.csv.write_csv(table.rename_columns(headings), path)
        arguments.append(f"--{option}={name}=./{path.name}")

    # A marker without an epoch: the database is ours, but its constraints are still to be made.
    add("nodes", "Genesift", {"name": ["genesift"], "format": [FORMAT], "runs": [0], "run_writes": [0]})
    sources = pd.DataFrame([source_properties(change.source) for change in changes]).astype({"species": "Int64"})
    now = datetime.now(UTC)
    created = [(now + timedelta(microseconds=place)).isoformat() for place in range(len(changes))]
    add(
        "nodes",
        "Source",
        {str(name): pa.array(column) for name, column in sources.items()} | {"created:datetime": created},
    )
    for label, ids in nodes.items():
        add("nodes", label, {f":ID({label})": range(len(ids)), "id": ids.tolist()})
    for source, link, links in _link_tables(changes):
        constants = {"source": source.id} | ({link.name_property: source.name} if link.name_property else {})
        columns: dict[str, object] = {
            f":{side.upper()}_ID({label})": nodes[label].get_indexer(links[side].cat.categories)[links[side].cat.codes]
            for side, label in (("start", link.start), ("end", link.end))
        }
        columns |= {name: pa.repeat(value, len(links)) for name, value in constants.items()}
        add("relationships", link.type, columns | {name: pa.array(links[name]) for name in link.properties})
    return arguments


def _link_tables(changes: Sequence[Change]) -> list[tuple[Source, Link, pd.DataFrame]]:
    return [(change.source, link, links) for change in changes for link, links in change.links.items() if len(links)]


def _node_ids(changes: Sequence[Change]) -> dict[str, pd.Index]:
    nodes: dict[str, pd.Index] = {}
    for _, link, links in _link_tables(changes):
        for side, label in (("start", link.start), ("end", link.end)):
            used = pd.Index(links[side].unique().tolist(), dtype=object)
            nodes[label] = nodes[label].append(used).unique() if label in nodes else used
    return nodes
