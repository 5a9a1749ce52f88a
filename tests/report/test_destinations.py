"""No output replaces what it should not, and a destination that will not do is refused before the work."""

import stat
import subprocess
import sys

import pytest
from toy import TABLE

from genesift.errors import GenesiftError

OTHERS = {"table.tsv": TABLE, "table.html": "<!doctype html><title>Mine</title>", "x.graphml": "\0dump", "x.xlsx": "\0"}


@pytest.mark.parametrize("name", OTHERS)
def test_another_kind_of_file_is_replaced_only_when_asked(toy, write, name):
    toy.rank_network(write(TABLE, "input.tsv"))
    file, output = write(OTHERS[name], name), toy.report if name.endswith("html") else toy.export
    with pytest.raises(GenesiftError, match=r"exists, and is not .* `overwrite=True`"):
        output(file)
    assert file.read_text() == OTHERS[name]
    file.chmod(0o600)
    output(file, overwrite=True)
    assert output(file).read_bytes() != OTHERS[name].encode()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_an_input_is_safe_even_if_it_is_of_the_same_kind(toy, cli, write, tmp_path):
    toy.rank_network(write(TABLE))
    ranks = toy.export(tmp_path / "ranks.tsv.gz")
    toy.rank_network(ranks, log2fc_column="log2fc", pvalue_column="de_pvalue")
    for command in (["export"], ["query", "top_genes"], ["rank", "network", write(TABLE)]):
        assert "is an input of a run" in cli(*command, "--out", ranks).error
    assert "is also an input" in cli("rank", "network", ranks, "--out", ranks, "--overwrite").error


def test_each_command_replaces_its_own_output(toy, cli, write, tmp_path):
    toy.load("modules", write("SET\t\tALPHA\tBETA\n"))
    table, known = write(TABLE, "table.tsv"), write("ALPHA\n", "known.txt")
    modules = ["rank", "modules", "--known", known, "--min-size", "2", "--no-store"]
    commands = [
        ["ids", table, "--out"],
        ["query", "top_genes", "--out"],
        [*modules, "--modules-out"],
        [*modules, "--members-out"],
    ]
    commands += [["load", "network", write("11\t13\n11\t11\n"), "--replace", "--dropped"]]
    for number, command in enumerate(commands):
        assert [cli(*command, tmp_path / f"{number}.csv").error for _ in range(2)] == ["", ""]


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("x.graphml", "end the name in .tsv, .csv or .xlsx"),
        ("x.tsv.zst", "end the name in"),
        ("backup.dump", "end the name in"),
        ("absent/x.tsv", "its folder does not exist"),
        ("/sys/x.tsv", "Cannot write"),
    ],
)
def test_a_bad_destination_is_refused_before_the_work(toy, cli, write, tmp_path, out, message):
    outcome = cli("rank", "network", write(TABLE), "--out", tmp_path / out)
    assert message in outcome.error
    assert not outcome.notes


def test_two_outputs_are_two_files(toy, cli, write, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path)
    files = ["--out", tmp_path / "x.tsv", "--modules-out", tmp_path / "link" / "x.tsv"]
    assert "given for two outputs" in cli("rank", "modules", "--known", write("ALPHA\n"), *files).error


def test_standard_output_is_added_to(toy, write):
    everything = write("what was there\n", "all.tsv")
    with everything.open("a") as appended:
        command = [sys.executable, "-m", "genesift", "rank", "network", write(TABLE), "--out", "/dev/stdout"]
        subprocess.run(command, stdout=appended, stderr=subprocess.DEVNULL, check=True)
    assert [line.split("\t")[0] for line in everything.read_text().splitlines()] == ["what was there", "rank", *"1234"]
