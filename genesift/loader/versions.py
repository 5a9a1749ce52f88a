"""The release that a file of knowledge states in the comments at its top."""

import re

from genesift.loader.document import Document

STATEMENT = re.compile(r"(?i)[#!]+\s*(?:version|release|date|date.generated|generated):\s*(\w[\w.-]{0,39})")
LINES = 60


def version_in(document: Document) -> str | None:
    """As in GAF's '!date-generated: 2024-06-17' and HPO's '#version: 2025-01-16'."""
    found = (STATEMENT.match(line) for line in document.head[:LINES])
    return next((re.sub(r"(?<=\d\d-\d\d)T\d*$", "", each[1]) for each in found if each), None)
