"""Genes by samples: a plain table, GCT, GSEA's TXT, featureCounts, or AnnData."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genesift.arrays import Floats, Integers
from genesift.errors import GenesiftError
from genesift.genes.columns import id_kind, plain
from genesift.genes.ids import Ids
from genesift.genes.spellings import PROBE_ID
from genesift.loader.document import Document
from genesift.loader.expression.headings import parse_heading
from genesift.loader.id_columns import ANNOTATIONS, holds_whole_numbers, id_columns, names_ids
from genesift.loader.limits import MATRIX
from genesift.loader.table import Table, listed

HDF5_SIGNATURE = b"\x89HDF"


@dataclass(frozen=True, eq=False)
class Matrix:
    """Expression in each sample, before its ids are matched to genes.

    `values` is genes × samples. `fields` has a row for each sample, where the file describes them.

    `lengths` has the effective length behind each value, where those are a quantifier's estimated counts.
    """

    sha256: str
    ids: Ids
    samples: list[str]
    values: Floats
    fields: pd.DataFrame | None = None
    lengths: Floats | None = None
    notes: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.ids.name

    @property
    def has_probes(self) -> bool:
        """Whether the rows are an array's probes. Many arrays number theirs, with seven or eight digits."""
        numbers = r"\d+$" if self.ids.platform else r"\d{7,8}$"
        is_headed = any(plain(label).startswith("probe") for label in self.ids.columns.columns)
        return is_headed or self.ids.mostly_like(PROBE_ID) or self.ids.mostly_like(numbers, share=0.99)

    def of_samples(self, columns: Integers) -> "Matrix":
        """Only these samples. A column of whole numbers that is one of them cannot also hold the ids."""
        samples = [self.samples[column] for column in columns]
        others = self.ids.columns.drop(columns=samples, errors="ignore")
        ids = replace(self.ids, columns=others) if len(others.columns) else self.ids
        return replace(self, ids=ids, samples=samples, values=self.values[:, columns])


def read_table(document: Document, gene_column: str | int | None = None) -> Matrix:
    table = Table.read(document)
    headings = [heading for name in table.names if (heading := parse_heading(name)) and not heading.label]
    if any(heading.role == "ratio" and heading.log_base for heading in headings):
        raise document.error("this is a table of results, not of samples. Give it to ‹table›.")
    if not table.has_header or table.layout.width < 3 or table.find("unstranded|numreads|estcounts|expectedcount"):
        raise document.error(
            "this has no header of sample names. If it is one sample's counts, put one such file "
            "for each sample in a folder, and give the folder to ‹expression›."
        )
    if document.head[0].startswith("#1.") and (size := document.head[1].split()) and size[0] != str(len(table.lines)):
        raise document.error(f"the GCT declares {size[0][:20]} rows and has {len(table.lines)}. Is it truncated?", 2)
    samples = sample_columns(table)
    others = [position for position in range(table.layout.width) if position not in samples]
    if gene_column is not None:
        samples = [position for position in samples if position != table.chosen(gene_column)]
    elif not any(names_ids(table.names[position]) or not table.is_numeric(position) for position in others):
        # Only numbers are left to name the genes, under a heading that we do not know.
        samples = samples[1:] if 0 in samples and holds_whole_numbers(table, 0) else samples
        others = list(range(table.layout.width))
    return matrix_of(table, id_columns(table, others, gene_column), samples)


def sample_columns(table: Table) -> list[int]:
    annotations = table.find_all(f"{ANNOTATIONS}|description")
    return [
        position
        for position, name in enumerate(table.names)
        if not id_kind(name) and position not in annotations and table.is_numeric(position, if_empty=True)
    ]


def matrix_of(table: Table, ids: Ids, columns: list[int]) -> Matrix:
    if not columns:
        raise table.lacks("expression values")
    values = np.column_stack([table.numbers(column) for column in columns])
    return Matrix(table.document.sha256, ids, [table.names[column] for column in columns], values)


def read_h5ad(path: Path, gene_column: str | int | None = None) -> Matrix:
    import anndata

    try:
        data = anndata.read_h5ad(path)
    except Exception as error:  # h5py and anndata raise many kinds for a file that is not theirs.
        raise GenesiftError(f"{path}: this is not a whole h5ad file ({error}).") from error
    return from_anndata(data, gene_column, str(path))


def from_anndata(data: Any, gene_column: str | int | None = None, name: str = "AnnData") -> Matrix:
    if data.X is None:
        raise GenesiftError(f"{name}: it has no X. Put the counts or values there.")
    if data.n_vars * data.n_obs > MATRIX.cells:
        raise GenesiftError(
            f"{name}: it has more than the limit of {MATRIX.cells:,} values. Sum single cells by sample first."
        )
    values = np.ascontiguousarray(data.to_df().to_numpy(dtype=float).T)
    table = Table.read(replace(Document.of(data.var.rename_axis("var_names")), name=name))
    if len(table.lines) != data.n_vars:
        raise GenesiftError(f"{name}: some of its genes have no name. Its columns are: {listed(table.names)}.")
    samples = list(map(str, data.obs_names))
    fields = data.obs.astype("string").set_axis(samples)
    return Matrix(
        hashlib.sha256(values.data).hexdigest(), id_columns(table, chosen=gene_column), samples, values, fields
    )
