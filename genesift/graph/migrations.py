"""Bring a database that an earlier release wrote up to the present format.

A step is one transaction that also raises the marker's format, or several, of which the last does. So the next command
takes up a step that was interrupted. A step reads and writes plain values, never the model, which moves on.
"""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from genesift.graph.connection import Connection, Transaction
from genesift.graph.stored import FORMAT
from genesift.graph.values import in_pieces
from genesift.notes import log


def migrate(connection: Connection, found: int) -> None:
    for old in range(found, FORMAT):
        log.info("Upgrading the database from format %d to format %d", old, old + 1)
        while connection.write(partial(_step, old)):
            pass


def _step(old: int, run: Transaction) -> bool:
    """Returns whether there is more to do."""
    if run("migrate/lock")[0]["format"] != old:
        return False
    if (properties := STEPS[old](run)) is not None:
        run("migrate/set_format", properties=properties, format=old + 1)
    return properties is None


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


def _from_format_2(run: Transaction) -> dict[str, Any] | None:
    """Format 2 kept each table as one array of bytes. They are cut up one by one, as all may not fit in memory."""
    for record in run("migrate/whole_attachment"):
        run("migrate/cut_attachment", id=record["id"], pieces=in_pieces(record["content"]))
        return None
    runs = [(record["name"], json.loads(record["details"])["settings"]) for record in run("runs/list", name=None)]
    run("migrate/name_things", runs=[{"name": name, "disease": settings.get("disease")} for name, settings in runs])
    return {}


STEPS: dict[int, Callable[[Transaction], dict[str, Any] | None]] = {1: _from_format_1, 2: _from_format_2}
"""By the format that they start from. Each returns further properties for the marker, or None if it has more to do."""
