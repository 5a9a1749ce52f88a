"""A folder with a file for each sample: counts from HTSeq, STAR or the GDC, or Salmon's, kallisto's or RSEM's."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from genesift.arrays import Floats
from genesift.errors import GenesiftError
from genesift.genes.ids import Ids
from genesift.loader.document import Document
from genesift.loader.expression.matrix import Matrix
from genesift.loader.id_columns import id_columns
from genesift.loader.limits import SAMPLE
from genesift.loader.table import Table

SUMMARY_ROWS = r"__|(?:N_)?(?:unmapped|multimapping|no_?[fF]eature|ambiguous|too_low_aQual|.*not_(?:aligned|unique))$"
STRANDS = ("unstranded", "first-strand", "second-strand")
# A quantifier writes several files for each sample. Those with genes come first, since they need no map.
QUANTIFICATIONS = (
    *(r"quant\.genes\.sf", r".*genes\.results"),
    *(r"quant\.sf", r"abundance\.tsv", r".*isoforms\.results"),
    r".*ReadsPerGene\.out\.tab",
)
DEPTHS = ("[!.]*", "[!.]*/[!.]*", "[!.]*/[!.]*/[!.]*")


@dataclass(frozen=True, eq=False)
class _Sample:
    """One sample's file of counts.

    `counts` has a column for each way of counting strands. Only estimated counts have `lengths`.
    """

    ids: Ids
    counts: Floats
    lengths: Floats | None

    @property
    def keys(self) -> pd.Index:
        return self.ids.columns.astype(object).set_index(self.ids.columns.columns[0]).index


def samples_in(folder: Path) -> dict[str, Path]:
    """Each sample's file, under the file's name or, where those repeat, the name of its folder."""
    by_depth = [sorted(path for path in folder.glob(depth) if path.is_file()) for depth in DEPTHS]
    found = (
        [path for paths in by_depth for path in paths if re.fullmatch(rf"{name}(\.gz)?", path.name)]
        for name in QUANTIFICATIONS
    )
    # The GDC delivers each file in a folder of its own.
    files = max(found, key=len) or sorted(by_depth[0] + by_depth[1])
    if not files:
        raise GenesiftError(f"{folder}: the folder holds no files.")
    namesakes: dict[str, list[Path]] = {}
    for file in files:
        namesakes.setdefault(file.name, []).append(file.relative_to(folder))
    return {_sample_name(file.relative_to(folder), namesakes[file.name]): file for file in files}


def _sample_name(file: Path, namesakes: list[Path]) -> str:
    if len(namesakes) == 1:
        return file.name
    shared = set.intersection(*(set(other.parent.parts) for other in namesakes))
    return "/".join([*(part for part in file.parent.parts if part not in shared), file.name])


def folder_digest(files: Sequence[Path]) -> str:
    return hashlib.sha256("".join(Document.of(file).sha256 for file in files).encode()).hexdigest()


def read_count_files(folder: Path, files: Mapping[str, Path], gene_column: str | int | None = None) -> Matrix:
    paths, counts, lengths = list(files.values()), [], []
    first = _read(Document.of(paths[0], SAMPLE), gene_column)
    for path in paths:
        document = Document.of(path, SAMPLE)
        sample = first if path is paths[0] else _read(document, gene_column)
        order = sample.keys.get_indexer(first.keys)
        same_columns = sample.counts.shape == first.counts.shape and (sample.lengths is None) == (first.lengths is None)
        if not same_columns or (order < 0).any():
            raise document.error(f"it lists other genes or columns than {paths[0]}. Is one of them truncated?")
        counts.append(sample.counts[order])
        lengths += [] if sample.lengths is None else [sample.lengths[order]]
    values = np.stack(counts, axis=1)
    strand = _strand(values) if values.shape[2] == len(STRANDS) else None
    return Matrix(
        folder_digest(paths),
        Ids(str(folder), first.ids.columns, first.ids.stated),
        list(files),
        values[:, :, strand or 0],
        lengths=np.column_stack(lengths) if lengths else None,
        notes=[] if strand is None else [f"Using the {STRANDS[strand]} counts."],
    )


def _read(document: Document, gene_column: str | int | None) -> _Sample:
    table = Table.read(document)
    last = table.layout.width - 1
    estimated = table.find("expectedcount|numreads|estcounts")
    is_star = not table.has_header and last == len(STRANDS)
    columns = [1, 2, 3] if is_star else table.find_all("unstranded|strandedfirst|strandedsecond")
    columns = columns or [last if estimated is None else estimated]
    names = [position for position in range(last + 1) if position == 0 or not table.is_numeric(position)]
    ids = id_columns(table, [position for position in names if position not in columns], gene_column)
    keys = ids.columns.iloc[:, 0]
    if (repeated := keys.duplicated()).any():
        raise document.error("this gene is listed twice.", repeated.idxmax())
    genes = ~keys.astype("string").str.match(SUMMARY_ROWS, na=False).to_numpy(dtype=bool)
    length = None if estimated is None else table.find("eff(ective)?length")
    counts = np.column_stack([table.numbers(column) for column in columns])
    return _Sample(ids.take(genes), counts[genes], None if length is None else table.numbers(length)[genes])


def _strand(values: Floats) -> int:
    """STAR counts each library three ways. A stranded one has nearly all of its reads on one strand."""
    _, first, second = np.nansum(values, axis=0).T
    return 1 if (first > 4 * second).all() else 2 if (second > 4 * first).all() else 0
