"""From expression in any form, and its sample groups, to the compared samples and their per-gene statistics."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypedDict, Unpack, get_args

import numpy as np
import pandas as pd

from genesift.api.identifiers import as_given
from genesift.arrays import Floats, Integers
from genesift.errors import GenesiftError
from genesift.expression.scale import Scale, guess_scale
from genesift.expression.transcripts import length_scaled_counts, sum_by_gene
from genesift.fetch import geo
from genesift.loader.columns import id_kind
from genesift.loader.document import Document, Readable, existing_file, starts_with
from genesift.loader.expression import count_files
from genesift.loader.expression.geo import read_geo
from genesift.loader.expression.matrix import HDF5_SIGNATURE, Matrix, from_anndata, read_h5ad, read_table
from genesift.loader.expression.results import Results
from genesift.loader.expression.samples import Design, Sheet
from genesift.loader.gene_column import GeneColumns
from genesift.loader.id_columns import Ids, mostly
from genesift.loader.limits import MATRIX, SHEET
from genesift.loader.resolver import Match
from genesift.loader.soft import SIGNATURE
from genesift.loader.spellings import TRANSCRIPT_ID
from genesift.loader.table import listed
from genesift.notes import Notes

FilePath = str | os.PathLike[str]


class Samples(TypedDict, total=False):
    """How to read an expression matrix, and which of its samples to compare."""

    samples: "Readable | None"
    case: str | None
    control: str | None
    group_column: str | None
    paired: str | None
    gene_column: str | int | None
    scale: str | None
    preprocess: str | None
    cdf: FilePath | None
    probes: FilePath | None


@dataclass(frozen=True, eq=False)
class Study:
    """`matrix` holds the compared samples only. `design.patients` may be known without a paired test."""

    matrix: Matrix
    design: Design
    paired: bool
    scale: Any
    inputs: dict[str, str]
    from_array: bool

    def __post_init__(self) -> None:
        if self.from_array and self.scale == "counts":
            raise GenesiftError(f"{self.matrix.name}: its rows are an array's probes, so its values are not counts.")

    @property
    def ids(self) -> Ids:
        return self.matrix.ids

    def by_gene(self, found: GeneColumns, notes: Notes) -> tuple["Study", GeneColumns]:
        """If the rows are transcripts, one row for each gene in their place. Those without a gene stay as they are."""
        matches = found.matches
        usual = np.bincount(matches.match[matches.found]).argmax()
        if self.from_array or (usual == Match.ID_MAP and mostly(map(str, as_given(found.ids)), str.isdigit)):
            return replace(self, from_array=True), found
        has_transcripts = usual == Match.TRANSCRIPT or self.ids.mostly_like(TRANSCRIPT_ID)
        if not has_transcripts or (self.scale or guess_scale(self.matrix.values)) == "log":
            return self, found
        own_rows = np.where(matches.found, matches.gene, -1 - np.arange(len(self.ids)))
        _, first, gene = np.unique(own_rows, return_index=True, return_inverse=True)
        notes.add(f"Summed {matches.found.sum():,} transcripts into {matches.found[first].sum():,} genes.")
        matrix = replace(self.matrix, ids=self.ids.take(first), values=self._summed(gene, notes), lengths=None)
        return replace(self, matrix=matrix), GeneColumns(found.ids.iloc[first], matches.take(first), [])

    def values(self, notes: Notes) -> Floats:
        """The values to test."""
        return self.matrix.values if self.matrix.lengths is None else self._summed(np.arange(len(self.ids)), notes)

    def _summed(self, gene: Integers, notes: Notes) -> Floats:
        if self.matrix.lengths is None:
            return sum_by_gene(self.matrix.values, gene)
        notes.add("Corrected the estimated counts for each sample's transcript lengths (tximport's lengthScaledTPM).")
        return length_scaled_counts(self.matrix.values, self.matrix.lengths, gene)

    def tested(self, notes: Notes) -> Results:
        from genesift.expression.differential import differential_expression

        values, patients = self.values(notes), self.design.patients if self.paired else None
        if (empty := np.isnan(values).all(axis=0)).any():
            raise GenesiftError(
                f"{self.matrix.name}: no values for {listed(np.array(self.matrix.samples)[empty].tolist())}."
            )
        found = differential_expression(
            values, self.design.is_case, scale=self.scale, patients=patients, from_array=self.from_array
        )
        how = "" if self.scale else " (--scale overrides that)"
        notes.add(f"Took the values as {found.scale}{how}, and tested them with {found.test}.", *found.notes)
        return Results(self.matrix.sha256, self.ids, found.table, found.test)


def read_study(expression: Any, notes: Notes, **options: Unpack[Samples]) -> Study:
    if (scale := options.get("scale")) not in (None, *get_args(Scale)):
        raise GenesiftError(f"There is no scale '{scale}'. Choose from: {', '.join(get_args(Scale))}.")
    sheet_file = None if (samples := options.get("samples")) is None else Document.of(samples, SHEET)
    if isinstance(expression, str | os.PathLike) and Path(expression).is_dir():
        files = count_files.samples_in(Path(expression))
        names = list(files)
        design = _design(_sheet(sheet_file, names, None), options)
        compared = {names[column]: files[names[column]] for column in design.columns}
        matrix, known_scale = _read_folder(Path(expression), compared, options, notes)
        scale = scale or known_scale
    else:
        _refuse_array_options(options)
        matrix = _read_matrix(expression, options.get("gene_column"))
        names = matrix.samples
        design = _design(_sheet(sheet_file, names, matrix), options)
        matrix = matrix.of_samples(design.columns)
    notes.add(*matrix.notes)
    if left := np.delete(names, design.columns).tolist():
        notes.add(f"In neither group, and left out: {listed(left, 6)}.")
    cases = np.count_nonzero(design.is_case)
    notes.add(
        f"Comparing {cases} '{options['case']}' with {len(design.is_case) - cases} '{options['control']}' samples."
    )
    inputs = {matrix.name: matrix.sha256} | ({f"{sheet_file.name} (samples)": sheet_file.sha256} if sheet_file else {})
    return Study(matrix, design, bool(options.get("paired")), scale, inputs, matrix.has_probes)


def differential(expression: Any, **options: Unpack[Samples]) -> pd.DataFrame:
    """The per-gene table alone: a row for each row of the matrix, under its own ids. Needs no database."""
    notes = Notes()
    results = read_study(geo.local_copy(expression), notes, **options).tested(notes)
    ids = results.ids.columns.astype(object).reset_index(drop=True)
    gene = next((label for label in ids if id_kind(label) == "symbol"), ids.columns[0])
    values = results.values[["log2fc", "pvalue", "padj", "statistic", "mean"]].reset_index(drop=True)
    others = ids.drop(columns=gene).rename(
        columns=lambda label: f"{label} (id)" if label in (*values, "gene") else label
    )
    return pd.concat([ids[gene].rename("gene"), values, others], axis=1)


def _design(sheet: Sheet, options: Samples) -> Design:
    return sheet.design(options.get("case"), options.get("control"), options.get("group_column"), options.get("paired"))


def _sheet(document: Document | None, samples: list[str], matrix: Matrix | None) -> Sheet:
    if document:
        return Sheet.read(document, samples)
    if matrix is None or matrix.fields is None:
        raise GenesiftError("Say which samples are which, with --samples: a table of each sample and its group.")
    return Sheet.of_fields(matrix.name, matrix.fields)


def _read_matrix(expression: Any, gene_column: str | int | None) -> Matrix:
    if hasattr(expression, "var_names"):
        return from_anndata(expression, gene_column)
    if isinstance(expression, str | os.PathLike):
        from genesift.loader.affymetrix import is_cel

        if starts_with(path := existing_file(expression), HDF5_SIGNATURE):
            return read_h5ad(path, gene_column)
        if is_cel(path):
            raise GenesiftError(f"{expression}: this is one array. Give --expression the folder of CEL files.")
    document = Document.of(expression, MATRIX, keep_index=True)
    if not re.match(SIGNATURE, document.head[0]):
        return read_table(document, gene_column)
    if gene_column is not None:
        raise document.error("a GEO file says which column holds its ids, so leave --gene-column out.")
    return read_geo(document)


def _read_folder(folder: Path, files: dict[str, Path], options: Samples, notes: Notes) -> tuple[Matrix, Scale]:
    from genesift.expression.affymetrix import preprocess
    from genesift.loader.affymetrix import is_cel, read_arrays

    paths = list(files.values())
    if not is_cel(paths[0]):
        _refuse_array_options(options)
        return count_files.read_count_files(folder, files, options.get("gene_column")), "counts"
    cdf, table = (existing_file(path) if path else None for path in (options.get("cdf"), options.get("probes")))
    probes, method = read_arrays(paths, cdf=cdf, probes=table), (options.get("preprocess") or "rma").lower()
    values = preprocess(method, probes)
    notes.add(f"Preprocessed {len(files)} arrays of {len(probes.probe_sets):,} probe sets by {method.upper()}.")
    ids = Ids(str(folder), pd.DataFrame({"probe set": probes.probe_sets}), stated=True)
    return Matrix(count_files.folder_digest(paths), ids, list(files), values), "log"


def _refuse_array_options(options: Samples) -> None:
    if unused := [name for name in ("preprocess", "cdf", "probes") if options.get(name)]:
        raise GenesiftError(f"--{unused[0]} goes with a folder of CEL files only.")
