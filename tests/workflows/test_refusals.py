"""Nothing is ranked from nothing, and no option is ignored."""

import pytest
from toy import TABLE

from genesift.errors import GenesiftError


@pytest.mark.parametrize("method", ["blend", "heat"])
@pytest.mark.parametrize("value", [0, 1.5])
def test_a_table_without_variation(toy, write, method, value):
    table = write("gene\tlog2fc\tpvalue\n" + "".join(f"{gene}\t{value}\t0.01\n" for gene in ("ALPHA", "BETA", "DELTA")))
    with pytest.raises(GenesiftError, match=r"same values|other than 0"):
        toy.rank_network(table, method=method)


@pytest.mark.parametrize("method", ["blend", "heat"])
def test_candidates_that_nothing_is_known_of(toy, write, method):
    with pytest.raises(GenesiftError, match="No candidate is measured or in the network"):
        toy.rank_network(write(TABLE), method=method, candidates=["LONER", "SEPTIN2", "MARCHF1"])


def test_known_genes_that_no_source_holds(toy):
    with pytest.raises(GenesiftError, match="no source says anything of any of the 2 known genes"):
        toy.rank_modules(known=["LONER", "SEPTIN2"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method arnoldi --alpha 1e300", "overflow|same score"),
        ("--measure log2", "--measure is not used by blend"),
        ("--method heat --measure log2 --stat-threshold 2", "--stat-threshold is not used"),
        ("--seed 3", "--seed goes with --permutations"),
        ("--nearest 5", "--nearest goes with --near"),
        ("--unweighted-edge 0.3", "several networks only"),
        ("--contrast KO", "one, without a name"),
        ("--near ALPHA --near BETA", "--near is given 2 times"),
        ("--method heat --method blend", "--method is given 2 times"),
        ("--method heat --alpha 0.1 -p alpha=0.2", "alpha is given twice"),
        ("--region chr1 1 2000000", "in quotes"),
    ],
)
def test_options_of_rank_network(toy, cli, write, options, message):
    outcome = cli("rank", "network", "--table", write(TABLE), *options.split())
    assert any(part in outcome.error for part in message.split("|")), outcome
    assert toy.runs().empty


@pytest.mark.parametrize("options", ["--rounds 3", "--empirical-null", "--network toy --method mgogp"])
def test_options_of_rank_modules(toy, cli, write, options):
    error = cli("rank", "modules", "--known", write("ALPHA\n"), *options.split()).error
    assert f"{options.split()[0]} is not used by" in error


def test_options_of_load(toy, cli, write):
    assert "--weight goes with `load network` only" in cli("load", "diseases", write("ALPHA\n"), "--weight", "w").error


def test_diseases_add_up(toy, cli, write):
    toy.load("diseases", write("gene,disease\nALPHA,flu\nDELTA,cold\nGAMMA,gout\n"))
    assert set(cli("rank", "modules", "--disease", "flu", "--disease", "cold").table["gene"]) == {"BETA", "GAMMA"}
    table = toy.run().table
    assert set(table["gene"][table["known"]]) == {"ALPHA", "DELTA"}
