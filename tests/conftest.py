"""The tests of a process share one real Neo4j, in a home folder of their own, whatever NEO4J_URI says.

It holds nothing (`db`), the toy files (`toy`), the bundled example (`example`) or the real data (`real`). Each test
gets what it asks for, in any order. They are sorted only so that the last two are loaded once.
Tests of workflows that store nothing use `in_memory`, which needs no server.
"""

import io
import logging
import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings
from long_term_server import long_term_server
from memory import InMemory
from toy import GENES, NEEDS_CHECKS, NETWORK, POSITIONS

import genesift
from genesift.cli import main
from genesift.notes import log
from genesift.workflows.administer.demo import EXAMPLE, KNOWLEDGE, demo_rankings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
STAGES = ("db", "example", "real")


def pytest_addoption(parser):
    parser.addoption("--neo4j-5.26", action="store_true", dest="long_term", help="test against Neo4j 5.26")


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and both processes must give a test the same name."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Two processes share the work, each with its own server. One of them gets all tests of the loaded data."""
    items.sort(key=lambda item: [stage in item.fixturenames for stage in reversed(STAGES)])
    for item in items:
        if "neo4j" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("loaded" if "holding" in item.fixturenames else "empty"))
    if config.option.long_term:
        items[:] = [item for item in items if "neo4j" in item.fixturenames and not item.get_closest_marker("local")]


