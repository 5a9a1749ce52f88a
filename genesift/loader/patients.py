"""A patient's terms as people give them: typed, in a file, or in a GA4GH phenopacket."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from genesift.errors import GenesiftError
from genesift.genes.columns import plain
from genesift.loader.document import Document
from genesift.loader.layout import is_comment, split
from genesift.loader.limits import PATIENT

HPO_ID = re.compile(r"(?i)\bHPO?\s?[:_]?\s?(\d{7})\b")
FILE_NAME = re.compile(r"(?i).*\.(json|txt|tsv|csv|xlsx?|ya?ml|gz)")
# Whatever looks like a phenopacket is read as one or refused, so that its other text is never taken for terms.
PHENOPACKET = re.compile(r"(?i)\A\s*[{\[]|phenotypic_?features|meta_?data\W*:")
HEADING = re.compile(r"(hpo)?(term|id|code|name|label|phenotype|feature)+s?|hpo")
# A column with one of these headings says of each row's term whether it was found.
FOUND_COLUMN, LACKING_COLUMN = "observed|present|presence|status|found", "excluded|negated|absent|not"
YES, NO = {"true", "yes", "y", "1", "x", "+"}, {"false", "no", "n", "0", "-"}
LACKING_WORDS, FOUND_WORDS = {"excluded", "absent", "negated", "not", "notobserved"}, {"observed", "present"}
NOT_HPO = "a term of another ontology"


@dataclass(frozen=True)
class Findings:
    """Texts that each name one term, or several between commas. `inputs` has the checksums of their files."""

    observed: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    inputs: dict[str, str] = field(default_factory=dict)


class _Term(msgspec.Struct):
    id: str


class _Feature(msgspec.Struct):
    type: _Term
    excluded: bool = False
    negated: bool = False
    """Version 1's name for `excluded`."""


class _Phenopacket(msgspec.Struct):
    """All that is ever read of a phenopacket. Protocol Buffers' JSON may spell a field either way."""

    phenotypicFeatures: list[_Feature] = []
    phenotypic_features: list[_Feature] = []
    proband: "_Phenopacket | None" = None


def read_findings(phenotype: Iterable[Any], excluded: Iterable[Any] = ()) -> Findings:
    """Each item is typed text, a file, a DataFrame, or a phenopacket as a mapping."""
    found = Findings()
    for items, are_excluded in ((phenotype, False), (excluded, True)):
        for item in items:
            for text, is_negated in _texts(item, found.inputs):
                (found.excluded if are_excluded or is_negated else found.observed).append(text)
    return found


def patient_files(phenotype: Iterable[Any]) -> list[Path] | None:
    """The phenopackets, if a folder was given."""
    items = list(phenotype)
    folders = [Path(item).expanduser() for item in items if _is_path(item) and os.path.isdir(os.path.expanduser(item))]  # noqa: PTH111, PTH112
    if not folders:
        return None
    if len(items) > 1:
        raise GenesiftError("A folder of phenopackets goes with no other ‹phenotype›.")
    files = sorted(path for path in folders[0].iterdir() if re.fullmatch(r"(?i)[^.].*\.json(\.gz)?", path.name))
    if not files:
        raise GenesiftError(f"{folders[0]}: it has no phenopackets, whose names end in .json.")
    return files


def _is_path(item: object) -> bool:
    return isinstance(item, str | os.PathLike)


def _texts(item: Any, inputs: dict[str, str]) -> Iterator[tuple[str, bool]]:
    """Each text, and whether it is negated."""
    if isinstance(item, Mapping):
        yield from _features("The phenopacket", lambda: msgspec.convert(item, _Phenopacket))
    elif isinstance(item, str) and not FILE_NAME.fullmatch(item) and not os.path.isfile(os.path.expanduser(item)):  # noqa: PTH111, PTH113
        yield from ((text, False) for text in _typed(item))
    else:
        yield from _of_file(Document.of(item, PATIENT), inputs)


def _of_file(document: Document, inputs: dict[str, str]) -> Iterator[tuple[str, bool]]:
    if PHENOPACKET.search(text := "".join(block for _, block in document.blocks())):
        # A phenopacket's file is often named for the patient, so that name is not kept either.
        inputs[f"phenopacket {len(inputs) + 1}" if inputs else "a phenopacket"] = document.sha256
        yield from _features(document.name, lambda: msgspec.json.decode(text, type=_Phenopacket))
    else:
        inputs[f"{document.name} (phenotype)"] = document.sha256
        yield from _lines(document)


def _features(name: str, decode: Callable[[], _Phenopacket]) -> Iterator[tuple[str, bool]]:
    try:
        packet = decode()
    except msgspec.MsgspecError as error:
        raise GenesiftError(f"{name}: this is not a phenopacket in JSON. {error}") from None
    packet = packet.proband or packet
    if not (features := packet.phenotypicFeatures + packet.phenotypic_features):
        raise GenesiftError(f"{name}: it has no phenotypicFeatures. Of a cohort, save each member as its own file.")
    for feature in features:
        is_hpo = HPO_ID.fullmatch(feature.type.id.strip())
        yield feature.type.id if is_hpo else NOT_HPO, feature.excluded or feature.negated


def _typed(text: str) -> list[str]:
    """Names may have commas, so those are left for the ontology to tell apart."""
    return [piece.strip() for piece in re.split(r"[;|\n\t]", text) if piece.strip()]


def _lines(document: Document) -> Iterator[tuple[str, bool]]:
    lines = [line for _, line in document.lines() if line.strip(" \t,;") and not is_comment(line)]
    if not lines:
        raise document.error("it has no terms.")
    for place, line in enumerate(lines[:5]):
        delimiter = next((mark for mark in "\t;," if mark in line), "\t")
        names = [plain(cell) for cell in split(line, delimiter)]
        if not HPO_ID.search(line) and any(re.fullmatch(f"{HEADING.pattern}|observed", name) for name in names):
            for row in lines[place + 1 :]:
                yield from _row(document, names, split(row, delimiter) if len(names) > 1 else [row.strip(' "')])
            return
    for line in lines:
        cells = split(line, next((mark for mark in "\t;," if mark in line), "\t"))
        if len(HPO_ID.findall(line)) == 1 and ("\t" in line or LACKING_WORDS & set(map(plain, cells))):
            yield from _row(document, [""] * len(cells), cells)
        else:
            yield from ((text, False) for text in _typed(line.replace('"', "")))


def _row(document: Document, names: list[str], cells: list[str]) -> Iterator[tuple[str, bool]]:
    """The ids in a row of a table, or else its name. A column may say that they were not found."""
    row, is_negated = list(zip(names, cells, strict=False)), bool(LACKING_WORDS & set(map(plain, cells)))
    for name, cell in ((name, cell.lower()) for name, cell in row if cell and not HPO_ID.search(cell)):
        if re.fullmatch(f"{FOUND_COLUMN}|{LACKING_COLUMN}", name):
            if cell not in YES | NO and plain(cell) not in LACKING_WORDS | FOUND_WORDS:
                raise document.error(f"'{cell[:40]}' in the column {name} is neither yes nor no.")
            is_negated |= cell in (YES if re.fullmatch(LACKING_COLUMN, name) else NO)
    with_ids = [(name, cell) for name, cell in row if HPO_ID.search(cell)]
    named = [(name, cell) for name, cell in row if cell and HEADING.fullmatch(name)]
    for name, cell in with_ids or named[-1:]:
        yield from ((text, is_negated or bool(re.fullmatch(LACKING_COLUMN, name))) for text in _typed(cell))
