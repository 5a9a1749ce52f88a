"""Cypher, by name or as text."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from genesift.cypher import library
from genesift.errors import GenesiftError
from genesift.graph.queries import run_query
from genesift.workflows.session import Session


def query(db: Session, cypher: str, parameters: Mapping[str, Any], write: bool) -> pd.DataFrame:
    if not cypher.strip():
        raise GenesiftError("The query is empty. Give some Cypher, or the name of a query of the library.")
    if not is_name(cypher):
        return run_query(db.connection, cypher, parameters, write, captions=False)
    named = library.named(cypher)
    return run_query(db.connection, named.text, named.arguments(parameters), write=False, captions=True)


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
