"""Run an analyst's Cypher, and return plain values."""

import secrets
from collections.abc import Mapping
from typing import Any

import neo4j
import pandas as pd
from neo4j.exceptions import ClientError
from neo4j.graph import Node, Path, Relationship

from genesift.errors import GenesiftError
from genesift.graph.connection import Connection


def run_query(
    connection: Connection, text: str, parameters: Mapping[str, Any], write: bool, captions: bool
) -> pd.DataFrame:
    """Unless `write` is set, the server itself refuses any change. `captions` gives nodes as Browser labels them."""
    tag, mode = secrets.token_hex(8), neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
    with connection.caught_up().session(default_access_mode=mode) as session:
        try:
            result = session.run(neo4j.Query(text, metadata={"genesift": tag}), dict(parameters))
            rows = [[_plain(value, captions) for value in record] for record in result]
        except KeyboardInterrupt:
            # The server would go on with the query, and closing the session would wait for its end.
            connection("admin/terminate", tag=tag)
            raise
        except (TypeError, ValueError, OverflowError) as error:
            raise GenesiftError(f"Neo4j cannot take one of the query's parameters: {error}") from error
        except ClientError as error:
            if error.code == "Neo.ClientError.Statement.AccessMode":
                raise GenesiftError("This query would change the graph. Add ‹write=True› to allow that.") from error
            raise
        columns = {name: [row[place] for row in rows] for place, name in enumerate(result.keys())}
    return pd.DataFrame({name: _column(values) for name, values in columns.items()})


def _column(values: list[Any]) -> pd.Series:
    """Whole numbers with gaps stay whole."""
    has_gaps = {type(value) for value in values} == {int, type(None)}
    return pd.Series(values, dtype="Int64" if has_gaps else None if values else object)


def _plain(value: Any, captions: bool) -> Any:
    match value:
        case Node():
            return value.get("symbol") or value.get("name") if captions else _plain(dict(value), captions)
        case Relationship():
            return value.get("network", value.get("rank", value.type)) if captions else _plain(dict(value), captions)
        case Path():
            return [_plain(node, captions) for node in value.nodes]
        case list():
            return [_plain(item, captions) for item in value]
        case dict():
            return {key: _plain(item, captions) for key, item in value.items()}
        case bytes():
            return f"<{len(value):,} bytes>"
    return value.iso_format() if hasattr(value, "iso_format") else value
