"""Cypher, by name or as text."""

import logging
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from genesift.cypher import library
from genesift.errors import GenesiftError
from genesift.graph.queries import run_query
from genesift.notes import log
from genesift.workflows.explain.names import as_in_the_graph
from genesift.workflows.session import Session


def query(db: Session, cypher: str, parameters: Mapping[str, Any], write: bool) -> pd.DataFrame:
    if not cypher.strip():
        raise GenesiftError("The query is empty. Give some Cypher, or the name of a query of the library.")
    if not is_name(cypher):
        return run_query(db.connection, cypher, parameters, write, captions=False)
    named = library.named(cypher)
    arguments = as_in_the_graph(db, named, parameters)
    # One row more than was asked for shows whether there are more.
    limit = arguments.get("limit")
    more = {} if limit is None else {"limit": limit + 1}
    table = run_query(db.connection, named.text, arguments | more, write=False, captions=True)
    if is_cut := limit is not None and len(table) > limit:
        level = logging.INFO if "limit" in parameters else logging.WARNING
        log.log(
            level, "This list is cut at %s rows, and there are more. Its parameter limit sets how many.", f"{limit:,}"
        )
    elif table.empty and arguments.get("run") == "":
        log.warning("No rows. The parameter run is %s.", named.meanings["run"])
    elif table.empty:
        log.info("No rows.")
    table = table.iloc[:limit]
    table.attrs["is_cut"] = is_cut
    return table


def for_browser(db: Session, name: str, parameters: Mapping[str, Any]) -> str:
    named = library.named(name)
    return named.for_browser(as_in_the_graph(db, named, parameters))


def queries() -> pd.DataFrame:
    rows = [(each.name, each.purpose, each.signature) for each in library.library().values()]
    return pd.DataFrame(rows, columns=["name", "purpose", "parameters"])


def is_name(text: str) -> bool:
    return bool(re.fullmatch(r"[\w-]+", text))


def py2neo_graph(db: Session) -> Any:
    try:
        import py2neo
    except ImportError:
        raise GenesiftError('py2neo is not installed. In the genesift folder, run: pip install ".[py2neo]"') from None
    address = db.connection.address
    # py2neo fails on a neo4j:// address, also on one that it only finds in the environment.
    py2neo.NEO4J_URI = None
    uri = re.sub("^neo4j", "bolt", address.uri)
    return py2neo.Graph(uri, auth=(address.username, address.password), name=address.database)
