"""The names that a user gives to a query of the library, as the graph spells them."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from genesift.cypher import for_label
from genesift.cypher.library import Query
from genesift.errors import GenesiftError
from genesift.loader.names import nearest_names
from genesift.workflows.explain.runs import find_run
from genesift.workflows.session import Session


def as_in_the_graph(db: Session, query: Query, given: Mapping[str, Any]) -> dict[str, Any]:
    """All parameters. One that names nothing is an error, since the query would answer with no rows, or wrong ones."""
    arguments = query.arguments(given)
    for name, meaning in query.meanings.items():
        if name in query.required or arguments[name] != query.defaults[name]:
            for start, find in FINDERS.items():
                if meaning.startswith(start):
                    arguments[name] = find(db, arguments[name])
    return arguments


def _gene(db: Session, text: str) -> str:
    """Its very symbol, or else what one species' catalogue makes of it."""
    if db.connection("lookup/gene", symbol=text):
        return text
    snapshot, symbols = db.pulled(), set[str]()
    catalogues = [snapshot.genes(taxon) for taxon in snapshot.taxa]
    for genes in catalogues:
        with suppress(GenesiftError):
            symbols.add(genes.symbols[genes.find(text)])
    if len(symbols := {symbol for symbol in symbols if symbol.casefold() == text.casefold()} or symbols) == 1:
        return symbols.pop()
    if symbols:
        raise GenesiftError(f"'{text}' is a gene of several species. Write one of: {', '.join(sorted(symbols))}.")
    by_capitals = {symbol.upper(): symbol for genes in catalogues[::-1] for symbol in genes.symbols}
    raise _unknown("single gene", text, [by_capitals[each] for each in get_close_matches(text.upper(), by_capitals, 5)])


def _term(db: Session, text: str) -> str:
    if db.connection("lookup/term", id=text.upper()):
        return text.upper()
    terms = db.pulled().terms("go").dropna(subset="name")
    ids = dict(zip(terms["name"], terms["id"], strict=True))
    ids |= {former: term for term, own in zip(terms["id"], terms["alt_ids"], strict=True) for former in own}
    return str(ids[_in_any_case("GO term", text, ids)])


def _set(db: Session, label: str, text: str) -> str:
    return _in_any_case(label.lower(), text, db.connection(for_label("lookup/names", label))[0]["names"])


def _in_any_case(what: str, text: str, names: Iterable[str]) -> str:
    names = list(names)
    same = [name for name in names if name.replace("_", " ").casefold() == text.replace("_", " ").casefold()]
    if not same:
        raise _unknown(what, text, nearest_names(text, names))
    return text if text in same else min(same)


def _unknown(what: str, text: str, nearest: list[str]) -> GenesiftError:
    advice = f" The nearest names are: {'; '.join(nearest)}." if nearest else ""
    return GenesiftError(f"There is no {what} '{text}'.{advice}")


FINDERS: dict[str, Callable[[Session, str], str]] = {
    "a run's name": lambda db, text: find_run(db, text).name,
    "a gene symbol": _gene,
    "a GO id": _term,
    "a disease's name": lambda db, text: _set(db, "Disease", text),
    "a module's name": lambda db, text: _set(db, "Module", text),
}
"""By the words with which a query declares its parameter."""
