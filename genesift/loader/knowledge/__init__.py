"""Readers for reference knowledge. `model/kinds.py` lists the formats of each kind."""

import re
from dataclasses import replace
from pkgutil import resolve_name

from genesift.loader.document import Document
from genesift.loader.knowledge.options import Options
from genesift.loader.rows import Rows
from genesift.model.kinds import kind_named


def read(kind: str, document: Document, options: Options) -> Rows:
    """Read a file by the first of its kind's formats that fits."""
    formats = kind_named(kind).formats
    for candidate in formats:
        if any(re.search(candidate.signature, line[:2000], re.IGNORECASE) for line in document.head[:500]):
            rows: Rows = resolve_name(f"{__name__}.{candidate.reader}")(document, replace(options, kind=kind))
            return rows
    raise document.error(f"this is not {' or '.join(each.name for each in formats)}, which `load {kind}` takes.", 1)
