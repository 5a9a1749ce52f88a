"""Each clause of a reason can be checked against the input, and `explain`, the column and the figures agree."""

import re

import numpy as np
import pytest
from experiment import truth

from genesift.workflows.administer.demo import EXAMPLE


@pytest.fixture(scope="module")
def from_known(in_memory):
    return in_memory.rank_modules(known=EXAMPLE / "breast_carcinoma.genes.txt", store=False)


def test_named_neighbours_are_known_and_adjacent_and_sets_have_the_stated_overlap(in_memory, from_known):
    snapshot, table = in_memory.pulled(), from_known.table
    genes, known = snapshot.genes(9606), set(table["gene"][table["known"]])
    adjacency, modules = (
        snapshot.network(snapshot.default("network", 9606)).adjacency,
        snapshot.gene_sets(snapshot.default("modules", 9606)),
    )
    checked = set()
    for gene, reason in table[["gene", "reason"]].head(300).to_numpy():
        partners = set(genes.symbols[adjacency[[genes.find(gene)]].indices]) & known
        if found := re.search(r"interacts with the known genes? ([^;]+?)(?: and (\d+) more)?(;|$)", reason):
            named = set(re.split(", | and ", found[1]))
            assert named <= partners
            assert len(named) + int(found[2] or 0) == len(partners)
            checked.add("network")
        if found := re.search(r"shares the module (\S+) with (\d+) (?:other )?known genes? \(FDR . (\S+)\)", reason):
            members = set(genes.symbols[modules.membership[[modules.table["name"].tolist().index(found[1])]].indices])
            assert gene in members
            assert (int(found[2]), float(found[3]) <= 0.05) == (len(members & known - {gene}), True)
            checked.add("modules")
    assert checked == {"network", "modules"}
    assert table["reason"].str.len().min() > 10
    assert not table["reason"].str.contains("shares (?:cytoplasm|nucleus|protein binding) with").any()
    assert from_known.modules.set_index("module")["enriched"][table["module"].dropna()].all()


def test_explain_has_the_columns_reason_and_the_known_partners(in_memory, from_known):
    row = from_known.top(1).iloc[0]
    explanation = in_memory.explain(row["gene"].lower(), from_known)
    assert (explanation.gene, explanation.rank, explanation.reason) == (row["gene"], row["rank"], row["reason"])
    assert explanation.sentences[0].endswith(f": it {row['reason']}.")
    assert explanation["partners"]["gene"][0] in row["reason"]
    assert (explanation["shared"]["fdr"] <= 0.05).all()


@pytest.mark.parametrize("method", ["blend", "heat", "simple"])
def test_a_genes_own_change_is_quoted_and_said_to_be_most_of_its_score(in_memory, rank, method):
    ranking = rank(truth(), method=method)
    table = ranking.table
    said = table["reason"].str.extract(r"is (up|down) ([\d.]+)-fold").dropna()
    np.testing.assert_allclose(
        np.log2(said[1].astype(float)) * np.where(said[0] == "up", 1, -1), table["log2fc"][said.index], atol=0.01
    )
    assert (table["de_pvalue"][said.index] < 0.05).all()
    assert "nearly all of its score" in " ".join(in_memory.explain(table["gene"][0], ranking).sentences)
    assert table["reason"].str.contains("interacts").any() == (method != "simple")


def test_similarity_tells_pairs_apart_that_sugenos_measure_does_not(in_memory):
    near, far = (in_memory.similarity(*pair).table.iloc[0] for pair in (("MSH2", "MSH6"), ("TP53", "ACTB")))
    assert far["s_fms"] > 0.9
    assert near["similarity"] > 3 * far["similarity"]
    assert near["percentile"] > far["percentile"]
    assert in_memory.similarity("MSH2").table["similarity"].is_monotonic_decreasing


def test_the_figures_account_for_every_gene(rank):
    matrix = {"expression": EXAMPLE / "foxa2.expression.tsv.gz", "samples": EXAMPLE / "foxa2.samples.tsv"}
    ranking = rank(**matrix, case="knockout", control="control")
    plots, measured = ranking.plots, ranking.tables["expression"].dropna(subset=["log2fc", "pvalue"])
    for name, total in (("volcano", len(measured)), ("locus", ranking.table["start"].notna().sum())):
        density, *traces = plots[name].data
        points = [gene for trace in traces for gene in trace.customdata]
        assert len(set(points)) + np.nansum(np.array(density.z, dtype=float)) == total
    drawn = {gene for trace in plots["volcano"].data[1:] for gene in trace.customdata}
    assert set(measured["id"][measured["pvalue"] < 0.05]) <= drawn
    assert set(ranking.table["id"][:25]) <= {
        gene for trace in plots["subnetwork"].data for gene in trace.customdata or ()
    }
