"""The examples of CONTRIBUTING.md, applied to a copy of the package and used through its command line."""

import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from toy import TABLE, one

ROOT = Path(__file__).parent.parent
GUIDE = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    shutil.copytree(ROOT / "genesift", folder / "genesift", ignore=shutil.ignore_patterns("example"))
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", GUIDE, re.DOTALL):
        (folder / name).write_text(code, encoding="utf-8")
    for name, anchor, added in re.findall(r"```diff\n # (\S+)\n (.*\n)((?:\+.*\n)+)```", GUIDE):
        text = (folder / name).read_text(encoding="utf-8")
        assert text.count(anchor) == 1
        (folder / name).write_text(text.replace(anchor, anchor + re.sub(r"(?m)^\+", "", added)), encoding="utf-8")

    def run(*arguments):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, env=os.environ, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def extended(python):
    return lambda *arguments: python("-m", "genesift", *arguments)


def as_table(text):
    return pd.read_csv(io.StringIO(text), sep="\t")


def test_a_new_method(toy, extended, write, tmp_path):
    assert re.search(r"--share X +smoothed: the weight .* \[0\.5\]", extended("rank", "network", "--help"))
    table = as_table(extended("rank", "network", write(TABLE), "--method", "smoothed", "--share", "0.75"))
    # ALPHA's own value is 2, and its one neighbour's is 0.
    assert table.set_index("gene")["score"]["ALPHA"] == 1.5
    assert one(toy, "MATCH (gene:Gene {symbol: 'ALPHA'}) RETURN gene.smoothed_score") == 1.5
    assert "DELTA (the fourth) ranks 1 of 4 by smoothed" in extended("explain", "DELTA")
    extended("report", "--out", tmp_path / "report.html")
    assert "own value (0.75)" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_new_method_is_benchmarked(example, extended, manifest):
    summary = as_table(extended("benchmark", "knockouts", manifest, "--measure", "log2", "--share", "0.5,1"))
    overall = summary[summary["collection"] == "all"].fillna("").set_index(["method", "parameters"])["auc"]
    assert overall["smoothed", "share=1.0"] == overall["simple", ""]
    assert overall["smoothed", ""] > 0.5


def test_a_new_kind(toy, python, extended, write):
    subunits = "MATCH (gene:Gene)-[:SUBUNIT_OF]->(complex:Complex) RETURN complex.name + ' ' + gene.symbol AS pair"
    extended("load", "complexes", write("complex,subunit\nring,ALPHA\nring,BETA\ncap,BETA\n"), "--name", "corum")
    assert sorted(toy.query(subunits)["pair"]) == ["cap BETA", "ring ALPHA", "ring BETA"]
    assert ["Complex"] in toy.query("SHOW CONSTRAINTS")["labelsOrTypes"].tolist()
    extended("load", "complexes", write("complex,subunit\nring,GAMMA\nring,OLD1\n"), "--name", "corum", "--replace")
    assert sorted(toy.query(subunits)["pair"]) == ["ring ALPHA", "ring GAMMA"]
    pull = "import genesift; s = genesift.connect().pulled(); print(s.gene_sets(s.sources[-1]).membership.indices)"
    assert python("-c", pull) == "[0 2]\n"
    extended("sources", "remove", "corum")
    assert one(toy, "RETURN COUNT { (:Complex) }") == 0
