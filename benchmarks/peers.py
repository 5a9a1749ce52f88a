"""genesift beside py2neo, MultiXrank and R, on human STRING and TCGA PRAD.

uv run --group bench python benchmarks/peers.py DATA
"""

import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pandas as pd
from harness import (
    HUMAN,
    STRING,
    TABLES,
    cohort,
    command,
    compare,
    data_folder,
    flags,
    load,
    process,
    py2neo_load,
    scratch_database,
    seconds,
)

from genesift import Genesift
from genesift.server.java import Java

MULTIXRANK = """
import sys, multixrank
model = multixrank.Multixrank(config=sys.argv[1] + "/config.yml", wdir=sys.argv[1])
model.write_ranking(model.random_walk_rank(), path=sys.argv[1] + "/ranking")
"""
PULL = "MATCH (a:Gene)-[edge:INTERACTS_WITH {network: 'string'}]->(b:Gene) RETURN a.id, b.id, edge.weight"


def loading(db: Genesift, data: Path, edges: pd.DataFrame) -> None:
    """Each side starts from the same genes and no edges. Ours includes reading the file and resolving its ids."""
    pairs = [(f"9606:{a}", score / 1000, f"9606:{b}") for a, b, score in edges.itertuples(index=False)]
    theirs = py2neo_load(db, pairs)
    db.query("MATCH ()-[edge:INTERACTS_WITH]->() CALL (edge) { DELETE edge } IN TRANSACTIONS", write=True)
    compare("Load STRING", seconds(lambda: db.load("network", data / STRING, name="string")), "py2neo", theirs)


def pulling(db: Genesift) -> None:
    def ours() -> float:
        snapshot = db.pulled(refresh=True)
        snapshot.genes(9606)
        return seconds(lambda: snapshot.network(snapshot.ready("network", 9606)[0]))

    graph = db.py2neo()
    theirs = seconds(lambda: graph.run(PULL).to_data_frame(), 3)
    compare("Pull STRING, uncached", sorted(ours() for _ in range(3))[1], "py2neo", theirs)


def ranking(db: Genesift, data: Path, edges: pd.DataFrame) -> None:
    folder = db.home
    edges.to_csv(folder / "edges.tsv", sep="\t", header=False, index=False)
    (folder / "seeds.txt").write_text("2018\n")
    (folder / "config.yml").write_text('multiplex: {1: {layers: [edges.tsv], graph_type: ["01"]}}\nseed: seeds.txt\n')
    theirs = process(sys.executable, "-c", MULTIXRANK, folder, repeat=3).seconds
    tables = sorted((data / TABLES).glob("MorPhiC_*"))
    snapshot = db.snapshot(folder / "human.snapshot")
    for method in ("heat", "blend"):
        rank = ["rank", "network", "--method", method, "--table", tables[0]]
        command(*rank, "--no-store")
        db.server.stop()
        command("db", "start")
        compare(f"rank network, {method}, first on a fresh server", command(*rank).seconds, "MultiXrank", theirs)
        compare("  the next three", command(*rank, repeat=3).seconds, "MultiXrank", theirs)
        compare("  warm", single := command(*rank, repeat=7).seconds, "MultiXrank", theirs)
        compare("  with --no-store", unstored := command(*rank, "--no-store", repeat=5).seconds, "MultiXrank", theirs)
        compare("  from a snapshot", command("--snapshot", snapshot, *rank, repeat=5).seconds, "MultiXrank", theirs)
        further = (command(*rank, *tables[1:], "--no-store").seconds - unstored) / (len(tables) - 1)
        compare("  each further table", further, "a single command", single)
        unseen = iter(tables)
        warm = seconds(lambda: db.rank_network(next(unseen), method=method, store=False), 11)  # noqa: B023
        compare("  warm Python call, not stored", warm, "MultiXrank", theirs)


def mgogp(db: Genesift, data: Path) -> None:
    options = cohort(data, "PRAD")
    rank = ["rank", "modules", "--method", "mgogp", *flags(options)]
    command(*rank, "--rounds", 1)
    ours = command(*rank)
    genes, modules = str(options["samples"]).replace("samples", "genes") + ".gz", data / HUMAN[5][1]
    script = [Path(__file__).with_name("mgogp.R"), options["expression"], options["samples"], genes, modules, 3]
    theirs = subprocess.check_output(["Rscript", *map(str, script)], text=True)
    print(f"MGOGP on PRAD: {ours}; in R, for 3 rounds: {theirs.strip()}")
    command("rank", "modules", *flags(options))
    print(f"consensus on PRAD: {command('rank', 'modules', *flags(options))}")
    db.load("modules", data / "knowledge/msigdb/c2.all.v2022.1.Hs.symbols.gmt.gz", name="curated")
    print(f"MGOGP with c2.all: {command(*rank, '--modules', 'curated')}")


def starting(db: Genesift) -> None:
    def start() -> float:
        db.server.stop()
        return seconds(db.sources)

    start()
    ours = sorted(start() for _ in range(3))[1]
    with patch.object(Java, "class_cache_options", return_value=[]):
        compare("Start to first query", ours, "without Java's class cache", sorted(start() for _ in range(3))[1])


if __name__ == "__main__":
    data = data_folder(__doc__)
    edges = pd.read_csv(data / STRING, sep="\t", usecols=["entrez_a", "entrez_b", "combined_score"])
    with scratch_database() as db:
        load(db, data, HUMAN[:2])
        loading(db, data, edges)
        pulling(db)
        ranking(db, data, edges)
        load(db, data, HUMAN[3:])
        starting(db)
        mgogp(db, data)
