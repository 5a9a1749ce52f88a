"""Probabilities, the checks of the evidence, and the candidates of a ranking from known genes."""

import numpy as np
import pandas as pd
import pytest
from experiment import catalogue, truth
from scipy.special import softmax

from genesift.workflows.administer.demo import EXAMPLE

KNOWN = EXAMPLE / "breast_carcinoma.genes.txt"


def test_probabilities_are_the_softmax_over_the_candidates(rank):
    table = rank(truth(), candidates=truth()["symbol"][:40].tolist()).table
    np.testing.assert_allclose(table["probability"], softmax(table["score"]))
    assert "probability" not in rank(truth(), method="heat").table


def test_a_table_of_noise_says_so_and_claims_little(rank):
    noise = truth().assign(pvalue=np.linspace(0.01, 1, 300)).drop(columns=["statistic", "padj"])
    ranking = rank(noise)
    assert "no better than chance" in " ".join(ranking.run.details.notes)
    assert ranking.table["probability"].max() < 0.001
    assert "no better than chance" not in " ".join(rank(truth()).run.details.notes)


def test_permutations_state_their_limit_and_test_no_unmeasured_gene(rank):
    ranking = rank(truth(), near="TP53", permutations=19)
    table, notes = ranking.table, " ".join(ranking.run.details.notes)
    assert table["pvalue"].notna().equals(table["log2fc"].notna())
    assert f"stands alone is {min(1, table['pvalue'].count() / 20):.2g}." in notes


def test_candidates_keep_their_scores_and_the_top_is_new_genes(in_memory):
    whole = in_memory.rank_modules(known=KNOWN, store=False)
    near = in_memory.rank_modules(known=KNOWN, near="BRCA1", nearest=50, store=False)
    assert near.table["rank"].tolist() == list(range(1, 51))
    both = near.table.merge(whole.table, on="id")
    np.testing.assert_allclose(both["score_x"], both["score_y"])
    assert "known genes: BRCA1" in " ".join(near.run.details.notes)
    for ranking in (whole, near):
        new = ranking.table[~ranking.table["known"]]
        assert ranking.top(5)["gene"].tolist() == new["gene"][:5].tolist()
        assert new["probability"].sum() == pytest.approx(1)


def test_a_candidate_that_a_cohort_did_not_measure_is_still_ranked(in_memory):
    cohort = {"expression": EXAMPLE / "brca.counts.tsv.gz", "samples": EXAMPLE / "brca.samples.tsv"}
    candidates = catalogue()["symbol"][::40].tolist()
    table = in_memory.rank_modules(
        known=KNOWN, candidates=candidates, store=False, case="tumour", control="normal", **cohort
    ).table
    assert set(table["gene"]) == set(candidates)
    assert 0 < table["padj"].isna().sum() < len(table)


def test_later_genes_are_found_by_their_own_phenotypes_genes_alone(in_memory):
    sets = in_memory.pulled().gene_sets(in_memory.pulled().default("modules", 9606))
    symbols, sizes = in_memory.pulled().genes(9606).symbols, sets.membership.sum(axis=1)
    rows = [
        (f"case {row}", symbols[gene], "Later" if place < 3 else "known")
        for row in np.random.default_rng(0).permutation(np.flatnonzero((sizes > 25) & (sizes < 80)))[:4]
        for place, gene in enumerate(sets.membership[[row]].indices)
    ]
    result = in_memory.benchmark_later_genes(pd.DataFrame(rows, columns=["term", "gene", "set"]), cross_validate=True)
    auc = result.summary.set_index("method")["auc"]
    assert auc["consensus"] > 0.95 > auc["consensus, given another's genes"] + 0.1
    assert result.summary["control"].tolist() == [False, *[True] * 5]
    assert set(result.ranks["gene"]) == {gene for _, gene, kind in rows if kind == "Later"}
