"""This genesift beside release 0.1.0, each with a database of its own and all the sources that it can use.

git worktree add ../released adae36e
uv run python benchmarks/release.py DATA ../released
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import GENE_FEATURES, HUMAN, TABLES, compare

TIMINGS = """
import json, statistics, sys, time, genesift
data, sources, table = json.loads(sys.argv[1])

def seconds(call, repeat):
    times = []
    for _ in range(repeat + 1):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])

def after_a_write():
    db.query("MATCH (gene:Gene {symbol: 'TP53'}) SET gene.note = rand()", write=True)
    db.rank_network(table, store=False)

with genesift.connect() as db:
    try:
        for kind, file, name in sources:
            db.load(kind, f"{data}/{file}", name=name, species="human")
        diseases = iter(["PRAD", "LUAD", "HCC", "BRCA", "COAD", "PAAD"])
        ranking = db.rank_network(table, store=False)
        times = {
            "consensus, warm": seconds(lambda: db.rank_modules(disease=next(diseases), store=False), 5),
            "export to xlsx": seconds(lambda: db.export(db.home / f"{time.time_ns()}.xlsx", ranking), 3),
            "a ranking after an analyst's write": seconds(after_a_write, 3),
        }
    finally:
        db.server.stop()
print(json.dumps(times))
"""


def timings(checkout: Path, data: Path, sources: list[tuple[str, str, str]]) -> dict[str, float]:
    given = json.dumps([str(data), sources, str(data / TABLES / "MorPhiC_BHLHE40.tsv.gz")])
    with tempfile.TemporaryDirectory() as home:
        settings = os.environ | {"GENESIFT_HOME": home, "NEO4J_URI": ""}
        return json.loads(subprocess.check_output([sys.executable, "-c", TIMINGS, given], cwd=checkout, env=settings))


if __name__ == "__main__":
    data, released = (Path(argument).resolve() for argument in sys.argv[1:])
    theirs, ours = timings(released, data, HUMAN), timings(Path(__file__).parents[1], data, HUMAN + GENE_FEATURES)
    for what, seconds in ours.items():
        compare(what, seconds, "0.1.0", theirs[what])
