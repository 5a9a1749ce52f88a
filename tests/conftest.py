"""Tests share one real Neo4j, in a home folder of their own, whatever NEO4J_URI says.

It holds nothing (`db`), the toy files (`toy`), the bundled example (`example`) or the real data (`real`).
Tests are run in an order that loads the last two only once.
"""

import io
import logging
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings
from long_term_server import long_term_server
from toy import GENES, NETWORK, POSITIONS

import genesift
from genesift.api.demo import demo_rankings, load_example
from genesift.cli import main
from genesift.notes import log

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
STAGES = ("db", "example", "real")


def pytest_addoption(parser):
    parser.addoption("--neo4j-5.26", action="store_true", dest="long_term", help="test against Neo4j 5.26")


def pytest_collection_modifyitems(config, items):
    items.sort(key=lambda item: [stage in item.fixturenames for stage in reversed(STAGES)])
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
def example(neo4j):
    """The demo's knowledge, and its runs `brca` and `foxa2`."""
    load_example(emptied(neo4j))
    list(demo_rankings(neo4j))
    return neo4j


@pytest.fixture
def rank(example):
    """Rank on the example's network, and store nothing."""
    return lambda table=None, **options: example.rank_network(table, store=False, **options)


@pytest.fixture(scope="session")
def real(neo4j, data):
    emptied(neo4j)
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
        neo4j.load(kind, data / "knowledge" / file, name=name)
    return neo4j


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
def page():
    """A Chromium tab that may reach this machine alone, and must not have asked for more."""
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    outside = []

    def guard(route):
        if route.request.url.startswith(("http://localhost:", "file:")):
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
