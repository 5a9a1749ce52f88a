"""From expression in any form, and its sample groups, to the compared samples and their per-gene statistics."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genesift.arrays import Floats, Integers
from genesift.errors import GenesiftError
from genesift.expression.design import covariate_terms
from genesift.expression.relabelling import groups_stand_out
from genesift.expression.scale import guess_scale
from genesift.expression.transcripts import length_scaled_counts, sum_by_gene
from genesift.genes.gene_column import GeneColumns
from genesift.genes.ids import Ids, mostly
from genesift.genes.resolver import Match
from genesift.genes.spellings import TRANSCRIPT_ID
from genesift.loader.document import Document, existing_file, starts_with
from genesift.loader.expression import count_files
from genesift.loader.expression.geo import Series, read_geo, read_series
from genesift.loader.expression.matrix import HDF5_SIGNATURE, Matrix, from_anndata, read_h5ad, read_table
from genesift.loader.expression.results import Results
from genesift.loader.expression.samples import Design, Sheet
from genesift.loader.limits import MATRIX, SHEET
from genesift.loader.soft import SIGNATURE
from genesift.loader.table import listed
from genesift.model.parameters import TEXT, list_of
from genesift.model.specs import Samples, Scale
from genesift.notes import Notes, advise
from genesift.wording import counted, joined
from genesift.workflows.inputs.gene_ids import as_given


@dataclass(frozen=True, eq=False)
class Study:
    """The samples that are compared, and which of them are cases.

    The patients in `design` may be known although the test is not `paired`. `scale` is None unless the user or the
    format gave it. `inputs` has the checksum of each file that was read.
    """

    matrix: Matrix
    design: Design
    paired: bool
    scale: Scale | None
    inputs: dict[str, str]
    from_array: bool
    covariates: Floats | None = None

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

    def logged(self) -> Floats:
        """The values on a log2 scale, with the samples at a common level. Rows of counts with a gap are left out."""
        from genesift.expression.differential import to_log2
        from genesift.expression.resampling import log_expression

        values = self.values(Notes(quiet=True))
        if (scale := self.scale or guess_scale(values, self.from_array)) == "counts":
            return log_expression(values[np.isfinite(values).all(axis=1)])
        return to_log2(values)[0] if scale == "linear" else values

    @property
    def groups_differ(self) -> bool:
        return groups_stand_out(
            self.logged(), self.design.is_case, self.design.patients if self.paired else None, self.covariates
        )

    def tested(self, notes: Notes) -> Results:
        from genesift.expression.differential import differential_expression

        values, patients = self.values(notes), self.design.patients if self.paired else None
        if (empty := np.isnan(values).all(axis=0)).any():
            raise GenesiftError(
                f"{self.matrix.name}: no values for {listed(np.array(self.matrix.samples)[empty].tolist())}."
            )
        found = differential_expression(
            values,
            self.design.is_case,
            scale=self.scale,
            patients=patients,
            covariates=self.covariates,
            from_array=self.from_array,
        )
        notes.add(f"Took the values as {found.scale}, and tested them with {found.test}.", *found.notes)
        if self.scale is None and not notes.quiet:
            advise(f"If the values are not {found.scale}, say what they are with ‹scale›.")
        return Results(self.matrix.sha256, self.ids, found.table, found.test)


def read_study(expression: Any, options: Samples, notes: Notes) -> Study:
    """Read the samples of the two groups.

    `expression` is passed apart from the options, since a GEO accession must first be turned into a file.
    """
    if expression is None:
        raise GenesiftError("Give the matrix of samples with ‹expression›.")
    sheet_file, scale = None if options.samples is None else Document.of(options.samples, SHEET), options.scale
    if isinstance(expression, str | os.PathLike) and Path(expression).is_dir():
        files = count_files.samples_in(Path(expression))
        names = list(files)
        design = _sheet(sheet_file, names, None).design(options)
        compared = {names[column]: files[names[column]] for column in design.columns}
        matrix, known_scale = _read_folder(Path(expression), compared, options, notes)
        scale = scale or known_scale
    else:
        _refuse_array_options(options)
        matrix = _read_matrix(expression, options.gene_column)
        names = matrix.samples
        design = _sheet(sheet_file, names, matrix).design(options)
        matrix = matrix.of_samples(design.columns)
    notes.add(*matrix.notes)
    if left := np.delete(names, design.columns).tolist():
        notes.add(f"In neither group, and left out: {listed(left, 6)}.")
    _tell_of(design, options, notes)
    if isinstance(expression, Series) and expression.counts:
        sheet_file = sheet_file or expression.soft.document
    inputs = {matrix.name: matrix.sha256} | ({f"{sheet_file.name} (samples)": sheet_file.sha256} if sheet_file else {})
    for chip_file in (existing_file(file) for file in (options.cdf, options.probes) if file):
        inputs[f"{chip_file} (chip)"] = Document.of(chip_file).sha256
    patients, covariates = design.patients if options.paired else None, None
    if not design.covariates.empty:
        covariates = covariate_terms(design.covariates, design.is_case, patients, options.paired or "")
    return Study(matrix, design, bool(options.paired), scale, inputs, matrix.has_probes, covariates)


def _tell_of(design: Design, options: Samples, notes: Notes) -> None:
    cases = np.count_nonzero(design.is_case)
    case, control = (
        " or ".join(f"'{name}'" for name in list_of(TEXT).read(side)) for side in (options.case, options.control)
    )
    notes.add(f"Comparing {cases} {case} with {len(design.is_case) - cases} {control} samples.")
    kinds = {
        name: "a number" if column.dtype.kind == "f" else f"a factor of {column.nunique():,} levels"
        for name, column in design.covariates.items()
    }
    if kinds:
        notes.add(f"The test was adjusted for {joined([f'{name} ({kind})' for name, kind in kinds.items()])}.")
    is_unused = not options.paired and design.patient_column not in kinds
    if is_unused and design.patients is not None and (repeated := int((np.bincount(design.patients) > 1).sum())):
        notes.add(
            f"The column '{design.patient_column}' gives {counted(repeated, 'patient')} several samples, and the test "
            "is not paired: it takes all samples as independent."
        )
        advise(f"If a patient has samples in both groups, add ‹paired={design.patient_column}›.")


def _sheet(document: Document | None, samples: list[str], matrix: Matrix | None) -> Sheet:
    if document:
        return Sheet.read(document, samples)
    if matrix is None or matrix.fields is None:
        raise GenesiftError("Say which samples are which, with ‹samples›: a table of each sample and its group.")
    return Sheet.of_fields(matrix.name, matrix.fields)


def _read_matrix(expression: Any, gene_column: str | int | None) -> Matrix:
    if isinstance(expression, Series):
        if gene_column is not None:
            raise GenesiftError("A GEO series says which column holds its ids, so leave ‹gene_column› out.")
        return read_series(expression)
    if hasattr(expression, "var_names"):
        return from_anndata(expression, gene_column)
    if isinstance(expression, str | os.PathLike):
        from genesift.loader.affymetrix import is_cel

        if starts_with(path := existing_file(expression), HDF5_SIGNATURE):
            return read_h5ad(path, gene_column)
        if is_cel(path):
            raise GenesiftError(f"{expression}: this is one array. Give ‹expression› the folder of CEL files.")
    document = Document.of(expression, MATRIX, keep_index=True)
    if not re.match(SIGNATURE, document.head[0]):
        return read_table(document, gene_column)
    if gene_column is not None:
        raise document.error("a GEO file says which column holds its ids, so leave ‹gene_column› out.")
    return read_geo(document)


def _read_folder(folder: Path, files: dict[str, Path], options: Samples, notes: Notes) -> tuple[Matrix, Scale]:
    from genesift.expression.affymetrix import preprocess
    from genesift.loader.affymetrix import is_cel, read_arrays

    paths = list(files.values())
    if not is_cel(paths[0]):
        _refuse_array_options(options)
        return count_files.read_count_files(folder, files, options.gene_column), "counts"
    cdf, table = (existing_file(path) if path else None for path in (options.cdf, options.probes))
    probes, method = read_arrays(paths, cdf=cdf, probes=table), options.preprocess or "rma"
    values = preprocess(method, probes)
    notes.add(f"Preprocessed {len(files)} arrays of {len(probes.probe_sets):,} probe sets by {method.upper()}.")
    ids = Ids(str(folder), pd.DataFrame({"probe set": probes.probe_sets}), stated=True)
    return Matrix(count_files.folder_digest(paths), ids, list(files), values), "log"


def _refuse_array_options(options: Samples) -> None:
    if unused := [name for name in ("preprocess", "cdf", "probes") if getattr(options, name)]:
        raise GenesiftError(f"‹{unused[0]}› goes with a folder of CEL files only.")
