"""The lists of experiments, diseases, genes and patients that the benchmarks run on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genesift.genes.columns import gene_columns
from genesift.genes.ids import Ids
from genesift.loader.document import Document, Readable
from genesift.loader.id_columns import stated_ids
from genesift.loader.limits import SHEET
from genesift.loader.patients import HPO_ID
from genesift.loader.table import Table


@dataclass(frozen=True)
class Experiment:
    """Either a result table (`file`), or a matrix or folder of arrays with its sample sheet."""

    id: str
    gene: str
    collection: str
    species: str | None
    stat_threshold: float
    file: Path | None
    matrix: Path | None
    samples: Path | None
    cdf: Path | None
    probes: Path | None
    case: str
    control: str


def read_manifest(source: Readable) -> list[Experiment]:
    table = Table.read(document := Document.of(source, SHEET))
    table.need("the perturbed gene", "gene")
    table.need("result tables (file) or matrices (matrix)", "file", "table", "matrix", "cel")

    threshold = table.find("statthreshold")
    columns: dict[str, list[Any]] = {
        "id": [name or f"line {line}" for name, line in zip(_texts(table, "id"), table.lines, strict=True)],
        "gene": _texts(table, "gene"),
        "collection": [name or "other" for name in _texts(table, "collection")],
        "species": _texts(table, "species"),
        "stat_threshold": [np.nan] * len(table.lines) if threshold is None else table.numbers(threshold).tolist(),
        "file": _paths(table, "file", "table"),
        "matrix": _paths(table, "matrix", "cel"),
        **{name: _paths(table, name) for name in ("samples", "cdf", "probes")},
        "case": [name or "perturbed" for name in _texts(table, "case")],
        "control": [name or "control" for name in _texts(table, "control")],
    }
    experiments = [Experiment(*cells) for cells in zip(*columns.values(), strict=True)]
    for line, experiment in zip(table.lines, experiments, strict=True):
        if not experiment.gene or not (experiment.file or experiment.matrix):
            raise document.error("an experiment needs a gene, and a file or a matrix.", line)
    return experiments


def read_diseases(document: Document) -> list[dict[str, Any]]:
    """Each row as options: `disease`, and any of `expression`, `samples`, `case`, `control`."""
    table = Table.read(document)
    table.need("disease names", "disease")
    columns: dict[str, list[Any]] = {name: _texts(table, name) for name in ("disease", "case", "control")}
    columns |= {name: _paths(table, name) for name in ("expression", "samples")}
    rows = (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
    return [{name: cell for name, cell in row.items() if cell is not None} for row in rows]


def read_later_genes(document: Document) -> tuple[Ids, pd.DataFrame]:
    """Each row's gene, its `case`, which is a phenotype or a disease, and whether the gene `is_later`."""
    table = Table.read(document)
    cases = table.text(table.need("phenotypes or diseases", "term|phenotype|disease", "name"))
    sets = table.text(table.need("'known' or 'later'", "set")).astype("string").str.lower()
    if (wrong := ~sets.isin(["known", "later"]) | cases.isna()).any():
        raise document.error("a row needs a phenotype, and a set that is 'known' or 'later'.", wrong.idxmax())
    return named_genes(table), pd.DataFrame({"case": cases.astype(object), "is_later": sets.eq("later").astype(bool)})


def read_patients(document: Document) -> tuple[Ids, pd.DataFrame]:
    """Each solved patient's gene, and its `case`, which is its id or line, with its `observed` and `excluded` ids."""
    table = Table.read(document)
    table.need("the observed terms", "observed")
    terms = {name: [HPO_ID.findall(cell or "") for cell in _texts(table, name)] for name in ("observed", "excluded")}
    lists = {name: [[f"HP:{digits}" for digits in own] for own in column] for name, column in terms.items()}
    cases = [name or f"line {line}" for name, line in zip(_texts(table, "id"), table.lines, strict=True)]
    return named_genes(table), pd.DataFrame({"case": cases, **lists})


def named_genes(table: Table) -> Ids:
    """The genes of a benchmark's cases. Its columns `id` and `name` are about the cases."""
    if not (columns := [at for kind, at in gene_columns(table.names).items() if kind != "id"]):
        raise table.lacks("genes", "Name one column 'gene'.")
    return stated_ids(table, columns)


def _texts(table: Table, *patterns: str) -> list[Any]:
    position = table.find(*patterns)
    cells = [None] * len(table.lines) if position is None else table.text(position, optional=True)
    return [None if pd.isna(cell) else cell for cell in cells]


def _paths(table: Table, *patterns: str) -> list[Path | None]:
    """Paths are relative to the manifest."""
    folder = table.document.path.parent if table.document.path else Path()
    return [folder / cell.replace("\\", "/") if cell else None for cell in _texts(table, *patterns)]
