"""Kill the command, or the server under it, part of the way through its writing."""

import errno
import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from toy import HEAT, TABLE, one

from genesift.errors import GenesiftError

GENES, OLD, NEW = 12_000, 105_000, 130_000
VICTIMS = ["command", pytest.param("server", marks=[pytest.mark.local, pytest.mark.slow])]


def start(*arguments):
    command = [sys.executable, "-m", "genesift", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def finish(*arguments):
    with start(*arguments) as process:
        notes = process.communicate()[1]
    assert process.returncode == 0, notes


def kill(db, victim, arguments, is_writing):
    with start(*arguments) as process:
        while process.poll() is None and not is_writing():
            time.sleep(0.01)
        time.sleep(random.Random(repr([victim, arguments[:2], len(arguments)])).uniform(0, 0.15))
        if victim == "command":
            process.kill()
        else:
            db.server.process().kill()
        assert "Traceback" not in process.communicate()[1]


@pytest.fixture
def files(tmp_path):
    pairs = pd.DataFrame(
        {"gene_a": np.arange(NEW) % GENES + 1, "gene_b": (np.arange(NEW) + np.arange(NEW) // GENES + 1) % GENES + 1}
    )
    pairs.head(OLD).to_csv(tmp_path / "old.csv", index=False)
    pairs.to_csv(tmp_path / "new.csv", index=False)
    genes = np.random.default_rng(0).permutation(GENES) + 1
    pd.DataFrame({"gene": genes, "log2fc": np.sin(genes)}).to_csv(tmp_path / "table.csv", index=False)
    return tmp_path


def pairs_ranked_on(db, files):
    notes = " ".join(db.rank_network(files / "table.csv", method="heat", store=False).run.details.notes)
    return int(notes.split(" pairs")[0].split()[-1].replace(",", ""))


@pytest.mark.parametrize("victim", VICTIMS)
def test_a_load_a_replacement_and_a_run_are_whole_or_absent(db, files, victim):
    def is_loading():
        return one(db, "OPTIONAL MATCH (s:Source {state: 'incomplete'}) RETURN coalesce(size(s.batches) > 1, false)")

    def is_storing():
        return one(
            db, "SHOW TRANSACTIONS YIELD currentQuery AS q RETURN count(CASE WHEN q CONTAINS 'RANK' + 'ED' THEN 1 END)"
        )

    load = ["load", "network", files / "old.csv", "--name", "net", "--species", "12345"]
    kill(db, victim, load, is_loading)
    assert db.sources()["state"].tolist() == ["incomplete"]
    with pytest.raises(GenesiftError, match="not finished"):
        pairs_ranked_on(db, files)
    finish(*load)
    assert pairs_ranked_on(db, files) == OLD

    replace = ["load", "network", files / "new.csv", "--name", "net", "--replace"]
    kill(db, victim, replace, is_loading)
    assert pairs_ranked_on(db, files) in (OLD, NEW)
    finish(*replace)
    assert pairs_ranked_on(db, files) == one(db, "MATCH ()-[edge:INTERACTS_WITH]->() RETURN count(edge)") == NEW
    assert one(db, "MATCH (source:Source) RETURN count(source)") == 1

    rank = ["rank", "network", "--table", files / "table.csv", "--method", "heat", "--name", "run"]
    written = (
        "RETURN [COUNT { (:Run) }, COUNT { ()-[:RANKED]->() }, COUNT { (gene:Gene) WHERE gene.heat_rank IS NOT NULL }]"
    )
    kill(db, victim, rank, is_storing)
    assert one(db, written) in ([0, 0, 0], [1, GENES, GENES])
    finish(*rank)
    assert one(db, written) == [1, GENES, GENES]


def test_two_loads_and_two_rankings_at_once(db, files):
    db.load("network", files / "old.csv", name="net", species=12345)
    rank = ["rank", "network", "--table", files / "table.csv", "--method", "heat"]
    loads = [
        ["load", "network", files / "new.csv", "--name", "net", "--replace"],
        ["load", "network", files / "old.csv", "--name", "copy"],
    ]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda arguments: finish(*arguments), [*loads, rank, rank]))
    assert one(db, "MATCH ()-[edge:INTERACTS_WITH]->() RETURN count(edge)") == OLD + NEW
    for name in db.runs()["name"]:
        assert any(f"{pairs:,} pairs" in str(db.describe_run(name)) for pairs in (OLD, NEW))
    assert one(db, "MATCH (gene:Gene) RETURN collect(DISTINCT gene.heat_run)") == [db.runs()["name"][0]]
    assert len(db.runs()) == 2


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110
def test_output_to_a_full_disk_gets_a_message(toy, cli, write):
    error = cli("rank", "network", "--table", write(TABLE), "--out", "/dev/full").error
    assert os.strerror(errno.ENOSPC) in error


@pytest.mark.local
@pytest.mark.slow
def test_a_full_disk_under_the_database_loses_nothing(files, write, tmp_path):
    from toy import GENES, NETWORK, scores

    import genesift

    disk = tmp_path / "disk"
    disk.mkdir()
    if (
        sys.platform != "linux"
        or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=600m", "tmpfs", disk], capture_output=True).returncode
    ):
        pytest.skip("needs the right to mount a small disk")
    try:
        with genesift.connect(home=disk) as db:
            db.load("genes", write(GENES))
            db.load("network", write(NETWORK))
            with (disk / "ballast").open("wb") as ballast:
                os.posix_fallocate(ballast.fileno(), 0, os.statvfs(disk).f_bavail * os.statvfs(disk).f_frsize - 2**20)
            with pytest.raises(GenesiftError, match="disk"):
                db.load("network", files / "new.csv", species=12345)
            (disk / "ballast").unlink()
            db.server.stop()
            assert scores(db.rank_network(write(TABLE), method="heat")) == pytest.approx(HEAT, abs=1e-6)
            assert db.load("network", files / "new.csv", species=12345).kept == NEW
    finally:
        db.server.stop()
        subprocess.run(["umount", "--lazy", disk], check=True)
