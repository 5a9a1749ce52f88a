"""The Gene Ontology in OBO format."""

import re
from collections.abc import Iterator

import pandas as pd

from genesift.loader.document import Document
from genesift.loader.knowledge.options import Options
from genesift.loader.rows import Rows

USED_TAGS = (
    "id:",
    "name:",
    "namespace:",
    "alt_id:",
    "is_a:",
    "is_obsolete:",
    "replaced_by:",
    "data-version:",
)
PART_OF = re.compile(r"relationship:\s*part_of\s")


def read_obo(document: Document, options: Options) -> Rows:
    """A row for each term, with the `parents` that it is_a and the `wholes` that it is part_of.

    Its `alt_ids` include the obsolete terms that it replaces.
    """
    from obonet.read import get_sections

    starts: list[int] = []
    _, terms, _, header = get_sections(_used_lines(document, starts))
    columns = ["id", "name", "namespace", "alt_id", "is_a", "relationship", "is_obsolete", "replaced_by"]
    frame = pd.DataFrame(terms, index=pd.Index(starts, name="line"), columns=columns, dtype=object)
    if frame.empty:
        raise document.error("it has no [Term] stanzas.")
    if (unnamed := frame["id"].isna() | frame["name"].isna()).any():
        raise document.error("the term has no id or no name. Is the file truncated?", unnamed.idxmax())
    _check_parents(document, frame)
    obsolete = frame["is_obsolete"] == "true"
    replaced = frame[obsolete].explode("replaced_by").dropna(subset="replaced_by").drop_duplicates("id", keep=False)
    former = replaced.groupby("replaced_by")["id"].agg(list).to_dict()
    alt_ids = [_listed(own) + former.get(term, []) for term, own in zip(frame["id"], frame["alt_id"], strict=True)]
    lists = {"alt_ids": pd.Series(alt_ids, frame.index), "parents": frame["is_a"].map(_listed)}
    lists["wholes"] = frame["relationship"].map(lambda lines: [line.split()[-1] for line in _listed(lines)])
    rows = Rows(frame[["id", "name", "namespace"]].assign(**lists), version=header.get("data-version"))
    rows.drop(obsolete, "obsolete term")
    rows.drop(rows.frame["id"].duplicated(), "repeated")
    return rows


def _used_lines(document: Document, starts: list[int]) -> Iterator[str]:
    """Definitions and synonyms are most of the file. The parser wants a blank line before each stanza."""
    yield "format-version: 1.2"
    for number, line in document.lines():
        line = line.strip()
        if line.startswith(USED_TAGS) or PART_OF.match(line):
            yield line
        elif line in ("[Term]", "[Typedef]", "[Instance]"):
            starts.extend([number] * (line == "[Term]"))
            yield from ("", line)
        elif line and ":" not in line and not line.startswith("!"):
            raise document.error(f"'{line[:40]}' is not an OBO line. Is the file truncated?", number)


def _check_parents(document: Document, frame: pd.DataFrame) -> None:
    parents = frame["is_a"].explode().dropna()
    if len(missing := parents[~parents.isin(frame["id"])]):
        cause = f"the term is_a {missing.iloc[0]}, which the file does not define. Is it truncated?"
        raise document.error(cause, missing.index[0])


def _listed(values: object) -> list[str]:
    return values if isinstance(values, list) else []
