"""Commands as a whole: the demo, defaults, refitting, files, and what a terminal shows."""

import json
import os
import re
import subprocess
import sys
import tomllib

import pandas as pd
import pytest
from toy import HEAT, TABLE


def test_libraries_are_compiled_once_even_in_a_container(tmp_path):
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONPYCACHEPREFIX": str(tmp_path)}
    subprocess.run([sys.executable, "-m", "genesift", "--version"], env=variables, check=True)
    assert list(tmp_path.rglob("typer/main.*.pyc"))


def test_help_imports_nothing_heavy():
    program = (
        "import sys, genesift.cli; print(sorted({'numpy', 'pandas', 'neo4j', 'rich', 'msgspec'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"


def test_help_is_in_panels_with_defaults(cli):
    shown = cli("rank", "network", "--help").out
    panels = {panel.partition(":\n")[0]: " ".join(panel.split()) for panel in shown.split("\n\n")}
    assert "--nearest N How many genes --near takes [100]." in panels["Candidates"]
    assert "--steps N heat: N, the number of diffusion steps [2]." in panels["Parameters of the methods"]


@pytest.mark.local
def test_the_demo(example, cli, monkeypatch):
    monkeypatch.setattr("genesift.workflows.session.home_folder", lambda home, demo: example.home if demo else None)
    monkeypatch.setattr("genesift.folders.home_folder", lambda demo: example.home)
    before = example.run("foxa2").run.created
    outcome = cli("demo")
    assert not outcome.error
    _, knockout, cancer = outcome.out.split("rank\tgene")
    assert knockout.splitlines()[1].startswith("1\tFOXA2\t")
    assert len(cancer.splitlines()) == 11
    assert cli("--demo", "runs").table["name"].tolist() == ["foxa2", "brca"]
    assert example.run("foxa2").run.created > before


def test_a_terminal_gets_aligned_columns(toy, terminal, write):
    shown, code = terminal("rank", "network", write(TABLE), "--method", "heat", "--measure", "log2")
    rows = {line.split()[1]: line for line in shown.splitlines() if re.match(r"\d +[A-Z]+ ", line.strip())}
    assert code == 0
    assert "\t" not in shown
    assert {gene: float(row.split()[2]) for gene, row in rows.items()} == pytest.approx(HEAT, abs=1e-3)
    assert len({row.index(gene) for gene, row in rows.items()}) == 1


def test_the_default_network_can_be_changed(toy, cli, write):
    toy.load("network", write("a,b\nALPHA,DELTA\n", "other.csv"))
    assert "on toy (" in cli("rank", "network", write(TABLE)).notes
    assert "now 'other'" in cli("sources", "default", "other").out
    assert cli("sources").table.query("default")["name"].tolist() == ["other"]
    assert "on other (" in cli("rank", "network", write(TABLE)).notes
    assert "can be a default" in cli("sources", "default", "genes").error


def test_two_runs_are_compared(toy, cli, write):
    for method in ("simple", "heat"):
        toy.rank_network(write(TABLE), method=method, measure="log2", name=method)
    shown = cli("runs", "compare", "simple", "heat", "--top", "2").out
    # Simple has DELTA, ALPHA, GAMMA, BETA, and heat DELTA, BETA, ALPHA, GAMMA: ρ = 1 − 6·6 / 60.
    assert "4 genes in common, and share 1 of their top 2" in shown
    assert "ranks is 0.400" in shown
    assert [line.split("\t")[:3] for line in shown.splitlines()[-3:]] == [
        ["DELTA", "1", "1"],
        ["ALPHA", "2", "3"],
        ["BETA", "4", "2"],
    ]


def test_typed_parameters_are_checked_as_options_are(toy, cli, write):
    assert "--min-score must be a number" in cli("rank", "network", write(TABLE), "-p", "min_score=abc").error
    assert "Did you mean --candidates" in cli("rank", "network", write(TABLE), "-p", "candidate=x").error
    assert cli("rank", "network", write(TABLE), "-p", "permutations=1e2").table["pvalue"].min() >= 1 / 101


def test_a_querys_lists_go_into_any_file(toy, cli, tmp_path):
    query = "RETURN ['=A1', 'b'] AS names, {x: [1]} AS map"
    for name, read, first in (("x.xlsx", pd.read_excel, "=A1|b"), ("x.csv", pd.read_csv, "'=A1|b")):
        assert not cli("query", query, "--out", tmp_path / name).error
        assert read(tmp_path / name).iloc[0].tolist() == [first, '{"x": [1]}']
    assert "end the name in .tsv" in cli("query", query, "--out", tmp_path / "x.zst").error


@pytest.mark.parametrize("value", ["5", "[1, 2]", "date('2020-01-01')", "true"])
def test_a_genes_properties_may_be_of_any_type(toy, cli, write, value):
    changed = ", ".join(f"gene.{name} = {value}" for name in ("name", "aliases", "biotype", "start", "official"))
    toy.query(f"MATCH (gene:Gene {{symbol: 'DELTA'}}) SET {changed}", write=True)
    assert cli("rank", "network", write(TABLE)).table["gene"][0] == "DELTA"
    assert "ranks 1 of 4" in cli("explain", "DELTA").out


def test_knockouts_are_benchmarked_and_blend_is_refitted(example, cli, manifest, tmp_path):
    options = ["--method", "blend,simple", "--measure", "log2", "--direction", "down", "--direction", "up"]
    summary = cli("benchmark", "knockouts", manifest, *options, "--out", tmp_path / "summary.tsv").table
    auc = summary[summary["collection"] == "all"].fillna("").set_index(["method", "parameters"])["auc"]
    # FOXA2's own transcript goes up in this knockout.
    assert auc["blend", "direction=up"] > auc["blend", "direction=down"] > 0.95
    assert len(pd.read_csv(tmp_path / "summary.ranks.tsv", sep="\t")) == 3 * 8

    file = tmp_path / "weights.json"
    assert not cli("benchmark", "knockouts", manifest, "--refit", file).error
    assert not cli("rank", "network", tmp_path / "TP53.csv", "--near", "TP53", "--weights", file).error
    run, weights = example.run(), json.loads(file.read_text())["either"]
    assert run.run.parameters["weights"] == weights != example.run("foxa2").run.parameters["weights"]
    assert run.table["part_statistic"][0] / weights["statistic"] > 1


def test_consensus_is_refitted(example, cli, tmp_path):
    disease = ["--disease", "breast carcinoma"]
    file = tmp_path / "weights.toml"
    assert not cli("benchmark", "diseases", *disease, "--refit", file).error
    weights = tomllib.loads(file.read_text())
    assert weights["expression"] == 0 < weights["network"]
    assert not cli("rank", "modules", *disease, "--weights", file, "--go-weight", "2").error
    recorded = example.run().run.parameters
    assert (recorded["network_weight"], recorded["go_weight"]) == (weights["network"], 2)


def test_a_users_text_steers_no_terminal(toy, terminal, write):
    network = write("from\tto\nALPHA\tBETA\n")
    for arguments in (["--name", "v2[/old]"], ["--name", "v2[/old]", "--replace"], ["--name", "x\x1b]0;title\x07"]):
        shown, code = terminal("load", "network", network, *arguments)
        assert (code, "\x1b]" in shown, "Loaded" in shown) == (0, False, True), shown
    table = write(TABLE + "\x1b]0;title\x07\t1\t0.1\t1\n", "table.tsv")
    for arguments in (["ids", table], ["rank", "network", table, "--candidates", table], ["explain", "\x1b]0;x"]):
        shown, _ = terminal(*arguments)
        assert "]0;" in shown and "\x1b]" not in shown, shown


def test_piped_text_is_no_formula_and_no_escape(toy, cli, write):
    toy.query("MATCH (gene:Gene {symbol: 'DELTA'}) SET gene.name = $name", name="=HYPERLINK(1)\x1b[2J", write=True)
    toy.rank_network(write(TABLE))
    assert cli("export").table["name"][0] == "'=HYPERLINK(1)\ufffd[2J"
    assert cli("query", "RETURN -1 AS `=x`").out == "'=x\n-1\n"
