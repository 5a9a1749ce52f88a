"""A network the size of all of human STRING, a cohort of 1,000, and 200 stored runs.

uv run python benchmarks/full_size.py DATA
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from doors import library_times
from harness import HUMAN, TABLES, command, compare, data_folder, flags, load, py2neo_load, scratch_database

from genesift import Genesift

PAIRS = 6_850_000
INFO = "knowledge/string/9606.protein.info.v12.0.txt.gz"


def simulate_links(data: Path, path: Path) -> pd.DataFrame:
    """Native protein.links, each pair both ways. Degrees are log-normal, with a mean of 700 and hubs of thousands."""
    random = np.random.default_rng(0)
    proteins = pd.read_csv(data / INFO, sep="\t", usecols=[0]).iloc[:, 0].to_numpy()
    appeal = random.lognormal(0, 0.75, len(proteins))
    ends = np.sort(random.choice(len(proteins), (int(PAIRS * 1.2), 2), p=appeal / appeal.sum()))
    pairs = pd.DataFrame(ends[ends[:, 0] != ends[:, 1]], columns=["a", "b"]).drop_duplicates().head(PAIRS)
    pairs["score"] = np.minimum(999, 150 + random.exponential(120, len(pairs))).astype(int)
    both = pd.concat([pairs, pairs.rename(columns={"a": "b", "b": "a"})]).sort_values(["a", "b"])
    columns = [pa.array(proteins).take(both[side].to_numpy()) for side in "ab"] + [both["score"].to_numpy()]
    with pa.output_stream(path) as file:
        file.write(b"protein1 protein2 combined_score\n")
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter=" ", quoting_style="none")
        pyarrow.csv.write_csv(pa.table(columns, names=["a", "b", "score"]), file, options)
    return pairs


def simulate_cohort(db: Genesift, folder: Path) -> dict[str, object]:
    """Negative binomial counts of 20,000 genes, a tenth of them changed, in 500 cases and 500 controls."""
    random, is_case = np.random.default_rng(0), np.arange(1000) < 500
    genes = db.query("MATCH (gene:Gene) RETURN gene.entrez AS id ORDER BY gene.biotype <> 'protein-coding' LIMIT 20000")
    change = random.normal(0, 1, len(genes)) * (random.random(len(genes)) < 0.1)
    means = random.lognormal(5, 1.5, (len(genes), 1)) * 2 ** np.outer(change, is_case)
    counts = pd.DataFrame(random.negative_binomial(5, 5 / (5 + means)), genes["id"].rename("entrez")).add_prefix("s")
    counts.to_csv(folder / "counts.tsv", sep="\t")
    pd.DataFrame({"sample": counts.columns, "group": np.where(is_case, "a", "b")}).to_csv(folder / "s.csv", index=False)
    return {"expression": folder / "counts.tsv", "samples": folder / "s.csv", "case": "a", "control": "b"}


def heat(data: Path) -> list[object]:
    return ["rank", "network", "--table", data / TABLES / "MorPhiC_PAX6.tsv.gz", "--method", "heat"]


def many_runs(db: Genesift, data: Path) -> None:
    command(*heat(data), repeat=5)
    before = command(*heat(data), repeat=5).seconds, max(library_times(db).values())
    for _ in range(200):
        db.rank_network(data / TABLES / "MorPhiC_PAX6.tsv.gz", method="heat")
    compare("heat with 200 more runs stored", command(*heat(data), repeat=5).seconds, "before", before[0])
    compare("Slowest library query with them", max(library_times(db).values()), "before", before[1])


def full_network(db: Genesift, data: Path, links: Path, pairs: pd.DataFrame) -> float:
    """Returns py2neo's scaled time. Its tenth goes in before the large network, which would slow it down."""
    ids = db.query("MATCH (gene:Gene) RETURN gene.id AS id")["id"].tolist()
    tenth = pairs.head(PAIRS // 10).sort_values("a").to_numpy().tolist()
    theirs = 10 * py2neo_load(db, [(ids[a], score / 1000, ids[b]) for a, b, score in tenth])
    ours = command("load", "network", links, "--name", "full")
    compare(f"Load beside the other knowledge, {ours.gigabytes:.1f} GB", ours.seconds, "py2neo, scaled", theirs)
    print(f"First heat, with the pull: {command(*heat(data), '--network', 'full')}")
    on_the_cut = command(*heat(data), repeat=7).seconds
    compare("Repeated heat", command(*heat(data), "--network", "full", repeat=5).seconds, "on the cut", on_the_cut)
    db.query("MATCH (gene:Gene {symbol: 'TP53'}) SET gene.note = 'seen'", write=True)
    print(f"Heat after an analyst's write: {command(*heat(data), '--network', 'full')}")
    print(f"Slowest library query: {max(library_times(db).values()):.2f} s")
    return theirs


def large_cohort(db: Genesift) -> None:
    """Memory does not depend on the number of rounds."""
    options = simulate_cohort(db, db.home) | {"method": "mgogp", "disease": "PRAD", "rounds": 2}
    print(f"MGOGP, 1,000 samples, 2 rounds: {command('rank', 'modules', *flags(options))}")


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        pairs = simulate_links(data, links := Path(folder, "9606.protein.links.txt"))
        with scratch_database() as db:
            load(db, data, [*HUMAN, ("ids", INFO, "string-proteins")])
            many_runs(db, data)
            theirs = full_network(db, data, links, pairs)
            large_cohort(db)
        with scratch_database() as db:
            db.server.start()
            ours = command("load", "network", links)
            compare(f"Load into an empty database, {ours.gigabytes:.1f} GB", ours.seconds, "py2neo, scaled", theirs)


if __name__ == "__main__":
    main(data_folder(__doc__))
