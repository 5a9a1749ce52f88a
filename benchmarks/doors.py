"""Every command, its Python call, and every library query, on the small example and on the large real data.

uv run python benchmarks/doors.py DATA
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from harness import (
    GENE_FEATURES,
    HPO,
    HUMAN,
    OF_2020,
    TABLES,
    cohort,
    command,
    data_folder,
    flags,
    load,
    scratch_database,
    seconds,
)

from genesift import Genesift
from genesift.cypher.library import library
from genesift.workflows.administer.demo import EXAMPLE, demo_rankings

PATIENT = "thyroid agenesis, cleft palate, choanal atresia, hypothyroidism"
Door = tuple[str, list[object], Callable[[], object] | None]


def library_times(db: Genesift) -> dict[str, float]:
    """With the hub TP53, the largest disease, a large module, and the root of all biological processes."""
    disease = db.query("find_disease", text="")["disease"][0]
    module = db.query("gene_modules", gene="TP53")["module"][0]
    first, second = db.runs()["name"][:2]
    given = {"gene": "TP53", "other": "MYC", "disease": disease, "module": module, "term": "GO:0008150", "text": "a"}
    times = {}
    for name, query in library().items():
        arguments = {key: value for key, value in given.items() if key in query.required or key in query.defaults}
        arguments |= {"run": first, "other": second} if name == "compare_runs" else {}
        times[name] = seconds(partial(db.query, name, arguments), 3)
    return times


def doors(db: Genesift, study: dict[str, object], table: Path, edges: Path) -> Iterator[Door]:
    samples = {key: value for key, value in study.items() if key != "disease"}
    yield "--help", ["--help"], None
    yield "db status", ["db", "status"], None
    yield "load, repeated", ["load", "network", edges], partial(db.load, "network", edges)
    yield "sources", ["sources"], db.sources
    yield "ids", ["ids", table, "--out", db.home / "ids.tsv"], partial(db.ids, table)
    yield "similarity", ["similarity", "TP53"], partial(db.similarity, "TP53")
    yield "differential", ["differential", *flags(samples)], partial(db.differential, **samples)
    yield "rank modules", ["rank", "modules", *flags(study)], partial(db.rank_modules, **study)
    known = {"disease": study["disease"]}
    yield "rank modules, no cohort", ["rank", "modules", *flags(known)], partial(db.rank_modules, **known)
    yield "explain, modules", ["explain", "TP53"], partial(db.explain, "TP53")
    yield "rank network, counts", ["rank", "network", *flags(samples)], partial(db.rank_network, **samples)
    yield (
        "rank network, locus",
        ["rank", "network", table, "--near", "TP53"],
        partial(db.rank_network, table, near="TP53"),
    )
    yield "rank network, table", ["rank", "network", table], partial(db.rank_network, table)
    yield "explain, network", ["explain", "TP53"], partial(db.explain, "TP53")
    yield "runs", ["runs"], db.runs
    yield "query", ["query", "top_genes"], partial(db.query, "top_genes")
    yield "report", ["report", "--out", db.home / "report.html"], partial(db.report, db.home / "report.html")
    for out in (db.home / f"run.{ending}" for ending in ("tsv", "xlsx", "graphml")):
        yield f"export {out.suffix}", ["export", "--out", out], partial(db.export, out)


def patient_doors(db: Genesift, table: Path) -> Iterator[Door]:
    rank, snapshot = ["rank", "genes", "--phenotype", PATIENT], db.home / "human.snapshot"
    yield "rank genes", rank, partial(db.rank_genes, PATIENT)
    yield "rank genes, with a table", [*rank, "--table", table], partial(db.rank_genes, PATIENT, table=table)
    yield "snapshot", ["snapshot", snapshot, "--replace"], partial(db.snapshot, snapshot, replace=True)
    yield f"rank genes, from its {snapshot.stat().st_size / 1e6:.0f} MB", ["--snapshot", snapshot, *rank], None


def time_all(db: Genesift, size: str, every: Iterator[Door]) -> None:
    for name, arguments, call in every:
        in_python = call and f"{min(seconds(call), seconds(call)):.2f}"
        print(size, name, f"{command(*arguments).seconds:.2f}", in_python or "", sep="\t", flush=True)
    for name, time in library_times(db).items():
        print(size, f"query {name}", "", f"{time:.2f}", sep="\t")


if __name__ == "__main__":
    data = data_folder(__doc__)
    print("input\tdoor\tcommand, s\twarm Python call, s")
    with scratch_database() as db:
        list(demo_rankings(db))
        study = {"expression": EXAMPLE / "brca.counts.tsv.gz", "samples": EXAMPLE / "brca.samples.tsv"}
        study |= {"case": "tumour", "control": "normal", "disease": "breast carcinoma"}
        time_all(db, "small", doors(db, study, data / TABLES / "GSE119931_FOXA2.tsv.gz", EXAMPLE / "biogrid.tsv.gz"))
    with scratch_database() as db:
        load(db, data, [*HUMAN, *GENE_FEATURES, OF_2020[-1], *HPO])
        table = data / TABLES / "GSE74362_ATF3.tsv.gz"
        every = chain(doors(db, cohort(data, "LUAD"), table, data / HUMAN[2][1]), patient_doors(db, table))
        time_all(db, "large", every)