@pytest.fixture(scope="session")
def data():
    """The folder of real public data, which is too large, and partly too restricted, to ship."""
    folder = Path(os.environ.get("GENESIFT_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the real data sets: set GENESIFT_TEST_DATA to their folder")
    return folder


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("GENESIFT_HOME", str(tmp_path_factory.mktemp("home") / "génes home"))
        yield patch


@pytest.fixture(scope="session")
def neo4j(request, environment, tmp_path_factory):
    if request.config.option.long_term:
        with long_term_server(tmp_path_factory.mktemp("5.26")) as (port, password):
            environment.setenv("NEO4J_URI", f"neo4j://localhost:{port}")
            environment.setenv("NEO4J_PASSWORD", password)
            with genesift.connect() as db:
                yield db
    else:
        with genesift.connect() as db:
            yield db
        db.server.stop()


def emptied(db):
    db.query("MATCH ()-[link]->() CALL (link) { DELETE link } IN TRANSACTIONS OF 100000 ROWS", write=True)
    db.query("MATCH (node) DELETE node", write=True)
    return db


@pytest.fixture
def db(neo4j):
    return emptied(neo4j)


@pytest.fixture
def write(tmp_path):
    def write(text, name="file.txt"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def toy(db, write):
    db.load("genes", write(GENES, "genes.txt"))
    db.load("positions", write(POSITIONS, "positions.txt"))
    db.load("network", write(NETWORK, "toy.txt"))
    return db


@pytest.fixture(scope="session")
def holding(neo4j):
    """Fill the database, unless taking out what the last test added brings it back to that."""
    left = {}

    def state():
        size = neo4j.query("RETURN COUNT { () } AS nodes, COUNT { ()-->() } AS links").iloc[0].tolist()
        return {source.id for source in neo4j.pulled().sources}, set(neo4j.runs()["name"]), size

    def hold(fill):
        if fill.__name__ in left and left[fill.__name__][0] <= state()[0]:
            sources, runs, _ = left[fill.__name__]
            for name in state()[1] - runs:
                neo4j.delete_run(name)
            for source in (source for source in neo4j.pulled().sources[::-1] if source.id not in sources):
                neo4j.remove_source(source.name, kind=source.kind, species=source.species)
        if left.get(fill.__name__) != state():
            fill(emptied(neo4j))
            left[fill.__name__] = state()
        return neo4j

    return hold


@pytest.fixture
def example(holding):
    """The demo's knowledge, and its runs `brca` and `foxa2`."""

    def fill_with_example(db):
        list(demo_rankings(db))

    return holding(fill_with_example)


@pytest.fixture(scope="session")
def in_memory(tmp_path_factory):
    """The demo's knowledge, without a server."""
    db = InMemory(tmp_path_factory.mktemp("memory"))
    for kind, file, name in KNOWLEDGE:
        db = db.plus(kind, EXAMPLE / file, name)
    return db


@pytest.fixture
def rank(in_memory):
    """Rank on the example's network, and store nothing."""
    return lambda table=None, **options: in_memory.rank_network(table, store=False, **options)


@pytest.fixture
def real(holding, data):
    def fill_with_real_data(db):
        load_real_data(db, data)

    return holding(fill_with_real_data)


def load_real_data(db, data):
    for kind, file, name in [
        ("genes", "genes/Homo_sapiens.gene_info.gz", None),
        ("genes", "genes/Mus_musculus.gene_info.gz", None),
        ("positions", "genes/human.GRCh38.ensembl100.gene_positions.tsv.gz", None),
        ("positions", "genes/mouse.GRCm38.ensembl100.gene_positions.tsv.gz", None),
        ("network", "string/human.string_v11.0.edges.tsv.gz", "string"),
        ("network", "string/mouse.string_v11.0.edges.tsv.gz", "string"),
        ("modules", "msigdb/h.all.v2023.2.Hs.symbols.gmt", "hallmarks"),
        ("diseases", "disease/intogen_2023-05-31.Compendium_Cancer_Genes.tsv.gz", "intogen"),
    ]:
        db.load(kind, data / "knowledge" / file, name=name)


@dataclass
class Outcome:
    error: str
    out: str
    notes: str

    @property
    def table(self):
        assert not self.error
        return pd.read_csv(io.StringIO(self.out), sep="\t")


@pytest.fixture
def cli(neo4j, monkeypatch, capsys):
    """Run a command line in this process. Any exception but a clean exit fails the test."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["genesift", *map(str, arguments)])
        monkeypatch.setattr(log, "handlers", [])
        with pytest.raises(SystemExit) as stop:
            main()
        log.setLevel(logging.NOTSET)
        return Outcome(str(stop.value.code or ""), *capsys.readouterr())

    return run


@pytest.fixture
def manifest(tmp_path):
    """Eight knockouts in two collections, made by moving FOXA2's result in the example to other genes."""
    groups = {"samples": EXAMPLE / "foxa2.samples.tsv", "case": "knockout", "control": "control"}
    table = genesift.connect().differential(EXAMPLE / "foxa2.expression.tsv.gz", **groups)
    targets = ["FOXA2", "TP53", "MYC", "BRCA1", "PAX6", "EGFR", "GATA3", "KRAS"]
    for gene in targets:
        swapped = table.assign(gene=table["gene"].replace({"FOXA2": gene, gene: "FOXA2"}))
        swapped[["gene", "log2fc", "pvalue", "statistic"]].to_csv(tmp_path / f"{gene}.csv", index=False)
    rows = {"gene": targets, "file": [f"{gene}.csv" for gene in targets], "collection": ["a", "b"] * 4}
    pd.DataFrame(rows).to_csv(tmp_path / "manifest.csv", index=False)
    return tmp_path / "manifest.csv"


@pytest.fixture
def terminal(neo4j):
    """Run a command on a terminal 100 columns wide. Returns all that it shows, and its exit code."""

    def run(*arguments):
        ours, theirs = pty.openpty()
        command, shown = [sys.executable, "-m", "genesift", *map(str, arguments)], b""
        settings = os.environ | {"COLUMNS": "100", "TERM": "xterm"}
        with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=settings) as child:
            os.close(theirs)
            with (
                os.fdopen(ours, "rb", buffering=0) as screen,
                suppress(OSError),
            ):  # Linux's sign that the child is gone.
                while part := screen.read(4096):
                    shown += part
        return shown.decode(), child.returncode

    return run


@pytest.fixture
def page():
    """A Chromium tab that may reach this machine alone, and must not have asked for more."""
    sync_playwright = pytest.importorskip("playwright.sync_api", reason=NEEDS_CHECKS).sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    outside = []

    def guard(route):
        if route.request.url.startswith(("http://localhost:", "http://127.0.0.1:", "file:", "blob:")):
            route.continue_()
        else:
            outside.append(route.request.url)
            route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        tab = browser.new_page(viewport={"width": 1400, "height": 900})
        tab.route("**/*", guard)
        yield tab
        browser.close()
    assert outside == []
