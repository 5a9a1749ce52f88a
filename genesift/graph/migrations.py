"""Bring a database that an earlier release wrote up to the present format.

Each step is one transaction that also raises the marker's format. So a step that is interrupted leaves the database as
it was, and the next command takes it again. A step reads and writes plain values, never the model, which moves on.
"""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from genesift.graph.connection import Connection, Transaction
from genesift.graph.stored import FORMAT
from genesift.notes import log


def migrate(connection: Connection, found: int) -> None:
    for old in range(found, FORMAT):
        log.info("Upgrading the database from format %d to format %d", old, old + 1)
        connection.write(partial(_step, old))


def _step(old: int, run: Transaction) -> None:
    if run("migrate/lock")[0]["format"] == old:
        run("migrate/set_format", properties=STEPS[old](run), format=old + 1)


def _from_format_1(run: Transaction) -> dict[str, Any]:
    """Format 1 named a run's statistical tests only in its notes, and always had the same four labels.

    What a run was asked is not known whole, so it stays empty. The rows of the sources of relationships, which format 1
    did not keep, are read from the graph when a load first needs them.
    """
    changed = []
    for record in run("runs/list", name=None):
        details = json.loads(record["details"])
        on_tests = " ".join(note for note in details["notes"] if "tested them with" in note or "rounds of" in note)
        details["tests"] = [test for test in ("DESeq2", "Cyber-T") if test in on_tests]
        details["asked"] = {}
        changed.append({"name": record["name"], "details": json.dumps(details)})
    run("migrate/set_details", runs=changed)
    return {"labels": ["Gene", "GOTerm", "Module", "Disease"]}


STEPS: dict[int, Callable[[Transaction], dict[str, Any]]] = {1: _from_format_1}
"""By the format that they start from. Each returns further properties for the marker."""
