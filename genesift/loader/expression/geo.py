"""Expression from GEO: a series matrix, a DataSet, or a series' SOFT family file."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from genesift.genes.columns import gene_columns
from genesift.genes.ids import Ids
from genesift.loader.document import Document
from genesift.loader.expression.matrix import Matrix, matrix_of, read_table, sample_columns
from genesift.loader.expression.samples import REPLICATE
from genesift.loader.id_columns import stated_ids
from genesift.loader.limits import MATRIX
from genesift.loader.soft import Record, Soft
from genesift.loader.table import Table, listed


@dataclass(frozen=True)
class Series:
    """A series matrix and, if it has no values of its own, NCBI's `counts` of its reads."""

    soft: Soft
    counts: Path | None = None


def read_series(series: Series) -> Matrix:
    if series.counts is None:
        return _of_soft(series.soft)
    matrix, fields = read_table(Document.of(series.counts, MATRIX)), _fields(series.soft.records[0], [])
    notes = ["The series has no values of its own, so NCBI's counts of its reads are used."]
    if lacking := list(fields.index.difference(matrix.samples)):
        notes.append(f"Samples that NCBI did not count, and are left out: {listed(lacking)}.")
    ids = replace(matrix.ids, columns=matrix.ids.columns.set_axis(["entrez"], axis=1), taxon=series.soft.taxon)
    return replace(matrix, ids=ids, fields=fields.reindex(matrix.samples), notes=notes)


def read_geo(document: Document) -> Matrix:
    return _of_soft(Soft.read(document))


def _of_soft(soft: Soft) -> Matrix:
    document = soft.document
    if soft.of_kind("dataset"):
        matrix = _dataset(soft)
    elif soft.of_kind("sample"):
        matrix = _family(soft)
    elif soft.of_kind("platform"):
        raise document.error("this describes a platform and has no samples. Load it with `genesift load ids`.")
    else:
        matrix = _series(soft)
    platform = soft.first("(sample|series)_platform_id|dataset_platform")
    return replace(matrix, sha256=document.sha256, ids=replace(matrix.ids, platform=platform, taxon=soft.taxon))


def _series(soft: Soft) -> Matrix:
    record = soft.records[0]
    _require_values(soft, [record])
    matrix = _matrix(soft.table_of(record), [0])
    return replace(matrix, fields=_fields(record, matrix.samples).reindex(matrix.samples))


def _fields(record: Record, samples: list[str]) -> pd.DataFrame:
    accessions = dict(record.fields).get("sample_geo_accession", samples)
    described = {
        sample: _described([(name, values[place : place + 1]) for name, values in record.fields])
        for place, sample in enumerate(accessions)
    }
    return pd.DataFrame.from_dict(described, "index")


def _dataset(soft: Soft) -> Matrix:
    _require_values(soft, soft.of_kind("dataset")[-1:])
    table = soft.table("dataset")
    matrix = _matrix(table, [0, table.need("gene symbols", "genesymbol", "identifier")])
    fields: dict[str, dict[str, str | None]] = {}
    for subset in soft.of_kind("subset"):
        members = dict.fromkeys((subset.first("subset_sample_id") or "").split(","), subset.first("subset_description"))
        fields.setdefault(subset.first("subset_type") or "subset", {}).update(members)
    return replace(matrix, fields=pd.DataFrame(fields).reindex(matrix.samples))


def _matrix(table: Table, ids: list[int]) -> Matrix:
    return matrix_of(table, stated_ids(table, ids), [column for column in sample_columns(table) if column not in ids])


def _family(soft: Soft) -> Matrix:
    samples = soft.of_kind("sample")
    _require_values(soft, samples)
    measured = [sample for sample in samples if len(sample.table) > 1]
    if len({sample.first("sample_platform_id") for sample in measured}) > 1:
        raise soft.document.error("its samples are on several platforms. Use one platform's series matrix.")
    columns = {}
    for sample in measured:
        table = soft.table_of(sample)
        values = pd.Series(table.numbers(table.need("values", "value")), index=table.text(0).astype(object))
        if values.index.has_duplicates:
            raise soft.document.error(f"{sample.name} lists a probe twice.", sample.table_line)
        columns[sample.name] = values
    frame = pd.DataFrame(columns)
    ids = frame.index.to_frame(index=False, name="ID_REF")
    if any(record.table for record in soft.of_kind("platform")):
        platform = soft.table("platform")
        probes = stated_ids(platform, sorted({0, *gene_columns(platform.names).values()})).columns.astype(object)
        probes = probes.rename(columns={probes.columns[0]: "ID_REF"}).drop_duplicates("ID_REF")
        ids = ids.merge(probes, how="left", on="ID_REF")
    fields = pd.DataFrame.from_dict({sample.name: _described(sample.fields) for sample in measured}, "index")
    empty = [sample.name for sample in samples if sample.name not in columns]
    return Matrix(
        "",
        Ids(soft.document.name, ids, stated=True),
        list(columns),
        frame.to_numpy(),
        fields.reindex(list(columns)),
        notes=[f"Samples that have no table of values, and are left out: {listed(empty)}."] if empty else [],
    )


def _described(fields: list[tuple[str, list[str]]]) -> dict[str, str]:
    """A sample's title, source and characteristics. Many series state the group only in the title."""
    described: dict[str, str] = {}
    for name, value in ((name, values[0]) for name, values in fields if values):
        if name == "sample_title":
            described |= {"title": value, "title without replicate": REPLICATE.sub("", value)}
        elif name == "sample_source_name_ch1":
            described["source"] = value
        elif name == "sample_characteristics_ch1" and value:
            key, _, rest = value.partition(":")
            described[key.strip() if rest else "characteristics"] = (rest or key).strip()
    return described


def _require_values(soft: Soft, records: list[Record]) -> None:
    if all(len(record.table) < 2 for record in records):
        raise soft.document.error(
            "it describes the samples but holds no expression values, as is usual for RNA-seq. "
            "Given its accession, ‹expression› takes NCBI's counts, where there are any. "
            "Otherwise download the counts from the series' supplementary files, and give those."
        )
