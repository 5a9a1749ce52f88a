"""What release 0.1.0 stored opens whole: from its folder, from its dump, and after a kill during the migration."""

import json
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import pandas as pd
import pytest
from toy import one

import genesift
from genesift.graph.connection import Address, Connection
from genesift.graph.stored import FORMAT

FOLDER = Path(__file__).parent / "format1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
KILLED_BEFORE_THE_COMMIT = """
import os, signal, sys, genesift
from genesift.graph import migrations
step = migrations.STEPS[1]
migrations.STEPS[1] = lambda run: (step(run), os.kill(os.getpid(), signal.SIGKILL))
genesift.connect(home=sys.argv[1]).runs()
"""
ANALYSTS_WORK = """
MATCH (:Patient {id: 'P1'})-[carries:CARRIES]->(a:Gene:Favourite)-[resembles:RESEMBLES]->(b), (run:Run {name: 'heat'})
RETURN [carries.zygosity, a.symbol, a.note, resembles.why, b.symbol, run.comment]
"""


@pytest.fixture
def home(tmp_path):
    with genesift.connect(home=tmp_path) as db:
        yield db
    db.server.stop()


def assert_explained(db, name):
    """The wording is free to change, and the place and the first table are not."""
    explanation, released = db.explain("G12X", name), EXPECTED["runs"][name]["explanation"]
    assert explanation.sentences[0].startswith(released.partition(", with a score")[0])
    assert explanation.table.to_string(index=False, max_colwidth=70) in released


def assert_whole(db):
    assert db.runs()["name"].tolist() == list(EXPECTED["runs"])
    for name, expected in EXPECTED["runs"].items():
        run = db.run(name)
        assert {key: table.to_csv(index=False) for key, table in run.tables.items()} == expected["tables"]
        assert run.parameters.to_csv(index=False) == expected["parameters"]
        assert run.provenance[["kind", "file", "version", "sha256"]].to_csv(index=False) == expected["provenance"]
        assert run.run.details.notes == expected["notes"]
        assert_explained(db, name)
        assert len(db.query("top_genes", run=name)) > 1
    assert [db.run(name).run.details.tests for name in ("heat", "blend", "mgogp")] == [(), ("DESeq2",), ("DESeq2",)]
    assert one(db, ANALYSTS_WORK) == ["het", "G1X", "sequence it", "by eye", "G2X", "for the paper"]
    assert one(db, "RETURN [COUNT { () }, COUNT { ()-->() }]") == EXPECTED["counts"]
    assert one(db, "RETURN COUNT { (module:Module) WHERE module.title IS NULL }") == 0
    assert db.report(db.home / "old.html", "mgogp").stat().st_size > 10**6
    assert one(db, "MATCH (marker:Genesift) RETURN marker.format") == FORMAT

    again = db.rank_network(pd.DataFrame(EXPECTED["table"]), method="heat", region="1:1Mb-3Mb", permutations=20)
    stored = db.run("heat").table
    pd.testing.assert_frame_equal(again.table[stored.columns], stored, check_dtype=False)


def test_from_its_folder_after_a_kill_during_the_migration(home):
    with tarfile.open(FOLDER / "home.tar.xz") as archive:
        archive.extractall(home.home, filter="data")
    killed = subprocess.run([sys.executable, "-c", KILLED_BEFORE_THE_COMMIT, home.home], capture_output=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    home.server.process().kill()
    while home.server.process():
        pass
    unchecked = Connection(Address(home.server.start().uri, password=home.server.password))
    assert unchecked("schema/marker")[0]["format"] == 1
    assert not any("tests" in json.loads(run["details"]) for run in unchecked("runs/list", name=None))
    unchecked.close()
    assert_whole(home)


@pytest.mark.local
def test_from_its_dump(db, write):
    db.restore(FOLDER / "backup.dump")
    assert_whole(db)

    # The same command finds its run, and sources that kept no rows follow a new catalogue and a new ontology.
    table = pd.DataFrame(EXPECTED["table"])
    db.rank_network(table, method="heat", region="1:1Mb-3Mb", permutations=20, name="heat")
    links = "MATCH (gene:Gene)-[link]-(other) WHERE link.source IS NOT NULL RETURN gene.symbol, type(link), other.name"
    before = sorted(map(tuple, db.query(links).to_numpy()))
    genes = pd.DataFrame({"tax_id": 9606, "GeneID": range(201, 261), "Symbol": table["gene"], "description": "made up"})
    db.load("genes", genes.head(50), name="genes", replace=True)
    assert len(db.query(links)) < len(before)
    db.load("genes", genes, name="genes", replace=True)
    assert sorted(map(tuple, db.query(links).to_numpy())) == before
    assert one(db, ANALYSTS_WORK) == ["het", "G1X", "sequence it", "by eye", "G2X", "for the paper"]
    assert_explained(db, "heat")
    merged = "".join(f"alt_id: GO:000000{number}\n" for number in range(2, 8))
    db.load("go", write(f"[Term]\nid: GO:0000001\nname: all\n{merged}"), name="go", replace=True)
    assert one(db, "RETURN [COUNT { (:GOTerm) }, COUNT { ()-[:ANNOTATED_WITH]->() }]") == [1, 60]
