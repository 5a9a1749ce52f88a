"""What the benchmarks share: a scratch database with the real knowledge, and timed processes."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import genesift
from genesift import Genesift

STRING = "knowledge/string/human.string_v11.0.edges.tsv.gz"
TABLES = "expression/knockouts/tables"
HUMAN = [
    ("genes", "knowledge/genes/Homo_sapiens.gene_info.gz", "ncbi-gene"),
    ("positions", "knowledge/genes/human.GRCh38.ensembl100.gene_positions.tsv.gz", "ensembl"),
    ("network", STRING, "string"),
    ("go", "knowledge/go/go-basic.obo.gz", "go"),
    ("annotations", "knowledge/go/goa_human.gaf.gz", "goa"),
    ("modules", "knowledge/msigdb/c2.cp.v2023.1.Hs.symbols.gmt.gz", "pathways"),
    ("diseases", "knowledge/disease/intogen_2023-05-31.Compendium_Cancer_Genes.tsv.gz", "intogen"),
]
GENE_FEATURES = [
    ("tissues", "phenotype/gtex_v4_tissue_expression.tsv.gz", "gtex"),
    ("constraint", "phenotype/constraint.tsv.gz", "gnomad"),
    ("mouse-phenotypes", "phenotype/mgi_phenotypes.2019.gmt.gz", "mgi"),
]
# Nothing here is newer than October 2020, but for the genes' names and the structure of GO.
OF_2020 = [
    *HUMAN[:5],
    ("modules", "knowledge/msigdb/c2.cp.v6.2.entrez.gmt.gz", "pathways"),
    *GENE_FEATURES,
    ("diseases", "phenotype/hpo_2020-10/gene_disease.derived.tsv.gz", "hpo"),
]
HPO = [
    ("hpo", "phenotype/hpo_2020-10/hp.obo.gz", "hpo"),
    ("phenotypes", "phenotype/hpo_2020-10/phenotype.hpoa.gz", "hpoa"),
]


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float


def data_folder(description: str) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "data", type=Path, help="the folder of real data sets, with knowledge/, expression/ and phenotype/"
    )
    return parser.parse_args().data.resolve()


@contextmanager
def scratch_database() -> Iterator[Genesift]:
    """An empty local database that commands started from here use too."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("NEO4J_URI", None)
        os.environ["GENESIFT_HOME"] = home
        with genesift.connect() as db:
            try:
                yield db
            finally:
                db.server.stop()


def load(db: Genesift, data: Path, files: list[tuple[str, str, str]], species: str = "human") -> None:
    for kind, file, name in files:
        db.load(kind, data / file, name=name, species=species)


def cohort(data: Path, cancer: str) -> dict[str, object]:
    stem = data / "expression" / "cohorts" / f"TCGA-{cancer}"
    files = {"expression": f"{stem}.counts.tsv.gz", "samples": f"{stem}.samples.tsv"}
    return files | {"case": "tumour", "control": "normal", "disease": "intogen:" + cancer.replace("LIHC", "HCC")}


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.round(3).to_csv(index=False)}", flush=True)


def flags(options: dict[str, object]) -> list[str]:
    return [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", str(value))]


def process(*command: object, repeat: int = 1) -> Cost:
    """The median time and the peak memory of a whole process. GNU time reports the process's own memory alone."""
    costs = []
    for _ in range(repeat):
        start = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-f", "%M", *map(str, command)], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        costs.append(Cost(time.perf_counter() - start, int(done.stderr.split()[-1]) / 2**20))
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.gigabytes for cost in costs))


def command(*arguments: object, repeat: int = 1) -> Cost:
    return process(Path(sys.executable).with_name("genesift"), *arguments, repeat=repeat)


def seconds(call: Callable[[], object], repeat: int = 1) -> float:
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def compare(what: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{what}: {ours:.2f} s; {peer}: {theirs:.2f} s; ratio {theirs / ours:.1f}", flush=True)


def py2neo_load(db: Genesift, pairs: list[tuple[str, float, str]]) -> float:
    """The time of py2neo's merge_relationships on pairs whose genes exist, in its recommended batches."""
    from py2neo.bulk import merge_relationships

    graph = db.py2neo()
    rows = [(start, {"network": "py2neo", "weight": weight}, end) for start, weight, end in pairs]

    def merge() -> None:
        for first in range(0, len(rows), 10_000):
            keys = {"start_node_key": ("Gene", "id"), "end_node_key": ("Gene", "id")}
            merge_relationships(graph.auto(), rows[first : first + 10_000], ("INTERACTS_WITH", "network"), **keys)

    return seconds(merge)
