"""The marker that makes a database ours, and the version of the knowledge in it."""

from genesift.cypher import cypher, for_label
from genesift.errors import GenesiftError
from genesift.graph.connection import Connection
from genesift.graph.migrations import migrate
from genesift.graph.stored import FORMAT
from genesift.model.kinds import KINDS, LABELS, Shape


def check(connection: Connection) -> None:
    """Refuse a database that is someone else's or of a later release, and migrate one of an earlier release."""
    found = connection("schema/marker")[0]["format"]
    if found is None and (taken := [record["label"] for record in connection("schema/taken_labels", labels=LABELS)]):
        if connection("schema/marker")[0]["format"] is not None:  # Another command's first load wrote them just now.
            return
        raise GenesiftError(
            f"This database has {' and '.join(taken)} nodes that genesift did not write, so it was left untouched. "
            "Use another database, or unset NEO4J_URI for the local one."
        )
    if found is not None and found > FORMAT:
        raise GenesiftError(
            f"This database is in format {found}, from a newer genesift; this one reads format {FORMAT}. "
            "Upgrade genesift."
        )
    if found is not None:
        migrate(connection, found)


def is_empty(connection: Connection) -> bool:
    return bool(connection("schema/is_empty")[0]["empty"])


def is_complete(connection: Connection) -> bool:
    """Whether the database has the constraints of every kind of knowledge, some of which a later release may add."""
    marker = connection("schema/marker")[0]
    return marker["epoch"] is not None and set(LABELS) <= set(marker["labels"] or [])


def create(connection: Connection, run_properties: list[str]) -> None:
    connection("schema/reserve_names", properties=run_properties)
    sets = [kind.link.end for kind in KINDS.values() if kind.shape is Shape.SETS]
    statements = [
        *cypher("schema/create").split(";\n"),
        *(cypher(for_label("schema/unique_ids", label)) for label in LABELS),
        *(cypher(for_label("schema/index_names", label)) for label in sets),
    ]
    with connection.session() as session:
        for statement in statements:
            session.execute_write(lambda transaction, text: transaction.run(text).consume(), statement)
    connection.write(lambda run: run("schema/mark", format=FORMAT, labels=LABELS))
