"""An ontology in OBO format, such as GO or the Disease Ontology."""

import re
from collections.abc import Iterator

import pandas as pd

from genesift.loader.document import Document
from genesift.loader.knowledge.options import Options
from genesift.loader.rows import Rows
from genesift.model.kinds import KINDS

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
# The further tags behind the properties that only some ontologies keep.
TAGS_FOR = {"synonyms": "synonym:", "xrefs": "xref:"}
EXACT_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)+)"\s+EXACT')
PART_OF = re.compile(r"relationship:\s*part_of\s")


def read_obo(document: Document, options: Options) -> Rows:
    """A row for each term, with the `parents` that it is_a and the `wholes` that it is part_of.

    Its `alt_ids` include the obsolete terms that it replaces. Its `synonyms` are the exact ones.
    """
    from obonet.read import get_sections

    kind, starts = KINDS[options.kind], list[int]()
    tags = USED_TAGS + tuple(tag for name, tag in TAGS_FOR.items() if name in kind.properties)
    _, terms, _, header = get_sections(_used_lines(document, tags, starts))
    columns = ["id", "name", "namespace", "alt_id", "is_a", "relationship", "is_obsolete", "replaced_by"]
    columns += ["synonym", "xref"]
    frame = pd.DataFrame(terms, index=pd.Index(starts, name="line"), columns=columns, dtype=object)
    if frame.empty:
        raise document.error("it has no [Term] stanzas.")
    if (unnamed := frame["id"].isna() | frame["name"].isna()).any():
        raise document.error("the term has no id or no name. Is the file truncated?", unnamed.idxmax())
    if not frame["id"].str.startswith(kind.prefix).any():
        cause = (
            f"its terms are like {frame['id'].iloc[0][:40]}, and `load {kind.name}` takes those of {kind.prefix[:-1]}."
        )
        raise document.error(cause)
    _check_parents(document, frame)
    obsolete = frame["is_obsolete"] == "true"
    replaced = frame[obsolete].explode("replaced_by").dropna(subset="replaced_by").drop_duplicates("id", keep=False)
    former = replaced.groupby("replaced_by")["id"].agg(list).to_dict()
    alt_ids = [_listed(own) + former.get(term, []) for term, own in zip(frame["id"], frame["alt_id"], strict=True)]
    lists = {"alt_ids": pd.Series(alt_ids, frame.index), "parents": frame["is_a"].map(_listed)}
    lists["wholes"] = frame["relationship"].map(lambda lines: [line.split()[-1] for line in _listed(lines)])
    lists["synonyms"] = frame["synonym"].map(_exact)
    lists["xrefs"] = frame["xref"].map(lambda lines: [line.split()[0] for line in _listed(lines) if line])
    kept = ["id", *kind.properties, *(link.column for link in kind.links)]
    rows = Rows(frame.assign(**lists)[kept], version=header.get("data-version"))
    rows.drop(obsolete, "obsolete term")
    rows.drop(rows.frame["id"].duplicated(), "repeated")
    return rows


def _used_lines(document: Document, tags: tuple[str, ...], starts: list[int]) -> Iterator[str]:
    """Definitions are most of the file. The parser wants a blank line before each stanza."""
    yield "format-version: 1.2"
    for number, line in document.lines():
        line = line.strip()
        if line.startswith(tags) or PART_OF.match(line):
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


def _exact(synonyms: object) -> list[str]:
    return [found[1].replace("\\", "") for found in map(EXACT_SYNONYM.match, _listed(synonyms)) if found]


def _listed(values: object) -> list[str]:
    return values if isinstance(values, list) else []
